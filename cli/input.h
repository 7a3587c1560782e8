/* Bodies in a file: CSV, H5MD or a checkpoint. The state is numbers, and every other column is text. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include <stdio.h>

#include "cli/table.h"

enum { PLACE_SIZE = 4096 };

struct input {
    const char *name;
    struct schema schema;
    size_t count;       /* bodies in a frame */
    size_t frames;      /* that can be read: the last one at least, and all if the bodies are few */
    size_t record_size; /* 0 unless it is a checkpoint */
    void *reader;
    /* Points the numbers and text of rows at its frame, first and count, until the next call. */
    bool (*read)(struct input *input, struct rows *rows);
    /* Optional. Says where a cell of the last frame is in the file. */
    void (*locate)(const struct input *input, size_t row, int column, char place[PLACE_SIZE]);
    void (*close)(void *reader);
};

/* Opens H5MD if the name says so, or else CSV; "-" is standard input. Close it even after a failure. */
bool input_open(struct input *input, const char *path);
/* Lets go of the file and its rows, but keeps the schema and the count. */
void input_release(struct input *input);
void input_close(struct input *input);
/* Whether it is "-". NULL is not. */
bool is_standard_stream(const char *path);
bool is_h5_name(const char *path);
/* Fails with the cell's file, line and column, then the problem. */
__attribute__((format(printf, 4, 5))) bool fail_at_cell(const struct input *input, size_t row, int column,
                                                        const char *format, ...);

/* The formats. Each takes a zeroed input that has its name. */
bool csv_input_open(struct input *input, FILE *file);
bool h5_input_open(struct input *input);

#endif
