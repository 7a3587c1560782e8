/* A libFuzzer target. An input that starts with "--" is a command line, one argument a line; any other is
 * CSV. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/input.h"
#include "cli/number.h"
#include "cli/report.h"
#include "cli/schedule.h"

enum { MOST_ARGUMENTS = 64 };

static void require(bool condition)
{
    if (!condition) abort();
}

/* Touches every cell, so that the sanitizers see any that is out of bounds. */
static void visit_rows(struct input *input)
{
    const struct schema *schema = &input->schema;
    for (size_t frame = 0; frame < input->frames && input->count; frame++) {
        struct rows rows = {.frame = frame, .count = input->count};
        require(input->read(input, &rows));
        const char *row = rows.text;
        for (size_t i = 0; i < rows.count; i++, row = skip_cells(row, (size_t)schema->texts))
            for (int column = 0; column < schema->numbers + schema->texts; column++) {
                char place[PLACE_SIZE];
                input->locate(input, i, column, place);
                rows_number(schema, &rows, i, row, column);
            }
    }
}

static void compare_with_strtod(const char *text)
{
    double value;
    if (parse_number(text, &value) && !strpbrk(text, "dD") && !isnan(value))
        require(value == strtod(text, NULL));
}

static void read_csv(char *text, size_t size)
{
    compare_with_strtod(text);
    FILE *file = fmemopen(text, size, "r");
    struct input input = {.name = "fuzz"};
    bool read = csv_input_open(&input, file);
    require(read == !exit_status());
    if (read) visit_rows(&input);
    input.close(input.reader);
    schema_free(&input.schema);
    fclose(file);
}

static void read_arguments(char *text)
{
    char *argv[MOST_ARGUMENTS + 1] = {"run"};
    int argc = 1;
    while (text && argc < MOST_ARGUMENTS) argv[argc++] = strsep(&text, "\n");
    struct options options;
    struct schedule schedule;
    options_init(&options);
    bool read = options_parse(&options, FOR_RUN, argc, argv) && options_complete_run(&options) &&
                schedule_make(&schedule, &options, NOT_GIVEN);
    require(read == !exit_status());
    if (read) require(!schedule_goal(&schedule, 0).final || schedule.frames == 1);
    options_free(&options);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = calloc(size + 1, 1);
    require(text != NULL);
    memcpy(text, bytes, size);
    if (strncmp(text, "--", 2) == 0)
        read_arguments(text);
    else if (size)
        read_csv(text, size);
    free(text);
    forget_failure();
    return 0;
}
