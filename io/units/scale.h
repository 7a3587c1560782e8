/* The powers of two by which a run is rescaled inside, so that it fits float32. They change no digit. */
#pragma once

#include <stdbool.h>

/* The units inside are 2^length and 2^time of the run's own. Zeros are no rescaling. */
struct scale {
    int length, time;
};

/* The unit inside of a dimension such as "L/T", in the run's own. It is 1 for NULL, and for an angle. */
double kdkio_scale_of(struct scale scale, const char *dimension);

static inline bool is_rescaled(struct scale scale)
{
    return scale.length || scale.time;
}
