/* Formulas take the inline one, so a law of the tests has this. */
OPERATION(LOG1P, "log1p", 1, .is_sleefs = true)
VALUE(LOG1P, real, real, none, none, kdk_log1p(a))
SLOPE(LOG1P, return RECIPROCAL(PLUS(NUMBER(1), a));)
BOUNDS(LOG1P, return rising(g, own, at_least(g, a, -1));)
