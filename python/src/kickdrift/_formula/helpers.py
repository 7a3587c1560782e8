"""The C functions that a printed law may call, beside the vocabulary."""

# The compiler makes one call of the two.
_PAIRED_SINES = "".join(
    f"KDK_INLINE kdk_real paired_{name}(kdk_real angle)\n"
    f"{{\n    kdk_real sine, cosine;\n    kdk_sincos(angle, &sine, &cosine);\n    return {name};\n}}\n\n"
    for name in ("sine", "cosine")
)

# A call of SLEEF's would take twice as long as all the rest of a dark halo.
_LOGARITHM = """\
/* With `one` 0 or 1: if one + u = 2^e (1 + t) / (1 - t), this is e ln 2 + 2 atanh t, and |t| < 0.172. */
KDK_INLINE kdk_real log_of_sum(int one, kdk_real u)
{
    kdk_real sum = u + (kdk_scalar)one, e = kdk_splat(1);
    if (!one) {
        kdk_mask tiny = u < KDK_C(0x1p-100);
        u = kdk_select(tiny, u * KDK_C(0x1p64), u);
        e = kdk_select(tiny, kdk_splat(1 - 64), e);
    }
    kdk_real half = u * KDK_C(0.5), half_one = kdk_splat(KDK_C(0.5) * (kdk_scalar)one);
    kdk_real half_step = kdk_binade((u + (kdk_scalar)one) * KDK_C(0.7071067811865476));
    kdk_real t = (half - (half_step - half_one)) / (half + (half_step + half_one)), t2 = t * t;
    kdk_real tail = kdk_splat(0);
#pragma GCC unroll 9
    for (int odd = KDK_BY_WIDTH(9, 19); odd > 1; odd -= 2)
        tail = kdk_fma(tail, t2, kdk_splat(KDK_C(2.0 / odd)));
    kdk_real value = kdk_fma(e + kdk_exponent(half_step), kdk_splat(KDK_C(0.6931471805599453)),
                             kdk_fma(t2 * t, tail, t + t));
    kdk_real endless = kdk_splat(__builtin_inff());
    value = kdk_select(sum < endless, value, sum);
    return kdk_select(sum > 0, value, kdk_select(sum == 0, -endless, kdk_splat(__builtin_nanf(""))));
}

"""


def helpers_of(functions: str) -> str:
    return _PAIRED_SINES * ("paired_" in functions) + _LOGARITHM * ("log_of_sum(" in functions)
