/* How far a stretch of signal swings. */
#ifndef LANES
#define LOOPS "bursts.h"
#include "each_level.h"
#else

INLINE float AT(greatest)(vfloat v) {
    if (LANES > 8) v = vmax(v, vshuffle(v, v, LANE_XOR, 8 % LANES));
    if (LANES > 4) v = vmax(v, vshuffle(v, v, LANE_XOR, 4 % LANES));
    v = vmax(v, vshuffle(v, v, LANE_XOR, 2));
    return vmax(v, vshuffle(v, v, LANE_XOR, 1))[0];
}

/* peaks holds the greatest |x[i]| and |x[i] - x[i - 1]| of several rows. */
LEAF void AT(find_peaks)(float *peaks, const float *x, int rows, int stride, int n) {
    vfloat size = {0}, step = {0};
    for (; rows; rows--, x += stride)
        for (int i = 0; i < n; i += LANES) {
            vfloat v = vload_first(x + i, n - i);
            size = vmax(vabs(v), size);
            step = vmax(vabs(v - vload_first(x + i - 1, n - i)), step);
        }
    peaks[0] = AT(greatest)(size), peaks[1] = AT(greatest)(step);
}
#endif
