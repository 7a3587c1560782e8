/* Finds the systems of an ensemble by their names, and keeps each on one rank. */
#include "io/base/number.h"
#include "io/bodies/bodies.h"

#include <stdlib.h>

#include <kickdrift/private.h>

#include "io/base/failure.h"
#include "io/base/json.h"

struct tally {
    size_t last_row;
    int members;
};

/* Names such as 1.1 and 1.10 may be one system or two, and a file that holds them as numbers could not tell.
 */
static void note_number(json_t *numbers, const struct cursor *at, int column, const char *name)
{
    double value;
    char plain[KDK_NUMBER_SIZE];
    if (!kdkio_parse_number(name, &value) || !(fabs(value) < 0x1p53)) return;
    kdk_io_format_number(plain, value);
    if (json_object_get(numbers, plain))
        kdkio_fail_at_cell(at->input, at->row, column,
                           "'%.80s' is another way to write an earlier system's number; write both alike, or "
                           "put a letter before each",
                           name);
    else
        kdkio_put_member(numbers, plain, json_true());
}

/* Gives each row the first row of its system. */
static bool label_rows(struct partition *partition, int column, struct tally *tallies)
{
    struct input *input = partition->input;
    json_t *firsts = json_object(), *numbers = json_object();
    for (struct cursor at = {input, .end = partition->total}; !kdkio_has_failed() && kdkio_next_row(&at);) {
        const char *name = kdkio_cell_of(partition->schema, at.text, column);
        const json_t *known = json_object_get(firsts, name);
        const size_t first = known ? (size_t)json_integer_value(known) : at.row;
        if (!known && json_object_set_new_nocheck(firsts, name, json_integer((json_int_t)first)))
            kdkio_allocated(NULL);
        if (!known) note_number(numbers, &at, column, name);
        partition->systems[at.row] = (double)first;
        tallies[first].last_row = at.row;
        if (++tallies[first].members > partition->most_members) partition->most_members++;
        if (!*name) kdkio_fail_at_cell(input, at.row, column, "the value is missing");
        if (partition->most_members > KDK_MAX_MEMBERS)
            kdkio_fail_at_cell(
                input, at.row, column,
                "the system '%.80s' has more than %d members, which is the limit; run it by itself, "
                "without `systems`",
                name, KDK_MAX_MEMBERS);
    }
    json_decref(firsts);
    json_decref(numbers);
    return !kdkio_has_failed();
}

/* A mistyped name takes a member from its system. */
static bool warn_of_lone_member(struct partition *partition, int column, const struct tally *tallies)
{
    size_t row = 0;
    while (row < partition->total && tallies[row].members != 1) row++;
    if (row == partition->total) return true;
    struct cursor at = {partition->input, .next = row, .end = row + 1};
    return kdkio_next_row(&at) &&
           kdkio_warn_of(&partition->input->warnings,
                         "the system '%.80s' has only one member; is its name mistyped?",
                         kdkio_cell_of(partition->schema, at.text, column));
}

/* The first row from `row` on that no system has members on both sides of. */
static size_t next_gap(const struct tally *tallies, size_t row)
{
    for (size_t earlier = 0; earlier < row; earlier++)
        if (tallies[earlier].members && tallies[earlier].last_row >= row) row = tallies[earlier].last_row + 1;
    return row;
}

bool kdkio_find_systems(struct partition *partition)
{
    const char *name = setting_text(partition->options, "systems");
    name += *name == '@';
    const struct schema *schema = partition->schema;
    const int column = kdkio_schema_find(schema, name);
    if (column < schema->numbers)
        return fail("%s has no column '%s' for `systems`; its columns beside the state are: %s",
                    partition->input->name, name, kdkio_schema_list(schema, schema->numbers));
    struct tally *tallies = kdkio_allocate(partition->total, sizeof *tallies);
    const bool found = tallies && (partition->systems = kdkio_allocate(partition->total, sizeof(double))) &&
                       label_rows(partition, column, tallies) &&
                       warn_of_lone_member(partition, column, tallies);
    const size_t end = found ? next_gap(tallies, partition->first + partition->count) : 0;
    partition->first = found ? next_gap(tallies, partition->first) : 0;
    partition->count = end - partition->first;
    free(tallies);
    return found;
}

bool kdkio_give_systems(struct partition *partition)
{
    static const char column[] = "first row of the system";
    kdk_system_expect_members(partition->system, partition->most_members);
    const bool given = kdkio_library_ok(kdk_system_set_column(partition->system, column, 0, partition->count,
                                                              partition->systems + partition->first)) &&
                       kdkio_library_ok(kdk_system_configure(partition->system, "systems", 0, column));
    free(partition->systems);
    partition->systems = NULL;
    return given;
}
