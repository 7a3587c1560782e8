/* Every method is a table; engine.c runs them. */
#include "methods.h"

#include <math.h>
#include <string.h>

#define HAIRER "Hairer, Lubich & Wanner 2006, Geometric Numerical Integration"
#define YOSHIDA "Yoshida 1990, Phys. Lett. A 150, 262"
#define BLANES_MOAN "Blanes & Moan 2002, J. Comput. Appl. Math. 142, 313"

/* clang-format off */
static const method methods[] = {
    {{"verlet", "velocity-verlet, leapfrog", "kick, drift, kick", "Swope, Andersen, Berens & Wilson 1982, J. Chem. Phys. 76, 637", 2, 1, true},
     COMPOSITION, SYMMETRIC, 2, 1, {0}, {0}},
    {{"position-verlet", "", "drift, kick, drift", HAIRER ", I.1.4", 2, 1, true},
     DRIFT_FIRST, SYMMETRIC, 1, 2, {0}, {0}},
    {{"symplectic-euler", "", "kick, drift", HAIRER ", VI.3", 1, 1, true},
     KICK_FIRST, TAKES_VELOCITY, 1, 1, {1}, {1}},
    {{"symplectic-euler-drift-first", "", "drift, kick", HAIRER ", VI.3", 1, 1, true},
     DRIFT_FIRST, TAKES_VELOCITY, 1, 1, {1}, {1}},
    {{"yoshida4", "", "three Verlet steps", YOSHIDA, 4, 3, true},
     COMPOSITION, SYMMETRIC, 4, 3, {0}, {1.3512071919596578}},
    {{"yoshida6", "", "seven Verlet steps", YOSHIDA ", solution A of table 1", 6, 7, true},
     COMPOSITION, SYMMETRIC, 8, 7, {0}, {0.78451361047755726, 0.23557321335935813, -1.17767998417887101}},
    {{"yoshida8", "", "fifteen Verlet steps", YOSHIDA ", solution D of table 2", 8, 15, true},
     COMPOSITION, SYMMETRIC, 16, 15, {0},
     {0.914844246229740, 0.253693336566229, -1.44485223686048, -0.158240635368243, 1.93813913762276,
      -1.96061023297549, 0.102799849391985}},
    {{"blanes-moan4", "", "Runge-Kutta-Nystrom splitting with a small error", BLANES_MOAN ", SRKN6b", 4, 6, true},
     KICK_FIRST, SYMMETRIC, 7, 6,
     {0.0829844064174052, 0.396309801498368, -0.0390563049223486},
     {0.245298957184271, 0.604872665711080}},
    {{"blanes-moan6", "", "Runge-Kutta-Nystrom splitting with a small error", BLANES_MOAN ", SRKN11b", 6, 11, true},
     KICK_FIRST, SYMMETRIC | NEEDS_PLAIN_DRIFT, 12, 11,
     {0.0414649985182624, 0.198128671918067, -0.0400061921041533, 0.0752539843015807, -0.0115113874206879},
     {0.123229775946271, 0.290553797799558, -0.127049212625417, -0.246331761062075, 0.357208872795928}},
    {{"boris", "", "drift, kick and rotate, drift: for magnetic fields", "Boris 1970, Proc. 4th Conf. Num. Sim. Plasmas, 3", 2, 1, false},
     DRIFT_FIRST, SYMMETRIC | TAKES_FIELDS | NEEDS_PLAIN_DRIFT, 1, 2, {0}, {0}},
    {{"euler", "", "explicit Euler", HAIRER ", I.1.2", 1, 1, false},
     RUNGE_KUTTA, TAKES_VELOCITY | TAKES_FIELDS, 1, 0, {1}, {0}},
    {{"rk4", "", "classical Runge-Kutta", HAIRER ", II.1.1", 4, 4, false},
     RUNGE_KUTTA, TAKES_VELOCITY | TAKES_FIELDS, 4, 3, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}, {0.5, 0.5, 1}},
};
/* clang-format on */

const method *kdki_method_at(size_t index)
{
    return index < COUNT_OF(methods) ? &methods[index] : NULL;
}

const kdk_method_info *kdk_method_at(size_t index)
{
    return index < COUNT_OF(methods) ? &methods[index].info : NULL;
}

static bool is_listed(const char *name, const char *list)
{
    for (size_t length; (length = strcspn(list, ",")); list += length + strspn(list + length, ", "))
        if (length == strlen(name) && strncmp(name, list, length) == 0) return true;
    return false;
}

kdk_status kdki_find_method(const char *name, const method **found)
{
    name_list choices = {""};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (strcmp(name, methods[i].info.name) == 0 || is_listed(name, methods[i].info.aliases)) {
            *found = &methods[i];
            return KDK_OK;
        }
        kdki_list_name(&choices, methods[i].info.name);
    }
    return FAIL(KDK_ERROR_ARGUMENT, "unknown method '%s'; choose from %s", name, choices.text);
}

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
    *out = (scheme){.method = method};
    sequence *kicks = &out->kicks, *drifts = &out->drifts;
    bool symmetric = method->traits & SYMMETRIC;
    write_weights(kicks, method->kick_count, method->kicks, symmetric);
    write_weights(drifts, method->drift_count, method->drifts, symmetric);
    if (method->form == COMPOSITION)
        for (int i = 0; i < kicks->count; i++)
            kicks->weight[i] =
                0.5 * ((i > 0 ? drifts->weight[i - 1] : 0) + (i < drifts->count ? drifts->weight[i] : 0));

    /* The symplectic Eulers keep the step's start as the time of both halves. */
    if (method->form == RUNGE_KUTTA) {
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

void kdki_scale_scheme(const scheme *scheme, double dt, bool compensated, double *coefficients)
{
    double *kicks = coefficients, *drifts = kicks + scheme->kicks.count;
    for (int i = 0; i < scheme->kicks.count; i++) kicks[i] = scheme->kicks.weight[i] * dt;
    for (int i = 0; i < scheme->drifts.count; i++) drifts[i] = scheme->drifts.weight[i] * dt;
    drifts[scheme->drifts.count] = dt;
    if (!compensated) return;
    round_keeping_sum(kicks, scheme->kicks.count, dt);
    if (scheme->method->form != RUNGE_KUTTA) round_keeping_sum(drifts, scheme->drifts.count, dt);
}
