OPERATION(NOT, .operands = 1, .form = "~$")
VALUE(NOT, mask, mask, none, none, ~a)
BOUNDS(NOT, return reversed(rising(g, own, a));)
CHECK("x if not x < 0.3 else -x", x < 0.3L ? -x : x, -2, 2)
