/* Half a grain, added to the output. */
#ifndef LANES
#define LOOPS "psola.h"
#define TAPS 8
#include "each_level.h"
#else

/* (1 + sin(r)) / 2 for |r| <= pi / 2, by a minimax polynomial that is within 1e-7. */
INLINE vfloat AT(half_hann)(vfloat r) {
    vfloat rr = r * r;
    vfloat p = 4.16644991e-3f + rr * (-9.90044888e-5f + rr * 1.29524425e-6f);
    return 0.5f + r * (0.499999988f + rr * (-8.33332382e-2f + rr * p));
}

/* The first n lanes of bias + gain v, with the gain already in the taps. */
INLINE vfloat AT(read_grain)(const float *x, const vfloat *taps, const int count, vfloat bias, int n) {
    if (count == 1) return bias + taps[0] * vload_first(x, n);
    vfloat even = bias, odd = {0};
    for (int k = 0; k < TAPS; k += 2) {
        even += taps[k] * vload_first(x + k - (TAPS / 2 - 1), n);
        odd += taps[k + 1] * vload_first(x + k + 1 - (TAPS / 2 - 1), n);
    }
    return even + odd;
}

INLINE void AT(add_grain)(float *y, const float *x, const float *taps, const int count, float gain,
                          float bias, float angle, float step, int n) {
    vfloat scaled[TAPS], offset = vsplat(bias), at = viota;
    for (int k = 0; k < count; k++) scaled[k] = vsplat(gain * taps[k]);
#define GRAIN(i, at, lanes) \
    (AT(half_hann)(angle + (at) * step) * AT(read_grain)(x + (i), scaled, count, offset, lanes))
    if (n < LANES) {
        vstore_first(y, vload_first(y, n) + GRAIN(0, at, n), n);
        return;
    }
    /* The last vector overlaps the one before, and is worked out before that changes y. */
    const vfloat last = vload(y + n - LANES) + GRAIN(n - LANES, viota + (float)(n - LANES), LANES);
    for (int i = 0; i + LANES < n; i += LANES, at += LANES)
        vstore(y + i, vload(y + i) + GRAIN(i, at, LANES));
    vstore(y + n - LANES, last);
#undef GRAIN
}

/* y[i] += (gain v[i] + bias) (1 + cos(2 pi (turns + i step))) / 2, where v is x[i] itself or,
 * given taps, their sum over x[i - 3] to x[i + 4]. The turns stay from 0 to 1/2. */
LEAF void AT(add_windowed)(float *y, const float *x, const float *taps, float gain, float bias,
                           float turns, float step, int n) {
    const float one = 1, angle = 6.28318531f * (0.25f - turns);
    if (taps) AT(add_grain)(y, x, taps, TAPS, gain, bias, angle, -6.28318531f * step, n);
    else AT(add_grain)(y, x, &one, 1, gain, bias, angle, -6.28318531f * step, n);
}
#endif
