OPERATION(LINEAR, "linear", .operands = 3)
PARTS(LINEAR, lookup->value_count, kdk_linear((kdk_law_table){lookup, NULL}, at, parts);)
SLOPE(LINEAR, const uint32_t detail = DERIVATIVE_DETAIL(kind_of(at->own.detail), 1, 1U << 2 * k, index_of(at->own.detail));
      return kdki_add_node(g, (node){KDK_OP_TABLE_DERIVATIVE, .operands = {a, b, c}, .detail = detail});)
