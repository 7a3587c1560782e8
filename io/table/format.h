/* A format of files, as a table of functions. */
#pragma once

#include "io/base/atomic_file.h"
#include "io/table/contents.h"
#include "io/table/data.h"
#include "io/table/input.h"

struct format {
    /* Takes a zeroed input that has its name, its options and its wish for frames. */
    bool (*open)(struct input *input, FILE *file);

    /* Optional. Refuses text that some rows would bring into the file. */
    bool (*check)(const struct contents *contents, const char *text, size_t rows);
    /* The bytes that the file has at least for each body in each frame. */
    size_t (*least_row_size)(const struct contents *contents);
    bool needs_types;
    /* Gives a writer, or NULL. destination is NULL for standard output. The contents outlive the writer. */
    void *(*create)(const kdk_atomic_file *destination, const struct contents *contents);
    /* rows->frame counts the frames of the file. */
    bool (*write)(void *writer, const struct rows *rows);
    /* Frees the writer too. */
    bool (*finish)(void *writer);

    /* A force's table. */
    bool (*read_data)(struct data *data, FILE *file);
    bool (*write_data)(const kdk_atomic_file *destination, const kdk_data *data, const char *const *units);
};
