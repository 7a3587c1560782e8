/* Of one value of a linear or cubic table, to some order along each axis: see DERIVATIVE_DETAIL. */
OPERATION(TABLE_DERIVATIVE, "table_derivative", .operands = 3)
LOOKUP(TABLE_DERIVATIVE, table_derivative(lookup, at, kind_of(detail) >> 8, index_of(detail) >> 8, detail & 0xff))
SLOPE(TABLE_DERIVATIVE, node next = at->own;
      if ((next.detail >> (8 + 2 * k) & 3) == 3) return 0;
      next.detail += 1U << (8 + 2 * k);
      return kdki_add_node(g, (node){next.operation, .operands = {a, b, c}, .detail = next.detail});)
