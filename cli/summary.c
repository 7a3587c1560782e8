#include "cli/summary.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include <jansson.h>

#include "cli/energy.h"
#include "cli/ranks.h"
#include "cli/report.h"

enum { STATUSES = KDK_BODY_UNCONVERGED + 1, DIGEST_SIZE = 17 };

/* Over all ranks. A figure that differs between bodies is NaN. */
struct figures {
    uint64_t statuses[STATUSES], body_steps;
    char digest[DIGEST_SIZE];
    double steps, time, seconds, threads, speed;
    struct energy_error energy;
};

static bool count_statuses(const struct job *job, uint64_t counts[STATUSES])
{
    for (size_t done = 0, count; (count = block_rows(done, job->share_count)); done += count) {
        if (!library_ok(
                kdk_system_get(job->system, KDK_STATUS, job->sources_before + done, count, job->scratch)))
            return false;
        for (size_t i = 0; i < count; i++) counts[(int)job->scratch[i]]++;
    }
    return ranks_sum(counts, STATUSES);
}

static bool find_digest(const struct job *job, char text[DIGEST_SIZE])
{
    uint64_t digest;
    if (!library_ok(kdk_system_digest_part(job->system, job->sources_before, job->share_count,
                                           job->share_first, &digest)) ||
        !ranks_sum(&digest, 1))
        return false;
    snprintf(text, DIGEST_SIZE, "%016" PRIx64, digest);
    return true;
}

/* Makes the value NaN unless every rank that has bodies has the same. */
static bool keep_if_shared(const struct job *job, double *value)
{
    double bounds[] = {isnan(*value) ? INFINITY : *value, isnan(*value) ? INFINITY : -*value};
    if (!job->share_count) bounds[0] = bounds[1] = -INFINITY;
    if (!ranks_max(bounds, 2)) return false;
    *value = bounds[0] == -bounds[1] ? bounds[0] : NAN;
    return true;
}

static bool gather_figures(struct job *job, struct figures *figures)
{
    double end = schedule_goal(&job->schedule, job->schedule.frames - 1).time;
    double held = (double)kdk_system_count(job->system);
    *figures = (struct figures){
        /* Sources that several ranks hold count once. */
        .body_steps =
            held ? (uint64_t)(kdk_system_body_steps(job->system) * ((double)job->share_count / held)) : 0,
        .steps = job->bookmark.steps < 0 ? NAN : (double)job->bookmark.steps,
        .time = isnan(end) ? kdk_system_time(job->system) : end,
        .seconds = job->seconds,
        .threads = kdk_system_threads(job->system),
    };
    bool gathered = count_statuses(job, figures->statuses) && find_digest(job, figures->digest) &&
                    ranks_sum(&figures->body_steps, 1) && keep_if_shared(job, &figures->steps) &&
                    keep_if_shared(job, &figures->time) && ranks_max(&figures->seconds, 1) &&
                    ranks_max(&figures->threads, 1) && energy_measure(job, &figures->energy);
    figures->speed = figures->seconds > 0 ? (double)figures->body_steps / figures->seconds : 0;
    return gathered;
}

/* JSON has no NaN. */
static json_t *number_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static const char *force_name(const struct job *job, int force)
{
    return kdk_force_describe(job->forces[force])->name;
}

static bool print_json(const struct job *job, const struct figures *figures)
{
    json_t *forces = json_array(), *statuses = json_object();
    for (int i = 0; i < job->options.force_count; i++)
        json_array_append_new(forces, json_pack("{s:s, s:s}", "name", force_name(job, i), "backend",
                                                kdk_system_force_backend(job->system, (size_t)i)));
    for (int i = 0; i < STATUSES; i++)
        json_object_set_new(statuses, kdk_body_status_name(i),
                            json_integer((json_int_t)figures->statuses[i]));
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"release", json_string(kdk_version())},
        {"bodies", json_integer((json_int_t)job->bodies.count)},
        {"dimension", json_integer(job->frame.dimension)},
        {"forces", forces},
        {"method", json_string(kdk_system_method(job->system))},
        {"precision", json_string(kdk_precision_name(job->options.precision))},
        {"dt", number_or_null(isnan(job->options.tolerance) ? job->options.dt.value : NAN)},
        {"steps", isnan(figures->steps) ? json_null() : json_integer((json_int_t)figures->steps)},
        {"t", number_or_null(figures->time)},
        {"backend", json_string(kdk_system_backend(job->system))},
        {"threads", json_integer((json_int_t)figures->threads)},
        {"ranks", json_integer(ranks_count())},
        {"seconds", json_real(figures->seconds)},
        {"body_steps_per_second", json_real(figures->speed)},
        {"status", statuses},
        {"energy_error_median", number_or_null(figures->energy.median)},
        {"energy_error_worst", number_or_null(figures->energy.worst)},
        {"energy_error_total", number_or_null(figures->energy.total)},
        {"digest", json_string(figures->digest)},
    };
    json_t *summary = json_object();
    bool complete = true;
    for (size_t i = 0; i < sizeof members / sizeof *members; i++)
        complete &= json_object_set_new(summary, members[i].key, members[i].value) == 0;
    bool printed = complete && json_dumpf(summary, stdout, JSON_INDENT(2)) == 0 && putchar('\n') != EOF;
    json_decref(summary);
    return printed || fail("cannot write the summary to standard output: %m");
}

static const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

static void print_run(const struct job *job, const struct figures *figures)
{
    fprintf(stderr, "bodies   %zu", job->bodies.count);
    int kinds = 0;
    for (int i = 0; i < STATUSES && figures->statuses[KDK_BODY_OK] != job->bodies.count; i++)
        if (figures->statuses[i])
            fprintf(stderr, "%s %" PRIu64 " %s", kinds++ ? "," : ":", figures->statuses[i],
                    kdk_body_status_name(i));
    fputs(job->options.force_count ? "\nforces   " : "\nforces   none", stderr);
    for (int i = 0; i < job->options.force_count; i++)
        fprintf(stderr, "%s%s", i ? " + " : "", force_name(job, i));
    fprintf(stderr, "\nmethod   %s in %s", kdk_system_method(job->system),
            kdk_precision_name(job->options.precision));
    if (!isnan(figures->steps)) fprintf(stderr, ", %.0f step%s", figures->steps, plural(figures->steps));
    if (!isnan(figures->time)) fprintf(stderr, ", to t = %.15g", figures->time);
    fputc('\n', stderr);
}

static void print_backend(const struct job *job, const struct figures *figures)
{
    const char *backend = kdk_system_backend(job->system);
    fprintf(stderr, "backend  %s, %.0f thread%s", backend, figures->threads, plural(figures->threads));
    if (ranks_count() > 1) fprintf(stderr, " on each of %d ranks", ranks_count());
    for (int i = 0; i < job->options.force_count; i++) {
        const char *own = kdk_system_force_backend(job->system, (size_t)i);
        if (strcmp(own, backend) != 0)
            fprintf(stderr, "; %s runs on %s, its widest", force_name(job, i), own);
    }
    fputc('\n', stderr);
}

static void print_text(const struct job *job, const struct figures *figures)
{
    print_run(job, figures);
    print_backend(job, figures);
    fprintf(stderr, "speed    %.3g body-steps a second, %.3g s\n", figures->speed, figures->seconds);
    const struct energy_error *energy = &figures->energy;
    if (!isnan(energy->median))
        fprintf(stderr, "energy   relative error %.2g median, %.2g worst\n", energy->median, energy->worst);
    if (!isnan(energy->total))
        fprintf(stderr, "energy   relative error %.2g in the sources' total\n", energy->total);
    fprintf(stderr, "digest   %s\n", figures->digest);
}

static void warn_of(const struct job *job, const struct figures *figures, kdk_body_status status,
                    const char *cure)
{
    if (figures->statuses[status])
        warning("%" PRIu64 " of %zu bodies ended with the status %s; %s", figures->statuses[status],
                job->bodies.count, kdk_body_status_name(status), cure);
}

bool job_summarize(struct job *job)
{
    struct figures figures;
    if (!gather_figures(job, &figures)) return false;
    if (ranks_index() != 0) return true;
    warn_of(job, &figures, KDK_BODY_NONFINITE, "a smaller --dt or --precision float64 may help");
    warn_of(job, &figures, KDK_BODY_UNCONVERGED, "a higher order, more --max-halvings or float64 may help");
    if (job->options.json) return print_json(job, &figures);
    print_text(job, &figures);
    return true;
}
