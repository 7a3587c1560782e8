/* Two columns of the bodies as a picture: tracks of a few, dots of some, the density of many. */
#ifndef CLI_PLOT_PICTURE_H
#define CLI_PLOT_PICTURE_H

#include <stdbool.h>

#include <kickdrift/io.h>

struct picture;

/* columns are two names, or two NULLs for the default. NULL on failure. */
struct picture *picture_create(const kdk_table *table, const char *const columns[2]);
/* Takes rows in order. It keeps a bounded number of points, and skips the frames that it does not want. */
bool picture_add(struct picture *picture, kdk_table *table, size_t frame, size_t first, size_t count);
/* The same for a table whose every row can be read. */
bool picture_add_all(struct picture *picture, kdk_table *table);
bool picture_draw(struct picture *picture, const char *subject, const char *path);
/* NULL is allowed. */
void picture_destroy(struct picture *picture);

#endif
