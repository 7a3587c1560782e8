/* A game's particles on two "machines" that exchange only the players' input, and compare digests to know
 * that they still agree: cc lockstep.c $(pkg-config --cflags --libs kickdrift) */
#include <inttypes.h>
#include <kickdrift.h>
#include <stdio.h>
#include <stdlib.h>

enum { PARTICLES = 10000, FRAMES = 600, UNIFORM_FORCE = 0 };

static void must(kdk_status status)
{
    if (status == KDK_OK) return;
    fprintf(stderr, "%s\n", kdk_error_message());
    exit(1);
}

static kdk_system *new_world(const char *backend)
{
    kdk_system *world;
    must(kdk_system_create(&world, PARTICLES, 2, KDK_FLOAT32));
    must(kdk_system_set_backend(world, backend));
    must(kdk_system_add_force(world, "uniform"));
    must(kdk_system_set_parameter(world, UNIFORM_FORCE, "ay", -9.81));
    must(kdk_system_add_force(world, "drag"));
    must(kdk_system_set_parameter(world, 1, "quadratic", 0.02));
    must(kdk_system_set_method(world, "symplectic-euler"));
    must(kdk_system_set_walls(world, KDK_ALL_AXES, -20, 20, "reflect"));
    must(kdk_system_set_dt(world, 1.0 / 60));

    /* Views are the library's own arrays: write to them to spawn, and read them to draw. */
    float *vx = kdk_system_view(world, KDK_VELOCITY, 0), *vy = kdk_system_view(world, KDK_VELOCITY, 1);
    for (int i = 0; i < PARTICLES; i++) {
        int column = i % 100, row = i / 100;
        vx[i] = (float)(column - 50) / 8;
        vy[i] = (float)row / 4;
    }
    return world;
}

int main(void)
{
    kdk_system *worlds[] = {new_world("auto"), new_world("scalar")};
    int in_step = 1;
    for (int frame = 1; frame <= FRAMES && in_step; frame++) {
        double wind = frame % 120 < 60 ? 3 : -3; /* the input */
        for (int i = 0; i < 2; i++) {
            must(kdk_system_set_parameter(worlds[i], UNIFORM_FORCE, "ax", wind));
            must(kdk_system_step(worlds[i], 1));
        }
        if (frame % 60 != 0) continue;
        in_step = kdk_system_digest(worlds[0]) == kdk_system_digest(worlds[1]);
        printf("frame %3d  %016" PRIx64 "  %s\n", frame, kdk_system_digest(worlds[0]),
               in_step ? "in step" : "OUT OF STEP");
    }
    for (int i = 0; i < 2; i++) kdk_system_destroy(worlds[i]);
    return !in_step;
}
