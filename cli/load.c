/* Brings bodies into a job's system, a block at a time. */
#include <math.h>
#include <string.h>

#include "cli/energy.h"
#include "cli/job.h"
#include "cli/number.h"
#include "cli/report.h"

/* Takes rows whose first has the place `local` in the system. */
typedef bool block_loader(struct job *job, const struct rows *rows, size_t local);

static bool is_in_share(const struct job *job, const struct rows *rows)
{
    return rows->first >= job->share_first && rows->first < job->share_first + job->share_count;
}

static bool fits(const struct job *job, double value)
{
    return job->options.precision == KDK_FLOAT64 ? isfinite(value) : isfinite((float)value);
}

static bool refuse_value(const struct job *job, size_t row, int column, double value)
{
    if (isfinite(value))
        return fail_at_cell(&job->bodies, row, column,
                            "%g is too large for float32; rescale the units, or use --precision float64",
                            value);
    return fail_at_cell(
        &job->bodies, row, column,
        "the value is missing or not finite, which only a row with the status nonfinite may be");
}

static bool check_state(const struct job *job, const struct rows *rows)
{
    const struct schema *schema = &job->bodies.schema;
    int status = schema_find(schema, "status");
    const double *number = rows->numbers;
    const char *row = rows->text;
    for (size_t i = 0; i < rows->count; i++, row = skip_cells(row, (size_t)schema->texts)) {
        bool excused = status != NO_COLUMN &&
                       strcmp(cell_of(schema, row, status), kdk_body_status_name(KDK_BODY_NONFINITE)) == 0;
        for (int column = 0; column < schema->numbers; column++, number++)
            if (!excused && !fits(job, *number)) return refuse_value(job, rows->first + i, column, *number);
    }
    return true;
}

static bool load_vector(struct job *job, const struct rows *rows, size_t local, kdk_field field)
{
    const struct schema *schema = &job->bodies.schema;
    size_t axes = (size_t)schema->dimension;
    const double *first = rows->numbers + (field == KDK_VELOCITY ? axes : 0);
    for (size_t i = 0; i < rows->count; i++)
        memcpy(job->scratch + i * axes, first + i * (size_t)schema->numbers, axes * sizeof(double));
    return library_ok(kdk_system_set(job->system, field, local, rows->count, job->scratch));
}

static bool read_bound_cell(const struct job *job, const struct binding *binding, size_t row,
                            const char *cell, double *value)
{
    const struct input *input = &job->bodies;
    const struct options *options = &job->options;
    int column = binding->column;
    if (!*cell) return fail_at_cell(input, row, column, "the value is missing");
    if (!parse_number(cell, value) || !isfinite(*value))
        return fail_at_cell(input, row, column, "'%.80s' is not a finite number", cell);
    if (!fits(job, *value)) return refuse_value(job, row, column, *value);
    if (binding->force != BINDS_DT)
        return kdk_force_check_value(job->forces[binding->force], binding->parameter, *value) == KDK_OK ||
               fail_at_cell(input, row, column, "%s", kdk_error_message());
    if (*value == 0) return fail_at_cell(input, row, column, "dt must not be zero");
    return isnan(options->until) || leads_to(options->t0, options->until, *value) ||
           fail_at_cell(input, row, column, "dt = %s leads away from --until %.15g", cell, options->until);
}

static bool load_binding(struct job *job, const struct binding *binding, const struct rows *rows,
                         size_t local)
{
    const struct schema *schema = &job->bodies.schema;
    const char *row = rows->text;
    for (size_t i = 0; i < rows->count; i++, row = skip_cells(row, (size_t)schema->texts))
        if (!read_bound_cell(job, binding, rows->first + i, cell_of(schema, row, binding->column),
                             &job->scratch[i]))
            return false;
    if (binding->force == BINDS_DT)
        return library_ok(kdk_system_set(job->system, KDK_DT, local, rows->count, job->scratch));
    return library_ok(
        kdk_system_set_column(job->system, schema->names[binding->column], local, rows->count, job->scratch));
}

static bool load_block(struct job *job, const struct rows *rows, size_t local)
{
    const struct schema *schema = &job->bodies.schema;
    if (rows->numbers && !(check_state(job, rows) && load_vector(job, rows, local, KDK_POSITION) &&
                           (!schema->has_velocity || load_vector(job, rows, local, KDK_VELOCITY))))
        return false;
    for (int i = 0; i < job->binding_count; i++)
        if (!load_binding(job, &job->bindings[i], rows, local)) return false;
    const char *end = skip_cells(rows->text, rows->count * (size_t)schema->texts);
    return !is_in_share(job, rows) || buffer_append(&job->text, rows->text, (size_t)(end - rows->text));
}

static bool restore_block(struct job *job, const struct rows *rows, size_t local)
{
    if (job->start_energy && is_in_share(job, rows))
        memcpy(job->start_energy + (rows->first - job->share_first), rows->start_energy,
               rows->count * sizeof(double));
    return library_ok(kdk_system_restore(job->system, local, rows->count, rows->records));
}

static bool load_spans(struct job *job, const struct buffer *spans, block_loader *load)
{
    struct input *input = &job->bodies;
    const struct span *span = (const struct span *)spans->bytes, *end = span + spans->size / sizeof *span;
    for (; span < end; span++)
        for (size_t done = 0, count; (count = block_rows(done, span->count)); done += count) {
            struct rows rows = {.frame = input->frames - 1, .first = span->first + done, .count = count};
            if (!input->read(input, &rows) || !load(job, &rows, span->local + done)) return false;
        }
    return true;
}

static bool create_system(struct job *job, const struct buffer *spans)
{
    const struct span *last = (const struct span *)(spans->bytes + spans->size) - 1;
    int dimension = job->bodies.schema.dimension;
    job->scratch = allocate(BLOCK_ROWS * (size_t)dimension, sizeof(double));
    return job->scratch && library_ok(kdk_system_create(&job->system, last->local + last->count, dimension,
                                                        job->options.precision));
}

/* Generated bodies are all sources or none is, so a rank's are always consecutive. */
static bool fill_system(struct job *job, const struct buffer *spans)
{
    if (job->bodies.reader) return load_spans(job, spans, load_block);
    return library_ok(kdk_system_generate(job->system, job->options.kind, (uint64_t)job->options.seed,
                                          job->share_first - job->sources_before));
}

static bool start_afresh(struct job *job)
{
    return (job->options.precision == KDK_FLOAT64 || library_ok(kdk_system_check_range(job->system))) &&
           energy_note_start(job);
}

static bool restore(struct job *job, const struct buffer *spans)
{
    if (job->bodies.record_size != kdk_system_saved_size(job->system))
        return fail("%s does not fit its forces as they are now", job->bodies.name);
    return load_spans(job, spans, restore_block);
}

bool job_load(struct job *job)
{
    struct buffer spans = {0};
    bool loaded = job_find_bindings(job) && job_divide(job, &spans) && create_system(job, &spans) &&
                  fill_system(job, &spans) && job_configure(job) && energy_reserve(job) &&
                  (job->bodies.record_size ? restore(job, &spans) : start_afresh(job));
    buffer_free(&spans);
    input_release(&job->bodies);
    return loaded;
}
