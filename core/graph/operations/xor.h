OPERATION(XOR, .operands = 2, .form = "$ ^ $")
VALUE(XOR, mask, mask, mask, none, a ^ b)
BOUNDS(XOR, return (range){BOTH(EITHER(a.low, b.low), OF(NOT, BOTH(a.high, b.high))),
                           BOTH(EITHER(a.high, b.high), OF(NOT, BOTH(a.low, b.low)))};)
