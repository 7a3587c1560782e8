#include "io/h5md/reader.h"

#include <math.h>
#include <string.h>

#include "io/base/failure.h"
#include "io/h5md/column.h"
#include "io/h5md/group.h"
#include "io/h5md/slot_map.h"

/* Slots of one sample in memory: those of the bodies last asked for, or all if any body is not in the slot of
 * its number. */
struct window {
    bool is_open;
    struct rows held;                   /* its frame is the sample */
    size_t *slots;                      /* of each body, or NULL */
    struct buffer numbers, text, cells; /* the cells point into the text, column after column */
};

struct h5_reader {
    struct input *input;
    hid_t file;
    struct h5_state state;
    struct h5_slot_map slot_map;
    double *true_times;
    struct h5_element columns[MAX_COLUMNS]; /* the text columns */
    struct window last, other;
    struct buffer numbers, text; /* of the rows that were read */
};

static bool in_same_file(hid_t first, hid_t second)
{
    char names[2][PATH_MAX] = {"", ""};
    H5Fget_name(first, names[0], PATH_MAX);
    H5Fget_name(second, names[1], PATH_MAX);
    return strcmp(names[0], names[1]) == 0;
}

static bool leave_out(struct input *input, const char *name, const char *reason)
{
    return kdkio_warn_of(&input->warnings, "%s: the column %.80s is left out, since %s", input->name, name,
                         reason);
}

/* Such a file can still be looked at, but a run must not start from values that HDF5 makes up. */
static bool note_gaps(const struct h5_reader *reader, const struct h5_element *element)
{
    struct input *input = reader->input;
    if (input->count < reader->slot_map.slots || !kdkio_h5_has_gaps(element, reader->state.last)) return true;
    input->is_unfinished |= element == &reader->state.position || element == &reader->state.motion;
    return kdkio_warn_of(&input->warnings,
                         "%s: some of its %s was never written, and reads as the dataset's fill value",
                         input->name, element->label);
}

/* Takes over the element if it makes a column. */
static bool add_column(struct h5_reader *reader, hid_t group, const char *link, struct h5_element *element)
{
    struct input *input = reader->input;
    if (element->rank != 1 || element->shape[0] != reader->slot_map.slots) return true;
    if (!in_same_file(element->group ? element->group : element->dataset, group))
        return leave_out(input, link, "it is a link to another file");
    if (!kdkio_h5_holds_cells(element))
        return leave_out(input, link, "it holds neither numbers nor text of up to 65536 bytes");
    if (!kdkio_h5_ready_element(element, &reader->state.reference)) return false;
    if (kdkio_h5_loses_track(&reader->slot_map, element))
        return leave_out(input, link, "bodies change places between its samples");
    struct h5_match match = kdkio_h5_match(element, reader->state.last);
    if (!note_gaps(reader, element)) return false;
    if (!match.exact && element->samples > 1 &&
        !kdkio_warn_of(&input->warnings,
                       "%s has no %.80s at the step of its last frame, so sample %zu of %zu stands for it",
                       input->name, link, match.sample + 1, (size_t)element->samples))
        return false;
    SCOPED(free_memory) char *name = kdkio_copy_string(link);
    if (name) kdkio_h5_unescape(name);
    struct schema *schema = &input->schema;
    char unit[KDK_UNIT_SIZE];
    if (!name || !kdkio_h5_read_unit(element, unit) || !kdkio_schema_add_text(schema, name) ||
        !kdkio_schema_set_unit(schema, schema->numbers + schema->texts - 1, unit) ||
        !kdkio_h5_read_datatype(element, reader->true_times != NULL, schema,
                                schema->numbers + schema->texts - 1))
        return false;
    reader->columns[input->schema.texts - 1] = *element;
    *element = (struct h5_element){0};
    return true;
}

static herr_t visit_link(hid_t group, const char *link, const H5L_info_t *info, void *context)
{
    struct h5_reader *reader = context;
    if (info->type != H5L_TYPE_HARD && H5Oexists_by_name(group, link, H5P_DEFAULT) <= 0)
        return leave_out(reader->input, link, "it is a link to something that is missing") ? 0 : -1;
    SCOPED(kdkio_h5_close_element) struct h5_element element;
    if (kdkio_h5_find_element(reader->input, group, link, &element))
        add_column(reader, group, link, &element);
    return kdkio_has_failed() ? -1 : 0;
}

/* Takes every element with one value per body. */
static bool add_columns(struct h5_reader *reader, hid_t group)
{
    SCOPED_ID creation = H5Gget_create_plist(group);
    unsigned order = 0;
    H5Pget_link_creation_order(creation, &order);
    return H5Literate(group, order ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, NULL, visit_link,
                      reader) >= 0 ||
           kdkio_h5_damaged(reader->input->name);
}

static void close_window(struct window *window)
{
    free(window->slots);
    kdkio_buffer_free(&window->numbers);
    kdkio_buffer_free(&window->text);
    kdkio_buffer_free(&window->cells);
}

static const struct window *hold(struct h5_reader *reader, size_t sample, const struct rows *bodies)
{
    struct window *window = sample == reader->state.last ? &reader->last : &reader->other;
    if (!window->is_open || window->held.frame != sample) {
        free(window->slots);
        window->held = (struct rows){.frame = sample};
        if (!(window->is_open = kdkio_h5_find_slots(&reader->slot_map, sample, &window->slots))) return NULL;
    }
    const struct rows wanted = {.frame = sample,
                                .first = window->slots ? 0 : bodies->first,
                                .count = window->slots ? reader->slot_map.slots : bodies->count};
    if (window->held.first == wanted.first && window->held.count == wanted.count) return window;
    const struct schema *schema = &reader->input->schema;
    const size_t count = wanted.count * (size_t)schema->texts;
    window->held.count = window->numbers.size = window->text.size = window->cells.size = 0;
    double *numbers =
        kdkio_buffer_extend(&window->numbers, wanted.count * (size_t)schema->numbers * sizeof *numbers);
    const char **cells = kdkio_buffer_extend(&window->cells, count * sizeof *cells);
    if (!numbers || !cells || !kdkio_h5_read_state(&reader->state, wanted, numbers)) return NULL;
    for (int i = 0; i < schema->texts; i++)
        if (!kdkio_h5_read_cells(&reader->columns[i], wanted, &window->text)) return NULL;
    for (size_t i = 0; i < count; i++) cells[i] = i ? kdkio_skip_cells(cells[i - 1], 1) : window->text.bytes;
    window->held = wanted;
    return window;
}

static size_t place_of(const struct window *window, size_t body)
{
    return window->slots ? window->slots[body] : body - window->held.first;
}

/* Where a body does not exist yet, it has no state, and the cells that it has in the end. */
static bool read_rows(struct input *input, struct rows *rows)
{
    struct h5_reader *reader = input->reader;
    const size_t sample = reader->state.frames ? reader->state.frames[rows->frame] : rows->frame,
                 width = (size_t)input->schema.numbers;
    const struct window *frame = hold(reader, sample, rows);
    reader->numbers.size = reader->text.size = 0;
    double *numbers = kdkio_buffer_extend(&reader->numbers, rows->count * width * sizeof *numbers);
    if (!frame || !(rows->numbers = numbers)) return false;
    for (size_t body = rows->first; body < rows->first + rows->count; body++) {
        const bool exists = place_of(frame, body) != H5_NO_SLOT;
        const struct window *window = exists ? frame : hold(reader, reader->state.last, rows);
        if (!window) return false;
        const size_t place = place_of(window, body);
        for (size_t k = 0; k < width; k++)
            *numbers++ = exists ? ((const double *)window->numbers.bytes)[place * width + k] : NAN;
        const char *const *cells = (const char *const *)window->cells.bytes;
        for (size_t i = 0; i < (size_t)input->schema.texts; i++)
            if (!kdkio_buffer_append_string(&reader->text, cells[i * window->held.count + place]))
                return false;
    }
    const double *times = reader->true_times ? reader->true_times : reader->state.reference.times;
    rows->time = times ? times[sample] : NAN;
    rows->text = reader->text.size ? reader->text.bytes : "";
    return true;
}

static void close_reader(void *context)
{
    struct h5_reader *reader = context;
    for (int i = 0; i < MAX_COLUMNS; i++) kdkio_h5_close_element(&reader->columns[i]);
    kdkio_h5_close_state(&reader->state);
    kdkio_h5_close_slot_map(&reader->slot_map);
    H5Fclose(reader->file);
    free(reader->true_times);
    kdkio_buffer_free(&reader->numbers);
    kdkio_buffer_free(&reader->text);
    close_window(&reader->last);
    close_window(&reader->other);
    free(reader);
}

static bool read_settings(const struct h5_reader *reader, double *numbered_axes)
{
    const char *name = reader->input->name;
    SCOPED_ID settings = kdkio_h5_find(reader->input, reader->file, H5_SETTINGS);
    if (settings <= 0) return !settings;
    double version = 0;
    if (!kdkio_h5_read_number(settings, "format_version", &version) ||
        !kdkio_h5_read_number(settings, "numbered_axes", numbered_axes))
        return kdkio_h5_damaged(name);
    return version <= H5_FORMAT_VERSION ||
           fail("%s has a newer format than this release reads; upgrade kickdrift", name);
}

static bool open_own_datasets(struct h5_reader *reader)
{
    SCOPED_ID columns = kdkio_h5_find(reader->input, reader->file, H5_COLUMNS);
    return columns >= 0 &&
           kdkio_h5_read_series(reader->input, reader->file, "/kickdrift/time",
                                reader->state.reference.samples, &reader->true_times) &&
           (!columns || add_columns(reader, columns));
}

bool kdkio_h5_input_open(struct input *input, FILE *stream)
{
    (void)stream;
    struct h5_reader *reader = input->reader = kdkio_allocate(1, sizeof *reader);
    if (!reader) return false;
    input->read = read_rows;
    input->close = close_reader;
    reader->input = reader->state.input = input;
    if ((reader->file = kdkio_h5_open_file(input->name)) < 0)
        return fail("cannot read %s: it is not an HDF5 file, or is truncated or damaged", input->name);
    double numbered_axes = 0;
    struct h5_state *state = &reader->state;
    if (!read_settings(reader, &numbered_axes) ||
        !kdkio_h5_choose_group(input, reader->file, &state->bodies) ||
        !kdkio_h5_open_state(state, numbered_axes != 0) || !kdkio_h5_open_slot_map(state, &reader->slot_map))
        return false;
    if (kdkio_h5_loses_track(&reader->slot_map, &state->mass))
        return fail(
            "%s: bodies change places between the samples of its mass, so its momentum gives no velocity",
            input->name);
    return note_gaps(reader, &state->position) && note_gaps(reader, &state->motion) &&
           add_columns(reader, state->bodies) && open_own_datasets(reader);
}
