#include "io/base/warnings.h"

#include <stdarg.h>

#include "io/base/c_locale.h"
#include "io/base/failure.h"

struct warning_source {
    const struct warnings *warnings;
    size_t next;
};

bool kdkio_warn_of(struct warnings *warnings, const char *format, ...)
{
    USE_C_LOCALE;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    json_auto_t *text = kdkio_legible_string(message);
    for (size_t i = 0; i < json_array_size(warnings->texts); i++)
        if (json_equal(json_array_get(warnings->texts, i), text)) return true;
    if (!warnings->texts) warnings->texts = json_array();
    return kdkio_put_item(warnings->texts, json_incref(text));
}

bool kdkio_warnings_add(struct warnings *warnings, const struct warnings *more)
{
    for (size_t i = 0; kdkio_warning_at(more, i); i++)
        if (!kdkio_warn_of(warnings, "%s", kdkio_warning_at(more, i))) return false;
    return true;
}

const char *kdkio_warning_at(const struct warnings *warnings, size_t index)
{
    return json_string_value(json_array_get(warnings->texts, index));
}

static bool next_warning(void *context, struct buffer *message)
{
    struct warning_source *source = context;
    const char *text = kdkio_warning_at(source->warnings, source->next++);
    return !text || kdkio_buffer_append_string(message, text);
}

static bool take_warning(void *context, const struct buffer *message)
{
    return kdkio_warn_of(context, "%s", message->bytes);
}

bool kdkio_warnings_gather(struct warnings *warnings, const kdk_system *system, const kdk_ranks *ranks)
{
    for (size_t i = 0; kdk_system_warning(system, i); i++)
        if (!kdkio_warn_of(warnings, "%s", kdk_system_warning(system, i))) return false;
    struct warning_source source = {warnings, 0};
    return kdkio_ranks_collect(ranks, next_warning, &source, take_warning, warnings);
}

void kdkio_warnings_free(struct warnings *warnings)
{
    json_decref(warnings->texts);
}
