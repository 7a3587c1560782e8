/* Only sines and cosines take it, and they do not notice whole turns. */
OPERATION(REDUCE_ANGLE, "reduce_angle", 1, .is_linear = true)
VALUE(REDUCE_ANGLE, real, wide, none, none, kdk_reduce_angle(a))
SLOPE(REDUCE_ANGLE, return NUMBER(1);)
BOUNDS(REDUCE_ANGLE, return a;)
CHECK("sin(x + 8 * (t + 1))", sinl(x + 8 * (t + 1)), -2, 2)
