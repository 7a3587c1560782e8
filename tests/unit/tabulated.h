/* Tables made from functions. */
#pragma once

#include "support.h"

#define DATA(...)                                                                                            \
    (&(kdk_data){"the data", COUNT(((kdk_array[]){__VA_ARGS__})), (kdk_array[]){__VA_ARGS__}, NULL})
#define LIST(name, ...)                                                                                      \
    {                                                                                                        \
        name, 1, {COUNT(VALUES(__VA_ARGS__))}, VALUES(__VA_ARGS__)                                           \
    }

/* Even in asinh(x / core), or in x if core is 0. */
typedef struct {
    const char *name;
    size_t points;
    double low, high, core;
} axis_plan;

typedef struct {
    axis_plan axes[3];
    const char *values[6];
    void (*function)(const double *at, double *values);
} table_plan;

void set_tabulated(kdk_system *system, size_t force, const char *name, table_plan plan);
/* The distance between two systems' vectors for a body, relative to the second's. */
double relative_gap(kdk_system *found, kdk_system *expected, kdk_field field, size_t body);
bool warns_of(const kdk_system *system, const char *words);
