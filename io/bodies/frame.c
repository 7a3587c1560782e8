#include "io/bodies/frame.h"
#include "io/base/number.h"

#include <math.h>
#include <string.h>

#include <kickdrift/private.h>

#include "io/base/failure.h"
#include "io/table/continuation.h"
#include "io/table/element_names.h"

/* Starts a message. The numbers and then the text of its rows follow. */
struct block_header {
    uint64_t frame, first, count;
};

struct frame_source {
    const struct frame_plan *plan;
    const struct partition *partition;
    kdk_system *system;
    size_t frame, done;
    const char *text;
};

/* The snapshots of a checkpoint up to release 1.1 have a t in fewer runs. */
static bool has_time_column(const struct schema *bodies, const struct options *options)
{
    const bool is_needed =
        bodies->knows_computed
            ? options->steps != 0 || options->t0.value != 0 || kdkio_find_computed(bodies, "t") != NO_COLUMN
            : kdkio_schema_find(bodies, "t") != NO_COLUMN && kdkio_schema_find(bodies, "status") != NO_COLUMN;
    return is_needed || options->evaluate || options->adapts || options->dt.column ||
           options_differ_in_time(options) || has_setting(options, "stop_beyond") ||
           has_setting(options, "stop_within") || has_setting(options, "merge") ||
           has_setting(options, "stop_when") || options_have_boundary(options, "absorb") ||
           options_turn(options) || options_want_snapshots(options);
}

static bool plan_text(struct frame_plan *plan, const struct partition *partition)
{
    struct schema *bodies = &partition->input->schema;
    /* Elements that stood in for the state are replaced as that is. */
    for (int column = bodies->numbers; partition->has_orbits && column < bodies->numbers + bodies->texts;
         column++)
        bodies->is_computed[column] |= kdkio_is_element_column(bodies, column);
    /* So are the masses and radii that merging changes. */
    for (const struct binding *one = partition->bindings; one < partition->bindings + partition->bound; one++)
        bodies->is_computed[one->column] |=
            has_setting(partition->options, "merge") && (one->selects_sources || one->force == BINDS_RADIUS);
    /* A hit does not go stale. */
    const int hit = kdkio_find_computed(bodies, "hit");
    if (hit != NO_COLUMN && plan->body_column == NO_COLUMN) bodies->is_computed[hit] = false;
    bool passes[MAX_COLUMNS];
    if (!kdkio_pass_columns(&plan->schema, bodies, options_want_snapshots(partition->options), passes))
        return false;
    const char *cell = plan->cells = partition->text.bytes;
    if (plan->schema.texts == bodies->texts) return true;
    for (size_t row = 0; plan->schema.texts && row < partition->count; row++)
        for (int i = 0; i < bodies->texts; i++, cell = kdkio_skip_cells(cell, 1))
            if (passes[i] && !kdkio_buffer_append_string(&plan->text, cell)) return false;
    plan->cells = plan->text.bytes;
    return true;
}

/* A body that collided in an earlier run keeps its source, if that is still one. */
static bool recall_hits(struct frame_plan *plan, const struct partition *partition)
{
    const struct schema *bodies = partition->schema;
    const int column = kdkio_find_computed(bodies, "hit");
    if (plan->body_column == NO_COLUMN || column == NO_COLUMN) return true;
    if (!(plan->earlier_hits = kdkio_allocate(partition->count, sizeof(double)))) return false;
    const char *row = partition->text.bytes;
    for (size_t i = 0, found[2]; i < partition->count;
         i++, row = kdkio_skip_cells(row, (size_t)bodies->texts)) {
        const char *cell = kdkio_cell_of(bodies, row, column);
        int64_t number = -1;
        const bool is_known = *cell && kdkio_sources_count_named(&partition->sources, cell, found) == 1;
        if (has_setting(partition->options, "systems") && !kdkio_parse_exact_integer(cell, &number))
            number = -1;
        plan->earlier_hits[i] = *cell && kdk_system_paths(partition->system)
                                    ? kdkio_given_number(partition->system, cell)
                                : is_known ? (double)found[0]
                                           : (double)number;
    }
    return true;
}

bool kdkio_give_unit(struct schema *schema, int column, const struct options *options, const char *dimension)
{
    struct unit unit;
    char spelt[KDK_UNIT_SIZE];
    return !options->units.text || !dimension ||
           (kdkio_unit_for(&options->units, dimension, &unit) &&
            kdkio_schema_set_unit(schema, column, kdkio_unit_spell(spelt, &unit)));
}

bool kdkio_mark_frame(struct schema *schema, const struct options *options)
{
    return !options_turn(options) ||
           kdkio_schema_add_named(schema, REFERENCE_FRAME_COLUMN, json_pack("{s:s}", "0", TURNING));
}

static bool add_output(struct frame_plan *plan, const struct partition *partition, const kdk_output *output)
{
    static const enum number_kind kinds[] = {[KDK_OUTPUT_LANE] = LANE_NUMBER,
                                             [KDK_OUTPUT_TIME] = TIME_NUMBER,
                                             [KDK_OUTPUT_COUNT] = COUNT_NUMBER,
                                             [KDK_OUTPUT_BODY] = COUNT_NUMBER};
    json_t *labels = NULL;
    if (output->kind == KDK_OUTPUT_BODY) {
        plan->body_column = plan->schema.numbers;
        labels = kdk_system_paths(partition->system) ? kdkio_given_labels(partition->system)
                                                     : kdkio_sources_labels(&partition->sources);
    }
    return labels ? kdkio_schema_add_named(&plan->schema, output->name, labels)
                  : kdkio_schema_add_number(&plan->schema, output->name, kinds[output->kind]);
}

static void name_component(char *name, size_t size, const struct schema *schema, kdk_field field, int index)
{
    const int row = index / schema->dimension, axis = index % schema->dimension;
    if (field == KDK_HESSIAN)
        snprintf(name, size, schema->numbered ? "hessian_%d_%d" : "hessian_%c%c",
                 schema->numbered ? row : 'x' + row, schema->numbered ? axis : 'x' + axis);
    else
        snprintf(name, size, schema->numbered ? "acceleration_%d" : "a%c",
                 schema->numbered ? axis : 'x' + axis);
}

/* With units the density is a mass in a volume, and without them G times that. */
static bool add_evaluated(struct frame_plan *plan, const struct partition *partition)
{
    struct schema *schema = &plan->schema;
    const struct units *units = &partition->options->units;
    double g = 1;
    if (units->text && !kdkio_units_factor(units, "G", "kg", "L^3/T^2", &g)) return false;
    const struct {
        const char *name, *dimension;
        struct evaluated own;
    } fields[] = {{"potential", "L^2/T^2", {KDK_POTENTIAL_ENERGY, 1, 1}},
                  {NULL, "L/T^2", {KDK_ACCELERATION_FIELD, schema->dimension, 1}},
                  {NULL, "1/T^2", {KDK_HESSIAN, schema->dimension * schema->dimension, 1}},
                  {"density",
                   units->text ? "M/L^3" : "1/T^2",
                   {KDK_DENSITY, 1, units->text ? scale_of(partition, "L^3/T^2") / g : 1}},
                  {"circular_speed", "L/T", {KDK_CIRCULAR_SPEED, 1, 1}}};
    const bool lacks_potential = kdk_system_get(partition->system, KDK_POTENTIAL_ENERGY, 0, 0,
                                                partition->scratch) == KDK_ERROR_CONFLICT;
    for (size_t i = lacks_potential; i < sizeof fields / sizeof *fields; i++) {
        /* Poisson's equation needs the curvature along all three axes. */
        if (fields[i].own.field == KDK_DENSITY && schema->dimension != 3) continue;
        for (int k = 0; k < fields[i].own.width; k++) {
            char name[3 * STATE_NAME_SIZE];
            name_component(name, sizeof name, schema, fields[i].own.field, k);
            if (!kdkio_schema_add_number(schema, fields[i].name ? fields[i].name : name, LANE_NUMBER))
                return false;
            plan->dimensions[schema->numbers - 1] = fields[i].dimension;
        }
        plan->evaluated[schema->numbers - fields[i].own.width] = fields[i].own;
    }
    return true;
}

bool kdkio_frame_plan_make(struct frame_plan *plan, const struct partition *partition)
{
    const struct options *options = partition->options;
    struct schema *schema = &plan->schema;
    plan->is_turned = options_turn(options);
    plan->body_column = NO_COLUMN;
    plan->has_time = has_time_column(partition->schema, options);
    if (!kdkio_schema_start(schema, partition->schema->dimension,
                            partition->schema->has_velocity && !kdk_system_is_first_order(partition->system),
                            partition->schema->numbered) ||
        (plan->has_time && !kdkio_schema_add_number(schema, "t", TIME_NUMBER)))
        return false;

    for (int i = 0; i < schema->numbers; i++)
        plan->dimensions[i] = i < schema->dimension                    ? "L"
                              : i < kdkio_schema_state_columns(schema) ? "L/T"
                                                                       : "T";
    const kdk_output *output;
    for (size_t i = 0; (output = kdk_system_output(partition->system, i)); i++) {
        if (!add_output(plan, partition, output)) return false;
        plan->dimensions[schema->numbers - 1] = output->dimension;
    }
    if (options->evaluate && !add_evaluated(plan, partition)) return false;
    for (int i = 0; i < schema->numbers; i++)
        if (!kdkio_give_unit(schema, i, options, plan->dimensions[i])) return false;
    return kdkio_mark_frame(schema, options) && kdkio_schema_add_number(schema, "status", STATUS_NUMBER) &&
           plan_text(plan, partition) && recall_hits(plan, partition);
}

void kdkio_frame_plan_free(struct frame_plan *plan)
{
    kdkio_schema_free(&plan->schema);
    kdkio_buffer_free(&plan->text);
    free(plan->earlier_hits);
}

size_t kdkio_frame_row_size(const struct frame_plan *plan)
{
    return (size_t)plan->schema.numbers * sizeof(double) + (size_t)plan->schema.texts;
}

/* Leaves a whole vector, or one computed column, in the scratch. */
static bool fetch(const struct frame_source *source, int column, size_t count)
{
    static const kdk_field vectors[2][2] = {{KDK_POSITION, KDK_VELOCITY},
                                            {KDK_TURNING_POSITION, KDK_TURNING_VELOCITY}};
    const struct frame_plan *plan = source->plan;
    const int state = kdkio_schema_state_columns(&plan->schema), status = plan->schema.numbers - 1;
    const size_t first = source->partition->sources_before + source->done;
    double *values = source->partition->scratch;
    if (plan->is_turned && column == status - 1) return memset(values, 0, count * sizeof *values);
    if (plan->evaluated[column].width)
        return kdkio_library_ok(
            kdk_system_get(source->system, plan->evaluated[column].field, first, count, values));
    if (column < state + plan->has_time || column == status) {
        const kdk_field field = column < state     ? vectors[plan->is_turned][column > 0]
                                : column == status ? KDK_STATUS
                                                   : KDK_TIME;
        return kdkio_library_ok(kdk_system_get(source->system, field, first, count, values));
    }
    if (!kdkio_library_ok(
            kdk_system_get_output(source->system, plan->schema.names[column], first, count, values)))
        return false;
    for (size_t i = 0; column == plan->body_column && i < count; i++)
        if (values[i] >= 0 && !kdk_system_paths(source->system))
            values[i] = (double)kdkio_partition_row(source->partition, (size_t)values[i]);
        else if (values[i] < 0 && plan->earlier_hits)
            values[i] = plan->earlier_hits[source->done + i];
    return true;
}

static bool encode_numbers(const struct frame_source *source, size_t count, struct buffer *message)
{
    const struct schema *schema = &source->plan->schema;
    size_t columns = (size_t)schema->numbers;
    double *numbers = kdkio_buffer_extend(message, count * columns * sizeof(double));
    if (!numbers) return false;
    for (size_t column = 0, width; column < columns; column += width) {
        const struct evaluated *own = &source->plan->evaluated[column];
        width = own->width                                         ? (size_t)own->width
                : (int)column < kdkio_schema_state_columns(schema) ? (size_t)schema->dimension
                                                                   : 1;
        if (!fetch(source, (int)column, count)) return false;
        const double unit =
            scale_of(source->partition, source->plan->dimensions[column]) * (own->width ? own->factor : 1);
        for (size_t i = 0; i < count; i++)
            for (size_t k = 0; k < width; k++)
                numbers[i * columns + column + k] = source->partition->scratch[i * width + k] * unit;
    }
    return true;
}

static bool encode_block(void *context, struct buffer *message)
{
    struct frame_source *source = context;
    size_t count = kdkio_block_rows(source->done, source->partition->count);
    if (!count) return true;
    struct block_header header = {source->frame, source->partition->first + source->done, count};
    const char *text = source->text;
    source->text = kdkio_skip_cells(text, count * (size_t)source->plan->schema.texts);
    bool encoded = kdkio_buffer_append(message, &header, sizeof header) &&
                   encode_numbers(source, count, message) &&
                   kdkio_buffer_append(message, text, (size_t)(source->text - text));
    source->done += count;
    return encoded;
}

bool kdkio_frame_collect(const struct frame_plan *plan, const struct partition *partition, kdk_system *system,
                         size_t frame, message_sink *sink, void *context)
{
    struct frame_source source = {plan, partition, system, frame, 0, plan->cells ? plan->cells : ""};
    return kdkio_ranks_collect(partition->ranks, encode_block, &source, sink, context);
}

static bool is_whole(const struct schema *schema, const struct schedule *schedule,
                     const struct buffer *message, struct rows *rows)
{
    struct block_header header;
    if (message->size < sizeof header) return false;
    memcpy(&header, message->bytes, sizeof header);
    size_t columns = (size_t)schema->numbers, text = sizeof header + header.count * columns * sizeof(double);
    if (header.frame >= schedule->frames || header.count > BLOCK_ROWS || text > message->size) return false;
    *rows = (struct rows){.frame = header.frame,
                          .time = kdkio_schedule_goal(schedule, header.frame).time,
                          .first = header.first,
                          .count = header.count,
                          .numbers = (const double *)(message->bytes + sizeof header),
                          .text = message->bytes + text};
    for (size_t i = 1; i <= rows->count; i++) {
        double status = rows->numbers[i * columns - 1];
        if (!(status >= 0 && status <= UINT8_MAX) || !kdk_body_status_name((kdk_body_status)status))
            return false;
    }
    return kdkio_holds_cells(rows->text, message->size - text, rows->count * (size_t)schema->texts);
}

bool kdkio_frame_decode(const struct frame_plan *plan, const struct schedule *schedule,
                        const struct buffer *message, struct rows *rows)
{
    return is_whole(&plan->schema, schedule, message, rows) ||
           fail("the saved snapshots do not fit this run");
}
