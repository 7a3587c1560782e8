#pragma once

#include <kickdrift.h>
#include <locale.h>
#include <stdarg.h>
#include <stdbool.h>

enum { MESSAGE_SIZE = 2048 };

/* In it a half is "0.5", whatever locale the host has set. */
locale_t kdki_c_locale(void);
/* vsnprintf in that locale. */
void kdki_format(char text[MESSAGE_SIZE], const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
void kdki_set_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Leaves a message for kdk_error_message, and has the value of the status. */
#define FAIL(status, ...) (kdki_set_message(__VA_ARGS__), (status))
#define FAIL_NULL(names) FAIL(KDK_ERROR_ARGUMENT, "%s: %s must not be NULL", __func__, names)
#define FAIL_MEMORY() FAIL(KDK_ERROR_MEMORY, "out of memory")

/* Returns the status of a call that fails. */
#define TRY(...)                                                                                             \
    do {                                                                                                     \
        const kdk_status tried = (__VA_ARGS__);                                                              \
        if (tried) return tried;                                                                             \
    } while (0)

/* Valid choices for a message: "a, b, c". */
typedef struct {
    char text[1024];
} name_list;

void kdki_list_name(name_list *list, const char *name);
/* Finds name among the choices, or fails with "unknown <what> …; choose from …". */
kdk_status kdki_choose(const char *what, const char *name, const char *const *choices, size_t count,
                       size_t *index);

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
