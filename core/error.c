#include "error.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[2048];

const char *kdk_error_message(void)
{
    return message;
}

void kdki_set_message(const char *format, ...)
{
    /* A half is "0.5", whatever locale the host has set. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), hosts = uselocale(plain);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    uselocale(hosts);
    if (plain) freelocale(plain);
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
