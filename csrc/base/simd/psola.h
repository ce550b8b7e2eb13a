/* Half a grain, added to the output. */
#ifndef LANES
#define LOOPS "psola.h"
#define TAPS 8
#include "each_level.h"
#else

/* y[i] += (gain v[i] + bias) (1 + cos(2 pi (turns + i step))) / 2, where v is x[i] itself or,
 * given taps, their sum over x[i - 3] to x[i + 4]. */
LEAF void AT(add_windowed)(float *y, const float *x, const float *taps, float gain, float bias,
                           float turns, float step, int n) {
    for (int i = 0; i < n; i += LANES) {
        const int left = n - i;
        vfloat v = {0}, w = 0.5f + 0.5f * vcos_turns(turns + (viota + (float)i) * step);
        if (!taps) v = vload_first(x + i, left);
        else if (left >= LANES)
            for (int k = 0; k < TAPS; k++) v += taps[k] * vload(x + i + k - (TAPS / 2 - 1));
        else
            for (int k = 0; k < TAPS; k++) v += taps[k] * vload_first(x + i + k - (TAPS / 2 - 1), left);
        vstore_first(y + i, vload_first(y + i, left) + w * (gain * v + bias), left);
    }
}
#endif
