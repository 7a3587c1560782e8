/* A table as a picture: tracks of a few bodies, dots of some, the density of many, or a section. */
#pragma once

#include "cli/options/options.h"
#include "cli/plot/chart.h"

/* What the user asks of a picture. */
struct request {
    const char *path;
    const char *columns[SCALES]; /* NULL for the default */
    struct range ranges[SCALES];
};

/* From a complete job's keys, which must outlive it. Finds out whether the picture can be made. */
bool request_read(struct request *request, const kdk_job *job);

struct picture;

/* Whether a table that has no rows yet has the columns that are asked for. */
bool picture_check(const kdk_table *table, const struct request *request);
/* The request must outlive the picture. NULL on failure. */
struct picture *picture_create(const kdk_table *table, const struct request *request);
/* Takes rows in order. It keeps a bounded number of points, and skips the frames that it does not want. */
bool picture_add(struct picture *picture, kdk_table *table, size_t frame, size_t first, size_t count);
/* The same for a table whose every row can be read. */
bool picture_add_all(struct picture *picture, kdk_table *table);
bool picture_draw(struct picture *picture, const char *subject);
/* NULL is allowed. */
void picture_destroy(struct picture *picture);
