#include "io/h5md/state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/failure.h"
#include "io/h5md/storage.h"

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
    return kdkio_h5_ready_element(input, position) &&
           ((double)position->samples * (double)input->count <= MOST_UNWRITTEN ||
            kdkio_h5_is_written(position->dataset, position->per_frame, position->samples - 1) ||
            fail("%s declares %zu bodies in %zu frames, but their positions were never written", input->name,
                 input->count, (size_t)position->samples));
}

static bool ready_vector(const struct input *input, const struct h5_state *state, struct h5_element *vector)
{
    if (!vector->dataset) return true;
    if (vector->rank != 2 || memcmp(vector->shape, state->position.shape, 2 * sizeof *vector->shape) != 0)
        return fail("%s: its %s and position differ in bodies or axes", input->name, vector->label);
    return kdkio_h5_ready_element(input, vector);
}

static bool open_motion(struct input *input, hid_t bodies, struct h5_state *state)
{
    if (!kdkio_h5_find_element(input, bodies, "velocity", &state->motion)) return false;
    if (state->motion.dataset) return true;
    if (H5Lexists(bodies, "velocity", H5P_DEFAULT) > 0)
        return fail("%s: its velocity has no values", input->name);
    if (!kdkio_h5_find_element(input, bodies, "momentum", &state->motion)) return false;
    if (!state->motion.dataset) return true;
    if (!kdkio_h5_find_element(input, bodies, "mass", &state->mass)) return false;
    if (state->mass.rank == 1 && state->mass.shape[0] == input->count)
        return kdkio_h5_ready_element(input, &state->mass);
    kdkio_h5_close_element(&state->motion);
    kdkio_h5_close_element(&state->mass);
    return kdkio_warn_of(&input->warnings,
                         "%s has a momentum but no mass for each body, and so no velocities", input->name);
}

static bool open_image(struct input *input, hid_t bodies, struct h5_state *state)
{
    bool periodic = false;
    for (int axis = 0; axis < input->schema.dimension; axis++) periodic |= state->box.periodic[axis];
    if (!periodic) return true;
    if (!kdkio_h5_find_element(input, bodies, "image", &state->image)) return false;
    if (!state->image.dataset) return true;
    if (state->box.edges.dataset)
        return ready_vector(input, state, &state->image) &&
               kdkio_h5_align(input, &state->reference, &state->image);
    kdkio_h5_close_element(&state->image);
    return kdkio_warn_of(&input->warnings, "%s has an image but no box/edges, so its positions stay wrapped",
                         input->name);
}

static bool choose_frames(struct input *input, struct h5_state *state)
{
    const struct h5_sampling *reference = &state->reference;
    input->frames = reference->samples;
    if (!state->motion.matches && !state->image.matches) return true;
    if (!(state->frames = kdkio_allocate(reference->samples, sizeof *state->frames))) return false;
    input->frames = 0;
    for (size_t i = 0; i < reference->samples; i++)
        if (kdkio_h5_match(&state->motion, i).exact && kdkio_h5_match(&state->image, i).exact)
            state->frames[input->frames++] = i;
    const char *other = state->motion.matches ? state->motion.label : state->image.label;
    if (!input->frames)
        return fail("%s: its position and %s have no step in common, or their steps are missing or out of "
                    "order",
                    input->name, other);
    size_t last = state->frames[input->frames - 1];
    return last + 1 == reference->samples ||
           kdkio_warn_of(&input->warnings,
                         "%s is read up to %s %.17g, the last that has both its position and its %s",
                         input->name, reference->steps ? "step" : "time",
                         (reference->steps ? reference->steps : reference->times)[last], other);
}

size_t kdkio_h5_sample_of(const struct h5_state *state, size_t frame)
{
    return state->frames ? state->frames[frame] : frame;
}

/* Leapfrog codes store a velocity under its position's step, but half a step away in time. */
static bool warn_of_times(struct input *input, const struct h5_state *state)
{
    struct h5_sampling own = {0};
    size_t last = kdkio_h5_sample_of(state, input->frames - 1);
    bool sound = kdkio_h5_read_sampling(input, &state->motion, &own);
    if (sound && own.times && state->reference.times) {
        double time = state->reference.times[last],
               own_time = own.times[kdkio_h5_match(&state->motion, last).sample];
        if (fabs(time - own_time) > 0x1p-22 * fabs(time))
            sound = kdkio_warn_of(&input->warnings, "%s has its position at t = %.9g, but its %s at %.9g",
                                  input->name, time, state->motion.label, own_time);
    }
    kdkio_h5_sampling_free(&own);
    return sound;
}

/* A writer that made room for its frames beforehand, and was cut off, leaves steps that end early. */
static bool warn_of_steps(struct input *input, const struct h5_state *state)
{
    const struct h5_sampling *reference = &state->reference;
    size_t last = kdkio_h5_sample_of(state, input->frames - 1);
    if (!last || !state->position.per_frame || H5Lexists(state->position.group, "step", H5P_DEFAULT) <= 0 ||
        (reference->steps && reference->steps[last] >= reference->steps[last - 1]))
        return true;
    return kdkio_warn_of(&input->warnings,
                         "%s: the step of its last frame is missing or out of order, so that frame may never "
                         "have been written",
                         input->name);
}

static bool warn_of_edges(struct input *input, const struct h5_state *state)
{
    const struct h5_element *edges = &state->box.edges;
    struct h5_match match = kdkio_h5_match(edges, kdkio_h5_sample_of(state, input->frames - 1));
    return !state->image.dataset || match.exact || edges->samples < 2 ||
           kdkio_warn_of(&input->warnings,
                         "%s has no box/edges at the step of its last frame, so sample %zu of %zu unwraps it",
                         input->name, match.sample + 1, (size_t)edges->samples);
}

static double *read_shifts(struct h5_state *state, size_t sample, size_t axes)
{
    state->shifts.size = 0;
    double *shifts = kdkio_buffer_extend(&state->shifts, axes * axes * sizeof *shifts);
    return shifts && kdkio_h5_read_shifts(&state->box, sample, axes, shifts) ? shifts : NULL;
}

static bool find_periods(struct input *input, struct h5_state *state)
{
    if (!state->box.edges.dataset || state->image.dataset) return true;
    size_t axes = (size_t)input->schema.dimension;
    const double *shifts = read_shifts(state, kdkio_h5_sample_of(state, input->frames - 1), axes);
    if (!shifts) return kdkio_h5_damaged(input->name);
    for (size_t axis = 0; axis < axes; axis++) input->periods[axis] = fabs(shifts[axis * axes + axis]);
    return true;
}

bool kdkio_h5_open_state(struct input *input, hid_t bodies, bool numbered_axes, struct h5_state *state)
{
    if (!open_position(input, bodies, &state->position) || !open_motion(input, bodies, state) ||
        !ready_vector(input, state, &state->motion))
        return false;
    bool position_leads = state->position.per_frame || !state->motion.dataset;
    const struct h5_sampling *reference = &state->reference;
    return kdkio_schema_start(&input->schema, (int)state->position.shape[1], state->motion.dataset != 0,
                              numbered_axes) &&
           kdkio_h5_read_sampling(input, position_leads ? &state->position : &state->motion,
                                  &state->reference) &&
           kdkio_h5_align(input, reference, &state->motion) &&
           kdkio_h5_align(input, reference, &state->mass) &&
           kdkio_h5_open_box(input, bodies, reference, &state->box) && open_image(input, bodies, state) &&
           choose_frames(input, state) && warn_of_times(input, state) && warn_of_steps(input, state) &&
           warn_of_edges(input, state) && find_periods(input, state);
}

bool kdkio_h5_warn_of_gaps_in(struct input *input, const struct h5_element *element, size_t sample)
{
    return !element->dataset || kdkio_h5_is_written(element->dataset, element->per_frame, sample) ||
           kdkio_warn_of(&input->warnings,
                         "%s: some of its %s was never written, and reads as the dataset's fill value",
                         input->name, element->label);
}

bool kdkio_h5_warn_of_gaps(struct input *input, const struct h5_state *state)
{
    size_t last = kdkio_h5_sample_of(state, input->frames - 1);
    return kdkio_h5_warn_of_gaps_in(input, &state->position, kdkio_h5_match(&state->position, last).sample) &&
           kdkio_h5_warn_of_gaps_in(input, &state->motion, kdkio_h5_match(&state->motion, last).sample);
}

static const double *read_vector(struct h5_state *state, const struct h5_element *element,
                                 const struct rows *rows)
{
    state->vector.size = 0;
    double *values =
        kdkio_buffer_extend(&state->vector, rows->count * state->position.shape[1] * sizeof *values);
    return values && kdkio_h5_read_values(element, rows, H5T_NATIVE_DOUBLE, values) ? values : NULL;
}

static bool unwrap(struct h5_state *state, const struct schema *schema, const struct rows *rows,
                   double *numbers)
{
    size_t axes = (size_t)schema->dimension;
    const double *shifts = read_shifts(state, rows->frame, axes);
    const double *image = shifts ? read_vector(state, &state->image, rows) : NULL;
    if (!image) return false;
    for (size_t i = 0; i < rows->count; i++, numbers += schema->numbers, image += axes)
        for (size_t edge = 0; edge < axes; edge++)
            for (size_t axis = 0; axis < axes; axis++)
                if (shifts[edge * axes + axis] != 0)
                    numbers[axis] = fma(image[edge], shifts[edge * axes + axis], numbers[axis]);
    return true;
}

static bool divide_by_mass(struct h5_state *state, const struct schema *schema, const struct rows *rows,
                           double *numbers)
{
    const double *mass = read_vector(state, &state->mass, rows);
    if (!mass) return false;
    for (size_t i = 0; i < rows->count; i++, numbers += schema->numbers)
        for (int column = schema->dimension; column < schema->numbers; column++) numbers[column] /= mass[i];
    return true;
}

bool kdkio_h5_read_state(struct h5_state *state, const struct schema *schema, const struct rows *rows,
                         double *numbers)
{
    size_t axes = (size_t)schema->dimension, stride = (size_t)schema->numbers;
    for (size_t first = 0; first < stride; first += axes) {
        const double *vector = read_vector(state, first ? &state->motion : &state->position, rows);
        if (!vector) return false;
        for (size_t i = 0; i < rows->count; i++)
            memcpy(numbers + i * stride + first, vector + i * axes, axes * sizeof(double));
    }
    return (!state->image.dataset || unwrap(state, schema, rows, numbers)) &&
           (!state->mass.dataset || divide_by_mass(state, schema, rows, numbers));
}

void kdkio_h5_close_state(struct h5_state *state)
{
    kdkio_h5_close_element(&state->position);
    kdkio_h5_close_element(&state->motion);
    kdkio_h5_close_element(&state->mass);
    kdkio_h5_close_element(&state->image);
    kdkio_h5_close_element(&state->box.edges);
    kdkio_h5_sampling_free(&state->reference);
    free(state->frames);
    kdkio_buffer_free(&state->vector);
    kdkio_buffer_free(&state->shifts);
}
