/* WebAssembly keeps no exception flags, so any exception may have been raised. */
#include_next <fenv.h>

#define FE_OVERFLOW 1
#define FE_UNDERFLOW 2
#define feclearexcept(exceptions) ((void)(exceptions))
#define fetestexcept(exceptions) (exceptions)
