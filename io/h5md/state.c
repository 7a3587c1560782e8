#include "io/h5md/state.h"

#include <math.h>
#include <string.h>

#include "io/base/failure.h"
#include "io/h5md/column.h"
#include "io/h5md/storage.h"
#include "io/units/parse.h"

#define AS_IT_IS "; to start from that frame as it is, give its time as `t0`"

/* A small file can declare any size. Past this many positions, they must really be there. */
static const double MOST_UNWRITTEN = 1e8;

static bool open_position(struct input *input, hid_t bodies, struct h5_element *position)
{
    if (!kdkio_h5_find_element(input, bodies, "position", position)) return false;
    if (position->rank != 2 || !position->shape[1])
        return fail("%s is not H5MD: it has no /particles/GROUP/position with frames, bodies and axes",
                    input->name);
    if (position->shape[1] > KDK_MAX_DIMENSION)
        return fail("%s has more axes than the limit of %d", input->name, KDK_MAX_DIMENSION);
    input->count = position->shape[0];
    return kdkio_h5_ready_element(position, NULL) &&
           ((double)position->samples * (double)input->count <= MOST_UNWRITTEN ||
            kdkio_h5_is_written(position->dataset, position->per_frame, position->samples - 1) ||
            fail("%s declares %zu bodies in %zu frames, but their positions were never written", input->name,
                 input->count, (size_t)position->samples));
}

static bool check_vector(const struct h5_state *state, const struct h5_element *vector)
{
    return !vector->dataset ||
           (vector->rank == 2 &&
            memcmp(vector->shape, state->position.shape, 2 * sizeof *vector->shape) == 0) ||
           fail("%s: its %s and position differ in bodies or axes", state->input->name, vector->label);
}

static bool find_motion(struct input *input, hid_t bodies, struct h5_state *state)
{
    if (!kdkio_h5_find_element(input, bodies, "velocity", &state->motion)) return false;
    if (state->motion.dataset) return true;
    if (H5Lexists(bodies, "velocity", H5P_DEFAULT) > 0)
        return fail("%s: its velocity has no values", input->name);
    if (!kdkio_h5_find_element(input, bodies, "momentum", &state->motion)) return false;
    if (!state->motion.dataset) return true;
    if (!kdkio_h5_find_element(input, bodies, "mass", &state->mass)) return false;
    if (state->mass.rank == 1 && state->mass.shape[0] == input->count) return true;
    kdkio_h5_close_element(&state->motion);
    kdkio_h5_close_element(&state->mass);
    return kdkio_warn_of(&input->warnings,
                         "%s has a momentum but no mass for each body, and so no velocities", input->name);
}

/* The box matters only if an axis is periodic. */
static bool open_box(struct input *input, struct h5_state *state)
{
    static const char word[] = "periodic";
    const size_t axes = (size_t)input->schema.dimension;
    SCOPED_ID box = kdkio_h5_find(input, state->bodies, "box");
    SCOPED(kdkio_buffer_free) struct buffer kinds = {0};
    bool any = false;
    if (box > 0 && kdkio_h5_read_attribute_cells(box, "boundary", axes, &kinds))
        for (size_t axis = 0; axis < axes; axis++)
            any |= state->periodic[axis] =
                strncmp(kdkio_skip_cells(kinds.bytes, axis), word, strlen(word)) == 0;
    if (!any) return !kdkio_has_failed();
    struct h5_element *edges = &state->edges, *image = &state->image;
    if (!kdkio_h5_find_element(input, box, "edges", edges) ||
        !kdkio_h5_find_element(input, state->bodies, "image", image))
        return false;
    if (edges->shape[0] == axes && (edges->rank == 1 || (edges->rank == 2 && edges->shape[1] == axes)))
        return kdkio_h5_ready_element(edges, &state->reference) && check_vector(state, image) &&
               kdkio_h5_ready_element(image, &state->reference);
    const bool has_image = image->dataset;
    kdkio_h5_close_element(edges);
    kdkio_h5_close_element(image);
    return !has_image ||
           kdkio_warn_of(&input->warnings, "%s has an image but no box/edges, so its positions stay wrapped",
                         input->name);
}

static bool choose_frames(struct input *input, struct h5_state *state)
{
    const struct h5_sampling *reference = &state->reference;
    input->frames = reference->samples;
    state->last = reference->samples - 1;
    if (!state->motion.matches && !state->image.matches) return true;
    if (!(state->frames = kdkio_allocate(reference->samples, sizeof *state->frames))) return false;
    input->frames = 0;
    for (size_t i = 0; i < reference->samples; i++)
        if (kdkio_h5_match(&state->motion, i).exact && kdkio_h5_match(&state->image, i).exact)
            state->frames[input->frames++] = state->last = i;
    const char *other = state->motion.matches ? state->motion.label : state->image.label;
    if (!input->frames)
        return fail("%s: its position and %s have no step in common, or their steps are missing or out of "
                    "order",
                    input->name, other);
    return state->last + 1 == reference->samples ||
           kdkio_warn_of(&input->warnings,
                         "%s is read up to %s %.17g, the last that has both its position and its %s",
                         input->name, reference->steps ? "step" : "time",
                         (reference->steps ? reference->steps : reference->times)[state->last], other);
}

static bool warn_of_last_frame(struct input *input, const struct h5_state *state)
{
    const size_t last = state->last;
    const double *steps = state->reference.steps, *times = state->reference.times;
    SCOPED(kdkio_h5_sampling_free) struct h5_sampling own = {0};
    /* Leapfrog codes store a velocity under its position's step, but half a step away in time. */
    if (kdkio_h5_read_sampling(&state->motion, &own) && own.times && times) {
        const double own_time = own.times[kdkio_h5_match(&state->motion, last).sample];
        if (fabs(times[last] - own_time) > 0x1p-22 * fabs(times[last])) {
            input->unclear_start = "has its positions and its velocities at different times" AS_IT_IS;
            kdkio_warn_of(&input->warnings, "%s has its position at t = %.9g, but its %s at %.9g",
                          input->name, times[last], state->motion.label, own_time);
        }
    }
    /* A writer that made room for its frames beforehand, and was cut off, leaves steps that end early. */
    if (last && state->position.per_frame && H5Lexists(state->position.group, "step", H5P_DEFAULT) > 0 &&
        !(steps && steps[last] >= steps[last - 1])) {
        input->unclear_start = "has a last frame whose step is missing or out of order" AS_IT_IS;
        kdkio_warn_of(&input->warnings,
                      "%s: the step of its last frame is missing or out of order, so that frame may never "
                      "have been written",
                      input->name);
    }
    const struct h5_match match = kdkio_h5_match(&state->edges, last);
    if (state->image.dataset && !match.exact && state->edges.samples > 1) {
        input->unclear_start = "has no box/edges at the step of its last frame to unwrap it" AS_IT_IS;
        kdkio_warn_of(&input->warnings,
                      "%s has no box/edges at the step of its last frame, so sample %zu of %zu unwraps it",
                      input->name, match.sample + 1, (size_t)state->edges.samples);
    }
    return !kdkio_has_failed();
}

static double *read_reals(const struct h5_element *element, struct rows rows, struct buffer *room)
{
    room->size = 0;
    double *values =
        kdkio_buffer_extend(room, rows.count * (element->rank == 2 ? element->shape[1] : 1) * sizeof *values);
    return values && kdkio_h5_read_values(element, rows, H5T_NATIVE_DOUBLE, values) ? values : NULL;
}

static const double *read_edges(struct h5_state *state, size_t sample)
{
    return read_reals(&state->edges, (struct rows){.frame = sample, .count = state->edges.shape[0]},
                      &state->shifts);
}

/* The move along an axis from one image to the next across an edge. A cuboid has only its diagonal stored. */
static double shift(const struct h5_state *state, const double *edges, size_t edge, size_t axis)
{
    if (!state->periodic[edge]) return 0;
    return state->edges.rank == 2 ? edges[edge * state->edges.shape[1] + axis]
           : edge == axis         ? edges[edge]
                                  : 0;
}

static bool find_periods(struct input *input, struct h5_state *state)
{
    if (!state->edges.dataset || state->image.dataset) return true;
    const double *edges = read_edges(state, state->last);
    for (size_t axis = 0; edges && axis < state->edges.shape[0]; axis++)
        input->periods[axis] = fabs(shift(state, edges, axis, axis));
    return edges;
}

static bool divide_units(const struct input *input, const char *mass, char unit[KDK_UNIT_SIZE])
{
    struct unit above, below;
    if (!*unit && !*mass) return true;
    if (!*unit || !*mass) return fail("%s has a unit for only one of its momentum and its mass", input->name);
    if (!kdkio_read_unit(input->name, unit, &above) || !kdkio_read_unit(input->name, mass, &below))
        return false;
    above = kdkio_unit_times(above, &below, -1);
    return kdkio_unit_spell(unit, &above);
}

static bool take_units(struct input *input, const struct h5_state *state)
{
    char length[KDK_UNIT_SIZE], speed[KDK_UNIT_SIZE], mass[KDK_UNIT_SIZE], edges[KDK_UNIT_SIZE];
    if (!kdkio_h5_read_unit(&state->position, length) || !kdkio_h5_read_unit(&state->motion, speed) ||
        !kdkio_h5_read_unit(&state->mass, mass) || !kdkio_h5_read_unit(&state->edges, edges) ||
        (state->mass.dataset && !divide_units(input, mass, speed)))
        return false;
    if (state->image.dataset && *edges && *length && strcmp(edges, length) != 0)
        return fail("%s has its positions in %s but its box in %s, so its image cannot unwrap them",
                    input->name, length, edges);
    struct schema *schema = &input->schema;
    for (int column = 0; column < schema->numbers; column++)
        if (!kdkio_schema_set_unit(schema, column, column < schema->dimension ? length : speed)) return false;
    return true;
}

bool kdkio_h5_open_state(struct h5_state *state, bool numbered_axes)
{
    struct input *input = state->input;
    if (!open_position(input, state->bodies, &state->position) || !find_motion(input, state->bodies, state) ||
        !check_vector(state, &state->motion))
        return false;
    bool position_leads = state->position.per_frame || !state->motion.dataset;
    return kdkio_schema_start(&input->schema, (int)state->position.shape[1], state->motion.dataset != 0,
                              numbered_axes) &&
           kdkio_h5_read_sampling(position_leads ? &state->position : &state->motion, &state->reference) &&
           kdkio_h5_ready_element(&state->motion, &state->reference) &&
           kdkio_h5_ready_element(&state->mass, &state->reference) && open_box(input, state) &&
           choose_frames(input, state) && warn_of_last_frame(input, state) && find_periods(input, state) &&
           take_units(input, state);
}

static bool unwrap(struct h5_state *state, const struct schema *schema, struct rows rows, double *numbers)
{
    size_t axes = (size_t)schema->dimension;
    const double *edges = read_edges(state, rows.frame),
                 *image = read_reals(&state->image, rows, &state->vector);
    if (!edges || !image) return false;
    for (size_t edge = 0; edge < axes; edge++)
        for (size_t axis = 0; axis < axes; axis++) {
            const double move = shift(state, edges, edge, axis);
            double *position = numbers + axis;
            for (size_t i = 0; move != 0 && i < rows.count; i++, position += schema->numbers)
                *position = fma(image[i * axes + edge], move, *position);
        }
    return true;
}

bool kdkio_h5_read_state(struct h5_state *state, struct rows rows, double *numbers)
{
    const struct schema *schema = &state->input->schema;
    size_t axes = (size_t)schema->dimension, stride = (size_t)schema->numbers;
    for (size_t first = 0; first < stride; first += axes) {
        const double *vector = read_reals(first ? &state->motion : &state->position, rows, &state->vector);
        if (!vector) return false;
        for (size_t i = 0; i < rows.count; i++)
            memcpy(numbers + i * stride + first, vector + i * axes, axes * sizeof(double));
    }
    const double *mass = state->mass.dataset ? read_reals(&state->mass, rows, &state->vector) : NULL;
    for (size_t i = 0; mass && i < rows.count; i++)
        for (size_t column = axes; column < stride; column++) numbers[i * stride + column] /= mass[i];
    return !kdkio_has_failed() && (!state->image.dataset || unwrap(state, schema, rows, numbers));
}

void kdkio_h5_close_state(struct h5_state *state)
{
    kdkio_h5_close_element(&state->position);
    kdkio_h5_close_element(&state->motion);
    kdkio_h5_close_element(&state->mass);
    kdkio_h5_close_element(&state->image);
    kdkio_h5_close_element(&state->edges);
    kdkio_h5_sampling_free(&state->reference);
    close_id(&state->bodies);
    free(state->frames);
    kdkio_buffer_free(&state->vector);
    kdkio_buffer_free(&state->shifts);
}
