#include "cli/self_test/self_test.h"

#include "cli/plot/gnuplot.h"
#include "cli/self_test/properties.h"

#include <math.h>

static void draw_energy(FILE *script, const conditions *given)
{
    enum { STEPS = 3000 };
    static const char *const methods[] = {"euler", "symplectic-euler"};
    fputs("set title 'Energy of a spring'; set xlabel 'step'; set ylabel 'E / E0'; set logscale y\n"
          "set key top left; set xtics 1000; set yrange [0.3:*]\n"
          "plot '-' with lines lw 2 title 'euler', '-' with lines lw 2 title 'symplectic-euler'\n",
          script);
    for (int i = 0; i < 2; i++) {
        const path *spring = spring_path(given, methods[i], STEPS);
        for (int step = 0; step <= STEPS; step++)
            fprintf(script, "%d %.9g\n", step, 1 + spring_energy_error(given, spring, step));
        fputs("e\n", script);
    }
}

static void draw_orders(FILE *script, const conditions *given)
{
    static const char *const methods[] = {"symplectic-euler", "verlet"};
    fputs("set title 'Error at t = 0.3'; set xlabel 'dt'; set ylabel 'error'; set logscale xy\n"
          "set key bottom right; set xtics autofreq; set autoscale y; set format y '%.0e'; set xrange "
          "[0.001:0.025]\n"
          "plot '-' with linespoints lw 2 pt 7 lc 2 title 'symplectic-euler (order 1)', '-' with linespoints "
          "lw 2 pt 7 lc 4 title 'verlet (order 2)'\n",
          script);
    for (int i = 0; i < 2; i++) {
        double errors[ORDER_LEVELS];
        spring_errors(given, methods[i], errors);
        for (int level = 0; level < ORDER_LEVELS; level++)
            fprintf(script, "%.9g %.9g\n", ldexp(0.02, -level), errors[level]);
        fputs("e\n", script);
    }
}

static void draw_orbit(FILE *script, const conditions *given)
{
    fputs("set title '100 Kepler orbits with verlet'; set xlabel 'x'; set ylabel 'y'; unset logscale; unset "
          "key\n"
          "set format y '%g'; set size ratio -1; set xrange [-1.2:1.2]; set yrange [-1.2:1.2]\n"
          "plot '-' with lines lc 4\n",
          script);
    const path *orbit = orbit_path(given, MAX_PATH_STEPS);
    for (int step = 0; step <= MAX_PATH_STEPS; step++)
        fprintf(script, "%.6g %.6g\n", orbit->x[2 * step], orbit->x[2 * step + 1]);
    fputs("e\n", script);
}

bool plot_properties(const char *file)
{
    FILE *script = gnuplot_begin(file, 1500, 500);
    if (!script) return false;
    const conditions given = textbook_conditions("auto");
    fputs("set multiplot layout 1,3; set grid\n", script);
    draw_energy(script, &given);
    draw_orders(script, &given);
    draw_orbit(script, &given);
    fputs("unset multiplot\n", script);
    return gnuplot_finish(script, file);
}
