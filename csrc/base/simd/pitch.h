/* Correlation of a signal with its own past. Rows of lags run from the longest lag down. */
#ifndef LANES
#define LOOPS "pitch.h"
#define EVERY_OTHER(i, s) (2 * (i) + (s))
#include "each_level.h"
#else

/* y[i] = sum of taps[k] x[i step + k], where `count` is a multiple of MOST_LANES. */
LEAF void AT(decimate)(float *y, const float *x, const float *taps, int count, int step, int n) {
    for (int i = 0; i < n; i += LANES) {
        vfloat sums[LANES] = {0};
        const int rows = n - i;
        for (int k = 0; k < count; k += LANES) {
            vfloat tap = vload(taps + k);
#pragma GCC unroll 16
            for (int j = 0; j < LANES; j++)
                if (j < rows) sums[j] += tap * vload(x + (i + j) * step + k);
        }
#pragma GCC unroll 4
        for (int left = LANES / 2; left; left /= 2)
#pragma GCC unroll 8
            for (int j = 0; j < left; j++)
                sums[j] = vshuffle(sums[2 * j], sums[2 * j + 1], EVERY_OTHER, 0) +
                          vshuffle(sums[2 * j], sums[2 * j + 1], EVERY_OTHER, 1);
        vstore_first(y + i, sums[0], rows);
    }
}

INLINE void AT(lag_tile)(float *products, float *energies, const float *x, const float *past, int n,
                         const int vectors) {
    vfloat product[4] = {0}, energy[4] = {0};
    for (int i = 0; i < n; i++)
        for (int k = 0; k < vectors; k++) {
            vfloat v = vload(past + i + k * LANES);
#if LANES == 16
            __asm__("" : "+v"(v)); /* GCC would load it twice, across two cache lines each time. */
#endif
            product[k] += x[i] * v, energy[k] += v * v;
        }
    for (int k = 0; k < vectors; k++)
        vstore(products + k * LANES, product[k]), vstore(energies + k * LANES, energy[k]);
}

/* products[j] = sum of x[i] past[i + j], energies[j] = sum of past[i + j]^2, over i below n.
 * `lags` is a multiple of MOST_LANES. */
LEAF void AT(lag_products)(float *products, float *energies, const float *x, const float *past,
                           int n, int lags) {
    int j = 0;
    for (; j + 4 * LANES <= lags; j += 4 * LANES)
        AT(lag_tile)(products + j, energies + j, x, past + j, n, 4);
    if (j + 2 * LANES <= lags) AT(lag_tile)(products + j, energies + j, x, past + j, n, 2), j += 2 * LANES;
    if (j < lags) AT(lag_tile)(products + j, energies + j, x, past + j, n, 1);
}

/* Normalised correlation from the last hops' lag_products, each hop weighted by lag. A hop's row
 * holds products, then energies, whose last, at lag 0, is the hop's own energy. */
LEAF void AT(normalise_lags)(float *correlation, float *const *rows, const float *weights, int hops,
                             int lags) {
    for (int j = 0; j < lags; j += LANES) {
        vfloat product = {0}, then = vsplat(1e-30f), now = then;
        for (int hop = 0; hop < hops; hop++) {
            vfloat weight = vload(weights + hop * lags + j);
            product += weight * vload(rows[hop] + j), then += weight * vload(rows[hop] + lags + j);
            now += weight * rows[hop][2 * lags - 1];
        }
        vstore(correlation + j, product / (vsqrt(then) * vsqrt(now)));
    }
}

/* Lists the local maxima above `least` among x[1] to x[n - 2]. */
LEAF int AT(find_peaks)(int *peaks, const float *x, float least, int n) {
    int count = 0;
    for (int j = 1; j < n - 1; j += LANES) {
        const int left = n - 1 - j;
        vfloat here = vload_first(x + j, left);
        vfloat before = vmax(vload_first(x + j - 1, left), vsplat(least));
        unsigned bits = vbits(here > before) & vbits(here >= vload_first(x + j + 1, left));
        for (; bits; bits &= bits - 1) peaks[count++] = j + __builtin_ctz(bits);
    }
    return count;
}
#endif
