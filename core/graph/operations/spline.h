/* A table's values, and then the slopes of each by axis. */
OPERATION(SPLINE, "spline", .operands = 3)
PARTS(SPLINE, lookup->value_count *(1 + lookup->axis_count),
      kdk_spline((kdk_law_table){lookup, NULL}, at, parts, parts + lookup->value_count);)
SLOPE(SPLINE, const kdk_lookup *lookup = table_of(g->tables, at->own.detail);
      const uint32_t table = kind_of(at->own.detail), part = index_of(at->own.detail);
      const uint32_t count = lookup->value_count, axes = lookup->axis_count;
      node next = {KDK_OP_SPLINE, .operands = {a, b, c}, .detail = KDK_DETAIL(table, count + part * axes + (uint32_t)k)};
      if (part >= count) {
          next.operation = KDK_OP_TABLE_DERIVATIVE;
          next.detail = DERIVATIVE_DETAIL(table, 0, (1U << 2 * k) + (1U << 2 * ((part - count) % axes)), (part - count) / axes);
      }
      return kdki_add_node(g, next);)
