#include "operation.h"

#include <kickdrift/lookup.h>

#define PARTS(NAME, count, ...)                                                                              \
    static uint32_t parts_##NAME(__attribute__((unused)) const kdk_lookup *lookup)                           \
    {                                                                                                        \
        return count;                                                                                        \
    }
#include "core/graph/operations/all.h"

#define OPERATION(NAME, ...) [KDK_OP_##NAME].facts = {__VA_ARGS__},
#define BOUNDS(NAME, ...) [KDK_OP_##NAME].has_bounds = true,
#define PARTS(NAME, ...) [KDK_OP_##NAME].part_count = parts_##NAME,
const operation kdki_operations[KDK_OPERATION_COUNT] = {
#include "core/graph/operations/all.h" /* NOLINT(readability-duplicate-include) */
};
