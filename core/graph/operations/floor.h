OPERATION(FLOOR, "floor", .operands = 1)
VALUE(FLOOR, real, real, none, none, kdk_floor(a))
BOUNDS(FLOOR, return rising(g, own, a);)
CHECK("x - floor(x)", x - floorl(x), -2, 2)
