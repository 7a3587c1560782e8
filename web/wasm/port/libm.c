/* In place of SLEEF. It is compiled for each variant, and once for single doubles. */
#include <stdbool.h>

#include "web/wasm/exports/export.h"

extern bool has_called_libm;

#define KDK_ON_LIBM_CALL() has_called_libm = true
#include <kickdrift/libm.h>

#if KDK_VECTOR_BYTES == KDK_WIDTH
bool has_called_libm;

/* Whether a result has left the bit contract since the last time that this was asked. */
EXPORT(took_libm)
bool took_libm(void)
{
    const bool called = has_called_libm;
    has_called_libm = false;
    return called;
}
#endif
