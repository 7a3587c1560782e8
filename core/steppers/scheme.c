#include "scheme.h"

static void write_weights(sequence *out, int count, const double *listed, bool symmetric)
{
    out->count = count;
    memcpy(out->weight, listed, sizeof out->weight);
    if (!symmetric) return;
    int given = (count - 1) / 2;
    double half = 0;
    for (int i = 0; i < given; i++) half += out->weight[count - 1 - i] = listed[i];
    out->weight[given] = out->weight[count - 1 - given] = count % 2 ? 1 - 2 * half : 0.5 - half;
}

/* A kick's time is the sum of the drifts before it, and a drift's that of the kicks: each sub-step is then
 * an exact flow, with time as one more coordinate, so the order holds for laws that read t. */
static void write_times(sequence *out, const sequence *other, bool leads)
{
    double elapsed = 0;
    for (int i = 0; i < out->count; i++) {
        int before = leads ? i : i + 1;
        if (before > 0) elapsed += other->weight[before - 1];
        out->time[i] = before == other->count ? 1 : elapsed;
    }
}

void kdki_write_out(const method *method, scheme *out)
{
    *out = (scheme){.method = method, .shared_dt = NAN};
    sequence *kicks = &out->kicks, *drifts = &out->drifts;
    bool symmetric = method->traits & SYMMETRIC;
    write_weights(kicks, method->kick_count, method->kicks, symmetric);
    write_weights(drifts, method->drift_count, method->drifts, symmetric);
    if (method->form == COMPOSITION)
        for (int i = 0; i < kicks->count; i++)
            kicks->weight[i] =
                0.5 * ((i > 0 ? drifts->weight[i - 1] : 0) + (i < drifts->count ? drifts->weight[i] : 0));

    /* The symplectic Eulers keep the step's start as the time of both halves. */
    if (method->form == SLOPES) {
        memcpy(kicks->time + 1, drifts->weight, drifts->count * sizeof(double));
    } else if (symmetric) {
        write_times(kicks, drifts, method->form != DRIFT_FIRST);
        write_times(drifts, kicks, method->form == DRIFT_FIRST);
    }
}

/* Rounds mirrored pairs to float32 from the coarsest to the finest, each making up for those before it. */
static void round_keeping_sum(double *values, int count, double sum)
{
    bool done[MAX_STAGES] = {false};
    double owed = sum;
    for (int i = 0; i < count; i++) owed -= values[i];
    for (int round = 0; round < (count + 1) / 2; round++) {
        int next = 0;
        double coarsest = -1, copies = 1;
        for (int i = 0; i < (count + 1) / 2; i++) {
            double times = 2 * i + 1 == count ? 1 : 2;
            if (done[i] || times * fabs(values[i]) <= coarsest) continue;
            next = i;
            copies = times;
            coarsest = times * fabs(values[i]);
        }
        double rounded = (float)(values[next] + owed / copies);
        owed += copies * (values[next] - rounded);
        values[next] = values[count - 1 - next] = rounded;
        done[next] = true;
    }
}

static void scale(const scheme *scheme, double dt, bool compensated, double *coefficients)
{
    double *kicks = coefficients, *drifts = kicks + scheme->kicks.count;
    for (int i = 0; i < scheme->kicks.count; i++) kicks[i] = scheme->kicks.weight[i] * dt;
    for (int i = 0; i < scheme->drifts.count; i++) drifts[i] = scheme->drifts.weight[i] * dt;
    drifts[scheme->drifts.count] = dt;
    if (!compensated) return;
    round_keeping_sum(kicks, scheme->kicks.count, dt);
    if (scheme->method->form != SLOPES) round_keeping_sum(drifts, scheme->drifts.count, dt);
}

static int coefficient_count(const scheme *scheme)
{
    return scheme->kicks.count + scheme->drifts.count + 1;
}

void kdki_lay_out_scheme(tile *tile, scheme *scheme, const method *method, unsigned needs)
{
    kdki_write_out(method, scheme);
    const bool per_body = clocks_of(tile->system);
    for (int i = 0; i < coefficient_count(scheme); i++) {
        void *values = &scheme->shared[i];
        if (per_body) kdki_take_rows(tile, &values, 1);
        scheme->coefficients[i] = (kdk_operand){values, per_body};
    }
    scheme->step.dt = drift_coefficient(scheme, scheme->drifts.count);
    kdki_lay_out_fixed_step(tile, &scheme->step, needs);
}

void kdki_load_scheme(tile *tile, void *own)
{
    scheme *scheme = own;
    const kdk_system *system = tile->system;
    if (!clocks_of(system) && tile->range.clock.dt == scheme->shared_dt) return;
    scheme->shared_dt = tile->range.clock.dt;
    double scaled[MAX_COEFFICIENTS] = {0};
    for (size_t lane = 0; lane < (clocks_of(system) ? tile->count : 1); lane++) {
        scale(scheme, step_range_at(tile, lane).clock.dt, system->precision == KDK_COMPENSATED, scaled);
        for (int i = 0; i < coefficient_count(scheme); i++)
            put_value((void *)scheme->coefficients[i].values, lane, system->width, scaled[i]);
    }
}
