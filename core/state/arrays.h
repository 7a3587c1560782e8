/* The one registry of per-body arrays. Whoever keeps something for each body declares it with an array_spec;
 * allocating, copying, gathering, saving and writing then loop over the list. */
#pragma once

#include "core/base/error.h"

enum {
    SAVED = 1 << 0,          /* goes into records */
    SAVED_BY_1_0 = 1 << 1,   /* and was in the unversioned ones */
    CARRIED = 1 << 2,        /* a tile takes it along with its bodies; lane values or doubles */
    DEFINES_MOTION = 1 << 3, /* a copy needs it to evaluate the forces */
    SQUARES_RADII = 1 << 4,  /* so they must stay within the root of the lanes' range */
    RESET_BY_DT = 1 << 5,    /* setting a body's dt makes it blank again */
    RESET_BY_MOVE = 1 << 6,  /* and so does setting its position, velocity or time */
    SAVED_SINCE_3 = 1 << 7,  /* records of an earlier version lack it, and leave it blank */
    IS_COLUMN = 1 << 8       /* the host sets it by its name, which is not its output's */
};

enum { LANE_WIDTH = 0 };

typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): there are only a few, all constant */
    const char *name;
    size_t item_size; /* in bytes, or LANE_WIDTH */
    unsigned traits;
    double blank;      /* what a new array is filled with; only lane values and doubles can be other than 0 */
    int rank;          /* orders records and outputs, whatever order the arrays were added in */
    kdk_output output; /* its name is NULL if users never see the array */
    /* Optional: the output, given the value that is stored. */
    double (*show)(const kdk_system *system, size_t body, double stored);
    /* Its rows start with so many vectors, as what is tracked does in place of one row. If other rows come
     * between, that pattern repeats. */
    int rows_per_axis, rows_between;
    const char *brings[2]; /* for what is tracked: the outputs that start along with it */
} array_spec;

/* `rows` parallel rows with an item for each body. */
typedef struct {
    const array_spec *spec;
    char *name;
    char *data; /* NULL while the array is not needed */
    size_t item_size, stride;
    int rows;
    kdk_output output; /* the spec's, or if the array has been renamed, under its name */
    bool idle;         /* its owner is turned off, so it is neither saved, carried nor output */
} body_array;

/* An array keeps its place in the list for good, and has the same in every copy. */
typedef struct {
    size_t bodies, room, lane_width; /* rows have room for that many bodies */
    body_array *at;
    int count;
} array_list;

/* Appends an entry that has no data yet. */
kdk_status kdki_list_array(array_list *list, const array_spec *spec, const char *name, int rows);
/* Gives an entry, and so its output, another name. */
kdk_status kdki_rename_array(body_array *array, const char *name);
/* Gives an entry blank data unless it has some; and takes that away. */
kdk_status kdki_fill_array(const array_list *list, body_array *array);
void kdki_drop_array(body_array *array);
void kdki_blank_array(const body_array *array, size_t first, size_t count);
void kdki_reset_arrays(const array_list *list, unsigned trait, size_t first, size_t count);
/* Moves every array to rows with more room, or none of them. */
kdk_status kdki_make_room(array_list *list, size_t room);
void kdki_free_arrays(array_list *list);

/* The entry of a spec's name, if it has data, idle or not; or NULL. */
body_array *kdki_find_array(const array_list *list, const char *name);
/* Makes sure that the spec's array is listed, has data and is not idle. */
kdk_status kdki_need_array(array_list *list, const array_spec *spec, int rows);
/* The same if the array is `used`. If not, makes it idle, should there be one. */
kdk_status kdki_use_array(array_list *list, const array_spec *spec, int rows, bool used);
/* Gives the spec's array so many blank rows in place of its own, or with 0 no data. */
kdk_status kdki_renew_array(array_list *list, const array_spec *spec, int rows);
/* The arrays in use that are saved or output, by rank and then by name. It starts and ends with NULL. */
const body_array *kdki_next_array(const array_list *list, const body_array *previous);

/* These copy items from the chosen bodies of `from`, or from all if `bodies` is NULL. The second takes
 * every array that has data in both lists. */
void kdki_gather_array(body_array *to, const body_array *from, const size_t *bodies, size_t count);
void kdki_gather_arrays(array_list *to, const array_list *from, const size_t *bodies);
/* Copies one body's items of all arrays that lack the traits `except`. */
void kdki_copy_body(array_list *to, size_t to_body, const array_list *from, size_t from_body,
                    unsigned except);

static inline void *array_row(const body_array *array, int row)
{
    return array->data + (size_t)row * array->stride;
}

static inline bool is_in_use(const body_array *array)
{
    return array->data && !array->idle;
}

static inline int carried_rows(const body_array *array)
{
    return is_in_use(array) && array->spec->traits & CARRIED ? array->rows : 0;
}
