/* Prints a script as a kernel, without the lines that nothing depends on. */
#pragma once

#include "core/gpu/script.h"

typedef struct {
    char *text;                                 /* for the caller to free; NULL without memory */
    size_t lane_rows, wide_rows, shared_values; /* the slots that cells have been given */
    bool is_inexact;                            /* it calls the platform's elementary functions */
} printed_kernel;

/* Rows of float32 go among the lanes, and those of float64 among the wides. */
printed_kernel kdki_print_kernel(script *recorded);
