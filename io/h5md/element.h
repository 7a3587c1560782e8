/* An H5MD element: a dataset, or a group with samples of one at steps of its own. One element's steps are the
 * reference, and the others are matched to them. */
#pragma once

#include "io/h5md/common.h"
#include "io/table/input.h"

enum { H5_LABEL_SIZE = 96 };

/* A sample of an element, and whether it is at the very step that was asked for. */
struct h5_match {
    size_t sample;
    bool exact;
};

struct h5_sampling {
    size_t samples;
    double *steps, *times; /* NULL where the file does not give one for each sample */
};

/* A zeroed struct is an element that the file lacks. */
struct h5_element {
    struct input *input;
    char label[H5_LABEL_SIZE];
    hid_t group, dataset;
    bool per_frame, has_numbers;
    int rank; /* of a sample */
    hsize_t samples, shape[H5S_MAX_RANK];
    struct h5_match *matches; /* for each sample of the reference; NULL if they are sampled alike */
};

/* Opens an object. Gives 0 if there is none, and less, with a failure, if there is one that cannot be opened.
 */
hid_t kdkio_h5_find(const struct input *input, hid_t parent, const char *path);
/* Finds an element's shape. Call kdkio_h5_ready_element before its values are read. */
bool kdkio_h5_find_element(struct input *input, hid_t parent, const char *name, struct h5_element *element);
/* Matches it to the reference too, unless that is NULL. With no steps to go by, the matches are its first
 * sample, and not exact. */
bool kdkio_h5_ready_element(struct h5_element *element, const struct h5_sampling *reference);
void kdkio_h5_close_element(struct h5_element *element);

/* The element's last sample up to that sample of the reference, or else its first. */
struct h5_match kdkio_h5_match(const struct h5_element *element, size_t reference_sample);
/* Reads the first and count of rows, whose frame is a sample of the reference. */
bool kdkio_h5_read_values(const struct h5_element *element, struct rows rows, hid_t type, void *values);
/* Whether some of the values at that sample of the reference were never written. */
bool kdkio_h5_has_gaps(const struct h5_element *element, size_t reference_sample);

/* Reads a dataset with a number for each sample, or with their spacing. *values stays NULL if there is none.
 */
bool kdkio_h5_read_series(struct input *input, hid_t group, const char *name, size_t samples,
                          double **values);
/* Takes a zeroed sampling. */
bool kdkio_h5_read_sampling(const struct h5_element *element, struct h5_sampling *sampling);
void kdkio_h5_sampling_free(struct h5_sampling *sampling);
