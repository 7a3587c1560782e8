/* The pool, cancellation, observers and fork. */
#include "support.h"

#include <fenv.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static kdk_system *orbits(int threads)
{
    kdk_system *system = new_system(3000, 3, KDK_FLOAT32, "kepler", "verlet", 0.01);
    OK(kdk_system_generate(system, "cloud", 3, 0));
    OK(kdk_system_set_threads(system, threads));
    return system;
}

static uint64_t digest_after(int threads, int64_t steps)
{
    kdk_system *system = orbits(threads);
    OK(kdk_system_step(system, steps));
    uint64_t digest = kdk_system_digest(system);
    kdk_system_destroy(system);
    return digest;
}

static void *run_alongside(void *digest)
{
    *(uint64_t *)digest = digest_after(3, 500);
    return NULL;
}

TEST(several_systems_step_at_once)
{
    pthread_t threads[4];
    uint64_t digests[4], expected = digest_after(1, 500);
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_alongside, &digests[i]), 0);
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_uint_eq(digests[i], expected);
    }
}

TEST(a_small_step_wakes_no_thread)
{
    kdk_system *system = orbits(4);
    OK(kdk_system_step(system, 1));
    ck_assert_int_eq(kdk_system_threads(system), 1);
    OK(kdk_system_step(system, 300));
    ck_assert_int_eq(kdk_system_threads(system), 4);
    kdk_system_destroy(system);
}

/* Orbits about a centre, or about sources that move, with all that threads may share. */
static kdk_system *watched_orbits(int threads, const char *method, bool has_sources)
{
    enum { BODIES = 600 };
    const bool is_fixed = strcmp(method, "adaptive") != 0;
    kdk_system *system = new_system(BODIES, 3, KDK_FLOAT64, "plummer", method, is_fixed ? 0.01 : 0);
    scatter_bodies(system, 4);
    for (size_t i = 0; i < BODIES; i++)
        OK(kdk_system_set_column(system, "gm", i, 1, VALUES(i % 200 == 7 ? 0.01 : 0)));
    if (has_sources) add_forces(system, "gravity:gm=@gm,softening=0.1");
    if (!is_fixed) OK(kdk_system_set_tolerance(system, 1e-6, 0));
    if (!is_fixed) OK(kdk_system_estimate_error(system));
    OK(kdk_system_set_section(system, "z=0"));
    OK(kdk_system_stop_beyond(system, 3));
    OK(kdk_system_track(system, "rmin"));
    OK(kdk_system_set_threads(system, threads));
    return system;
}

TEST_EACH(threads_change_no_sample_or_crossing, 4)
{
    kdk_system *systems[2], *samples[2];
    const double *rows[2];
    size_t crossings[2];
    for (int i = 0; i < 2; i++) {
        systems[i] = watched_orbits(i ? 3 : 1, _i & 1 ? "verlet" : "adaptive", _i & 2);
        OK(kdk_system_sample(systems[i], 2.005, &samples[i]));
        OK(kdk_system_sample_again(systems[i], 4.005, samples[i]));
        OK(kdk_system_step_to(systems[i], 8));
        OK(kdk_system_crossings(systems[i], &crossings[i], &rows[i]));
    }
    ck_assert_int_gt(kdk_system_threads(systems[1]), 1);
    ck_assert_uint_eq(kdk_system_digest(samples[0]), kdk_system_digest(samples[1]));
    ck_assert_uint_eq(kdk_system_digest(systems[0]), kdk_system_digest(systems[1]));
    ck_assert_uint_gt(crossings[0], 100);
    ck_assert_uint_eq(crossings[0], crossings[1]);
    ck_assert(memcmp((const char *)rows[0], rows[1], crossings[0] * 8 * sizeof **rows) == 0);
    for (int i = 0; i < 2; i++) kdk_system_destroy(samples[i]), kdk_system_destroy(systems[i]);
}

/* ThreadSanitizer and qemu-user cannot start threads in the child of a threaded process. */
TEST_EACH(a_forked_child_goes_on_stepping, getenv("NO_THREADS_AFTER_FORK") == NULL)
{
    uint64_t expected = digest_after(1, 400);
    kdk_system *system = orbits(2);
    OK(kdk_system_step(system, 200));
    ck_assert_int_eq(kdk_system_threads(system), 2);
    pid_t child = fork();
    bool right = kdk_system_step(system, 200) == KDK_OK && kdk_system_digest(system) == expected;
    kdk_system_destroy(system);
    if (child == 0) _exit(!right);
    int status;
    ck_assert(right && waitpid(child, &status, 0) == child && status == 0);
}

static void *cancel_soon(void *system)
{
    usleep(20000);
    kdk_system_cancel(system);
    return NULL;
}

TEST(a_cancelled_run_is_whole_and_goes_on)
{
    kdk_system *system = orbits(2);
    pthread_t canceller;
    ck_assert_int_eq(pthread_create(&canceller, NULL, cancel_soon, system), 0);
    ck_assert_int_eq(kdk_system_step(system, 1000000000), KDK_CANCELLED);
    pthread_join(canceller, NULL);
    OK(kdk_system_step(system, 5));
    ck_assert_uint_eq(kdk_system_digest(system), digest_after(1, kdk_system_steps(system)));
    kdk_system_destroy(system);
}

typedef struct {
    int calls, cancel_at;
    double fraction;
} progress;

static int observe(void *context, double fraction)
{
    progress *seen = context;
    ck_assert(fraction >= seen->fraction && fraction <= 1);
    seen->fraction = fraction;
    return ++seen->calls == seen->cancel_at;
}

TEST(an_observer_sees_progress_and_can_cancel)
{
    kdk_system *system = orbits(1);
    progress seen = {0, 1, 0};
    kdk_system_observe(system, observe, &seen);
    ck_assert_int_eq(kdk_system_step(system, 1000), KDK_CANCELLED);
    ck_assert_double_eq(seen.fraction, (double)kdk_system_steps(system) / 1000);
    ck_assert_double_lt(seen.fraction, 1);

    seen = (progress){0, 0, 0};
    OK(kdk_system_record(system, 70, 10, NULL, NULL, NULL));
    ck_assert(seen.calls >= 7 && seen.fraction == 1);
    kdk_system_destroy(system);
}

static int meddle(void *context, double fraction)
{
    (void)context, (void)fraction;
    return fesetround(FE_UPWARD);
}

TEST(an_observers_rounding_mode_stays_out_of_the_run)
{
    kdk_system *system = orbits(1);
    kdk_system_observe(system, meddle, NULL);
    OK(kdk_system_step(system, 1000));
    fesetround(FE_TONEAREST);
    ck_assert_uint_eq(kdk_system_digest(system), digest_after(1, 1000));
    kdk_system_destroy(system);
}
