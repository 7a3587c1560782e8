OPERATION(LESS, .operands = 2, .form = "$ < $", .dimension = OF_RATIO, .compares = true, .switches = true)
VALUE(LESS, mask, real, real, none, a < b)
BOUNDS(LESS, return (range){OF2(LESS, a.high, b.low), OF2(LESS, a.low, b.high)};)
CHECK("x if x < 0.3 else 2 * x", x < 0.3L ? x : 2 * x, -2, 2)
