#include "cli/input.h"

#include <stdarg.h>
#include <string.h>

#include "cli/replacement.h"
#include "cli/report.h"

bool is_standard_stream(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

bool is_h5_name(const char *path)
{
    return has_extension(path, ".h5") || has_extension(path, ".h5md") || has_extension(path, ".hdf5");
}

bool input_open(struct input *input, const char *path)
{
    bool piped = is_standard_stream(path);
    *input = (struct input){.name = piped ? "standard input" : path};
    FILE *file = piped ? stdin : fopen(path, "rbe");
    if (!file) return fail("cannot read %s: %m", path);
    bool opened = is_h5_name(path) ? h5_input_open(input) : csv_input_open(input, file);
    if (!piped) fclose(file);
    return opened && (input->count || fail("%s has no bodies", input->name));
}

void input_release(struct input *input)
{
    if (input->reader) input->close(input->reader);
    input->reader = NULL;
}

void input_close(struct input *input)
{
    input_release(input);
    schema_free(&input->schema);
}

bool fail_at_cell(const struct input *input, size_t row, int column, const char *format, ...)
{
    char place[PLACE_SIZE], problem[PLACE_SIZE];
    if (input->locate)
        input->locate(input, row, column, place);
    else
        snprintf(place, sizeof place, "body %zu, column %s", row, input->schema.names[column]);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    return fail("%s, %s: %s", input->name, place, problem);
}
