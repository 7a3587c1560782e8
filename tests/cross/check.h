/* As much of Check as tests/unit/golden.c uses, for the systems that have no package of it here. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    void (*run)(int);
} TTest;

#define START_TEST(test)                                                                                     \
    static void test##_run(int _i);                                                                          \
    static const TTest test##_entry = {#test, test##_run}, *test = &test##_entry;                            \
    static void test##_run(__attribute__((unused)) int _i)

#define ck_abort_msg(...) (printf("%s:%d: ", __FILE__, __LINE__), printf(__VA_ARGS__), puts(""), exit(1))
#define ck_assert_msg(condition, ...) ((condition) ? (void)0 : ck_abort_msg(__VA_ARGS__))
#define ck_assert(condition) ck_assert_msg(condition, "%s", #condition)
#define ck_assert_int_eq(a, b) ck_assert((a) == (b))
#define ck_assert_uint_eq ck_assert_int_eq
