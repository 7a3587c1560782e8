/* KDK_EACH(F, a, b, …) is F a F b …, for up to KDK_MAX_PARAMETERS arguments. */
#ifndef KICKDRIFT_EACH_H
#define KICKDRIFT_EACH_H

#define KDK_EACH(F, ...) KDK_JOIN(KDK_EACH_, KDK_COUNT(__VA_ARGS__))(F, __VA_ARGS__)
#define KDK_COUNT(...)                                                                                       \
    KDK_33RD(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13,    \
             12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define KDK_33RD(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, _19, _20,  \
                 _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, n, ...)                         \
    n

/* clang-format off */
#define KDK_EACH_1(F, a) F a
#define KDK_EACH_2(F, a, ...) F a KDK_EACH_1(F, __VA_ARGS__)
#define KDK_EACH_3(F, a, ...) F a KDK_EACH_2(F, __VA_ARGS__)
#define KDK_EACH_4(F, a, ...) F a KDK_EACH_3(F, __VA_ARGS__)
#define KDK_EACH_5(F, a, ...) F a KDK_EACH_4(F, __VA_ARGS__)
#define KDK_EACH_6(F, a, ...) F a KDK_EACH_5(F, __VA_ARGS__)
#define KDK_EACH_7(F, a, ...) F a KDK_EACH_6(F, __VA_ARGS__)
#define KDK_EACH_8(F, a, ...) F a KDK_EACH_7(F, __VA_ARGS__)
#define KDK_EACH_9(F, a, ...) F a KDK_EACH_8(F, __VA_ARGS__)
#define KDK_EACH_10(F, a, ...) F a KDK_EACH_9(F, __VA_ARGS__)
#define KDK_EACH_11(F, a, ...) F a KDK_EACH_10(F, __VA_ARGS__)
#define KDK_EACH_12(F, a, ...) F a KDK_EACH_11(F, __VA_ARGS__)
#define KDK_EACH_13(F, a, ...) F a KDK_EACH_12(F, __VA_ARGS__)
#define KDK_EACH_14(F, a, ...) F a KDK_EACH_13(F, __VA_ARGS__)
#define KDK_EACH_15(F, a, ...) F a KDK_EACH_14(F, __VA_ARGS__)
#define KDK_EACH_16(F, a, ...) F a KDK_EACH_15(F, __VA_ARGS__)
#define KDK_EACH_17(F, a, ...) F a KDK_EACH_16(F, __VA_ARGS__)
#define KDK_EACH_18(F, a, ...) F a KDK_EACH_17(F, __VA_ARGS__)
#define KDK_EACH_19(F, a, ...) F a KDK_EACH_18(F, __VA_ARGS__)
#define KDK_EACH_20(F, a, ...) F a KDK_EACH_19(F, __VA_ARGS__)
#define KDK_EACH_21(F, a, ...) F a KDK_EACH_20(F, __VA_ARGS__)
#define KDK_EACH_22(F, a, ...) F a KDK_EACH_21(F, __VA_ARGS__)
#define KDK_EACH_23(F, a, ...) F a KDK_EACH_22(F, __VA_ARGS__)
#define KDK_EACH_24(F, a, ...) F a KDK_EACH_23(F, __VA_ARGS__)
#define KDK_EACH_25(F, a, ...) F a KDK_EACH_24(F, __VA_ARGS__)
#define KDK_EACH_26(F, a, ...) F a KDK_EACH_25(F, __VA_ARGS__)
#define KDK_EACH_27(F, a, ...) F a KDK_EACH_26(F, __VA_ARGS__)
#define KDK_EACH_28(F, a, ...) F a KDK_EACH_27(F, __VA_ARGS__)
#define KDK_EACH_29(F, a, ...) F a KDK_EACH_28(F, __VA_ARGS__)
#define KDK_EACH_30(F, a, ...) F a KDK_EACH_29(F, __VA_ARGS__)
#define KDK_EACH_31(F, a, ...) F a KDK_EACH_30(F, __VA_ARGS__)
#define KDK_EACH_32(F, a, ...) F a KDK_EACH_31(F, __VA_ARGS__)
/* clang-format on */

#endif
