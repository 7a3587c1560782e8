#include "io/job/summary.h"

#include <inttypes.h>
#include <math.h>

#include "io/base/c_locale.h"
#include "io/base/failure.h"
#include "io/job/diagnostics.h"

enum { DIGEST_SIZE = 17 };

/* Over all ranks. A figure that differs between bodies is NaN. */
struct figures {
    uint64_t body_steps, digest;
    double steps, time, seconds, threads, crossings;
    struct diagnostics found;
};

/* Makes the value NaN unless every rank that counts has the same. */
static bool keep_if_common(const struct partition *partition, bool counts, double *value)
{
    double bounds[] = {isnan(*value) ? INFINITY : *value, isnan(*value) ? INFINITY : -*value};
    if (!counts) bounds[0] = bounds[1] = -INFINITY;
    if (!kdkio_ranks_max(partition->ranks, bounds, 2)) return false;
    *value = bounds[0] == -bounds[1] ? bounds[0] : NAN;
    return true;
}

/* As on one rank, it is that of the bodies which are under way, or else that of the first. */
static bool keep_common_time(const struct partition *partition, double *time)
{
    const uint8_t *statuses = kdk_system_view(partition->system, KDK_STATUS, 0);
    const bool adapts = kdk_system_is_adaptive(partition->system);
    bool is_under_way = false;
    for (size_t i = 0; !is_under_way && i < kdk_system_count(partition->system); i++)
        is_under_way = statuses[i] == KDK_BODY_OK || statuses[i] == KDK_BODY_ENCOUNTER ||
                       (statuses[i] == KDK_BODY_UNCONVERGED && !adapts);
    double any = is_under_way;
    return kdkio_ranks_max(partition->ranks, &any, 1) &&
           keep_if_common(partition, any ? is_under_way : partition->ranks->index == 0, time);
}

static bool gather_figures(const struct partition *partition, struct figures *figures)
{
    const kdk_ranks *ranks = partition->ranks;
    double held = (double)kdk_system_count(partition->system);
    /* Sources that several ranks hold count once. */
    figures->body_steps =
        held ? (uint64_t)(kdk_system_body_steps(partition->system) * ((double)partition->count / held)) : 0;
    figures->threads = kdk_system_threads(partition->system);
    return kdkio_library_ok(kdk_system_digest_part(partition->system, partition->sources_before,
                                                   partition->count, partition->first, &figures->digest)) &&
           kdkio_ranks_sum(ranks, &figures->digest, 1) && kdkio_ranks_sum(ranks, &figures->body_steps, 1) &&
           keep_if_common(partition, partition->count > 0, &figures->steps) &&
           keep_common_time(partition, &figures->time) && kdkio_ranks_max(ranks, &figures->seconds, 1) &&
           kdkio_ranks_max(ranks, &figures->threads, 1);
}

static json_t *count_or_null(double count)
{
    return isnan(count) ? json_null() : json_integer((json_int_t)count);
}

static char *print_figures(const struct options *options, const struct forces *forces,
                           const struct partition *partition, const struct figures *figures,
                           const struct warnings *warnings)
{
    USE_C_LOCALE;
    const kdk_system *system = partition->system;
    json_t *laws = json_array(), *statuses = json_object();
    for (int i = 0; i < options->forces.count; i++)
        kdkio_put_item(laws,
                       json_pack("{s:o, s:s}", "name", kdkio_legible_string(kdkio_force_name(forces, i)),
                                 "backend", kdk_system_force_backend(system, (size_t)i)));
    for (int i = 0; kdk_body_status_name(i); i++)
        kdkio_put_member(statuses, kdk_body_status_name(i),
                         json_integer((json_int_t)figures->found.statuses[i]));
    char digest[DIGEST_SIZE];
    snprintf(digest, sizeof digest, "%016" PRIx64, figures->digest);
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"release", json_string(kdk_version())},
        {"bodies", json_integer((json_int_t)partition->total)},
        {"dimension", json_integer(kdk_system_dimension(system))},
        {"forces", laws},
        {"units", options->units.text ? json_string(options->units.text) : json_null()},
        {"scale", is_rescaled(partition->scale) ? json_pack("[f, f]", kdkio_scale_of(partition->scale, "L"),
                                                            kdkio_scale_of(partition->scale, "T"))
                                                : json_null()},
        {"method", json_string(kdk_system_method(system))},
        {"precision", json_string(kdk_precision_name(options->precision))},
        {"dt",
         kdkio_number_or_null(options->adapts || options_halve_steps(options) ? NAN : options->dt.value)},
        {"steps", count_or_null(figures->steps)},
        {"t", kdkio_number_or_null(figures->time)},
        {"backend", json_string(kdk_system_backend(system))},
        {"threads", json_integer((json_int_t)figures->threads)},
        {"ranks", json_integer(partition->ranks->count)},
        {"seconds", json_real(figures->seconds)},
        {"body_steps_per_second",
         json_real(figures->seconds > 0 ? (double)figures->body_steps / figures->seconds : 0)},
        {"status", statuses},
        {"crossings", count_or_null(figures->crossings)},
        {"energy_error_median", kdkio_number_or_null(figures->found.energy.median)},
        {"energy_error_worst", kdkio_number_or_null(figures->found.energy.worst)},
        {"energy_error_total", kdkio_number_or_null(figures->found.energy.total)},
        {"unresolved", count_or_null(figures->found.energy.unresolved)},
        {"error_median", kdkio_number_or_null(figures->found.error_median)},
        {"error_worst", kdkio_number_or_null(figures->found.error_worst)},
        {"digest", json_string(digest)},
        {"warnings", warnings->texts ? json_incref(warnings->texts) : json_array()},
    };
    json_t *summary = json_object();
    for (size_t i = 0; i < sizeof members / sizeof *members; i++)
        kdkio_put_member(summary, members[i].key, members[i].value);
    char *text = kdkio_has_failed() ? NULL : kdkio_allocated(json_dumps(summary, JSON_INDENT(2)));
    json_decref(summary);
    return text;
}

char *kdkio_summarize(const struct schedule *schedule, const struct forces *forces,
                      const struct partition *partition, struct energies *start, struct restart_info *restart,
                      double seconds, uint64_t crossings)
{
    double end = kdkio_schedule_goal(schedule, schedule->frames - 1).time;
    struct figures figures = {.steps = restart->steps < 0 ? NAN : (double)restart->steps,
                              .time = isnan(end) || schedule->options->until.column
                                          ? kdk_system_time(partition->system) *
                                                kdkio_scale_of(partition->scale, "T")
                                          : end,
                              .seconds = seconds,
                              .crossings = schedule->options->section ? (double)crossings : NAN};
    if (!gather_figures(partition, &figures) ||
        !kdkio_diagnose(partition, start, &figures.found, &restart->warnings) ||
        (figures.crossings == 0 && !kdkio_warn_of(&restart->warnings, "no body crossed the `section`")))
        return NULL;
    return print_figures(schedule->options, forces, partition, &figures, &restart->warnings);
}
