#include "io/csv/reader.h"

#include <math.h>

#include <csv.h>

#include "io/base/failure.h"
#include "io/csv/asteroid_law.h"
#include "io/csv/cell.h"
#include "io/csv/columns.h"
#include "io/csv/decimal.h"
#include "io/csv/rounding.h"
#include "io/csv/totals.h"
#include "io/csv/translation.h"

struct row_start {
    size_t line, text;
};

/* The buffers that make up the rows in memory. */
enum { NUMBERS, TEXT, STARTS, PARTS };

struct place {
    off_t offset;
    size_t sizes[PARTS];
};

struct csv_reader {
    struct input *input;
    struct csv_lines lines;
    struct csv_columns columns;
    struct decimal_marks marks;
    struct buffer held[PARTS];
    size_t rows;
    struct g_columns g;
    bool is_translated;

    /* The row being parsed. */
    bool in_row, row_is_blank;
    size_t row_line, row_bytes;
    int cell;
    double state[2 * KDK_MAX_DIMENSION];
    struct buffer row_text;

    /* A series of snapshots. */
    int snapshot_column;
    struct buffer snapshot;
    size_t frame_rows;    /* so far in the present frame */
    FILE *cache;          /* of all frames, if they are wanted and only one is held */
    struct buffer places; /* of each frame in it */
    size_t frame_held;    /* if the frames are in the cache */
};

static void take_cell(void *bytes, size_t size, void *context)
{
    struct csv_reader *reader = context;
    const struct schema *schema = &reader->input->schema;
    char *cell = bytes;
    int index = reader->cell++;
    bool blank = kdkio_csv_is_blank(cell);
    reader->row_is_blank &= blank;
    if (index >= reader->columns.cells) {
        if (!blank)
            fail("%s, line %zu: more cells than the %d that %s%s names%s", reader->input->name,
                 reader->row_line, reader->columns.cells, reader->columns.header.line ? "the header on " : "",
                 reader->columns.place,
                 reader->columns.header.separator == ','
                     ? "; with decimal commas, separate cells by semicolons"
                     : "");
        return;
    }
    int column = reader->columns.column_of_cell[index];
    const bool is_defused = *cell == '\'' && !reader->columns.is_ecsv && kdkio_csv_is_defused(cell);
    if (column >= schema->numbers)
        kdkio_buffer_append(&reader->row_text, cell + is_defused, size + 1 - is_defused);
    else if (blank)
        reader->state[column] = NAN;
    else if (!kdkio_read_decimal(cell, reader->row_line, &reader->marks, &reader->state[column]))
        fail("%s, line %zu, column %d (%s): '%.80s' is not a number", reader->input->name, reader->row_line,
             index + 1, schema->names[column], cell);
}

static bool holds_one_frame(const struct input *input)
{
    return input->count > KDK_FEW_BODIES;
}

static void drop_rows(struct csv_reader *reader)
{
    reader->rows = reader->held[NUMBERS].size = reader->held[TEXT].size = reader->held[STARTS].size = 0;
}

static bool fail_cache(void)
{
    return fail_file("cannot keep the frames of a CSV file in a temporary file: %s; an .h5 file needs none",
                     strerror(errno));
}

static bool cache_frame(struct csv_reader *reader)
{
    if (!reader->cache && !(reader->cache = tmpfile())) return fail_cache();
    struct place place = {.offset = ftello(reader->cache)};
    for (int part = 0; part < PARTS; part++) {
        const size_t size = place.sizes[part] = reader->held[part].size;
        if (fwrite(reader->held[part].bytes, 1, size, reader->cache) != size) return fail_cache();
    }
    return (fflush(reader->cache) == 0 || fail_cache()) &&
           kdkio_buffer_append(&reader->places, &place, sizeof place);
}

static bool close_frame(struct csv_reader *reader)
{
    struct input *input = reader->input;
    if (input->frames && reader->frame_rows != input->count)
        return fail("%s, line %zu: a snapshot ends after %zu bodies, but the one before has %zu", input->name,
                    reader->row_line, reader->frame_rows, input->count);
    input->count = reader->frame_rows;
    input->frames = holds_one_frame(input) && !input->wants_all_frames ? 1 : input->frames + 1;
    reader->frame_rows = 0;
    return true;
}

/* Of many bodies only one snapshot is held, so that memory does not grow with the snapshots. */
static bool follow_snapshots(struct csv_reader *reader)
{
    if (reader->snapshot_column == NO_COLUMN) return true;
    const char *snapshot =
        kdkio_cell_of(&reader->input->schema, reader->row_text.bytes, reader->snapshot_column);
    if (reader->snapshot.size && strcmp(snapshot, reader->snapshot.bytes) == 0) return true;
    if (reader->snapshot.size && !close_frame(reader)) return false;
    if (holds_one_frame(reader->input)) {
        if (reader->input->wants_all_frames && !cache_frame(reader)) return false;
        drop_rows(reader);
    }
    reader->snapshot.size = 0;
    return kdkio_buffer_append_string(&reader->snapshot, snapshot);
}

static void take_row(int terminator, void *context)
{
    (void)terminator;
    struct csv_reader *reader = context;
    reader->in_row = false;
    if (reader->row_is_blank || kdkio_has_failed()) return;
    if (reader->cell < reader->columns.cells) {
        fail("%s, line %zu: the row ends after %d of the %d cells that %s%s names, "
             "so column %d (%s) is missing",
             reader->input->name, reader->row_line, reader->cell, reader->columns.cells,
             reader->columns.header.line ? "the header on " : "", reader->columns.place, reader->cell + 1,
             reader->input->schema.names[reader->columns.column_of_cell[reader->cell]]);
        return;
    }
    if (!reader->input->schema.numbers &&
        (reader->rows + 1) * (size_t)reader->columns.cells > MAX_TABLE_CELLS) {
        fail("%s, line %zu: a table in CSV has at most %d cells; use .h5", reader->input->name,
             reader->row_line, MAX_TABLE_CELLS);
        return;
    }
    if (reader->g.are_filled && !kdkio_fill_g(&reader->g, &reader->input->schema, &reader->row_text)) return;
    if (!follow_snapshots(reader)) return;
    struct row_start start = {reader->row_line, reader->held[TEXT].size};
    kdkio_buffer_append(&reader->held[STARTS], &start, sizeof start);
    kdkio_buffer_append(&reader->held[NUMBERS], reader->state,
                        (size_t)reader->input->schema.numbers * sizeof(double));
    kdkio_buffer_append(&reader->held[TEXT], reader->row_text.bytes, reader->row_text.size);
    reader->rows++;
    reader->frame_rows++;
}

static void begin_row(struct csv_reader *reader)
{
    reader->in_row = reader->row_is_blank = true;
    reader->row_line = reader->lines.number;
    reader->row_bytes = reader->row_text.size = 0;
    reader->cell = 0;
}

/* Without quotes or blanks to trim there is nothing to parse, and libcsv would take a third of the time. */
static bool take_plain_row(struct csv_reader *reader)
{
    for (char *cell = reader->lines.text, *end = cell; end <= reader->lines.text + reader->lines.length;
         cell = ++end) {
        while (*end && *end != reader->columns.header.separator) end++;
        *end = '\0';
        take_cell(cell, (size_t)(end - cell), reader);
    }
    take_row(0, reader);
    return !kdkio_has_failed();
}

/* A dump's atoms come in any order and number, so only its last frame is kept. */
static bool drop_dumped_frame(struct csv_reader *reader)
{
    drop_rows(reader);
    reader->frame_rows = 0;
    return kdkio_dump_begin_frame(&reader->columns.dump, &reader->lines);
}

/* A line inside a quoted cell is text, whatever it looks like. */
static bool parse_line(struct csv_reader *reader, struct csv_parser *parser)
{
    struct csv_lines *lines = &reader->lines;
    if (!reader->in_row) {
        if (kdkio_csv_is_blank(lines->text)) return true;
        if (reader->columns.is_dump && kdkio_is_dump_item(lines->text)) return drop_dumped_frame(reader);
        if (kdkio_csv_comment(lines->text))
            return kdkio_csv_check_comment(lines, &reader->columns, &reader->input->schema);
        if (reader->columns.header.separator == ' ')
            lines->length = kdkio_csv_squeeze_spaces(lines->text, reader->columns.cells);
        begin_row(reader);
        if (!reader->columns.header.padded && !strchr(lines->text, '"')) return take_plain_row(reader);
    }
    reader->row_bytes += lines->length + (lines->number > reader->row_line);
    if (reader->row_bytes > MAX_ROW_BYTES)
        return fail("%s, line %zu: a quote is still open after %d bytes, the limit for a row", lines->name,
                    reader->row_line, MAX_ROW_BYTES);
    if (csv_parse(parser, lines->text, lines->length, take_cell, take_row, reader) == lines->length)
        csv_parse(parser, lines->ending, strlen(lines->ending), take_cell, take_row, reader);
    if (csv_error(parser))
        return fail(
            "%s, line %zu, column %d: a stray quote; put the whole cell in quotes, and double each one "
            "inside it",
            lines->name, reader->row_line, reader->cell + 1);
    return !kdkio_has_failed();
}

static bool parse_rows(struct csv_reader *reader)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_APPEND_NULL);
    csv_set_delim(&parser, (unsigned char)reader->columns.header.separator);
    if (!reader->columns.header.padded) csv_set_space_func(&parser, kdkio_csv_is_never_space);
    while (parse_line(reader, &parser) && kdkio_csv_next_line(&reader->lines)) {
    }
    csv_free(&parser);
    if (reader->in_row) fail("%s, line %zu: a quote is never closed", reader->lines.name, reader->row_line);
    return !kdkio_has_failed();
}

static size_t first_row_of(const struct input *input, size_t frame)
{
    return holds_one_frame(input) ? 0 : frame * input->count;
}

static const struct row_start *start_of(const struct input *input, size_t frame, size_t row)
{
    const struct csv_reader *reader = input->reader;
    return (const struct row_start *)reader->held[STARTS].bytes + first_row_of(input, frame) + row;
}

static bool hold_frame(struct csv_reader *reader, size_t frame)
{
    if (!reader->cache || frame == reader->frame_held) return true;
    reader->frame_held = SIZE_MAX;
    const struct place *place = (const struct place *)reader->places.bytes + frame;
    if (fseeko(reader->cache, place->offset, SEEK_SET) != 0) return fail_cache();
    for (int part = 0; part < PARTS; part++) /* each buffer has held this frame before, and never shrinks */
        if (fread(reader->held[part].bytes, 1, place->sizes[part], reader->cache) != place->sizes[part])
            return fail_cache();
    kdkio_respell_decimal_commas(reader->held[TEXT].bytes, reader->rows, reader->input->schema.texts,
                                 &reader->marks, reader->columns.header.separator);
    reader->frame_held = frame;
    return true;
}

static bool read_rows(struct input *input, struct rows *rows)
{
    struct csv_reader *reader = input->reader;
    if (!hold_frame(reader, rows->frame)) return false;
    size_t row = first_row_of(input, rows->frame) + rows->first;
    rows->time = NAN;
    rows->numbers = (const double *)reader->held[NUMBERS].bytes + row * (size_t)input->schema.numbers;
    rows->text = reader->held[TEXT].bytes + start_of(input, rows->frame, rows->first)->text;
    return true;
}

static void locate(const struct input *input, size_t row, int column, char place[PLACE_SIZE])
{
    const struct csv_reader *reader = input->reader;
    const size_t line = start_of(input, input->frames - 1, row)->line;
    if (reader->is_translated)
        snprintf(place, PLACE_SIZE, "line %zu, %s", line, input->schema.names[column]);
    else
        snprintf(place, PLACE_SIZE, "line %zu, column %d (%s)", line,
                 reader->columns.cell_of_column[column] + 1, input->schema.names[column]);
}

static void close_reader(void *context)
{
    struct csv_reader *reader = context;
    for (int part = 0; part < PARTS; part++) kdkio_buffer_free(&reader->held[part]);
    kdkio_buffer_free(&reader->row_text);
    kdkio_buffer_free(&reader->snapshot);
    kdkio_buffer_free(&reader->places);
    close_stream(&reader->cache);
    free(reader);
}

static struct csv_reader *open_reader(struct input *input, FILE *file)
{
    struct csv_reader *reader = input->reader = kdkio_allocate(1, sizeof *reader);
    if (!reader) return NULL;
    input->read = read_rows;
    input->locate = locate;
    input->close = close_reader;
    reader->input = input;
    reader->lines.file = file;
    reader->lines.name = input->name;
    reader->snapshot_column = NO_COLUMN;
    for (int i = 0; i < 2 * KDK_MAX_DIMENSION; i++) reader->state[i] = NAN;
    return reader;
}

/* Every column is read as text. A cell that is no number gives NaN, which is refused only in a column that
 * the force reads. */
bool kdkio_csv_read_data(struct data *data, FILE *file)
{
    SCOPED(kdkio_input_close) struct input input = {.name = data->view.origin};
    struct csv_reader *reader = open_reader(&input, file);
    if (!reader || !kdkio_csv_read_columns(&reader->lines, true, &reader->columns, &input) ||
        !parse_rows(reader))
        return false;
    const struct schema *schema = &input.schema;
    double *columns[MAX_COLUMNS];
    size_t *lines = kdkio_allocate(reader->rows, sizeof *lines);
    if (!(data->view.lines = lines)) return false;
    for (int i = 0; i < schema->texts; i++)
        if (!(columns[i] = kdkio_data_add(data, schema->names[i], schema->units[i], 1, &reader->rows)))
            return false;
    char *cell = reader->held[TEXT].bytes;
    for (size_t row = 0; row < reader->rows; row++) {
        lines[row] = start_of(&input, 0, row)->line;
        for (int i = 0; i < schema->texts; i++, cell += strlen(cell) + 1) {
            struct decimal_marks noted = reader->marks;
            if (kdkio_read_decimal(cell, lines[row], &noted, &columns[i][row]))
                reader->marks = noted;
            else
                columns[i][row] = NAN;
        }
    }
    return kdkio_check_decimal_marks(&reader->marks, reader->columns.header.separator, input.name);
}

static bool read_bodies(struct csv_reader *reader)
{
    struct input *input = reader->input;
    const struct schema *schema = &input->schema;
    if (!kdkio_csv_read_columns(&reader->lines, false, &reader->columns, input) ||
        !kdkio_plan_g(&reader->g, &input->schema))
        return false;
    reader->lines.number -= reader->is_translated; /* its header is no line of the file */
    if (kdkio_schema_is_series(schema)) reader->snapshot_column = kdkio_schema_find(schema, SNAPSHOT_COLUMN);
    char separator = reader->columns.header.separator;
    if (!parse_rows(reader) ||
        (reader->columns.is_dump &&
         !kdkio_dump_check_end(&reader->columns.dump, &reader->lines, reader->rows)) ||
        !close_frame(reader) || (reader->cache && !cache_frame(reader)) ||
        !kdkio_check_decimal_marks(&reader->marks, separator, input->name))
        return false;
    reader->frame_held = input->frames - 1;
    kdkio_respell_decimal_commas(reader->held[TEXT].bytes, reader->rows, schema->texts, &reader->marks,
                                 separator);
    return (reader->is_translated || kdkio_csv_refuse_totals(input)) && kdkio_warn_if_rounded(input);
}

static bool read_translated(struct csv_reader *reader, translator *translate)
{
    const char *name = reader->input->name;
    SCOPED(free_memory) char *header = NULL;
    SCOPED(free_memory) char *rows = NULL;
    size_t header_size = 0, size = 0;
    {
        SCOPED(close_stream) FILE *to_header = kdkio_allocated(open_memstream(&header, &header_size));
        SCOPED(close_stream) FILE *to_rows = kdkio_allocated(open_memstream(&rows, &size));
        if (!to_header || !to_rows ||
            !translate(&(struct translation){reader->input, &reader->lines, to_header, to_rows}))
            return false;
        if (ferror(to_header) || ferror(to_rows)) return kdkio_allocated(NULL);
    }
    if (!kdkio_allocated(header) || !kdkio_allocated(rows)) return false;
    if (!rows[strspn(rows, "\n")]) return fail("%s has no bodies", name);
    if (header_size > MAX_ROW_BYTES) return fail("%s: its names take over %d bytes", name, MAX_ROW_BYTES);
    SCOPED(close_stream) FILE *file = kdkio_allocated(fmemopen(rows, size, "r"));
    reader->lines = (struct csv_lines){file, name, .number = 1, header_size, "\n", .repeats = true};
    memcpy(reader->lines.text, header, header_size);
    reader->is_translated = true;
    return file && read_bodies(reader);
}

bool kdkio_csv_input_open(struct input *input, FILE *file)
{
    struct csv_reader *reader = open_reader(input, file);
    if (!reader) return false;
    const char *start = kdkio_csv_preview(&reader->lines);
    translator *translate = kdkio_jpl_json_translator(start);
    if (!translate) translate = kdkio_horizons_translator(start);
    if (!translate) translate = kdkio_mpc_translator(start);
    if (!translate) return read_bodies(reader);
    return (!input->options->header ||
            fail_conflict("%s is from JPL or the MPC, whose columns are known; leave out `header`",
                          input->name)) &&
           read_translated(reader, translate);
}
