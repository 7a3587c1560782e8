/* Chooses and gathers the points of a picture. */
#include "cli/plot/picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/options/wording.h"
#include "cli/plot/jumps.h"

enum {
    MOST_BODIES = 2000000,
    MOST_TRACK_POINTS = 250000,
    BLOCK = 4096,
    TEXT_SIZE = 1024,
    LONGEST_SUBJECT = 200
};
enum { NO_COLUMN = -1, FRAME_TIME = -2 /* in place of a column */ };

/* What is read of each body: the two columns to draw, their velocities, and its time. */
enum { FIRST_VELOCITY = 2, TIME = 4, READ_COLUMNS };

struct picture {
    int columns[READ_COLUMNS];
    char *labels[2];
    bool is_position[2];
    double periods[2];
    size_t bodies, frames;
    size_t body_stride, frame_stride;
    double time;
    struct chart chart;
    struct motion *motions; /* only for tracks */
    double block[BLOCK][READ_COLUMNS];
};

static bool refuse_column(const kdk_table_info *info, const char *name)
{
    char list[TEXT_SIZE];
    size_t used = 0;
    for (int i = 0; i < info->columns && used < sizeof list; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", info->names[i]);
    return fail_usage("there is no column '%s' to draw; choose from %s", name, list);
}

static bool choose_columns(struct picture *picture, const kdk_table *table, const char *const names[2])
{
    const kdk_table_info *info = kdk_table_describe(table);
    bool alone = info->dimension == 1 && !info->has_velocity;
    const char *fallback[] = {alone ? "t" : info->names[0], info->names[!alone]};
    int time = kdk_table_find(table, "t");
    picture->columns[TIME] = time == NO_COLUMN ? FRAME_TIME : time;
    for (int i = 0; i < 2; i++) {
        const char *name = names[i] ? names[i] : fallback[i];
        int column = kdk_table_find(table, name);
        if (column == NO_COLUMN && strcmp(name, "t") != 0) return refuse_column(info, name);
        picture->columns[i] = column == NO_COLUMN ? FRAME_TIME : column;
        picture->chart.labels[i] = picture->labels[i] =
            strdup(column == NO_COLUMN ? name : info->names[column]);
        bool is_position = picture->is_position[i] = column >= 0 && column < info->dimension;
        picture->periods[i] = is_position ? info->periods[column] : 0;
        picture->columns[FIRST_VELOCITY + i] =
            is_position && info->has_velocity ? info->dimension + column : NO_COLUMN;
    }
    picture->chart.same_scale = picture->is_position[0] && picture->is_position[1];
    return true;
}

static size_t divide_up(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

struct picture *picture_create(const kdk_table *table, const char *const columns[2])
{
    struct picture *picture = calloc(1, sizeof *picture);
    if (!picture) {
        fail_memory();
        return NULL;
    }
    size_t bodies = picture->bodies = kdk_table_describe(table)->bodies;
    size_t frames = picture->frames = kdk_table_describe(table)->frames;
    picture->body_stride = divide_up(bodies, MOST_BODIES);
    picture->frame_stride = bodies > KDK_FEW_BODIES ? frames : divide_up(frames, MOST_TRACK_POINTS / bodies);
    struct chart *chart = &picture->chart;
    chart->bodies = divide_up(bodies, picture->body_stride);
    chart->frames = divide_up(frames, picture->frame_stride);
    chart->weight = picture->body_stride;
    size_t points = chart->bodies * chart->frames;
    chart->points = calloc(points, sizeof *chart->points);
    chart->breaks = calloc(points, sizeof *chart->breaks);
    if (chart->frames > 1) picture->motions = calloc(points, sizeof *picture->motions);
    bool has_room = chart->points && chart->breaks && (picture->motions || chart->frames == 1);
    if (choose_columns(picture, table, columns) &&
        ((has_room && picture->labels[0] && picture->labels[1]) || fail_memory()))
        return picture;
    picture_destroy(picture);
    return NULL;
}

static double value_of(const struct picture *picture, const double *row, int place)
{
    int column = picture->columns[place];
    return column == FRAME_TIME ? picture->time : column == NO_COLUMN ? NAN : row[place];
}

static bool add_block(struct picture *picture, kdk_table *table, size_t frame, size_t first, size_t count)
{
    int read[READ_COLUMNS] = {0};
    for (int i = 0; i < (picture->motions ? READ_COLUMNS : FIRST_VELOCITY); i++)
        if (picture->columns[i] > 0) read[i] = picture->columns[i];
    if (!io_ok(kdk_table_numbers(table, frame, first, count, READ_COLUMNS, read, *picture->block)))
        return false;
    struct chart *chart = &picture->chart;
    for (size_t body = first; body < first + count; body++) {
        if (body % picture->body_stride) continue;
        const double *row = picture->block[body - first];
        size_t point = body / picture->body_stride * chart->frames + frame / picture->frame_stride;
        for (int axis = 0; axis < 2; axis++) chart->points[point][axis] = value_of(picture, row, axis);
        if (picture->motions)
            picture->motions[point] = (struct motion){
                value_of(picture, row, TIME),
                {value_of(picture, row, FIRST_VELOCITY), value_of(picture, row, FIRST_VELOCITY + 1)}};
    }
    return true;
}

bool picture_add(struct picture *picture, kdk_table *table, size_t frame, size_t first, size_t count)
{
    /* Counted from the end, so that the last frame is always drawn. */
    if ((picture->frames - 1 - frame) % picture->frame_stride) return true;
    if (!io_ok(kdk_table_time(table, frame, &picture->time))) return false;
    for (size_t done = 0; done < count; done += BLOCK)
        if (!add_block(picture, table, frame, first + done, count - done < BLOCK ? count - done : BLOCK))
            return false;
    return true;
}

bool picture_add_all(struct picture *picture, kdk_table *table)
{
    for (size_t frame = (picture->frames - 1) % picture->frame_stride; frame < picture->frames;
         frame += picture->frame_stride)
        if (!picture_add(picture, table, frame, 0, picture->bodies)) return false;
    return true;
}

bool picture_draw(struct picture *picture, const char *subject, const char *path)
{
    for (int axis = 0; picture->motions && axis < 2; axis++)
        if (picture->is_position[axis])
            mark_jumps(&picture->chart, picture->motions, axis, picture->periods[axis]);
    char title[TEXT_SIZE];
    int length = (int)strnlen(subject, LONGEST_SUBJECT);
    while (length && (subject[length] & 0xC0) == 0x80) length--; /* cuts no UTF-8 character in two */
    int used = snprintf(title, sizeof title, "%.*s: %zu %s", length, subject, picture->bodies,
                        picture->bodies == 1 ? "body" : "bodies");
    if (!isnan(picture->time))
        snprintf(title + used, sizeof title - (size_t)used, " %s t = %.10g",
                 picture->chart.frames > 1 ? "up to" : "at", picture->time);
    return chart_draw(&picture->chart, title, path);
}

void picture_destroy(struct picture *picture)
{
    if (!picture) return;
    free(picture->chart.points);
    free(picture->chart.breaks);
    free(picture->motions);
    free(picture->labels[0]);
    free(picture->labels[1]);
    free(picture);
}
