/* An H5MD element: a dataset, or a group with samples of one at steps of its own. */
#ifndef IO_H5MD_ELEMENT_H
#define IO_H5MD_ELEMENT_H

#include "io/h5md/common.h"
#include "io/table/input.h"

enum { H5_LABEL_SIZE = 96 };

/* A sample of an element, and whether it is at the very step that was asked for. */
struct h5_match {
    size_t sample;
    bool exact;
};

/* A zeroed struct is an element that the file lacks. */
struct h5_element {
    char label[H5_LABEL_SIZE];
    hid_t group, dataset;
    bool per_frame;
    int rank; /* of a sample */
    hsize_t samples, shape[H5S_MAX_RANK];
    struct h5_match *matches; /* for each sample of the reference element; NULL if they are sampled alike */
};

/* Opens an object, or gives 0 if there is none. Fails if there is one that cannot be opened. */
bool kdkio_h5_find(const struct input *input, hid_t parent, const char *path, hid_t *object);
/* Finds an element's shape. Call kdkio_h5_ready_element before its values are read. */
bool kdkio_h5_find_element(const struct input *input, hid_t parent, const char *name,
                           struct h5_element *element);
bool kdkio_h5_ready_element(const struct input *input, struct h5_element *element);
void kdkio_h5_close_element(struct h5_element *element);

/* The element's last sample up to that sample of the reference element, or else its first. */
struct h5_match kdkio_h5_match(const struct h5_element *element, size_t reference_sample);
/* Reads the first and count of rows, whose frame is a sample of the reference element. */
bool kdkio_h5_read_values(const struct h5_element *element, const struct rows *rows, hid_t type,
                          void *values);

#endif
