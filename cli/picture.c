/* Chooses and gathers the points of a picture. */
#include "cli/picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/chart.h"
#include "cli/input.h"
#include "cli/report.h"

enum { MOST_BODIES = 2000000, MOST_TRACK_POINTS = 250000, FRAME_TIME = -2 /* in place of a column */ };

struct picture {
    const struct schema *schema;
    int columns[2];
    size_t bodies, frames;
    size_t body_stride, frame_stride;
    double time;
    struct chart chart;
};

static bool choose_columns(const struct schema *schema, const char *const names[2], int columns[2])
{
    const char *fallback[] = {schema->names[0], schema->names[1]};
    if (schema_state_columns(schema) == 1) {
        fallback[0] = "t";
        fallback[1] = schema->names[0];
    }
    for (int i = 0; i < 2; i++) {
        const char *name = names[i] ? names[i] : fallback[i];
        columns[i] = schema_find(schema, name);
        if (columns[i] == NO_COLUMN && strcmp(name, "t") == 0) columns[i] = FRAME_TIME;
        if (columns[i] == NO_COLUMN)
            return fail_usage("there is no column '%s' to draw; choose from %s", name,
                              schema_list(schema, 0));
    }
    return true;
}

bool picture_check(const struct schema *schema, const char *const columns[2])
{
    int chosen[2];
    return choose_columns(schema, columns, chosen);
}

static size_t divide_up(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

struct picture *picture_create(const struct schema *schema, const char *const columns[2], size_t bodies,
                               size_t frames)
{
    struct picture *picture = allocate(1, sizeof *picture);
    if (!picture) return NULL;
    *picture = (struct picture){.schema = schema, .bodies = bodies, .frames = frames};
    picture->body_stride = divide_up(bodies, MOST_BODIES);
    picture->frame_stride = bodies > FEW_BODIES ? frames : divide_up(frames, MOST_TRACK_POINTS / bodies);
    struct chart *chart = &picture->chart;
    chart->bodies = divide_up(bodies, picture->body_stride);
    chart->frames = divide_up(frames, picture->frame_stride);
    chart->weight = picture->body_stride;
    if (!choose_columns(schema, columns, picture->columns) ||
        !(chart->points = allocate(chart->bodies * chart->frames, sizeof *chart->points))) {
        picture_destroy(picture);
        return NULL;
    }
    chart->same_scale = true;
    for (int i = 0; i < 2; i++) {
        int column = picture->columns[i];
        chart->labels[i] = column == FRAME_TIME ? "t" : schema->names[column];
        chart->same_scale &= column >= 0 && column < schema->dimension;
    }
    return picture;
}

/* Counted from the end, so that the last frame is always drawn. */
bool picture_wants_frame(const struct picture *picture, size_t frame)
{
    return (picture->frames - 1 - frame) % picture->frame_stride == 0;
}

void picture_add(struct picture *picture, const struct rows *rows)
{
    if (!picture_wants_frame(picture, rows->frame)) return;
    const struct schema *schema = picture->schema;
    struct chart *chart = &picture->chart;
    picture->time = rows_time(schema, rows);
    const char *row = rows->text;
    for (size_t i = 0; i < rows->count; i++, row = skip_cells(row, (size_t)schema->texts)) {
        size_t body = rows->first + i;
        if (body % picture->body_stride || body >= picture->bodies) continue;
        double *point =
            chart->points[body / picture->body_stride * chart->frames + rows->frame / picture->frame_stride];
        for (int axis = 0; axis < 2; axis++) {
            int column = picture->columns[axis];
            point[axis] = column == FRAME_TIME ? rows->time : rows_number(schema, rows, i, row, column);
        }
    }
}

bool picture_draw(const struct picture *picture, const char *subject, const char *path)
{
    char title[PLACE_SIZE];
    int used = snprintf(title, sizeof title, "%.200s: %zu %s", subject, picture->bodies,
                        picture->bodies == 1 ? "body" : "bodies");
    if (!isnan(picture->time))
        snprintf(title + used, sizeof title - (size_t)used, " %s t = %.10g",
                 picture->chart.frames > 1 ? "up to" : "at", picture->time);
    return chart_draw(&picture->chart, title, path);
}

void picture_destroy(struct picture *picture)
{
    if (picture) free(picture->chart.points);
    free(picture);
}
