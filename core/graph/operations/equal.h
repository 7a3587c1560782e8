/* It holds on no stretch of a path, so it is no switch. */
OPERATION(EQUAL, .operands = 2, .form = "$ == $", .dimension = OF_RATIO, .compares = true)
VALUE(EQUAL, mask, real, real, none, a == b)
BOUNDS(EQUAL, const node_id holds = BOTH(OF2(EQUAL, a.low, b.low), OF2(EQUAL, a.high, b.high)); return (range){holds, holds};)
CHECK("x if x == x else 0", x, -2, 2)
