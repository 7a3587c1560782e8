#include "error.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[MESSAGE_SIZE];

const char *kdk_error_message(void)
{
    return message;
}

static locale_t plain;

/* glibc and musl have this locale built in, so making it cannot fail. */
static void make_locale(void)
{
    plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

locale_t kdki_c_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_locale);
    return plain;
}

void kdki_format(char text[MESSAGE_SIZE], const char *format, va_list arguments)
{
    locale_t hosts = uselocale(kdki_c_locale());
    vsnprintf(text, MESSAGE_SIZE, format, arguments);
    uselocale(hosts);
}

void kdki_set_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    kdki_format(message, format, arguments);
    va_end(arguments);
}

void kdki_list_name(name_list *list, const char *name)
{
    size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "", name);
}

kdk_status kdki_choose(const char *what, const char *name, const char *const *choices, size_t count,
                       size_t *index)
{
    if (!name) return FAIL(KDK_ERROR_ARGUMENT, "the %s must not be NULL", what);
    name_list list = {""};
    for (*index = 0; *index < count; ++*index) {
        if (strcmp(name, choices[*index]) == 0) return KDK_OK;
        kdki_list_name(&list, choices[*index]);
    }
    return FAIL(KDK_ERROR_ARGUMENT, "unknown %s '%s'; choose from %s", what, name, list.text);
}
