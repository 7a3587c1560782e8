/* One planet, once around: cc orbit.c $(pkg-config --cflags --libs kickdrift) */
#include <kickdrift.h>
#include <stdio.h>

int main(void)
{
    double x[] = {1, 0}, v[] = {0, 1};
    kdk_system *system = NULL;
    int failed =
        kdk_system_create(&system, 1, 2, KDK_FLOAT64) || kdk_system_add_force(system, "kepler") ||
        kdk_system_set(system, KDK_POSITION, 0, 1, x) || kdk_system_set(system, KDK_VELOCITY, 0, 1, v) ||
        kdk_system_step_to(system, 6.283185307179586) || kdk_system_get(system, KDK_POSITION, 0, 1, x);
    if (failed)
        fprintf(stderr, "%s\n", kdk_error_message());
    else
        printf("x = %.4f, y = %.4f\n", x[0], x[1]);
    kdk_system_destroy(system);
    return failed;
}
