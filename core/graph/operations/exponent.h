/* Flat between powers of two, as the binade is. */
OPERATION(EXPONENT, "exponent", .operands = 1)
VALUE(EXPONENT, real, real, none, none, kdk_exponent(a))
