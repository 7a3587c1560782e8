/* Bodies that come and go, rollback, kept accelerations, and stopped bodies in short calls. */
#include "support.h"

static const struct {
    const char *forces, *method;
    kdk_precision precision;
} games[] = {{"uniform:ay=-1 drag:quadratic=0.1", "symplectic-euler", KDK_FLOAT32},
             {"kepler", "verlet", KDK_COMPENSATED},
             {"bar:gm=1", "yoshida4", KDK_FLOAT64},
             {"plummer", "adaptive", KDK_FLOAT64}};

static kdk_system *new_game(int game, size_t count)
{
    kdk_system *system =
        new_system(count, 3, games[game].precision, games[game].forces, games[game].method, 0.125);
    OK(kdk_system_stop_beyond(system, 2.6));
    OK(kdk_system_track(system, "rmax"));
    return system;
}

static void play(kdk_system *system, int frame)
{
    OK(kdk_system_is_adaptive(system) ? kdk_system_step_to(system, 0.125 * (frame + 1))
                                      : kdk_system_step(system, 1));
}

static void launch(kdk_system *system, size_t body, uint64_t name)
{
    double state[6];
    for (int i = 0; i < 6; i++) state[i] = random_between(&name, -1.2, 1.2);
    set_body(system, body, state, state + 3);
}

TEST_EACH(a_body_among_others_that_come_and_go_moves_as_it_does_alone, COUNT(games))
{
    enum { FRAMES = 24, SPAWNED = 30 };
    kdk_system *system = new_game(_i, 0);
    size_t names[FRAMES * SPAWNED], doomed[FRAMES * SPAWNED];
    kdk_move moves[FRAMES * SPAWNED];
    uint64_t seed = 1;
    for (int frame = 0; frame < FRAMES; frame++) {
        const size_t first = kdk_system_count(system);
        size_t count = 0, moved;
        OK(kdk_system_resize(system, first + SPAWNED));
        for (size_t i = 0; i < SPAWNED; i++)
            launch(system, first + i, names[first + i] = (size_t)frame * SPAWNED + i);
        play(system, frame);
        for (size_t i = 0; i < first + SPAWNED; i++)
            if (frame == 3 || random_below(&seed, 12) == 0) doomed[count++] = i;
        OK(kdk_system_remove(system, count, doomed, moves, &moved));
        ck_assert_uint_eq(kdk_system_count(system), first + SPAWNED - count);
        for (size_t i = 0; i < moved; i++) names[moves[i].to] = names[moves[i].from];
    }
    const uint8_t *statuses = kdk_system_view(system, KDK_STATUS, 0);
    ck_assert(memchr(statuses, KDK_BODY_ESCAPED, kdk_system_count(system)));
    for (size_t body = 0; body < kdk_system_count(system); body += 3) {
        const int born = (int)(names[body] / SPAWNED);
        kdk_system *alone = new_game(_i, 1);
        OK(kdk_system_set_time(alone, 0.125 * born));
        launch(alone, 0, names[body]);
        if (!kdk_system_is_adaptive(alone)) OK(kdk_system_step(alone, FRAMES - born));
        for (int frame = born; kdk_system_is_adaptive(alone) && frame < FRAMES; frame++) play(alone, frame);
        REQUIRE(body_digest(system, body) == body_digest(alone, 0), "body %zu, born in frame %d", body, born);
        REQUIRE(statuses[body] == value_of(alone, KDK_STATUS, 0, 0), "the status of body %zu", body);
        NEAR(value_of(system, KDK_RMAX, body, 0), value_of(alone, KDK_RMAX, 0, 0), 0);
        NEAR(value_of(system, KDK_TIME, body, 0), value_of(alone, KDK_TIME, 0, 0), 0);
        kdk_system_destroy(alone);
    }
    kdk_system_destroy(system);
}

TEST_EACH(a_rollback_replays_to_the_same_bits_and_counts, COUNT(games))
{
    kdk_system *system = new_game(_i, 90), *earlier, *unbroken;
    scatter_bodies(system, 2);
    play(system, 0);
    OK(kdk_system_copy(&earlier, system));
    OK(kdk_system_copy(&unbroken, system));
    const void *view = kdk_system_view(system, KDK_POSITION, 0);
    OK(kdk_system_set_parameter(system, 0, _i ? "gm" : "ax", 5));
    OK(kdk_system_remove(system, 2, (size_t[]){0, 7}, NULL, NULL));
    for (int frame = 1; frame < 5; frame++) play(system, frame);
    OK(kdk_system_copy_into(system, earlier));
    for (int frame = 1; frame < 9; frame++) play(system, frame), play(unbroken, frame);
    ck_assert(kdk_system_digest(system) == kdk_system_digest(unbroken));
    ck_assert(kdk_system_steps(system) == kdk_system_steps(unbroken));
    ck_assert(kdk_system_body_steps(system) == kdk_system_body_steps(unbroken));
    ck_assert_ptr_eq(kdk_system_view(system, KDK_POSITION, 0), view);
    OK(kdk_system_stop_beyond(earlier, 9));
    REFUSED(kdk_system_copy_into(system, earlier), KDK_ERROR_CONFLICT, "stops");
    add_forces(unbroken, "spring");
    REFUSED(kdk_system_copy_into(system, unbroken), KDK_ERROR_CONFLICT, "forces");
    kdk_system_destroy(system);
    kdk_system_destroy(earlier);
    kdk_system_destroy(unbroken);
}

TEST(a_new_body_needs_values_in_range_and_bad_lists_change_nothing)
{
    kdk_system *system = new_system(2, 3, KDK_FLOAT32, "", "verlet", 0.1), *sample;
    OK(kdk_system_set_column(system, "size", 0, 2, VALUES(1, 2)));
    add_forces(system, "nfw:rs=@size");
    OK(kdk_system_reserve(system, 9));
    OK(kdk_system_sample(system, 0.1, &sample));
    ck_assert_uint_eq(kdk_system_room(sample), 9);
    OK(kdk_system_resize(sample, 9));
    REFUSED(kdk_system_sample_again(system, 0.2, sample), KDK_ERROR_CONFLICT, "take a new one");
    OK(kdk_system_resize(system, 4));
    REFUSED(kdk_system_sample_again(system, 0.2, sample), KDK_ERROR_CONFLICT, "take a new one");
    REFUSED(kdk_system_step(system, 1), KDK_ERROR_ARGUMENT, "for body 2");
    REFUSED(kdk_system_remove(system, 2, (size_t[]){1, 1}, NULL, NULL), KDK_ERROR_ARGUMENT, "rising order");
    REFUSED(kdk_system_remove(system, 1, (size_t[]){4}, NULL, NULL), KDK_ERROR_ARGUMENT, "no body 4");
    REFUSED(kdk_system_resize(system, SIZE_MAX), KDK_ERROR_MEMORY, "memory");
    OK(kdk_system_remove(system, 2, (size_t[]){0, 2}, NULL, NULL));
    REFUSED(kdk_system_step(system, 1), KDK_ERROR_ARGUMENT, "for body 0");
    OK(kdk_system_set_column(system, "size", 0, 1, VALUES(3)));
    OK(kdk_system_step(system, 1));
    kdk_system_destroy(sample);
    kdk_system_destroy(system);
}

static void meddle(kdk_system *system, int call, uint64_t seed)
{
    const size_t count = kdk_system_count(system);
    switch (call) {
    case 2: launch(system, 5, seed); break;
    case 4: OK(kdk_system_set_parameter(system, 0, "gm", 1.5)); break;
    case 6: OK(kdk_system_set_time(system, 7)); break;
    case 8: OK(kdk_system_step_to(system, kdk_system_time(system) + 0.3)); break;
    case 10: OK(kdk_system_resize(system, count + 9)); break;
    case 12: OK(kdk_system_remove(system, 1, (size_t[]){3}, NULL, NULL)); break;
    case 14: OK(kdk_system_set(system, KDK_STATUS, 4, 1, VALUES(KDK_BODY_COLLIDED))); break;
    case 16: OK(kdk_system_set(system, KDK_STATUS, 4, 1, VALUES(KDK_BODY_OK))); break;
    case 18: OK(kdk_system_generate(system, "cloud", seed, 0)); break;
    case 20: OK(kdk_system_stop_beyond(system, 1.5)); break;
    case 24: OK(kdk_system_set(system, KDK_DT, 1, 1, VALUES(0.01))); break;
    case 27: OK(kdk_system_set_walls(system, 0, -1, 1, "reflect")); break;
    default: break;
    }
}

TEST_EACH(kept_accelerations_change_no_bit, method_count())
{
    kdk_system *systems[2];
    for (int keeps = 0; keeps < 2; keeps++) {
        kdk_system *system = systems[keeps] =
            new_system(2100, 3, (kdk_precision)(_i % 3), "bar:gm=1", kdk_method_at(_i)->name, 0.1);
        scatter_bodies(system, 3);
        OK(kdk_system_keep_accelerations(system, keeps));
    }
    for (int call = 0; call < 30; call++) {
        for (int keeps = 0; keeps < 2; keeps++) {
            meddle(systems[keeps], call, 7);
            OK(kdk_system_step(systems[keeps], call % 5 == 0 ? 0 : 1 + call % 2));
        }
        REQUIRE(kdk_system_digest(systems[0]) == kdk_system_digest(systems[1]), "after call %d", call);
    }
    for (int keeps = 0; keeps < 2; keeps++) kdk_system_destroy(systems[keeps]);
}

static void counted_spring(void *context, size_t count, int dimension, const double *t,
                           const double *const *x, const double *const *v, double *const *a)
{
    (void)dimension, (void)t, (void)v;
    *(size_t *)context += count;
    for (size_t i = 0; i < count; i++) a[0][i] = -x[0][i];
}

TEST(kept_accelerations_spare_an_evaluation)
{
    size_t evaluations = 0;
    kdk_force *force;
    kdk_system *system = new_system(1, 1, KDK_FLOAT64, "", "verlet", 0.1);
    OK(kdk_force_create(&force, "counted", 0, counted_spring, &evaluations));
    OK(kdk_system_attach_force(system, force));
    OK(kdk_system_keep_accelerations(system, 1));
    for (int call = 0; call < 10; call++) OK(kdk_system_step(system, 1));
    ck_assert_uint_eq(evaluations, 11);
    kdk_force_close(force);
    kdk_system_destroy(system);
}
