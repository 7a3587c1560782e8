/* Warnings about input that is legal. Each is said once. */
#pragma once

#include "core/base/error.h"

enum { MAX_WARNINGS = 16 };

#define LIBM_WARNING                                                                                         \
    "a function such as sin, exp or log, and this build has libm's in place of SLEEF's: the result is "      \
    "outside the bit contract, and may differ on another machine"

/* A zeroed list is empty. A warning is known by its format, which must be a literal. */
typedef struct {
    size_t said_count, text_count;
    const char *said[MAX_WARNINGS];
    char *texts[MAX_WARNINGS];
} warning_list;

void kdki_warn(warning_list *list, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Keeps a copy of a system from repeating what the original has said. */
void kdki_inherit_warnings(warning_list *list, const warning_list *original);
void kdki_free_warnings(warning_list *list);
