/* A law's descriptor, without the 512 zeros of a declaration that it does not make, which is no constant. */
#define kdk_law_units (__builtin_constant_p(*kdk_law_units) ? kdk_law_units : "")
#define kdk_law_table_dimensions                                                                             \
    (__builtin_constant_p(*kdk_law_table_dimensions) ? kdk_law_table_dimensions : "")
#include <kickdrift/cpu/descriptor.h>
