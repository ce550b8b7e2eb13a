/* Where in a period the energy lies. */
#ifndef LANES
#define LOOPS "marks.h"
#include "each_level.h"
#else

/* The energy of x[i] - emphasis x[i - gap], and its moments against a circle that starts at
 * `turns` and advances by `step`: moments holds the total, the cosine's and the sine's. */
LEAF void AT(energy_moments)(float *moments, const float *x, int gap, float emphasis, float turns,
                             float step, int n) {
    vfloat total = {0}, cosine = {0}, sine = {0};
    for (int i = 0; i < n; i += LANES) {
        vfloat v = vload_first(x + i, n - i) - emphasis * vload_first(x + i - gap, n - i);
        vfloat at = turns + (viota + (float)i) * step;
        v *= v;
        total += v, cosine += v * vcos_turns(at), sine += v * vcos_turns(at - 0.25f);
    }
    moments[0] = vsum(total), moments[1] = vsum(cosine), moments[2] = vsum(sine);
}
#endif
