/* A table's values at a point. Its operands are indices, so it is flat. */
OPERATION(GATHER, "gather", .operands = 3)
PARTS(GATHER, lookup->value_count, kdk_gather((kdk_law_table){lookup, NULL}, at, parts);)
