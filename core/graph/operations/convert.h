/* Between the lanes' width and double. */
OPERATION(CONVERT, .operands = 1, .growth = AS_SUM, .is_linear = true)
VALUE(CONVERT, real, wide, none, none, kdk_narrow(a))
VALUE(CONVERT, wide, real, none, none, widen(a))
SLOPE(CONVERT, return NUMBER(1);)
BOUNDS(CONVERT, return a;)
CHECK("x * (t + 1)", x * (t + 1), -2, 2)
