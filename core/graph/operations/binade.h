/* Flat between powers of two, so an inline logarithm differentiates through the rest. */
OPERATION(BINADE, "binade", .operands = 1)
VALUE(BINADE, real, real, none, none, kdk_binade(a))
