/* Puts the bodies whose state is blank on their orbits, once the system has its forces and the others. */
#include "io/bodies/bodies.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <kickdrift/private.h>

#include "io/base/failure.h"
#include "io/base/number.h"
#include "io/bodies/barycenter.h"
#include "io/table/element_names.h"
#include "io/table/state_rules.h"

struct placer {
    struct partition *partition;
    int columns[ELEMENTS];
    double factors[ELEMENTS]; /* into the run's units */
    size_t star;              /* its place in the system, or KDK_NO_SOURCE */
    bool takes_late; /* the bodies that do not start with the star, which need all sources in place */
    bool is_ensemble, is_two_body, has_doubts;
    struct calendar calendar;
    bool has_origins;
    struct origins origins;
    /* Consecutive rows that are set in one call. */
    size_t first_row, first_place, waiting;
    kdk_elements orbits[BLOCK_ROWS];
};

/* NaN stands for a blank cell, and for a column that the table lacks. */
static bool read_cells(const struct placer *placer, size_t index, const char *row, double values[ELEMENTS])
{
    for (int i = 0; i < ELEMENTS; i++) {
        const int column = placer->columns[i];
        const char *cell = column == NO_COLUMN ? "" : kdkio_cell_of(placer->partition->schema, row, column);
        values[i] = NAN;
        if (cell[strspn(cell, " \t")] && !kdkio_parse_number(cell, &values[i]))
            return kdkio_fail_at_cell(placer->partition->input, index, column, "'%.80s' is not a number",
                                      cell);
    }
    if (placer->factors[ELEMENT_TP] == 1 || placer->factors[ELEMENT_TP] == placer->calendar.day)
        values[ELEMENT_TP] = kdkio_as_julian(values[ELEMENT_TP], values[ELEMENT_EPOCH_MJD]);
    for (int i = 0; i < ELEMENTS; i++) {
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
            !kdkio_column_factor(placer->partition, placer->columns[i], dimensions[i], NULL,
                                 &placer->factors[i]))
            return false;
        /* Dates are known by their size, so they stay at the run's own scale. */
        if (i >= ELEMENT_TP && placer->columns[i] != NO_COLUMN)
            placer->factors[i] *= scale_of(placer->partition, dimensions[i]);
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
           kdkio_fail_at_cell(placer->partition->input, index, column,
                              "the value is missing or not finite, and the row has no state either");
}

/* In a run with `dates`, from tp if it is no NaN, and else from the row's epoch. */
static bool time_since(struct placer *placer, const struct cursor *at, double tp, double start,
                       double *elapsed)
{
    const struct epochs *epochs = &placer->partition->epochs;
    const double day = placer->calendar.day;
    double epoch = NAN;
    if ((epochs->days != NO_COLUMN && !kdkio_read_epoch(epochs, at->row, at->text, &epoch)) ||
        (!isnan(tp) && !kdkio_convert_tp(epochs, at->row, at->text, placer->columns[ELEMENT_TP], &tp)))
        return false;
    placer->calendar.was_carried = fabs(start - epoch * day) > SAME_DATE * day;
    *elapsed = !isnan(tp) ? start - tp * day : !isnan(epoch) ? start - epoch * day : 0;
    return true;
}

static bool read_orbit(struct placer *placer, const struct cursor *at, double start,
                       const double values[ELEMENTS], kdk_elements *orbit)
{
    const size_t index = at->row;
    const bool has_dates = placer->partition->options->dates;
    for (enum element i = ELEMENT_E; i <= ELEMENT_PERI; i++)
        if (!need(placer, index, values, i, i)) return false;
    if (!need(placer, index, values, ELEMENT_A, ELEMENT_Q) ||
        !need(placer, index, values, ELEMENT_MEAN_ANOMALY, ELEMENT_TP) ||
        !need(placer, index, values, ELEMENT_EPOCH, ELEMENT_EPOCH_MJD))
        return false;
    /* Near e = 1, a catalogue's a and mean anomaly have lost the digits that q and tp keep. */
    const bool is_comet = values[ELEMENT_E] > 0.99;
    const bool by_q = isfinite(values[ELEMENT_Q]) && (is_comet || !isfinite(values[ELEMENT_A]));
    const bool by_tp =
        isfinite(values[ELEMENT_TP]) && (!isfinite(values[ELEMENT_MEAN_ANOMALY]) ||
                                         (is_comet && (has_dates || !isnan(values[ELEMENT_EPOCH]))));
    *orbit = (kdk_elements){.a = by_q ? 0 : values[ELEMENT_A],
                            .e = values[ELEMENT_E],
                            .inc = values[ELEMENT_INC],
                            .node = values[ELEMENT_NODE],
                            .peri = values[ELEMENT_PERI],
                            .mean_anomaly = by_tp ? 0 : values[ELEMENT_MEAN_ANOMALY],
                            .q = by_q ? values[ELEMENT_Q] : 0};
    const double tick = scale_of(placer->partition, "T");
    const double date = kdkio_as_julian(start * tick, values[ELEMENT_EPOCH_MJD]);
    const double tp = by_tp ? values[ELEMENT_TP] : NAN;
    const bool is_dated = has_dates ? time_since(placer, at, tp, start * tick, &orbit->elapsed)
                                    : kdkio_time_elapsed(&placer->calendar, index, values[ELEMENT_EPOCH], tp,
                                                         date, &orbit->elapsed);
    orbit->elapsed /= tick;
    return is_dated;
}

static bool refuse_row(const struct placer *placer, size_t index)
{
    return kdkio_fail_at_cell(placer->partition->input, index, placer->columns[ELEMENT_E], "%s",
                              kdk_error_message());
}

static bool set_waiting(struct placer *placer)
{
    const size_t count = placer->waiting;
    kdk_system *system = placer->partition->system;
    placer->waiting = 0;
    if (kdk_system_set_elements(system, placer->first_place, count, placer->orbits) == KDK_OK) return true;
    for (size_t i = 0; i < count; i++)
        if (kdk_system_set_elements(system, placer->first_place + i, 1, &placer->orbits[i]))
            return refuse_row(placer, placer->first_row + i);
    return true;
}

/* Moves on to a row whose state is blank, and reads its values unless they are NULL. */
static bool next_orbit(const struct placer *placer, struct cursor *at, double values[ELEMENTS])
{
    while (kdkio_next_row(at))
        if (kdkio_is_orbit_row(&at->input->schema, &at->block, at->index, at->text))
            return !values || read_cells(placer, at->row, at->text, values);
    return false;
}

static bool rest_star(const struct placer *placer)
{
    static const double origin[3] = {0};
    kdk_system *system = placer->partition->system;
    const size_t local = placer->star, index = kdkio_partition_row(placer->partition, local);
    double values[ELEMENTS];
    if (!next_orbit(placer, &(struct cursor){placer->partition->input, index, .end = index + 1}, values))
        return !kdkio_has_failed();
    if (!is_blank(values))
        return kdkio_fail_at_cell(
            placer->partition->input, index, placer->columns[ELEMENT_E],
            "these elements have nothing to orbit, since the row is the first source, which "
            "the others orbit; put the star before it, with a state or with blank elements");
    return kdkio_library_ok(kdk_system_set(system, KDK_POSITION, local, 1, origin)) &&
           kdkio_library_ok(kdk_system_set(system, KDK_VELOCITY, local, 1, origin));
}

static bool find_star(struct placer *placer, size_t local)
{
    return kdkio_library_ok(
        kdk_system_primary(placer->partition->system, local, &placer->star, &(double){0}));
}

static bool rest_stars(struct placer *placer)
{
    if (!placer->is_ensemble) return placer->star == KDK_NO_SOURCE || rest_star(placer);
    for (size_t local = 0; local < placer->partition->count; local++)
        if (!find_star(placer, local) || (placer->star == local && !rest_star(placer))) return false;
    return true;
}

static bool time_of(const struct placer *placer, size_t local, double *time)
{
    return kdkio_library_ok(kdk_system_get(placer->partition->system, KDK_TIME, local, 1, time));
}

static bool add_orbit(struct placer *placer, const struct cursor *at, size_t local,
                      const double values[ELEMENTS])
{
    const size_t index = at->row;
    double start, stars;
    if (placer->is_ensemble && !find_star(placer, local)) return false;
    if (!time_of(placer, local, &start) ||
        !time_of(placer, placer->star == KDK_NO_SOURCE ? local : placer->star, &stars))
        return false;
    if (placer->has_origins)
        return read_orbit(placer, at, start, values, placer->orbits) &&
               kdkio_place_about_origin(&placer->origins, at, local, start, placer->orbits);
    if (local == placer->star || (start != stars) != placer->takes_late) return true;
    if ((placer->waiting == BLOCK_ROWS || index != placer->first_row + placer->waiting) &&
        !set_waiting(placer))
        return false;
    if (!placer->waiting) placer->first_row = index, placer->first_place = local;
    if (!read_orbit(placer, at, start, values, &placer->orbits[placer->waiting++])) return false;
    if (!placer->calendar.was_carried || placer->is_two_body) return true;
    placer->has_doubts = true;
    return kdkio_library_ok(
        kdk_system_set(placer->partition->system, KDK_STATUS, local, 1, &(double){KDK_BODY_UNRESOLVED}));
}

static bool add_orbits(struct placer *placer)
{
    for (size_t place = 0, count; (count = kdkio_partition_block(placer->partition, place)); place += count) {
        const size_t first = kdkio_partition_row(placer->partition, place);
        double values[ELEMENTS];
        for (struct cursor at = {placer->partition->input, first, .end = first + count};
             next_orbit(placer, &at, values);)
            if (!add_orbit(placer, &at, place + at.row - first, values)) return false;
        if (kdkio_has_failed()) return false;
    }
    return set_waiting(placer);
}

static bool start_calendar(struct placer *placer, double gm)
{
    const struct options *options = placer->partition->options;
    const int *columns = placer->columns,
              epoch = columns[columns[ELEMENT_EPOCH] != NO_COLUMN ? ELEMENT_EPOCH : ELEMENT_EPOCH_MJD];
    placer->calendar = (struct calendar){
        .input = placer->partition->input,
        .epoch_column = epoch,
        .tp_column = columns[ELEMENT_TP],
        .starts_at_epoch = epoch != NO_COLUMN && !options->t0.column && options->t0.value == 0,
        .day = kdkio_day_from_gm(gm * scale_of(placer->partition, "L^3/T^2"))};
    if (options->units.text || options->dates) placer->calendar.day = options_day(options);
    if (options->dates) {
        placer->calendar.epoch_column = placer->partition->epochs.days;
        placer->columns[ELEMENT_EPOCH] = placer->columns[ELEMENT_EPOCH_MJD] = NO_COLUMN;
        return true;
    }
    /* Every rank looks at the whole table's first orbit, so that all agree on the start and on the columns.
     */
    double values[ELEMENTS];
    for (struct cursor at = {placer->partition->input, .end = placer->partition->total};
         next_orbit(placer, &at, values);) {
        placer->calendar.first_epoch = values[ELEMENT_EPOCH];
        if (!is_blank(values)) break;
    }
    return !kdkio_has_failed();
}

/* Whether a body stays on its conic. */
static bool find_two_body(struct placer *placer)
{
    struct partition *partition = placer->partition;
    if (partition->forces->list->count != 1 || placer->is_ensemble ||
        placer->calendar.epoch_column == NO_COLUMN)
        return true;
    const char *law = kdkio_force_name(partition->forces, 0);
    const bool is_gravity = strcmp(law, "gravity") == 0;
    if (is_gravity && !partition->sources.count && !kdkio_sources_list(partition, SIZE_MAX)) return false;
    placer->is_two_body = is_gravity ? partition->sources.count == 1 : strcmp(law, "kepler") == 0;
    return true;
}

static bool place_all(struct placer *placer)
{
    struct partition *partition = placer->partition;
    struct cursor first = {partition->input, .end = partition->total};
    double gm;
    if (!(partition->has_orbits = next_orbit(placer, &first, NULL))) return !kdkio_has_failed();
    placer->has_origins = kdkio_find_origins(partition, &placer->origins);
    if (kdk_system_primary(partition->system, 0, &placer->star, &gm)) return refuse_row(placer, first.row);
    if (!find_factors(placer) || !start_calendar(placer, gm) || !find_two_body(placer) ||
        !rest_stars(placer) || !add_orbits(placer))
        return false;
    placer->takes_late = true;
    if (partition->options->t0.column && placer->star != KDK_NO_SOURCE && !add_orbits(placer)) return false;
    return !placer->has_doubts ||
           kdkio_warn_of(
               &partition->input->warnings,
               "%s has elements whose epoch is not the start; they were carried to it without the other "
               "forces, and are marked unresolved; `t0` @epoch starts each at its own",
               partition->input->name);
}

bool kdkio_place_orbits(struct partition *partition)
{
    int columns[ELEMENTS];
    if (kdkio_find_elements(partition->schema, columns)) return true;
    struct placer *placer = kdkio_allocate(1, sizeof *placer);
    if (!placer) return false;
    placer->partition = partition;
    placer->is_ensemble = has_setting(partition->options, "systems");
    memcpy(placer->columns, columns, sizeof columns);
    const bool placed = place_all(placer);
    free(placer);
    return placed;
}
