/* Events, diagnostics and sources keep the bit contract, and leave the run's own bits alone. */
#include "support.h"

#include <stdio.h>

enum { MOST_BODIES = 300, SOURCES = 3 };

static const struct {
    const char *forces, *method;
    double end;
} jobs[] = {
    {"bar:omega=@p plummer", "verlet", 4},
    {"bar:omega=@p plummer", "adaptive", 4},
    {"relativistic spring", "yoshida4", 4},
    {"duffing:delta=0.2,gamma=@p", "adaptive", 4},
    {"lorenz:rho=@p", "rk4", 1},
    {"kepler:gm=@p plummer", "wisdom-holman", 4},
    {"gravity:gm=@gm", "wisdom-holman", 4},
    {"gravity:gm=@gm drag:linear=0.01", "wisdom-holman", 4},
    {"gravity:gm=@gm plummer", "verlet", 4},
    {"gravity:gm=@gm", "position-verlet", 4},
    {"gravity:gm=@gm", "adaptive", 4},
    {"gravity:gm=@gm drag:linear=0.01", "adaptive", 4},
};

/* An emulator takes forty times as long. */
static int rounds(void)
{
    const char *emulator = getenv("EMULATOR");
    return emulator && *emulator ? 2 : 6;
}

static bool has_sources(int job)
{
    return strstr(jobs[job].forces, "gravity");
}

/* The inner planet is so fast that the sources' record takes several windows. */
static kdk_system *plain_system(uint64_t *seed, int job)
{
    const size_t count = (size_t[]){5, 33, 70, MOST_BODIES}[random_below(seed, 4)];
    const bool adapts = strcmp(jobs[job].method, "adaptive") == 0, maps = strstr(jobs[job].method, "wisdom");
    const kdk_precision precision = adapts ? 1 + random_below(seed, 2)
                                    : maps ? 2 * random_below(seed, 2)
                                           : random_below(seed, 3);
    kdk_system *system = new_system(count, 3, precision, "", jobs[job].method, 0.03);
    scatter_bodies(system, *seed);
    for (size_t i = 0; i < count; i++) {
        OK(kdk_system_set_column(system, "p", i, 1, VALUES(random_between(seed, 0.5, 2))));
        OK(kdk_system_set_column(system, "gm", i, 1, VALUES(i >= SOURCES ? 0 : i ? 1e-3 : 1)));
        OK(kdk_system_set_column(system, "radius", i, 1, VALUES(i == 1 ? 0 : 0.2)));
    }
    const double inner = adapts ? 0.03 : 0.5;
    set_body(system, 0, VALUES(0, 0, 0), VALUES(0, 0, 0.01));
    set_body(system, 1, VALUES(inner, 0, 0), VALUES(0, 1 / sqrt(inner), 0));
    set_body(system, 2, VALUES(0, 1.5, 0.1), VALUES(-0.8, 0, 0));
    add_forces(system, jobs[job].forces);
    if (adapts) OK(kdk_system_set_tolerance(system, 1e-5, 0));
    if ((adapts || !has_sources(job)) && random_below(seed, 2)) {
        OK(kdk_system_set_end(system, jobs[job].end, 1));
        for (size_t i = SOURCES; i < count; i += 3)
            OK(kdk_system_set(system, KDK_TIME, i, 1, VALUES(random_between(seed, 0, jobs[job].end))));
    }
    return system;
}

/* Takes each option at random, if it fits. */
static void add_options(kdk_system **system, uint64_t *seed, bool may_stop)
{
    static const char *const tracks[] = {"pericenters", "eccentricity", "jacobi", "lyapunov", "closest:2"};
    for (int option = 0; option < COUNT(tracks) + (may_stop ? 7 : 2); option++) {
        kdk_system *tried;
        if (random_below(seed, 2)) continue;
        OK(kdk_system_copy(&tried, *system));
        const char *event = (const char *[]){"x=0.3", "vy=0:up", "pericenter",
                                             wave_event(":height=1")}[random_below(seed, 4)];
        switch (option - COUNT(tracks)) {
        case 0: OK(kdk_system_set_section(tried, event)); break;
        case 1: OK(kdk_system_set_frame(tried, "turning")); break;
        case 2: OK(kdk_system_stop_when(tried, event)); break;
        case 3: OK(kdk_system_set_walls(tried, 1, -1.9, INFINITY, "absorb")); break;
        case 4: OK(kdk_system_stop_within_sources(tried, "radius")); break;
        case 5: OK(kdk_system_set_walls(tried, 2, -1.5, INFINITY, "reflect")); break;
        case 6: kdk_system_estimate_error(tried); break;
        default: OK(kdk_system_track(tried, tracks[option]));
        }
        const bool fits = kdk_system_prepare(tried) == KDK_OK;
        kdk_system_destroy(fits ? *system : tried);
        if (fits) *system = tried;
    }
}

/* Hashes each body's crossings in their order, and clears them. */
static void take_crossings(kdk_system *system, uint64_t *hashes)
{
    size_t count;
    const double *rows;
    OK(kdk_system_crossings(system, &count, &rows));
    for (size_t i = 0; i < 8 * count; i++) {
        uint64_t bits, *hash = &hashes[(size_t)rows[i - i % 8]];
        memcpy(&bits, rows + i, sizeof bits);
        *hash = (*hash ^ bits ^ *hash >> 32) * 0x9e3779b97f4a7c15U;
    }
    kdk_system_clear_crossings(system);
}

static void check_same(kdk_system *a, kdk_system *b, const char *what)
{
    for (size_t i = 0; i < kdk_system_count(a); i++) {
        REQUIRE(body_digest(a, i) == body_digest(b, i), "%s: body %zu differs", what, i);
        REQUIRE(same_status((int)value_of(a, KDK_STATUS, i, 0), (int)value_of(b, KDK_STATUS, i, 0)),
                "%s: status %zu differs", what, i);
        const kdk_output *output;
        for (size_t k = 0; (output = kdk_system_output(a, k)); k++) {
            const double first = output_of(a, output->name, i), second = output_of(b, output->name, i);
            REQUIRE(first == second || (isnan(first) && isnan(second)),
                    "%s: %s of body %zu is %.17g and %.17g", what, output->name, i, first, second);
        }
    }
}

TEST_EACH(no_backend_thread_sample_or_restart_changes_a_bit_or_a_crossing, COUNT(jobs))
{
    uint64_t seed = 1600 + _i;
    const double end = jobs[_i].end;
    for (int round = 0; round < rounds(); round++) {
        kdk_system *start = plain_system(&seed, _i), *whole, *other, *sample;
        uint64_t expected[MOST_BODIES] = {0};
        add_options(&start, &seed, true);
        OK(kdk_system_copy(&whole, start));
        OK(kdk_system_step_to(whole, end));
        take_crossings(whole, expected);
        for (int backend = 0; backend < backend_count(); backend++) {
            uint64_t found[MOST_BODIES] = {0};
            char what[64];
            snprintf(what, sizeof what, "round %d on %s", round, kdk_backend_name(backend));
            OK(kdk_system_set_backend(start, kdk_backend_name(backend)));
            OK(kdk_system_set_threads(start, 1 + (int)random_below(&seed, 3)));
            OK(kdk_system_copy(&other, start));
            for (int part = 0; part < 3; part++) {
                const double t = end * (part + random_between(&seed, 0.1, 0.8)) / 3;
                OK(kdk_system_sample(other, t, &sample));
                OK(kdk_system_sample_again(other, t + 0.01, sample));
                kdk_system_destroy(sample);
                take_crossings(other, found);
                if (random_below(&seed, 2)) restart(&other, start);
            }
            OK(kdk_system_step_to(other, end));
            take_crossings(other, found);
            check_same(whole, other, what);
            REQUIRE(memcmp(found, expected, sizeof found) == 0, "%s: the crossings differ", what);
            kdk_system_destroy(other);
        }
        kdk_system_destroy(whole);
        kdk_system_destroy(start);
    }
}

TEST_EACH(watching_and_other_massless_bodies_leave_a_bodys_bits_alone, COUNT(jobs))
{
    uint64_t seed = 1700 + _i;
    for (int round = 0; round < rounds(); round++) {
        kdk_system *plain = plain_system(&seed, _i), *watched;
        OK(kdk_system_copy(&watched, plain));
        add_options(&watched, &seed, false);
        OK(kdk_system_resize(plain, round ? SOURCES + 2 : SOURCES));
        OK(kdk_system_step_to(plain, jobs[_i].end));
        OK(kdk_system_step_to(watched, jobs[_i].end));
        check_same(plain, watched, "watched");
        kdk_system_destroy(plain);
        kdk_system_destroy(watched);
    }
}

GPU_TEST_EACH(a_gpu_has_the_bits_of_diagnostics_and_sources, COUNT(jobs))
{
    uint64_t seed = 1800 + _i;
    kdk_system *system;
    do {
        system = plain_system(&seed, _i);
        add_options(&system, &seed, true);
    } while (!compare_with_gpu(system, jobs[_i].end));
}
