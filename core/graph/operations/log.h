/* Formulas take the inline one, so a law of the tests has this. */
OPERATION(LOG, "log", 1, .is_sleefs = true)
VALUE(LOG, real, real, none, none, kdk_log(a))
SLOPE(LOG, return RECIPROCAL(a);)
BOUNDS(LOG, return rising(g, own, at_least(g, a, 0));)
