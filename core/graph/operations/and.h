OPERATION(AND, .operands = 2, .form = "$ & $")
VALUE(AND, mask, mask, mask, none, a & b)
BOUNDS(AND, return (range){BOTH(a.low, b.low), BOTH(a.high, b.high)};)
CHECK("x if x > 0.3 and x * x < 1 else -x", x > 0.3L && x * x < 1 ? x : -x, -2, 2)
