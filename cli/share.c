/* Which bodies a rank holds: an even share, and every source of a force between bodies. */

#include "cli/job.h"
#include "cli/number.h"
#include "cli/ranks.h"
#include "cli/report.h"

enum { MAX_SHARED_SOURCES = 1024 };

static bool refuse_sources(void)
{
    return fail_usage("every rank holds all sources of a force between bodies, and there are more than %d; "
                      "use kickdrift, which shares them among threads",
                      MAX_SHARED_SOURCES);
}

static bool has_pair_law(const struct job *job, bool *all_are_sources)
{
    bool found = false;
    for (int i = 0; i < job->options.force_count; i++) {
        if (kdk_force_describe(job->forces[i])->kind != KDK_LAW_PAIR) continue;
        struct quantity strength = job_parameter(job, i, 0);
        *all_are_sources |= !strength.column && strength.value != 0;
        found = true;
    }
    return found;
}

static bool is_source(const struct job *job, const char *row)
{
    double strength;
    for (const struct binding *binding = job->bindings; binding < job->bindings + job->binding_count;
         binding++)
        if (binding->selects_sources &&
            parse_number(cell_of(&job->bodies.schema, row, binding->column), &strength) && strength != 0)
            return true;
    return false;
}

static bool list_sources(struct job *job, size_t sources[MAX_SHARED_SOURCES], size_t *count)
{
    bool all = false;
    if (ranks_count() == 1 || !has_pair_law(job, &all)) return true;
    struct input *input = &job->bodies;
    struct rows rows = {.frame = input->frames - 1, .text = ""};
    for (; (rows.count = block_rows(rows.first, input->count)); rows.first += rows.count) {
        if (input->reader && !input->read(input, &rows)) return false;
        const char *row = rows.text;
        for (size_t i = 0; i < rows.count; i++, row = skip_cells(row, (size_t)input->schema.texts)) {
            if (!all && !is_source(job, row)) continue;
            if (*count == MAX_SHARED_SOURCES) return refuse_sources();
            sources[(*count)++] = rows.first + i;
        }
    }
    return true;
}

static bool hold(struct buffer *spans, size_t first, size_t count, size_t *held)
{
    struct span span = {first, count, *held};
    *held += count;
    return buffer_append(spans, &span, sizeof span);
}

bool job_divide(struct job *job, struct buffer *spans)
{
    size_t ranks = (size_t)ranks_count(), rank = (size_t)ranks_index();
    size_t even = job->bodies.count / ranks, extra = job->bodies.count % ranks;
    job->share_first = rank * even + (rank < extra ? rank : extra);
    job->share_count = even + (rank < extra);

    size_t sources[MAX_SHARED_SOURCES], count = 0, held = 0;
    if (!list_sources(job, sources, &count)) return false;
    for (size_t i = 0; i < count; i++)
        if (sources[i] < job->share_first && !hold(spans, sources[i], 1, &held)) return false;
    job->sources_before = held;
    if (!hold(spans, job->share_first, job->share_count, &held)) return false;
    for (size_t i = 0; i < count; i++)
        if (sources[i] >= job->share_first + job->share_count && !hold(spans, sources[i], 1, &held))
            return false;
    return true;
}
