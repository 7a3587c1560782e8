/* What a recorder has heard: the lines of a kernel, and the host's memory that they read and write. */
#pragma once

#include "core/base/error.h"
#include "simd/recorder.h"

enum { MOST_LINES = 1 << 23, DEEPEST_BLOCK = 32, MOST_REPORTS = 80 };
/* A kernel reports in an array: first some counts, and then a flag for each name. */
enum { UNFINISHED_BODIES, APPENDED_ROWS, ROOM_FOR_ROWS, NAMED_REPORTS };

typedef enum {
    NO_LINE,
    /* These give a value, which never changes. */
    COMPUTES,
    TAKES_ROW,
    NUMBERS_BODY,
    IS_CONSTANT,
    READS_TABLE,
    READS_VARIABLE,
    IS_VARIABLE,
    WRITES_VARIABLE,
    CONTROLS,
    REPORTS_IF,
    APPENDS
} line_kind;

/* Lines refer to each other by their places. */
typedef struct {
    uint8_t kind, type;
    bool is_needed;
    uint32_t operands[3];
    union {
        uint64_t number; /* an operation, a constant's bits, a table's offset, a kdk_control, or a report's or
                            a value's place */
        struct {
            uint32_t value, block; /* that a variable is known to have, while that block is open */
        } known;
    };
} line;

typedef enum {
    HOLDS_ROWS,   /* with a value for each body */
    HOLDS_SHARED, /* values that may change between launches; any memory of no region holds constants */
    HOLDS_TABLE,
    HOLDS_CHANGING_TABLE
} region_kind;

typedef struct {
    const char *start;
    size_t size, offset; /* the second among the tables on the device */
    region_kind kind;
} region;

/* A variable that stands for an address. */
typedef struct {
    void *address;
    uint32_t variable, type;
    bool is_row, is_shared, is_written;
    bool is_kept; /* its row outlasts a launch; otherwise a row that is written is scratch */
    size_t slot;  /* among the rows of its type or the shared values, or SIZE_MAX if the device needs none */
} cell;

#define GROWING(type)                                                                                        \
    struct {                                                                                                 \
        type *at; /* NOLINT(bugprone-macro-parentheses) */                                                   \
        size_t count, room;                                                                                  \
    }

typedef struct {
    kdk_recorder recorder;
    GROWING(line) lines;
    GROWING(region) regions;
    GROWING(cell) cells;
    const void *reports[MOST_REPORTS]; /* the names; NULL counts a body as unfinished */
    size_t report_count, table_bytes;
    uint32_t blocks[DEEPEST_BLOCK], depth;
    /* One table is read that much further on, by a variable. */
    const void *sliding;
    uint32_t slide;
    size_t appends; /* the width of the rows that it appends, or 0 */
    bool lacks_memory;
} script;

void kdki_begin_script(script *self);
void kdki_free_script(script *self);
void kdki_add_region(script *self, const void *start, size_t size, region_kind kind);
void kdki_keep_row(script *self, void *row, uint32_t type);
/* Has a thread append its number and these doubles to the launch's rows, if there is room. */
void kdki_append_row(script *self, const uint32_t *variables, size_t count);

static inline size_t size_of_type(uint32_t type)
{
    return type % 2 ? sizeof(uint64_t) : sizeof(uint32_t);
}
