#include "io/table/input.h"

#include <stdarg.h>
#include <stdlib.h>

#include "io/base/c_locale.h"
#include "io/base/failure.h"

bool kdkio_next_row(struct cursor *at)
{
    struct input *input = at->input;
    if (at->next == at->end) return false;
    at->row = at->next++;
    if (++at->index < at->block.count) {
        at->text = kdkio_skip_cells(at->text, (size_t)input->schema.texts);
        return true;
    }
    at->block = (struct rows){.frame = input->frames - 1,
                              .first = at->row,
                              .count = kdkio_block_rows(at->row, at->end),
                              .text = input->made_text ? input->made_text : ""};
    if (input->reader && !input->read(input, &at->block)) return false;
    at->index = 0;
    at->text = at->block.text;
    return true;
}

void kdkio_input_release(struct input *input)
{
    if (input->reader) input->close(input->reader);
    input->reader = NULL;
}

void kdkio_input_close(struct input *input)
{
    kdkio_input_release(input);
    kdkio_schema_free(&input->schema);
    kdkio_warnings_free(&input->warnings);
    free(input->made_text);
    input->made_text = NULL;
    free(input->layout);
    input->layout = NULL;
    free(input->method);
    input->method = NULL;
}

bool kdkio_fail_at_cell(const struct input *input, size_t row, int column, const char *format, ...)
{
    USE_C_LOCALE;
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
