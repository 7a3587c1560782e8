/* The decimal mark is a point, and I is the capital of i, whatever locale the host has set. */
#pragma once

#include <locale.h>
#include <stdbool.h>

locale_t kdkio_c_locale(void);
void kdkio_restore_locale(const locale_t *hosts);

/* For this thread, to the end of the block. The host's code must not be called from there. */
#define USE_C_LOCALE                                                                                         \
    __attribute__((cleanup(kdkio_restore_locale), unused)) const locale_t hosts_locale =                     \
        uselocale(kdkio_c_locale())

/* In any letter case. */
bool kdkio_same_name(const char *a, const char *b);
