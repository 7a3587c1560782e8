/* It passes on the derivative of the side that it takes, and no NaN from the other. */
OPERATION(SELECT, "select", 3, .dimension = LIKE_OPERANDS, .growth = AS_SUM, .is_linear = true)
VALUE(SELECT, real, mask, real, real, kdk_select(a, b, c))
SLOPE(SELECT, return k ? NUMBER(1) : 0;)
GATE(SELECT, return k == 1 ? a : OF(NOT, a);)
BOUNDS(SELECT, const range either = range_union(g, b, c);
       return (range){SELECT(a.low, b.low, SELECT(a.high, either.low, c.low)),
                      SELECT(a.low, b.high, SELECT(a.high, either.high, c.high))};)
CHECK("sqrt(x) if x > 0 else -sqrt(-x)", x > 0 ? sqrtl(x) : -sqrtl(-x), -2, 2)
