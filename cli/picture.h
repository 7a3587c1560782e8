/* Two columns of the bodies as a picture: tracks of a few, dots of some, the density of many. */
#ifndef CLI_PICTURE_H
#define CLI_PICTURE_H

#include "cli/table.h"

struct picture;

/* columns are two names, or two NULLs for the default. The schema must outlive the picture. */
bool picture_check(const struct schema *schema, const char *const columns[2]);
struct picture *picture_create(const struct schema *schema, const char *const columns[2], size_t bodies,
                               size_t frames);
bool picture_wants_frame(const struct picture *picture, size_t frame);
/* Takes rows in order. It keeps a bounded number of points, and skips the frames that it does not want. */
void picture_add(struct picture *picture, const struct rows *rows);
bool picture_draw(const struct picture *picture, const char *subject, const char *path);
/* NULL is allowed. */
void picture_destroy(struct picture *picture);

#endif
