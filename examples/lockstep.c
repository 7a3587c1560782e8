/* A game's particles on two "machines" that exchange only the players' input, and compare digests to know
 * that they still agree. The second gets its input late, so it guesses, rolls back and replays.
 * cc lockstep.c $(pkg-config --cflags --libs kickdrift) */
#include <inttypes.h>
#include <kickdrift.h>
#include <stdio.h>
#include <stdlib.h>

enum { SPAWNED = 100, FRAMES = 600, MOST = SPAWNED * FRAMES, LAG = 6, UNIFORM_FORCE = 0 };

static void must(kdk_status status)
{
    if (status == KDK_OK) return;
    fprintf(stderr, "%s\n", kdk_error_message());
    exit(1);
}

static kdk_system *new_world(const char *backend)
{
    kdk_system *world;
    must(kdk_system_create(&world, 0, 2, KDK_FLOAT32));
    must(kdk_system_reserve(world, MOST));
    must(kdk_system_set_backend(world, backend));
    must(kdk_system_add_force(world, "uniform"));
    must(kdk_system_set_parameter(world, UNIFORM_FORCE, "ay", -9.81));
    must(kdk_system_add_force(world, "drag"));
    must(kdk_system_set_parameter(world, 1, "quadratic", 0.02));
    must(kdk_system_set_method(world, "symplectic-euler"));
    must(kdk_system_stop_beyond(world, 30));
    must(kdk_system_set_dt(world, 1.0 / 60));
    return world;
}

/* Views are the library's own arrays: write to them to spawn, and read them to draw. */
static void spawn(kdk_system *world)
{
    const size_t first = kdk_system_count(world);
    must(kdk_system_resize(world, first + SPAWNED));
    float *vx = kdk_system_view(world, KDK_VELOCITY, 0), *vy = kdk_system_view(world, KDK_VELOCITY, 1);
    for (int i = 0; i < SPAWNED; i++) {
        vx[first + i] = (float)(i - 50) / 8;
        vy[first + i] = (float)(10 + i % 10);
    }
}

/* A game would apply the moves to its own arrays, such as colours. */
static void kill_escaped(kdk_system *world)
{
    static size_t escaped[MOST];
    static kdk_move moves[MOST];
    const uint8_t *statuses = kdk_system_view(world, KDK_STATUS, 0);
    size_t count = 0, move_count;
    for (size_t i = 0, all = kdk_system_count(world); i < all; i++)
        if (statuses[i] == KDK_BODY_ESCAPED) escaped[count++] = i;
    must(kdk_system_remove(world, count, escaped, moves, &move_count));
}

static double wind_at(int frame)
{
    return frame % 100 < 50 ? 3 : -3;
}

static void play(kdk_system *world, double wind)
{
    spawn(world);
    must(kdk_system_set_parameter(world, UNIFORM_FORCE, "ax", wind));
    must(kdk_system_step(world, 1));
    kill_escaped(world);
}

int main(void)
{
    kdk_system *host = new_world("auto"), *guest = new_world("scalar"), *confirmed = new_world("scalar");
    int in_step = 1;
    for (int frame = 1; frame <= FRAMES && in_step; frame++) {
        play(host, wind_at(frame));
        play(guest, wind_at(frame - LAG));
        if (frame % LAG != 0) continue;
        must(kdk_system_copy_into(guest, confirmed));
        for (int late = frame - LAG + 1; late <= frame; late++) play(guest, wind_at(late));
        must(kdk_system_copy_into(confirmed, guest));
        in_step = kdk_system_digest(host) == kdk_system_digest(guest);
        if (frame % 60 == 0 || !in_step)
            printf("frame %3d  %5zu particles  %016" PRIx64 "  %s\n", frame, kdk_system_count(host),
                   kdk_system_digest(host), in_step ? "in step" : "OUT OF STEP");
    }
    kdk_system_destroy(host);
    kdk_system_destroy(guest);
    kdk_system_destroy(confirmed);
    return !in_step;
}
