/* The steps of a minimum-phase filter between its FFTs. Rows of bins are padded to whole vectors. */
#ifndef LANES
#define LOOPS "filter.h"
#include "each_level.h"
#else

/* y[k] = x[places[k]], interpolated. */
LEAF void AT(spread)(float *y, const float *x, const float *places, int n) {
    for (int k = 0; k < n; k += LANES) {
        vfloat place = vload(places + k), low, high;
        vint below = vto_int(place);
#ifndef __clang__
        const int first = below[0];
        if (below[LANES - 1] - first < LANES) {
            low = __builtin_shuffle(vload(x + first), below - first);
            high = __builtin_shuffle(vload(x + first + 1), below - first);
        } else
#endif
            for (int i = 0; i < LANES; i++) low[i] = x[below[i]], high[i] = x[below[i] + 1];
        vstore(y + k, low + (high - low) * (place - vto_float(below)));
    }
}

/* re + i im becomes its exponential. */
LEAF void AT(complex_exp)(float *re, float *im, int n) {
    for (int k = 0; k < n; k += LANES) {
        vfloat size = vexp(vload(re + k)), turns = vload(im + k) * 0.159154943f;
        vstore(re + k, size * vcos_turns(turns)), vstore(im + k, size * vcos_turns(turns - 0.25f));
    }
}

LEAF void AT(complex_multiply)(float *re, float *im, const float *by_re, const float *by_im, int n) {
    for (int k = 0; k < n; k += LANES) {
        vfloat a = vload(re + k), b = vload(im + k), c = vload(by_re + k), d = vload(by_im + k);
        vstore(re + k, a * c - b * d), vstore(im + k, a * d + b * c);
    }
}

/* y = x w for n samples; w is zero from there to the end of the vector. */
LEAF void AT(apply_window)(float *y, const float *x, const float *w, int n) {
    for (int i = 0; i < n; i += LANES) vstore(y + i, vload_first(x + i, n - i) * vload(w + i));
}

/* y = (1 - share) y + share w past, where past[i] is the sum of taps[k] x[i + k], for k below 4. */
LEAF void AT(blend_windowed)(float *y, float share, const float *x, const float *taps,
                             const float *w, int n) {
    for (int i = 0; i < n; i += LANES) {
        vfloat past = {0};
        for (int k = 0; k < 4; k++) past += taps[k] * vload_first(x + i + k, n - i);
        vstore(y + i, (1 - share) * vload(y + i) + share * past * vload(w + i));
    }
}

/* Drops the first `hop` of n sums and adds x, scaled. Zeros follow the sums. */
LEAF void AT(shift_and_add)(float *sums, const float *x, float scale, int hop, int n) {
    for (int i = 0; i < n; i += LANES) vstore(sums + i, vload(sums + i + hop) + scale * vload(x + i));
}
#endif
