/* Brings bodies into a rank's system, a block at a time. */
#include "io/bodies/bodies.h"

#include <float.h>
#include <math.h>

#include <kickdrift/private.h>

#include "io/base/failure.h"
#include "io/base/number.h"
#include "io/bodies/barycenter.h"
#include "io/bodies/energy.h"
#include "io/description/key.h"
#include "io/table/continuation.h"
#include "io/table/state_rules.h"

enum { MAX_SHARED_SOURCES = 1024 };

/* Chooses this rank's partition, and makes a system with room for that and for the other sources. */
static bool divide(struct partition *partition)
{
    const struct options *options = partition->options;
    const size_t ranks = (size_t)partition->ranks->count, rank = (size_t)partition->ranks->index;
    const size_t even = partition->total / ranks, extra = partition->total % ranks;
    partition->first = rank * even + (rank < extra ? rank : extra);
    partition->count = even + (rank < extra);
    if (has_setting(options, "systems") && !kdkio_find_systems(partition)) return false;
    size_t held = partition->count;
    if (!partition->systems && (ranks > 1 || options_radii(options) || kdkio_count_closest(options->track)) &&
        !kdkio_sources_list(partition, ranks > 1 && !kdkio_forces_have_tree(partition->forces)
                                           ? MAX_SHARED_SOURCES
                                           : SIZE_MAX))
        return false;
    for (size_t i = 0; i < partition->sources.count; i++) {
        const size_t row = source_row(&partition->sources, i);
        partition->sources_before += row < partition->first;
        held += row < partition->first || row >= partition->first + partition->count;
    }
    const int dimension = partition->schema->dimension;
    const size_t widest_field = (size_t)dimension * (options->evaluate ? (size_t)dimension : 1);
    return (partition->scratch = kdkio_allocate(BLOCK_ROWS * widest_field, sizeof(double))) &&
           kdkio_library_ok(kdk_system_create(&partition->system, held, dimension, options->precision));
}

static bool is_in_partition(const struct partition *partition, const struct rows *rows)
{
    return rows->first >= partition->first && rows->first < partition->first + partition->count;
}

/* The system refuses the rest as out of range, upon which the run widens. */
static kdk_precision widest(const struct options *options)
{
    return options->may_widen ? KDK_FLOAT64 : options->precision;
}

static bool load_vector(const struct partition *partition, const struct rows *rows, size_t place,
                        kdk_field field, const double *factors)
{
    const size_t axes = (size_t)partition->schema->dimension, width = (size_t)partition->schema->numbers;
    const size_t first = field == KDK_VELOCITY ? axes : 0;
    /* The full check takes several times as long, and can fault only a cell of text or an extreme number. */
    bool is_plain = !partition->schema->texts || field == KDK_VELOCITY;
    double *values = partition->scratch;
    for (size_t axis = 0; axis < axes; axis++)
        for (size_t i = 0; i < rows->count; i++) {
            values[i * axes + axis] = rows->numbers[i * width + first + axis] * factors[first + axis];
            is_plain &= fabs(values[i * axes + axis]) <= FLT_MAX;
        }
    return (is_plain || kdkio_check_state(partition->input, rows, factors, widest(partition->options))) &&
           kdkio_library_ok(kdk_system_set(partition->system, field, place, rows->count, values));
}

static bool read_bound_cell(const struct partition *partition, const struct binding *binding, size_t row,
                            const char *cell, double *value)
{
    const struct input *input = partition->input;
    const struct options *options = partition->options;
    int column = binding->column;
    /* Catalogues give a radius to the planets alone. */
    if (!*cell && binding->force == BINDS_RADIUS) cell = "0";
    if (binding->blank &&
        (!cell[strspn(cell, " \t")] || (kdkio_parse_number(cell, value) && isnan(*value)))) {
        *value = *binding->blank;
        return true;
    }
    if (!*cell) return kdkio_fail_at_cell(input, row, column, "the value is missing");
    if (binding->force == BINDS_CLOCK && binding->field != KDK_DT && options->dates &&
        kdkio_parse_date(cell, value)) {
        *value *= options_day(options) / scale_of(partition, "T");
        return true;
    }
    if (!kdkio_parse_number(cell, value) || !isfinite(*value *= binding->factor))
        return kdkio_fail_at_cell(input, row, column, "'%.80s' is not a finite number", cell);
    if (binding->force == BINDS_CLOCK && binding->field != KDK_DT) return true;
    if (!kdkio_check_finite(input, row, column, *value, widest(options))) return false;
    if (binding->force == BINDS_RADIUS)
        return *value >= 0 || kdkio_fail_at_cell(input, row, column, "a radius must not be negative");
    if (binding->force != BINDS_CLOCK)
        return kdk_force_check_value(law_at_scale(partition->forces, binding->force), binding->parameter,
                                     *value) == KDK_OK ||
               kdkio_fail_at_cell(input, row, column, "%s", kdk_error_message());
    if (*value == 0) return kdkio_fail_at_cell(input, row, column, "dt must not be zero");
    return options->adapts || options_differ_in_time(options) || !is_given(options->until) ||
           kdkio_leads_to(options->t0.value, options->until.value, *value) ||
           kdkio_fail_at_cell(input, row, column, "dt = %s leads away from `until` %.15g", cell,
                              options->until.value);
}

static bool load_binding(const struct partition *partition, const struct binding *binding,
                         const struct rows *rows, size_t place)
{
    const struct schema *schema = partition->schema;
    const char *row = rows->text;
    const bool is_epoch = binding->force == BINDS_CLOCK && binding->column == partition->epochs.days;
    const double day = is_epoch ? options_day(partition->options) / scale_of(partition, "T") : 0;
    for (size_t i = 0; i < rows->count; i++, row = kdkio_skip_cells(row, (size_t)schema->texts)) {
        double epoch = NAN;
        if (is_epoch ? !kdkio_read_epoch(&partition->epochs, rows->first + i, row, &epoch)
                     : !read_bound_cell(partition, binding, rows->first + i,
                                        kdkio_cell_of(schema, row, binding->column), &partition->scratch[i]))
            return false;
        if (is_epoch) partition->scratch[i] = epoch * day;
    }
    if (binding->force == BINDS_CLOCK)
        return kdkio_library_ok(
            kdk_system_set(partition->system, binding->field, place, rows->count, partition->scratch));
    return kdkio_library_ok(kdk_system_set_column(partition->system, schema->names[binding->column], place,
                                                  rows->count, partition->scratch));
}

/* `factors` bring the state's columns into the system's numbers. */
static bool load_block(struct partition *partition, const struct rows *rows, size_t place,
                       const double *factors)
{
    if (rows->numbers &&
        !(load_vector(partition, rows, place, KDK_POSITION, factors) &&
          (!partition->schema->has_velocity || load_vector(partition, rows, place, KDK_VELOCITY, factors))))
        return false;
    for (int i = 0; i < partition->bound; i++)
        if (!load_binding(partition, &partition->bindings[i], rows, place)) return false;
    const char *end = kdkio_skip_cells(rows->text, rows->count * (size_t)partition->schema->texts);
    return !is_in_partition(partition, rows) ||
           kdkio_buffer_append(&partition->text, rows->text, (size_t)(end - rows->text));
}

/* The block that starts at this place. False past the last, or after a failure. */
static bool read_block(const struct partition *partition, size_t place, struct rows *rows)
{
    *rows = (struct rows){.frame = partition->input->frames - 1,
                          .count = kdkio_partition_block(partition, place)};
    if (rows->count) rows->first = kdkio_partition_row(partition, place);
    rows->text = partition->input->made_text;
    return rows->count && (!partition->input->reader || partition->input->read(partition->input, rows));
}

static bool restore(const struct partition *partition, struct energies *start)
{
    const struct input *input = partition->input;
    struct rows rows;
    if (!kdkio_library_ok(kdk_system_review(partition->system, true, 0))) return false;
    for (size_t place = 0; read_block(partition, place, &rows); place += rows.count) {
        for (size_t i = 0; is_in_partition(partition, &rows) && i < rows.count; i++)
            /* NOLINTNEXTLINE(*.NullDereference): records come from a reader, with energies */
            if (!kdkio_energy_put(start, partition, rows.first - partition->first + i, rows.energies[i]))
                return false;
        kdk_status status = kdk_system_restore_from(partition->system, input->layout, place, rows.count,
                                                    rows.records, rows.count * input->record_size);
        if (status)
            return fail_with(status == KDK_ERROR_MEMORY ? status : KDK_ERROR_DATA,
                             "%s does not fit its forces as they are now: %s", input->name,
                             kdk_error_message());
    }
    return !kdkio_has_failed();
}

static bool fill_system(struct partition *partition)
{
    kdk_system *system = partition->system;
    const struct generator *generator = &partition->options->generate;
    double factors[2 * KDK_MAX_DIMENSION] = {0};
    for (int column = 0; column < kdkio_schema_state_columns(partition->schema); column++)
        if (!kdkio_column_factor(partition, column, column < partition->schema->dimension ? "L" : "L/T", NULL,
                                 &factors[column]))
            return false;
    struct rows rows = {.text = ""};
    /* A rank with no bodies needs the columns all the same. */
    if (!kdk_system_count(system)) return load_block(partition, &rows, 0, factors);
    /* Generated bodies are all sources or none is, so a rank's are always consecutive. */
    if (!partition->input->reader &&
        !(kdkio_library_ok(kdk_system_generate(system, generator->kind, (uint64_t)generator->seed,
                                               partition->first - partition->sources_before)) &&
          kdkio_multiply_field(partition, system, KDK_POSITION, 3, factors[0]) &&
          kdkio_multiply_field(partition, system, KDK_VELOCITY, 3, factors[3])))
        return false;
    if (!partition->input->reader && !partition->input->made_text) return true;
    for (size_t place = 0; read_block(partition, place, &rows); place += rows.count)
        if (!load_block(partition, &rows, place, factors)) return false;
    return !kdkio_has_failed();
}

static bool restore_statuses(const struct partition *partition)
{
    struct input *input = partition->input;
    double factor;
    if (!kdkio_time_factor(input, &partition->options->units, &factor)) return false;
    struct rows rows;
    for (size_t place = 0; read_block(partition, place, &rows); place += rows.count) {
        struct cursor at = {input, .block = rows, .text = rows.text};
        for (; at.index < rows.count;
             at.index++, at.text = kdkio_skip_cells(at.text, (size_t)input->schema.texts)) {
            double time;
            const double status = kdkio_kept_status(&at, &time);
            if (status == KDK_BODY_OK) continue;
            if (!kdkio_library_ok(
                    kdk_system_set(partition->system, KDK_STATUS, place + at.index, 1, &status)))
                return false;
            kdk_system_date_stop(partition->system, place + at.index,
                                 time * factor / scale_of(partition, "T"));
        }
    }
    return !kdkio_has_failed();
}

/* A body that comes in by its elements goes out with them, and so does that of an output that has them. */
static bool take_elements(struct partition *partition)
{
    const struct input *input = partition->input;
    if (input->reader && !input->record_size &&
        !(kdkio_move_to_barycenter(partition) && kdkio_place_orbits(partition)))
        return false;
    if (partition->has_orbits || has_setting(partition->options, "elements"))
        return kdkio_library_ok(kdk_system_add_elements(partition->system));
    partition->has_orbits = !input->record_size &&
                            kdkio_find_computed(&input->schema, "mean_anomaly") != NO_COLUMN &&
                            kdk_system_add_elements(partition->system) == KDK_OK;
    return true;
}

static bool is_in_range_on_all_ranks(const struct partition *partition, bool succeeded)
{
    char cause[MESSAGE_SIZE] =
        "these units overflow or underflow float32; rescale them, or use `precision` float64";
    double is_out = !succeeded && kdkio_retract_failure(KDK_ERROR_RANGE, cause);
    return kdkio_ranks_max(partition->ranks, &is_out, 1) &&
           (!is_out || fail_with(KDK_ERROR_RANGE, "%s", cause));
}

bool kdkio_load_partition(struct partition *partition, struct energies *start, struct period *period)
{
    partition->schema = &partition->input->schema;
    partition->total = partition->input->count;
    partition->epochs.days = NO_COLUMN;
    if (partition->options->dates) kdkio_find_epochs(partition->input, &partition->epochs);
    const bool is_set_up = kdkio_bindings_find(partition) && divide(partition) && fill_system(partition) &&
                           (!partition->systems || kdkio_give_systems(partition)) &&
                           kdkio_configure(partition) && take_elements(partition);
    if (!is_in_range_on_all_ranks(partition, is_set_up) || !kdkio_settle_period(partition, period) ||
        !kdkio_energy_reserve(start, partition))
        return false;
    if (partition->input->record_size) return restore(partition, start);
    if (partition->input->is_output && !restore_statuses(partition)) return false;
    return is_in_range_on_all_ranks(partition,
                                    partition->options->may_widen ||
                                        kdkio_library_ok(kdk_system_check_range(partition->system))) &&
           kdkio_energy_note_start(start, partition);
}
