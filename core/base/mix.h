#ifndef KICKDRIFT_MIX_H
#define KICKDRIFT_MIX_H

#include <stdint.h>

/* One step of SplitMix64 (Steele, Lea & Flood 2014), with Stafford's constants. */
static inline uint64_t mix(uint64_t z)
{
    z += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

#endif
