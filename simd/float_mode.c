/* The control register is written directly: fegetenv and fesetenv cost as much as a step of 500 bodies.
 * noinline keeps the compiler from moving arithmetic on memory across these calls. */
#include "float_mode.h"

#if defined(__x86_64__)
#include <xmmintrin.h>

__attribute__((noinline)) kdki_float_mode kdki_float_mode_enter(void)
{
    enum { DEFAULT_CONTROLS = 0x1f80, RAISED_FLAGS = 0x3f };
    unsigned callers = _mm_getcsr();
    if ((callers & ~RAISED_FLAGS) != DEFAULT_CONTROLS) _mm_setcsr(DEFAULT_CONTROLS);
    return callers;
}

__attribute__((noinline)) void kdki_float_mode_leave(const kdki_float_mode *callers)
{
    if (_mm_getcsr() != *callers) _mm_setcsr((unsigned)*callers);
}

#elif defined(__aarch64__)

__attribute__((noinline)) kdki_float_mode kdki_float_mode_enter(void)
{
    uint64_t callers;
    __asm__ volatile("mrs %0, fpcr" : "=r"(callers));
    if (callers) __asm__ volatile("msr fpcr, xzr" ::: "memory");
    return callers;
}

__attribute__((noinline)) void kdki_float_mode_leave(const kdki_float_mode *callers)
{
    __asm__ volatile("msr fpcr, %0" ::"r"(*callers) : "memory");
}

#else

kdki_float_mode kdki_float_mode_enter(void)
{
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    return callers;
}

void kdki_float_mode_leave(const kdki_float_mode *callers)
{
    fesetenv(callers);
}

#endif
