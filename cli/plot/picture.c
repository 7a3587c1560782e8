/* Chooses and gathers the points of a picture. */
#include "cli/plot/picture.h"

#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "cli/plot/gnuplot.h"
#include "cli/plot/quantity.h"

enum {
    MOST_DOTS = 5000,
    MOST_BODIES = 2000000,
    MOST_TRACK_POINTS = 250000,
    MOST_ANIMATION_POINTS = 6000000,
    TALLY_SIZE = 64
};

/* After the scales, what tells a track's jumps: the velocities along its axes, and its time. */
enum { FIRST_VELOCITY = SCALES, TIME = FIRST_VELOCITY + 2, QUANTITIES };

struct picture {
    const struct request *request;
    struct quantity quantities[QUANTITIES]; /* those that have a label are read */

    size_t bodies, frames;
    size_t frame_stride;
    struct chart chart;
    struct motion *motions; /* only for tracks */
    double values[QUANTITIES][BLOCK_ROWS];
};

static double end_of(const json_t *pair, size_t side)
{
    const json_t *end = json_array_get(pair, side);
    return json_is_number(end) ? json_number_value(end) : NAN;
}

bool request_read(struct request *request, const kdk_job *job)
{
    const json_t *keys = kdk_job_keys(job), *axes = json_object_get(keys, "columns"),
                 *ranges = json_object_get(keys, "range");
    const size_t count = json_array_size(ranges);
    request->path = json_string_value(json_object_get(keys, "plot"));
    for (size_t scale = 0; scale < SCALES; scale++) {
        const json_t *pair = json_array_get(ranges, count == 1 && scale != COLOUR ? 0 : scale);
        request->ranges[scale] = (struct range){end_of(pair, 0), end_of(pair, 1)};
        request->columns[scale] =
            json_string_value(scale == COLOUR ? json_object_get(keys, "color") : json_array_get(axes, scale));
    }
    return (count < SCALES || request->columns[COLOUR] ||
            fail_usage("a third --range is for the colours, and needs --color")) &&
           gnuplot_check(request->path);
}

static size_t divide_up(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

static void choose_points(struct picture *picture, bool section)
{
    struct chart *chart = &picture->chart;
    size_t bodies = picture->bodies, frames = picture->frames;
    bool few = bodies <= KDK_FEW_BODIES;
    size_t most_frames = few                                        ? MOST_TRACK_POINTS / bodies
                         : gnuplot_animates(picture->request->path) ? MOST_ANIMATION_FRAMES
                                                                    : 1;
    picture->frame_stride = divide_up(frames, most_frames);
    chart->frames = divide_up(frames, picture->frame_stride);
    size_t most_bodies = chart->frames > 1 ? MOST_ANIMATION_POINTS / chart->frames : MOST_BODIES;
    chart->weight = divide_up(bodies, most_bodies);
    chart->bodies = divide_up(bodies, chart->weight);
    chart->kind = section                    ? CROSSINGS
                  : few && chart->frames > 1 ? TRACKS
                  : bodies <= MOST_DOTS      ? DOTS
                                             : CELLS;
}

static bool choose_axes(struct picture *picture, const kdk_table *table)
{
    const kdk_table_info *info = kdk_table_describe(table);
    bool alone = info->dimension == 1 && !info->has_velocity;
    const char *fallback[] = {alone ? "t" : info->names[0], info->names[!alone]};
    for (int axis = 0; axis < 2; axis++) {
        const char *name = picture->request->columns[axis];
        if (!quantity_find(&picture->quantities[axis], table, name ? name : fallback[axis])) return false;
        int column = picture->quantities[axis].column;
        if (picture->chart.kind != TRACKS || !picture->quantities[axis].is_position) continue;
        if (info->has_velocity)
            quantity_find(&picture->quantities[FIRST_VELOCITY + axis], table,
                          info->names[info->dimension + column]);
    }
    return picture->chart.kind != TRACKS || quantity_find(&picture->quantities[TIME], table, "t");
}

/* A column counts as numbers until a cell of it is none. */
static bool choose_colours(struct picture *picture, const kdk_table *table)
{
    struct chart *chart = &picture->chart;
    const char *name = picture->request->columns[COLOUR];
    if (!name && chart->kind != CROSSINGS) return true;
    if (!quantity_find(&picture->quantities[COLOUR], table, name ? name : SECTION_BODY_COLUMN)) return false;
    chart->colouring = name ? BY_VALUE : BY_BODY;
    if (strcmp(picture->quantities[COLOUR].label, "status") == 0) legend_reserve_statuses(&chart->legend);
    return true;
}

/* A job's table is gone by the time that its picture is drawn. */
static bool copy_labels(struct picture *picture)
{
    struct chart *chart = &picture->chart;
    for (int scale = 0; scale < SCALES; scale++) {
        free(chart->labels[scale]);
        const struct quantity *quantity = &picture->quantities[scale];
        const char *label = quantity->label ? quantity->label : "";
        char **copy = &chart->labels[scale];
        if ((*label && quantity->unit ? asprintf(copy, "%s (%s)", label, quantity->unit)
                                      : asprintf(copy, "%s", label)) < 0) {
            *copy = NULL;
            return fail_memory();
        }
    }
    chart->same_scale = picture->quantities[0].is_length && picture->quantities[1].is_length &&
                        is_same_unit(picture->quantities[0].unit, picture->quantities[1].unit);
    return true;
}

static bool make_room(struct picture *picture)
{
    struct chart *chart = &picture->chart;
    size_t points = chart->bodies * chart->frames;
    return ((chart->points = calloc(points, sizeof *chart->points)) &&
            (chart->times = calloc(chart->frames, sizeof *chart->times)) &&
            (chart->kind != TRACKS || ((chart->breaks = calloc(points, sizeof *chart->breaks)) &&
                                       (picture->motions = calloc(points, sizeof *picture->motions)))) &&
            (chart->colouring == PLAIN || ((chart->values = calloc(points, sizeof *chart->values)) &&
                                           (chart->names = calloc(points, sizeof *chart->names))))) ||
           fail_memory();
}

bool picture_check(const kdk_table *table, const struct request *request)
{
    struct quantity quantity;
    for (int scale = 0; scale < SCALES; scale++)
        if (request->columns[scale] && !quantity_find(&quantity, table, request->columns[scale]))
            return false;
    return true;
}

struct picture *picture_create(const kdk_table *table, const struct request *request)
{
    const kdk_table_info *info = kdk_table_describe(table);
    struct picture *picture = info->bodies ? calloc(1, sizeof *picture) : NULL;
    if (!picture) {
        fail(info->bodies ? "out of memory" : "there is nothing to draw: no body crossed the section");
        return NULL;
    }
    picture->request = request;
    picture->bodies = info->bodies;
    picture->frames = info->frames;
    memcpy(picture->chart.wanted, request->ranges, sizeof request->ranges);
    choose_points(picture, is_section(table));
    if (choose_axes(picture, table) && choose_colours(picture, table) && copy_labels(picture) &&
        make_room(picture))
        return picture;
    picture_destroy(picture);
    return NULL;
}

/* One row stands for each group of the chart's weight. Its place varies, or it could fall in step with a
 * pattern in the rows, such as an orbit's visits to a chain of islands. */
static bool is_kept(const struct picture *picture, size_t body)
{
    size_t stride = picture->chart.weight, group = body / stride, rest = picture->bodies - group * stride;
    uint64_t scattered = group * group * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    return stride == 1 || body % stride == scattered % (rest < stride ? rest : stride);
}

static const char *skip_cells(const char *cell, int count)
{
    while (count--) cell += strlen(cell) + 1;
    return cell;
}

static bool is_missing(const char *cell)
{
    return !*cell || strcasecmp(cell + (*cell == '-'), "nan") == 0;
}

static void add_colour(struct picture *picture, const kdk_table *table, size_t point, double value,
                       const char *cell)
{
    struct chart *chart = &picture->chart;
    chart->values[point] = value;
    const char *label = kdk_table_label(table, picture->quantities[COLOUR].column, value);
    if (label) cell = label;
    if (!cell) return;
    chart->names[point] = legend_place(&chart->legend, cell);
    if (label || (isnan(value) && !is_missing(cell))) chart->colouring = BY_NAME;
}

static bool read_block(struct picture *picture, const struct block *block)
{
    if (picture->chart.kind == CROSSINGS && block->first == 0 && !picture->request->columns[0] &&
        !(section_choose_axes(block, picture->quantities) && copy_labels(picture)))
        return false;
    for (int i = 0; i < QUANTITIES; i++) {
        if (picture->quantities[i].label &&
            !quantity_read(&picture->quantities[i], block, picture->values[i]))
            return false;
        for (size_t row = 0; picture->motions && !picture->quantities[i].label && row < block->count; row++)
            picture->values[i][row] = NAN;
    }
    return true;
}

static bool add_block(struct picture *picture, const struct block *block)
{
    const kdk_table_info *info = kdk_table_describe(block->table);
    int colour_cell =
        picture->request->columns[COLOUR] ? picture->quantities[COLOUR].column - info->numbers : -1;
    const char *row = NULL;
    size_t size;
    if (!read_block(picture, block) ||
        (colour_cell >= 0 &&
         !io_ok(kdk_table_text(block->table, block->frame, block->first, block->count, &row, &size))))
        return false;
    struct chart *chart = &picture->chart;
    double(*values)[BLOCK_ROWS] = picture->values;
    for (size_t i = 0; i < block->count;
         i++, row = row ? skip_cells(row, info->columns - info->numbers) : NULL) {
        if (!is_kept(picture, block->first + i)) continue;
        size_t point =
            point_of(chart, (block->first + i) / picture->chart.weight, block->frame / picture->frame_stride);
        for (int axis = 0; axis < 2; axis++) chart->points[point][axis] = values[axis][i];
        if (chart->values)
            add_colour(picture, block->table, point, values[COLOUR][i],
                       row ? skip_cells(row, colour_cell) : NULL);
        if (picture->motions)
            picture->motions[point] =
                (struct motion){values[TIME][i], {values[FIRST_VELOCITY][i], values[FIRST_VELOCITY + 1][i]}};
    }
    return true;
}

bool picture_add(struct picture *picture, kdk_table *table, size_t frame, size_t first, size_t count)
{
    /* Counted from the end, so that the last frame is always drawn. */
    if ((picture->frames - 1 - frame) % picture->frame_stride) return true;
    struct block block = {table, frame, first, .time = NAN};
    if (picture->chart.kind != CROSSINGS && !io_ok(kdk_table_time(table, frame, &block.time))) return false;
    picture->chart.times[frame / picture->frame_stride] = block.time;
    for (; block.first < first + count; block.first += block.count) {
        size_t rest = first + count - block.first;
        block.count = rest < BLOCK_ROWS ? rest : BLOCK_ROWS;
        if (!add_block(picture, &block)) return false;
    }
    return true;
}

bool picture_add_all(struct picture *picture, kdk_table *table)
{
    for (size_t frame = (picture->frames - 1) % picture->frame_stride; frame < picture->frames;
         frame += picture->frame_stride)
        if (!picture_add(picture, table, frame, 0, picture->bodies)) return false;
    return true;
}

bool picture_draw(struct picture *picture, const char *subject)
{
    struct chart *chart = &picture->chart;
    const char *path = chart->path = picture->request->path;
    for (int axis = 0; picture->motions && axis < 2; axis++)
        if (picture->quantities[axis].is_position || picture->quantities[axis].period)
            mark_jumps(chart, picture->motions, axis, picture->quantities[axis].period);
    if (gnuplot_animates(path) && chart->frames == 1)
        warning("%s will not move, since there is only one frame", path);
    bool one = picture->bodies == 1;
    char tally[TALLY_SIZE];
    snprintf(tally, sizeof tally, "%zu %s", picture->bodies,
             chart->kind == CROSSINGS ? (one ? "crossing" : "crossings") : (one ? "body" : "bodies"));
    return chart_draw(chart, subject, tally);
}

void picture_destroy(struct picture *picture)
{
    if (!picture) return;
    struct chart *chart = &picture->chart;
    free(chart->points);
    free(chart->breaks);
    free(chart->values);
    free(chart->names);
    free(chart->times);
    for (int scale = 0; scale < SCALES; scale++) free(chart->labels[scale]);
    free(picture->motions);
    free(picture);
}
