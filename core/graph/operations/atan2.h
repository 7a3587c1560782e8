OPERATION(ATAN2, "atan2", 2, .dimension = OF_RATIO, .is_sleefs = true)
VALUE(ATAN2, real, real, real, none, kdk_atan2(a, b))
SLOPE(ATAN2, return TIMES(k ? NEGATED(a) : b, RECIPROCAL(PLUS(TIMES(a, a), TIMES(b, b))));)
BOUNDS(ATAN2, 
    const node_id is_cut = BOTH(holds_zero(g, a), OF2(AT_MOST, b.low, NUMBER(0)));
    const range corners = range_union(g, hull(g, OF2(ATAN2, a.low, b.low), OF2(ATAN2, a.low, b.high)),
                                      hull(g, OF2(ATAN2, a.high, b.low), OF2(ATAN2, a.high, b.high)));
    return within(g, unless(g, is_cut, corners), M_PI);)
CHECK("atan2(x + 3, 2 * x)", atan2l(x + 3, 2 * x), -2, 2)
