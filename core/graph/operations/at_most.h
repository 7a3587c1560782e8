OPERATION(AT_MOST, .operands = 2, .form = "$ <= $", .dimension = OF_RATIO, .compares = true, .switches = true)
VALUE(AT_MOST, mask, real, real, none, a <= b)
BOUNDS(AT_MOST, return (range){OF2(AT_MOST, a.high, b.low), OF2(AT_MOST, a.low, b.high)};)
CHECK("x if x <= 0.3 else 2 * x", x <= 0.3L ? x : 2 * x, -2, 2)
