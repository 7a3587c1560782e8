/* The part of libcsv's interface that io/csv uses, since Debian has no build of it for WebAssembly. */
#pragma once

#include "io/base/buffer.h"

/* Cells are ended by a NUL in any case. */
enum { CSV_STRICT = 1, CSV_APPEND_NULL = 8 };

struct csv_parser {
    unsigned char options, separator;
    int (*is_space)(unsigned char c);
    enum { BETWEEN_ROWS, BETWEEN_CELLS, IN_CELL, IN_QUOTES, AFTER_QUOTE } place;
    struct buffer cell;
    size_t kept; /* of the cell's bytes; the rest are blanks, or a quote, that may turn out to end it */
    bool has_stray_quote;
};

typedef void csv_cell_sink(void *cell, size_t size, void *context);
typedef void csv_row_sink(int ending, void *context);

void csv_init(struct csv_parser *parser, unsigned char options);
/* Gives the number of bytes that it took. */
size_t csv_parse(struct csv_parser *parser, const char *text, size_t size, csv_cell_sink *take_cell,
                 csv_row_sink *take_row, void *context);
void csv_fini(struct csv_parser *parser, csv_cell_sink *take_cell, csv_row_sink *take_row, void *context);

#define csv_set_delim(parser, c) ((parser)->separator = (c))
#define csv_set_space_func(parser, test) ((parser)->is_space = (test))
#define csv_error(parser) ((parser)->has_stray_quote)
#define csv_free(parser) kdkio_buffer_free(&(parser)->cell)
