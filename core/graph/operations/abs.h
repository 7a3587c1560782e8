/* The slope at 0 is 0, so that a body can rest in a crease. */
OPERATION(ABS, "abs", 1, .dimension = LIKE_OPERANDS, .growth = AS_SUM, .switches = true, .is_linear = true)
VALUE(ABS, real, real, none, none, kdk_abs(a))
SLOPE(ABS, return SELECT(OF2(LESS, a, NUMBER(0)), NUMBER(-1), SELECT(OF2(LESS, NUMBER(0), a), NUMBER(1), NUMBER(0)));)
BOUNDS(ABS, return magnitude(g, a);)
CHECK("abs(x)", fabsl(x), -2, 2)
