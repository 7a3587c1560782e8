/* Results must not depend on the caller's rounding, flush-to-zero or trap settings. */
#ifndef KICKDRIFT_FLOAT_MODE_H
#define KICKDRIFT_FLOAT_MODE_H

#include <stdint.h>

#if defined(__x86_64__) || defined(__aarch64__)
typedef uint64_t kdki_float_mode;
#else
#include <fenv.h>
typedef fenv_t kdki_float_mode;
#endif

kdki_float_mode kdki_float_mode_enter(void);
void kdki_float_mode_leave(const kdki_float_mode *callers);

/* Installs the default mode until the end of the enclosing block. */
#define USE_DEFAULT_FLOAT_MODE                                                                               \
    __attribute__((cleanup(kdki_float_mode_leave), unused)) const kdki_float_mode callers_mode =             \
        kdki_float_mode_enter()

#endif
