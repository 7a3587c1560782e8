/* kickdrift against itself and against the hardware. A shared machine's speed swings from second to second,
 * so the two sides of a ratio take turns, and each is given its best of many short runs.
 * usage: ratios [WORD], to run only the rows that contain it. */
#include "bare_pass.h"
#include "workload.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef enum { STEPPING, BARE_PASS, TWO_PROCESSES, SUBNORMAL, TRACKING, SAMPLED } variation;

typedef struct {
    workload job;
    variation variation;
} side;

#define ADAPTIVE(count, span)                                                                                \
    {                                                                                                        \
        "galaxy", "adaptive", .precision = KDK_FLOAT64, .bodies = (count), .steps = (span)                   \
    }
enum { SAMPLES = 1000, SAMPLED_BODIES = 2048 };

static const struct {
    const char *name;
    side measured, against;
} rows[] = {
    {"default job: widest backend / scalar",
     {.job = {"galaxy", .steps = 100}},
     {.job = {"galaxy", .backend = "scalar", .steps = 20}}},
    {"galaxy as three plugins / fused",
     {.job = {"three-plugins", .steps = 100}},
     {.job = {"galaxy", .steps = 100}}},
    {"one step of 16M bodies, verlet / bare pass",
     {.job = {"kepler", .bodies = 1 << 24, .steps = 1}},
     {{"kepler", .bodies = 1 << 24, .steps = 1}, BARE_PASS}},
    {"one step of 16M bodies, symplectic-euler / bare pass",
     {.job = {"kepler", "symplectic-euler", .bodies = 1 << 24, .steps = 1}},
     {{"kepler", .bodies = 1 << 24, .steps = 1}, BARE_PASS}},
    {"one step of 16M bodies, verlet, spring / bare pass",
     {.job = {"spring", .bodies = 1 << 24, .steps = 1}},
     {{"spring", .bodies = 1 << 24, .steps = 1}, BARE_PASS}},
    {"two threads / two processes",
     {.job = {"kepler", .threads = 2, .bodies = 400000}},
     {{"kepler", .bodies = 200000}, TWO_PROCESSES}},
    {"kepler: float64 / float32",
     {.job = {"kepler", .precision = KDK_FLOAT64, .steps = 200}},
     {.job = {"kepler", .steps = 200}}},
    {"galaxy: float64 / float32",
     {.job = {"galaxy", .precision = KDK_FLOAT64, .steps = 100}},
     {.job = {"galaxy", .steps = 100}}},
    {"galaxy, yoshida4: compensated / float32",
     {.job = {"galaxy", "yoshida4", .precision = KDK_COMPENSATED, .steps = 50}},
     {.job = {"galaxy", "yoshida4", .steps = 50}}},
    {"galaxy, yoshida4: tracking all four / none",
     {{"galaxy", "yoshida4", .steps = 50}, TRACKING},
     {.job = {"galaxy", "yoshida4", .steps = 50}}},
    {"one step of 1,000 bodies, verlet / long run",
     {.job = {"kepler", .bodies = 1000, .steps = 1}},
     {.job = {"kepler", .bodies = 1000}}},
    {"one step of 1,000 bodies, symplectic-euler / long run",
     {.job = {"kepler", "symplectic-euler", .bodies = 1000, .steps = 1}},
     {.job = {"kepler", "symplectic-euler", .bodies = 1000}}},
    {"a star, three planets and 10^6 asteroids / kepler",
     {.job = {"gravity", .bodies = 1000000, .steps = 100, .sources = 4}},
     {.job = {"kepler", .bodies = 1000000, .steps = 100}}},
    {"drag: subnormal speeds / normal", {{"drag", .steps = 100}, SUBNORMAL}, {.job = {"drag", .steps = 100}}},
    {"adaptive: 1,000 samples / none",
     {ADAPTIVE(SAMPLED_BODIES, 1000), SAMPLED},
     {.job = ADAPTIVE(SAMPLED_BODIES, 1000)}},
    {"adaptive: tracking all four / none", {ADAPTIVE(10000, 200), TRACKING}, {.job = ADAPTIVE(10000, 200)}},
};

static void must(kdk_status status)
{
    if (status == KDK_OK) return;
    fprintf(stderr, "ratios: %s\n", kdk_error_message());
    exit(1);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static kdk_system *prepare(side side)
{
    static const char *const quantities[] = {"rmin", "rmax", "zmax", "energy"};
    kdk_system *system = NULL;
    must(make_system(&system, side.job));
    if (strcmp(side.job.force, "drag") == 0) must(kdk_system_set_parameter(system, 0, "linear", 1));
    for (size_t i = 0; side.variation == SUBNORMAL && i < kdk_system_count(system); i++)
        must(kdk_system_set(system, KDK_VELOCITY, i, 1, (double[]){1e-40, 1e-40, 1e-40}));
    for (int i = 0; side.variation == TRACKING && i < 4; i++) must(kdk_system_track(system, quantities[i]));
    return system;
}

static void cover_time(kdk_system *system, double span, size_t samples)
{
    static double times[SAMPLES], frames[2][SAMPLES * SAMPLED_BODIES * 3];
    const double start = kdk_system_time(system);
    for (size_t i = 0; i < samples; i++) times[i] = start + span * (double)i / (double)samples;
    must(kdk_system_set_end(system, start + span, 1));
    if (samples) must(kdk_system_record_at(system, samples, times, frames[0], frames[1]));
    must(kdk_system_step_to_end(system));
}

static void work(kdk_system *system, side side, int64_t steps)
{
    if (kdk_system_is_adaptive(system)) {
        cover_time(system, (double)steps, side.variation == SAMPLED ? SAMPLES : 0);
        return;
    }
    if (side.variation != BARE_PASS) {
        must(kdk_system_step(system, steps));
        return;
    }
    float *arrays[6];
    for (int i = 0; i < 6; i++)
        arrays[i] = kdk_system_view(system, i < 3 ? KDK_POSITION : KDK_VELOCITY, i % 3);
    bare_pass(kdk_system_count(system), arrays[0], arrays[1], arrays[2], arrays[3], arrays[4], arrays[5]);
}

static double speed(kdk_system *system, side side)
{
    const workload job = with_defaults(side.job);
    double start = now(), calls = 0, elapsed, before = kdk_system_body_steps(system);
    do {
        for (int i = 0; i < (job.bodies * job.steps < 100000 ? 100 : 1); i++, calls++)
            work(system, side, job.steps);
    } while ((elapsed = now() - start) < 0.02);
    if (kdk_system_is_adaptive(system)) return (kdk_system_body_steps(system) - before) / elapsed;
    return calls * (double)job.bodies * (double)job.steps / elapsed;
}

/* Each process times itself, after a step that takes the page faults of the fork. */
static double speed_of_two_processes(kdk_system *system, side side)
{
    int channel[2];
    if (pipe(channel) != 0) return NAN;
    pid_t child = fork();
    work(system, side, 1);
    double own = speed(system, side), other = NAN;
    if (child == 0) _exit(write(channel[1], &own, sizeof own) < 0);
    close(channel[1]);
    if (read(channel[0], &other, sizeof other) < 0 || waitpid(child, NULL, 0) < 0) other = NAN;
    close(channel[0]);
    return own + other;
}

static void print_row(const char *name, double measured, double against)
{
    printf("| %s | %.3g | %.3g | %.2f |\n", name, measured, against, measured / against);
    fflush(stdout);
}

static void compare(const char *name, side measured, side against)
{
    const side sides[] = {measured, against};
    kdk_system *systems[] = {prepare(measured), prepare(against)};
    double best[] = {0, 0}, start = now();
    for (int turn = 0; turn % 2 || now() - start < 8; turn++) {
        int k = turn % 2;
        best[k] = fmax(best[k], (sides[k].variation == TWO_PROCESSES ? speed_of_two_processes
                                                                     : speed)(systems[k], sides[k]));
    }
    print_row(name, best[0], best[1]);
    kdk_system_destroy(systems[0]);
    kdk_system_destroy(systems[1]);
}

typedef struct {
    side side;
    int calls; /* in each turn */
    kdk_system *system;
    double seconds;
} bystander;

static int take_a_turn(void *context, double fraction)
{
    (void)fraction;
    bystander *small = context;
    double start = now();
    for (int i = 0; i < small->calls; i++)
        work(small->system, small->side, with_defaults(small->side.job).steps);
    small->seconds += now() - start;
    return 0;
}

/* The large run takes a minute, so the small one takes its turns between its stretches, and both get their
 * mean. */
static void compare_sizes(const char *name, side many, bystander small)
{
    kdk_system *large = prepare(many);
    small.system = prepare(small.side);
    kdk_system_observe(large, take_a_turn, &small);
    double start = now();
    work(large, many, with_defaults(many.job).steps);
    print_row(name, kdk_system_body_steps(large) / (now() - start - small.seconds),
              kdk_system_body_steps(small.system) / small.seconds);
    kdk_system_destroy(large);
    kdk_system_destroy(small.system);
}

int main(int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : "", *fixed = "10^8 bodies / 10^5",
               *adaptive = "adaptive: 10^6 bodies / 10^4";
    puts("| comparison | body-steps/s | against | ratio |\n|---|---|---|---|");
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        if (strstr(rows[i].name, word)) compare(rows[i].name, rows[i].measured, rows[i].against);
    if (strstr(adaptive, word))
        compare_sizes(adaptive, (side){.job = ADAPTIVE(1000000, 200)},
                      (bystander){.side = {.job = ADAPTIVE(10000, 200)}, .calls = 1});
    if (strstr(fixed, word))
        compare_sizes(fixed, (side){.job = {"kepler", .bodies = 100000000}},
                      (bystander){.side = {.job = {"kepler"}}, .calls = 4});
    return 0;
}
