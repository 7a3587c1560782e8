OPERATION(OR, .operands = 2, .form = "$ | $")
VALUE(OR, mask, mask, mask, none, a | b)
BOUNDS(OR, return (range){EITHER(a.low, b.low), EITHER(a.high, b.high)};)
CHECK("x if x > 0.3 or x * x < 1 else -x", x > 0.3L || x * x < 1 ? x : -x, -2, 2)
