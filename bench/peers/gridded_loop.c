/* The Boris push through trilinear fields, as a plasma physicist would write it: one particle at a time, with
 * the six components of a point side by side. The grid is a cube of n³ points from −half to half. */

static inline void look_up(const double *fields, long n, double half, const double *x, double *found)
{
    const double per_width = (double)(n - 1) / (2 * half);
    long cell[3];
    double far[3];
    for (int k = 0; k < 6; k++) found[k] = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double place = (x[axis] + half) * per_width;
        if (!(place >= 0 && place < (double)(n - 1))) return;
        cell[axis] = (long)place;
        far[axis] = place - (double)cell[axis];
    }
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            for (int l = 0; l < 2; l++) {
                const double weight =
                    (i ? far[0] : 1 - far[0]) * (j ? far[1] : 1 - far[1]) * (l ? far[2] : 1 - far[2]);
                const double *point = fields + 6 * (((cell[0] + i) * n + cell[1] + j) * n + cell[2] + l);
                for (int k = 0; k < 6; k++) found[k] += weight * point[k];
            }
}

static inline void add_cross(double *sum, const double *a, double factor, const double *u, const double *b)
{
    sum[0] = a[0] + factor * (u[1] * b[2] - u[2] * b[1]);
    sum[1] = a[1] + factor * (u[2] * b[0] - u[0] * b[2]);
    sum[2] = a[2] + factor * (u[0] * b[1] - u[1] * b[0]);
}

void gridded_loop(const double *fields, long n, double half, double *state, long count, long steps,
                  double dt);

/* The loop over particles is the inner one, so that the processor can overlap their work. */
void gridded_loop(const double *fields, long n, double half, double *state, long count, long steps, double dt)
{
    for (long step = 0; step < steps; step++)
        for (double *x = state, *v = x + 3; x < state + 6 * count; x += 6, v += 6) {
            double field[6], before[3], halfway[3], turn[3];
            for (int axis = 0; axis < 3; axis++) x[axis] += 0.5 * dt * v[axis];
            look_up(fields, n, half, x, field);
            for (int axis = 0; axis < 3; axis++) {
                before[axis] = v[axis] + 0.5 * dt * field[axis];
                turn[axis] = 0.5 * dt * field[3 + axis];
            }
            add_cross(halfway, before, 1, before, turn);
            add_cross(v, before, 2 / (1 + turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2]), halfway,
                      turn);
            for (int axis = 0; axis < 3; axis++) {
                v[axis] += 0.5 * dt * field[axis];
                x[axis] += 0.5 * dt * v[axis];
            }
        }
}
