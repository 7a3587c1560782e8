/* The sine and then the cosine, for the price of one. */
OPERATION(SINCOS, "sincos", 1, .growth = AS_WAVE, .is_sleefs = true)
PARTS(SINCOS, 2, kdk_sincos(at[0], &parts[0], &parts[1]);)
SLOPE(SINCOS, const node_id other = kdki_add_node(g, (node){KDK_OP_SINCOS, .operands = {a}, .detail = !at->own.detail});
      return at->own.detail ? NEGATED(other) : other;)
BOUNDS(SINCOS, return wave(g, own->detail ? KDK_OP_COS : KDK_OP_SIN, a);)
CHECK("sin(x) + 2 * cos(x)", sinl(x) + 2 * cosl(x), -7, 7)
