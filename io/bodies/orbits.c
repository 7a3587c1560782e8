#include "io/bodies/orbits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <kickdrift/private.h>

#include "io/base/failure.h"
#include "io/base/number.h"
#include "io/bodies/epochs.h"
#include "io/bodies/factors.h"
#include "io/table/element_names.h"
#include "io/table/state_rules.h"

#define MJD_ZERO 2400000.5

struct placer {
    struct partition *partition;
    struct input *input;
    const struct options *options;
    const struct forces *forces;
    int columns[ELEMENTS];
    double factors[ELEMENTS]; /* into the run's units */
    size_t star;              /* its place in the system, or KDK_NO_SOURCE */
    bool takes_late; /* the bodies that do not start with the star, which need all sources in place */
    struct calendar calendar;
    /* Consecutive rows that are set in one call. */
    struct range waiting;
    kdk_elements orbits[BLOCK_ROWS];
};

/* NaN stands for a blank cell, and for a column that the table lacks. */
static bool read_cells(const struct placer *placer, size_t index, const char *row, double values[ELEMENTS])
{
    for (int i = 0; i < ELEMENTS; i++) {
        const int column = placer->columns[i];
        const char *cell = column == NO_COLUMN ? "" : kdkio_cell_of(&placer->input->schema, row, column);
        values[i] = NAN;
        if (cell[strspn(cell, " \t")] && !kdkio_parse_number(cell, &values[i]))
            return kdkio_fail_at_cell(placer->input, index, column, "'%.80s' is not a number", cell);
        /* A Julian date stays one, whatever the run's unit of time. */
        if (i < ELEMENT_TP || placer->factors[i] != placer->calendar.day || !kdkio_is_julian(values[i]))
            values[i] *= placer->factors[i];
    }
    if (isnan(values[ELEMENT_EPOCH])) values[ELEMENT_EPOCH] = values[ELEMENT_EPOCH_MJD] + MJD_ZERO;
    return true;
}

static bool find_factors(struct placer *placer)
{
    static const char *const dimensions[ELEMENTS] = {
        [ELEMENT_A] = "L",      [ELEMENT_Q] = "L",      [ELEMENT_INC] = "deg",
        [ELEMENT_NODE] = "deg", [ELEMENT_PERI] = "deg", [ELEMENT_MEAN_ANOMALY] = "deg",
        [ELEMENT_TP] = "T",     [ELEMENT_EPOCH] = "T"};
    for (int i = 0; i < ELEMENTS; i++) {
        placer->factors[i] = 1;
        if (dimensions[i] && placer->columns[i] != NO_COLUMN &&
            !kdkio_column_factor(placer->input, placer->forces, placer->columns[i], dimensions[i], NULL,
                                 &placer->factors[i]))
            return false;
        /* Dates are known by their size, so they stay at the run's own scale. */
        if (i >= ELEMENT_TP && placer->columns[i] != NO_COLUMN)
            placer->factors[i] *= kdkio_scale_of(placer->forces->scale, dimensions[i]);
    }
    return true;
}

static bool is_blank(const double values[ELEMENTS])
{
    for (int i = 0; i < ELEMENT_EPOCH; i++)
        if (!isnan(values[i]) && values[i] != 0) return false;
    return true;
}

static bool need(const struct placer *placer, size_t index, const double values[ELEMENTS],
                 enum element either, enum element other)
{
    const int column = placer->columns[placer->columns[either] != NO_COLUMN ? either : other];
    return column == NO_COLUMN || isfinite(values[either]) || isfinite(values[other]) ||
           kdkio_fail_at_cell(placer->input, index, column,
                              "the value is missing or not finite, and the row has no state either");
}

static bool read_orbit(struct placer *placer, size_t index, double start, const double values[ELEMENTS],
                       kdk_elements *orbit)
{
    for (enum element i = ELEMENT_E; i <= ELEMENT_PERI; i++)
        if (!need(placer, index, values, i, i)) return false;
    if (!need(placer, index, values, ELEMENT_A, ELEMENT_Q) ||
        !need(placer, index, values, ELEMENT_MEAN_ANOMALY, ELEMENT_TP) ||
        !need(placer, index, values, ELEMENT_EPOCH, ELEMENT_EPOCH_MJD))
        return false;
    /* Near e = 1, a catalogue's a and mean anomaly have lost the digits that q and tp keep. */
    const bool is_comet = values[ELEMENT_E] > 0.99;
    const bool by_q = isfinite(values[ELEMENT_Q]) && (is_comet || !isfinite(values[ELEMENT_A]));
    const bool by_tp = isfinite(values[ELEMENT_TP]) && (!isfinite(values[ELEMENT_MEAN_ANOMALY]) ||
                                                        (is_comet && !isnan(values[ELEMENT_EPOCH])));
    *orbit = (kdk_elements){.a = by_q ? 0 : values[ELEMENT_A],
                            .e = values[ELEMENT_E],
                            .inc = values[ELEMENT_INC],
                            .node = values[ELEMENT_NODE],
                            .peri = values[ELEMENT_PERI],
                            .mean_anomaly = by_tp ? 0 : values[ELEMENT_MEAN_ANOMALY],
                            .q = by_q ? values[ELEMENT_Q] : 0};
    const double tick = kdkio_scale_of(placer->forces->scale, "T");
    const bool is_dated = kdkio_time_elapsed(&placer->calendar, index, values[ELEMENT_EPOCH],
                                             by_tp ? values[ELEMENT_TP] : NAN, start * tick, &orbit->elapsed);
    orbit->elapsed /= tick;
    return is_dated;
}

static bool refuse_row(const struct placer *placer, size_t index)
{
    return kdkio_fail_at_cell(placer->input, index, placer->columns[ELEMENT_E], "%s", kdk_error_message());
}

static bool set_waiting(struct placer *placer)
{
    const struct range waiting = placer->waiting;
    kdk_system *system = placer->partition->system;
    placer->waiting.count = 0;
    if (kdk_system_set_elements(system, waiting.local, waiting.count, placer->orbits) == KDK_OK) return true;
    for (size_t i = 0; i < waiting.count; i++)
        if (kdk_system_set_elements(system, waiting.local + i, 1, &placer->orbits[i]))
            return refuse_row(placer, waiting.first + i);
    return true;
}

/* Each gets a row whose state is blank. Returning false without a failure ends the visits. */
typedef bool row_visitor(struct placer *placer, size_t index, size_t local, const double values[ELEMENTS]);

static bool visit_range(struct placer *placer, struct range range, row_visitor *visit)
{
    struct input *input = placer->input;
    const struct schema *schema = &input->schema;
    for (size_t done = 0, count; (count = kdkio_block_rows(done, range.count)); done += count) {
        struct rows rows = {.frame = input->frames - 1, .first = range.first + done, .count = count};
        if (!input->read(input, &rows)) return false;
        const char *row = rows.text;
        double values[ELEMENTS];
        for (size_t i = 0; i < count; i++, row = kdkio_skip_cells(row, (size_t)schema->texts))
            if (kdkio_is_orbit_row(schema, &rows, i, row) &&
                !(read_cells(placer, rows.first + i, row, values) &&
                  visit(placer, rows.first + i, range.local + done + i, values)))
                return !kdkio_has_failed();
    }
    return true;
}

/* Every rank looks at the whole table's first orbit, so that all agree on the start and on the columns. */
static bool note_first(struct placer *placer, size_t index, size_t local, const double values[ELEMENTS])
{
    (void)index, (void)local;
    placer->calendar.first_epoch = values[ELEMENT_EPOCH];
    return is_blank(values);
}

static bool rest_star(struct placer *placer, size_t index, size_t local, const double values[ELEMENTS])
{
    static const double origin[3] = {0};
    kdk_system *system = placer->partition->system;
    if (!is_blank(values))
        return kdkio_fail_at_cell(
            placer->input, index, placer->columns[ELEMENT_E],
            "these elements have nothing to orbit, since the row is the first source, which "
            "the others orbit; put the star before it, with a state or with blank elements");
    return kdkio_library_ok(kdk_system_set(system, KDK_POSITION, local, 1, origin)) &&
           kdkio_library_ok(kdk_system_set(system, KDK_VELOCITY, local, 1, origin));
}

static bool time_of(const struct placer *placer, size_t local, double *time)
{
    return kdkio_library_ok(kdk_system_get(placer->partition->system, KDK_TIME, local, 1, time));
}

static bool add_orbit(struct placer *placer, size_t index, size_t local, const double values[ELEMENTS])
{
    struct range *waiting = &placer->waiting;
    double start, stars;
    if (!time_of(placer, local, &start) ||
        !time_of(placer, placer->star == KDK_NO_SOURCE ? local : placer->star, &stars))
        return false;
    if (local == placer->star || (start != stars) != placer->takes_late) return true;
    if ((waiting->count == BLOCK_ROWS || index != waiting->first + waiting->count) && !set_waiting(placer))
        return false;
    if (!waiting->count) *waiting = (struct range){.first = index, .local = local};
    return read_orbit(placer, index, start, values, &placer->orbits[waiting->count++]);
}

/* Gives the first row that has no state, or the number of rows. */
static bool find_first_row(struct input *input, size_t *index)
{
    struct rows rows = {.frame = input->frames - 1};
    for (*index = 0; (rows.count = kdkio_block_rows(rows.first, input->count)); rows.first = *index) {
        if (!input->read(input, &rows)) return false;
        const char *row = rows.text;
        for (size_t i = 0; i < rows.count;
             i++, ++*index, row = kdkio_skip_cells(row, (size_t)input->schema.texts))
            if (kdkio_is_orbit_row(&input->schema, &rows, i, row)) return true;
    }
    return true;
}

static bool start_calendar(struct placer *placer, double gm)
{
    const struct options *options = placer->options;
    const int *columns = placer->columns,
              epoch = columns[columns[ELEMENT_EPOCH] != NO_COLUMN ? ELEMENT_EPOCH : ELEMENT_EPOCH_MJD];
    placer->calendar = (struct calendar){
        .input = placer->input,
        .epoch_column = epoch,
        .tp_column = columns[ELEMENT_TP],
        .starts_at_epoch = epoch != NO_COLUMN && !options->t0.column && options->t0.value == 0,
        .day = kdkio_day_from_gm(gm * kdkio_scale_of(placer->forces->scale, "L^3/T^2"))};
    return (!options->units.text ||
            kdkio_units_factor(&options->units, "a day", "d", "T", &placer->calendar.day)) &&
           visit_range(placer, (struct range){.count = placer->input->count}, note_first);
}

static bool place_all(struct placer *placer, const struct range *ranges, const struct range *end)
{
    size_t first;
    double gm;
    if (!find_first_row(placer->input, &first)) return false;
    if (!(placer->partition->has_orbits = first < placer->input->count)) return true;
    if (kdk_system_primary(placer->partition->system, &placer->star, &gm)) return refuse_row(placer, first);
    if (!find_factors(placer) || !start_calendar(placer, gm)) return false;
    for (const struct range *range = ranges; range < end; range++)
        if (placer->star - range->local < range->count &&
            !visit_range(placer, (struct range){range->first + placer->star - range->local, 1, placer->star},
                         rest_star))
            return false;
    for (int pass = 0; pass < (placer->options->t0.column ? 2 : 1); pass++) {
        placer->takes_late = pass;
        for (const struct range *range = ranges; range < end; range++)
            if (!visit_range(placer, *range, add_orbit)) return false;
        if (!set_waiting(placer)) return false;
    }
    const bool is_two_body =
        placer->forces->list->count == 1 && strcmp(kdkio_force_name(placer->forces, 0), "kepler") == 0;
    return (!placer->calendar.carried_a_body || is_two_body ||
            kdkio_warn_of(
                &placer->input->warnings,
                "%s has elements whose epoch is not the start; they were carried to it on their conics, "
                "without the other forces",
                placer->input->name));
}

bool kdkio_place_orbits(struct partition *partition, struct input *input, const struct options *options,
                        const struct forces *forces, const struct buffer *ranges)
{
    struct placer *placer = kdkio_allocate(1, sizeof *placer);
    if (!placer) return false;
    placer->partition = partition;
    placer->input = input;
    placer->options = options;
    placer->forces = forces;
    const struct range *first = (const struct range *)ranges->bytes;
    const bool placed = kdkio_find_elements(&input->schema, placer->columns) ||
                        place_all(placer, first, first + ranges->size / sizeof *first);
    free(placer);
    return placed;
}
