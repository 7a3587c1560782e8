/* A cube root with the same bits everywhere, with or without SLEEF. */
#pragma once

#include <math.h>

/* Of a number that is not negative. Newton's method starts within a factor of 2. */
static inline double cube_root(double x)
{
    if (!(x > 0 && x < INFINITY)) return x;
    int exponent;
    (void)frexp(x, &exponent);
    double root = ldexp(1, exponent / 3);
    for (int step = 0; step < 8; step++) root -= (root - x / (root * root)) / 3;
    return root;
}
