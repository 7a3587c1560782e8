#include "io/bodies/load.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/failure.h"
#include "io/base/number.h"
#include "io/bodies/configure.h"
#include "io/bodies/factors.h"
#include "io/bodies/orbits.h"
#include "io/bodies/period.h"
#include "io/table/state_rules.h"

struct loader {
    struct partition *partition;
    struct energies *start;
    struct input *input;
    const struct options *options;
    const struct forces *forces;
    struct bindings bindings;
    struct buffer ranges;
    double factors[2 * KDK_MAX_DIMENSION]; /* of the state's columns, into the run's units */
};

/* Takes rows whose first has the place `local` in the system. */
typedef bool block_loader(struct loader *loader, const struct rows *rows, size_t local);

static bool is_in_partition(const struct loader *loader, const struct rows *rows)
{
    return rows->first >= loader->partition->first &&
           rows->first < loader->partition->first + loader->partition->count;
}

static bool load_vector(struct loader *loader, const struct rows *rows, size_t local, kdk_field field)
{
    const struct schema *schema = &loader->input->schema;
    size_t axes = (size_t)schema->dimension;
    const size_t first = field == KDK_VELOCITY ? axes : 0;
    for (size_t i = 0; i < rows->count; i++)
        for (size_t axis = 0; axis < axes; axis++)
            loader->partition->scratch[i * axes + axis] =
                rows->numbers[i * (size_t)schema->numbers + first + axis] * loader->factors[first + axis];
    return kdkio_library_ok(
        kdk_system_set(loader->partition->system, field, local, rows->count, loader->partition->scratch));
}

static bool read_bound_cell(const struct loader *loader, const struct binding *binding, size_t row,
                            const char *cell, double *value)
{
    const struct input *input = loader->input;
    const struct options *options = loader->options;
    int column = binding->column;
    /* Catalogues give a radius to the planets alone. */
    if (!*cell && binding->force == BINDS_RADIUS) cell = "0";
    if (!*cell) return kdkio_fail_at_cell(input, row, column, "the value is missing");
    if (!kdkio_parse_number(cell, value) || !isfinite(*value *= binding->factor))
        return kdkio_fail_at_cell(input, row, column, "'%.80s' is not a finite number", cell);
    if (binding->force == BINDS_CLOCK && binding->field != KDK_DT) return true;
    if (!kdkio_check_finite(input, row, column, *value, options->precision)) return false;
    if (binding->force == BINDS_RADIUS)
        return *value >= 0 || kdkio_fail_at_cell(input, row, column, "a radius must not be negative");
    if (binding->force != BINDS_CLOCK)
        return kdk_force_check_value(loader->forces->laws[binding->force], binding->parameter, *value) ==
                   KDK_OK ||
               kdkio_fail_at_cell(input, row, column, "%s", kdk_error_message());
    if (*value == 0) return kdkio_fail_at_cell(input, row, column, "dt must not be zero");
    return options->adapts || options_differ_in_time(options) || !is_given(options->until) ||
           kdkio_leads_to(options->t0.value, options->until.value, *value) ||
           kdkio_fail_at_cell(input, row, column, "dt = %s leads away from `until` %.15g", cell,
                              options->until.value);
}

static bool load_binding(struct loader *loader, const struct binding *binding, const struct rows *rows,
                         size_t local)
{
    const struct schema *schema = &loader->input->schema;
    const char *row = rows->text;
    for (size_t i = 0; i < rows->count; i++, row = kdkio_skip_cells(row, (size_t)schema->texts))
        if (!read_bound_cell(loader, binding, rows->first + i, kdkio_cell_of(schema, row, binding->column),
                             &loader->partition->scratch[i]))
            return false;
    if (binding->force == BINDS_CLOCK)
        return kdkio_library_ok(kdk_system_set(loader->partition->system, binding->field, local, rows->count,
                                               loader->partition->scratch));
    return kdkio_library_ok(kdk_system_set_column(loader->partition->system, schema->names[binding->column],
                                                  local, rows->count, loader->partition->scratch));
}

static bool load_block(struct loader *loader, const struct rows *rows, size_t local)
{
    const struct schema *schema = &loader->input->schema;
    if (rows->numbers &&
        !(kdkio_check_state(loader->input, rows, loader->factors, loader->options->precision) &&
          load_vector(loader, rows, local, KDK_POSITION) &&
          (!schema->has_velocity || load_vector(loader, rows, local, KDK_VELOCITY))))
        return false;
    for (int i = 0; i < loader->bindings.count; i++)
        if (!load_binding(loader, &loader->bindings.list[i], rows, local)) return false;
    const char *end = kdkio_skip_cells(rows->text, rows->count * (size_t)schema->texts);
    return !is_in_partition(loader, rows) ||
           kdkio_buffer_append(&loader->partition->text, rows->text, (size_t)(end - rows->text));
}

static bool restore_block(struct loader *loader, const struct rows *rows, size_t local)
{
    const struct partition *partition = loader->partition;
    const struct input *input = loader->input;
    for (size_t i = 0; is_in_partition(loader, rows) && i < rows->count; i++)
        if (!kdkio_energy_put(loader->start, partition, rows->first - partition->first + i,
                              rows->energies[i]))
            return false;
    kdk_status status = kdk_system_restore_from(partition->system, input->layout, local, rows->count,
                                                rows->records, rows->count * input->record_size);
    return status == KDK_OK ||
           fail_with(status == KDK_ERROR_MEMORY ? status : KDK_ERROR_DATA,
                     "%s does not fit its forces as they are now: %s", input->name, kdk_error_message());
}

static bool load_ranges(struct loader *loader, block_loader *load)
{
    struct input *input = loader->input;
    const struct range *range = (const struct range *)loader->ranges.bytes;
    for (const struct range *end = range + loader->ranges.size / sizeof *range; range < end; range++)
        for (size_t done = 0, count; (count = kdkio_block_rows(done, range->count)); done += count) {
            struct rows rows = {.frame = input->frames - 1, .first = range->first + done, .count = count};
            if (!input->read(input, &rows) || !load(loader, &rows, range->local + done)) return false;
        }
    return true;
}

static bool create_system(struct loader *loader)
{
    struct partition *partition = loader->partition;
    const struct range *last = (const struct range *)(loader->ranges.bytes + loader->ranges.size) - 1;
    int dimension = partition->schema->dimension;
    partition->scratch = kdkio_allocate(BLOCK_ROWS * (size_t)dimension, sizeof(double));
    return partition->scratch &&
           kdkio_library_ok(kdk_system_create(&partition->system, last->local + last->count, dimension,
                                              loader->options->precision));
}

static bool find_state_factors(struct loader *loader)
{
    const struct schema *schema = &loader->input->schema;
    for (int column = 0; column < kdkio_schema_state_columns(schema); column++)
        if (!kdkio_column_factor(loader->input, loader->forces, column,
                                 column < schema->dimension ? "L" : "L/T", NULL, &loader->factors[column]))
            return false;
    return true;
}

static bool convert_generated(struct loader *loader, kdk_field field, double factor)
{
    const struct partition *partition = loader->partition;
    const size_t total = factor == 1 ? 0 : kdk_system_count(partition->system);
    for (size_t done = 0, count; (count = kdkio_block_rows(done, total)); done += count) {
        if (!kdkio_library_ok(kdk_system_get(partition->system, field, done, count, partition->scratch)))
            return false;
        for (size_t i = 0; i < 3 * count; i++) partition->scratch[i] *= factor;
        if (!kdkio_library_ok(kdk_system_set(partition->system, field, done, count, partition->scratch)))
            return false;
    }
    return true;
}

/* Generated bodies are all sources or none is, so a rank's are always consecutive. */
static bool fill_system(struct loader *loader)
{
    const struct partition *partition = loader->partition;
    const struct generator *generator = &loader->options->generate;
    /* A rank with no bodies needs the columns all the same. */
    if (!kdk_system_count(partition->system)) return load_block(loader, &(struct rows){.text = ""}, 0);
    if (loader->input->reader) return load_ranges(loader, load_block);
    return kdkio_library_ok(kdk_system_generate(partition->system, generator->kind, (uint64_t)generator->seed,
                                                partition->first - partition->sources_before)) &&
           convert_generated(loader, KDK_POSITION, loader->factors[0]) &&
           convert_generated(loader, KDK_VELOCITY, loader->factors[3]);
}

/* An earlier output's would be stale if they passed through. */
static bool had_elements(const struct input *input)
{
    return !input->record_size && kdkio_schema_find(&input->schema, "mean_anomaly") != NO_COLUMN &&
           kdkio_schema_find(&input->schema, "status") != NO_COLUMN;
}

/* A body that comes in by its elements goes out with them. */
static bool take_elements(const struct loader *loader)
{
    struct partition *partition = loader->partition;
    struct input *input = loader->input;
    if (input->reader && !input->record_size &&
        !kdkio_place_orbits(partition, input, loader->options, loader->forces, &loader->ranges))
        return false;
    if (partition->has_orbits || loader->options->elements)
        return kdkio_library_ok(kdk_system_add_elements(partition->system));
    partition->has_orbits = had_elements(input) && kdk_system_add_elements(partition->system) == KDK_OK;
    return true;
}

static bool set_up(struct loader *loader)
{
    struct partition *partition = loader->partition;
    struct input *input = loader->input;
    const struct options *options = loader->options;
    const struct forces *forces = loader->forces;
    return find_state_factors(loader) && kdkio_bindings_find(&loader->bindings, options, forces, input) &&
           kdkio_partition_divide(partition, input, options, forces, &loader->bindings, &loader->ranges) &&
           create_system(loader) && fill_system(loader) &&
           kdkio_configure(partition, options, forces, &loader->bindings, input) && take_elements(loader);
}

static bool is_in_range_on_all_ranks(const struct loader *loader, bool succeeded)
{
    char cause[MESSAGE_SIZE] =
        "these units overflow or underflow float32; rescale them, or use `precision` float64";
    double is_out = !succeeded && kdkio_retract_failure(KDK_ERROR_RANGE, cause);
    return kdkio_ranks_max(loader->partition->ranks, &is_out, 1) &&
           (!is_out || fail_with(KDK_ERROR_RANGE, "%s", cause));
}

static bool start_afresh(const struct loader *loader)
{
    return is_in_range_on_all_ranks(loader,
                                    kdkio_library_ok(kdk_system_check_range(loader->partition->system))) &&
           kdkio_energy_note_start(loader->start, loader->partition, loader->forces);
}

bool kdkio_load_partition(struct partition *partition, struct energies *start, struct input *input,
                          const struct options *options, const struct forces *forces, struct period *period)
{
    struct loader *loader = kdkio_allocate(1, sizeof *loader);
    if (!loader) return false;
    *loader = (struct loader){partition, start, input, options, .forces = forces};
    partition->scale = forces->scale;
    bool loaded = is_in_range_on_all_ranks(loader, set_up(loader)) &&
                  kdkio_settle_period(partition, options, period) &&
                  kdkio_energy_reserve(start, partition, forces) &&
                  (input->record_size ? load_ranges(loader, restore_block) : start_afresh(loader));
    kdkio_buffer_free(&loader->ranges);
    free(loader);
    return loaded;
}
