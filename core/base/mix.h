#pragma once

#include <stdint.h>

/* One step of SplitMix64 (Steele, Lea & Flood 2014), with Stafford's constants, on a number or a vector. */
#define MIX(result, value)                                                                                   \
    do {                                                                                                     \
        __typeof__(result) z_ = (value) + 0x9e3779b97f4a7c15U;                                               \
        z_ = (z_ ^ z_ >> 30) * 0xbf58476d1ce4e5b9U;                                                          \
        z_ = (z_ ^ z_ >> 27) * 0x94d049bb133111ebU;                                                          \
        (result) = z_ ^ z_ >> 31;                                                                            \
    } while (0)

static inline uint64_t mix(uint64_t z)
{
    MIX(z, z);
    return z;
}
