#include "warnings.h"

#include <stdlib.h>
#include <string.h>

void kdki_warn(warning_list *list, const char *format, ...)
{
    for (size_t i = 0; i < list->said_count; i++)
        if (strcmp(list->said[i], format) == 0) return;
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    kdki_format(text, format, arguments);
    va_end(arguments);
    if (list->said_count == MAX_WARNINGS || !(list->texts[list->text_count] = strdup(text))) return;
    list->text_count++;
    list->said[list->said_count++] = format;
}

void kdki_inherit_warnings(warning_list *list, const warning_list *original)
{
    memcpy(list->said, original->said, sizeof list->said);
    list->said_count = original->said_count;
}

void kdki_free_warnings(warning_list *list)
{
    while (list->text_count) free(list->texts[--list->text_count]);
}
