#include "io/h5md/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/failure.h"
#include "io/h5md/column.h"
#include "io/h5md/group.h"
#include "io/h5md/slot_map.h"
#include "io/h5md/units.h"

struct block {
    struct buffer numbers, text;
};

/* Where a frame's bodies are. If any is not in the slot of its number, all slots are held in memory. */
struct frame_order {
    bool known;
    size_t sample, *slots;
    struct block all;
    const char **cells; /* of each slot */
};

struct h5_reader {
    struct input *input;
    hid_t file, bodies;
    struct h5_state state;
    struct h5_slot_map slot_map;
    double *true_times;
    struct h5_element columns[MAX_COLUMNS]; /* the text columns */
    struct buffer cells[MAX_COLUMNS];
    struct block block;
    struct frame_order last, other;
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

/* Takes over the element if it makes a column. */
static bool add_column(struct h5_reader *reader, hid_t group, const char *link, struct h5_element *element)
{
    struct input *input = reader->input;
    if (element->rank != 1 || element->shape[0] != reader->slot_map.slots) return true;
    if (!in_same_file(element->group ? element->group : element->dataset, group))
        return leave_out(input, link, "it is a link to another file");
    if (!kdkio_h5_holds_cells(element))
        return leave_out(input, link, "it holds neither numbers nor text of up to 65536 bytes");
    if (!kdkio_h5_ready_element(input, element) || !kdkio_h5_align(input, &reader->state.reference, element))
        return false;
    bool lost;
    if (!kdkio_h5_loses_track(&reader->slot_map, element, &lost)) return kdkio_h5_damaged(input->name);
    if (lost) return leave_out(input, link, "bodies change places between its samples");
    struct h5_match match = kdkio_h5_match(element, reader->slot_map.last_sample);
    if (input->count == reader->slot_map.slots && !kdkio_h5_warn_of_gaps_in(input, element, match.sample))
        return false;
    if (!match.exact && element->samples > 1 &&
        !kdkio_warn_of(&input->warnings,
                       "%s has no %.80s at the step of its last frame, so sample %zu of %zu stands for it",
                       input->name, link, match.sample + 1, (size_t)element->samples))
        return false;
    char *name = kdkio_copy_string(link);
    if (name) kdkio_h5_unescape(name);
    struct schema *schema = &input->schema;
    char unit[KDK_UNIT_SIZE];
    bool added = name && kdkio_h5_read_unit(input, element->dataset, unit) &&
                 kdkio_schema_add_text(schema, name) &&
                 kdkio_schema_set_unit(schema, schema->numbers + schema->texts - 1, unit);
    free(name);
    if (!added) return false;
    reader->columns[input->schema.texts - 1] = *element;
    *element = (struct h5_element){0};
    return true;
}

static herr_t visit_link(hid_t group, const char *link, const H5L_info_t *info, void *context)
{
    struct h5_reader *reader = context;
    if (info->type != H5L_TYPE_HARD && H5Oexists_by_name(group, link, H5P_DEFAULT) <= 0)
        return leave_out(reader->input, link, "it is a link to something that is missing") ? 0 : -1;
    struct h5_element element;
    bool sound = kdkio_h5_find_element(reader->input, group, link, &element) &&
                 add_column(reader, group, link, &element);
    kdkio_h5_close_element(&element);
    return sound ? 0 : -1;
}

/* Takes every element with one value per body. */
static bool add_columns(struct h5_reader *reader, hid_t group)
{
    hid_t creation = H5Gget_create_plist(group);
    unsigned order = 0;
    H5Pget_link_creation_order(creation, &order);
    H5Pclose(creation);
    return H5Literate(group, order ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, NULL, visit_link,
                      reader) >= 0 ||
           kdkio_h5_damaged(reader->input->name);
}

static bool read_text(struct h5_reader *reader, const struct rows *rows, struct buffer *text)
{
    int columns = reader->input->schema.texts;
    const char *next[MAX_COLUMNS];
    for (int i = 0; i < columns; i++) {
        reader->cells[i].size = 0;
        if (!kdkio_h5_read_cells(&reader->columns[i], rows, &reader->cells[i])) return false;
        next[i] = reader->cells[i].bytes;
    }
    for (size_t row = 0; row < rows->count; row++)
        for (int i = 0; i < columns; next[i] = kdkio_skip_cells(next[i], 1), i++)
            if (!kdkio_buffer_append_string(text, next[i])) return false;
    return true;
}

static double *start_block(const struct schema *schema, size_t count, struct block *block)
{
    block->numbers.size = block->text.size = 0;
    return kdkio_buffer_extend(&block->numbers, count * (size_t)schema->numbers * sizeof(double));
}

static const char *text_of(const struct block *block)
{
    return block->text.size ? block->text.bytes : "";
}

static bool read_slots(struct h5_reader *reader, size_t sample, size_t first, size_t count,
                       struct block *block)
{
    const struct schema *schema = &reader->input->schema;
    struct rows slots = {.frame = sample, .first = first, .count = count};
    double *numbers = start_block(schema, count, block);
    return numbers && kdkio_h5_read_state(&reader->state, schema, &slots, numbers) &&
           read_text(reader, &slots, &block->text);
}

static void free_block(struct block *block)
{
    kdkio_buffer_free(&block->numbers);
    kdkio_buffer_free(&block->text);
}

static void forget(struct frame_order *order)
{
    free(order->slots);
    free((void *)order->cells);
    free_block(&order->all);
    *order = (struct frame_order){0};
}

static const struct frame_order *order_of(struct h5_reader *reader, size_t sample)
{
    struct frame_order *found = sample == reader->slot_map.last_sample ? &reader->last : &reader->other;
    if (found->known && found->sample == sample) return found;
    forget(found);
    if (!kdkio_h5_find_slots(&reader->slot_map, sample, &found->slots)) return NULL;
    if (found->slots) {
        size_t slots = reader->slot_map.slots;
        if (!read_slots(reader, sample, 0, slots, &found->all) ||
            !(found->cells = kdkio_allocate(slots, sizeof *found->cells)))
            return NULL;
        const char *row = text_of(&found->all);
        for (size_t i = 0; i < slots; i++, row = kdkio_skip_cells(row, (size_t)reader->input->schema.texts))
            found->cells[i] = row;
    }
    found->known = true;
    found->sample = sample;
    return found;
}

static bool append_cells(struct h5_reader *reader, const char *row)
{
    const char *end = kdkio_skip_cells(row, (size_t)reader->input->schema.texts);
    return end == row || kdkio_buffer_append(&reader->block.text, row, (size_t)(end - row));
}

/* Where a body does not exist yet, it has no state, and the cells that it has in the end. */
static bool append_last_cells(struct h5_reader *reader, size_t body)
{
    const struct frame_order *last = order_of(reader, reader->slot_map.last_sample);
    if (!last) return false;
    if (last->slots) return append_cells(reader, last->cells[last->slots[body]]);
    return read_text(reader, &(struct rows){.frame = last->sample, .first = body, .count = 1},
                     &reader->block.text);
}

static bool gather(struct h5_reader *reader, const struct frame_order *frame, const struct rows *rows)
{
    size_t width = (size_t)reader->input->schema.numbers;
    const double *all = (const double *)frame->all.numbers.bytes;
    double *numbers = start_block(&reader->input->schema, rows->count, &reader->block);
    if (!numbers) return false;
    for (size_t body = rows->first; body < rows->first + rows->count; body++) {
        size_t slot = frame->slots[body];
        for (size_t k = 0; k < width; k++) *numbers++ = slot == H5_NO_SLOT ? NAN : all[slot * width + k];
        if (!(slot == H5_NO_SLOT ? append_last_cells(reader, body)
                                 : append_cells(reader, frame->cells[slot])))
            return false;
    }
    return true;
}

static bool read_rows(struct input *input, struct rows *rows)
{
    struct h5_reader *reader = input->reader;
    size_t sample = kdkio_h5_sample_of(&reader->state, rows->frame);
    const struct frame_order *frame = order_of(reader, sample);
    if (!frame || !(frame->slots ? gather(reader, frame, rows)
                                 : read_slots(reader, sample, rows->first, rows->count, &reader->block)))
        return kdkio_h5_damaged(input->name);
    const double *times = reader->true_times ? reader->true_times : reader->state.reference.times;
    rows->time = times ? times[sample] : NAN;
    rows->numbers = (const double *)reader->block.numbers.bytes;
    rows->text = text_of(&reader->block);
    return true;
}

static void close_reader(void *context)
{
    struct h5_reader *reader = context;
    for (int i = 0; i < MAX_COLUMNS; i++) {
        kdkio_h5_close_element(&reader->columns[i]);
        kdkio_buffer_free(&reader->cells[i]);
    }
    kdkio_h5_close_state(&reader->state);
    kdkio_h5_close_slot_map(&reader->slot_map);
    if (reader->bodies) H5Oclose(reader->bodies);
    H5Fclose(reader->file);
    free(reader->true_times);
    free_block(&reader->block);
    forget(&reader->last);
    forget(&reader->other);
    free(reader);
}

static bool read_settings(const struct h5_reader *reader, bool *numbered_axes)
{
    const char *name = reader->input->name;
    hid_t settings;
    double version = 0, numbered = 0;
    if (!kdkio_h5_find(reader->input, reader->file, H5_SETTINGS, &settings)) return false;
    if (!settings) return true;
    bool read = kdkio_h5_read_number(settings, "format_version", &version) &&
                kdkio_h5_read_number(settings, "numbered_axes", &numbered);
    H5Oclose(settings);
    *numbered_axes = numbered != 0;
    if (!read) return kdkio_h5_damaged(name);
    return version <= H5_FORMAT_VERSION ||
           fail("%s has a newer format than this release reads; upgrade kickdrift", name);
}

static bool open_own_datasets(struct h5_reader *reader)
{
    hid_t columns;
    if (!kdkio_h5_read_series(reader->input, reader->file, "/kickdrift/time", reader->state.reference.samples,
                              &reader->true_times) ||
        !kdkio_h5_find(reader->input, reader->file, H5_COLUMNS, &columns))
        return false;
    if (!columns) return true;
    bool added = add_columns(reader, columns);
    H5Oclose(columns);
    return added;
}

static bool check_mass(const struct h5_reader *reader)
{
    const char *name = reader->input->name;
    bool lost;
    return (kdkio_h5_loses_track(&reader->slot_map, &reader->state.mass, &lost) || kdkio_h5_damaged(name)) &&
           (!lost ||
            fail(
                "%s: bodies change places between the samples of its mass, so its momentum gives no velocity",
                name));
}

bool kdkio_h5_input_open(struct input *input, FILE *stream)
{
    (void)stream;
    struct h5_reader *reader = input->reader = kdkio_allocate(1, sizeof *reader);
    if (!reader) return false;
    input->read = read_rows;
    input->close = close_reader;
    reader->input = input;
    if ((reader->file = kdkio_h5_open_file(input->name)) < 0)
        return fail("cannot read %s: it is not an HDF5 file, or is truncated or damaged", input->name);
    bool numbered_axes = false;
    struct h5_state *state = &reader->state;
    return read_settings(reader, &numbered_axes) &&
           kdkio_h5_choose_group(input, reader->file, &reader->bodies) &&
           kdkio_h5_open_state(input, reader->bodies, numbered_axes, state) &&
           kdkio_h5_take_state_units(input, state) &&
           kdkio_h5_open_slot_map(input, reader->bodies, &state->reference,
                                  kdkio_h5_sample_of(state, input->frames - 1), &reader->slot_map) &&
           (input->count < reader->slot_map.slots || kdkio_h5_warn_of_gaps(input, state)) &&
           check_mass(reader) && add_columns(reader, reader->bodies) && open_own_datasets(reader);
}
