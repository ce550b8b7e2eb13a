/* From a stretch of audio to its smoothed log spectrum. */
#ifndef LANES
#define LOOPS "envelope.h"
#define LANE_BACK(i, s) ((i) < (s) ? LANES : (i) - (s))
#include "each_level.h"
#else

/* x[-half] to x[half], less their weighted mean, under a Hann window `width` wide, then zeros up
 * to `size`. */
LEAF void AT(hann_frame)(float *frame, float *window, const float *x, int half, float width, int size) {
    const int n = 2 * half + 1;
    const float step = 1 / width;
    vfloat sum = {0}, weight = {0};
    int i;
    for (i = 0; i < n; i += LANES) {
        vfloat turns = vmin((viota + (float)(i - half)) * step, vsplat(0.5f));
        vfloat w = 0.5f + 0.5f * vcos_turns(turns), v = w * vload_first(x - half + i, n - i);
        vstore(window + i, w), vstore(frame + i, v);
        sum += v, weight += w;
    }
    const float mean = vsum(sum) / vsum(weight);
    for (i = 0; i < n; i += LANES) vstore(frame + i, vload(frame + i) - mean * vload(window + i));
    for (; i < size; i += LANES) vstore(frame + i, (vfloat){0});
}

/* totals[k] is the power of the bins below k. Doubles keep a weak band beside a strong one. */
LEAF void AT(running_power)(double *totals, float *re, const float *im, int bins) {
    for (int k = 0; k < bins; k += LANES) {
        vfloat r = vload(re + k), j = vload(im + k);
        vstore(re + k, r * r + j * j);
    }
    double total = totals[0] = 0;
    for (int k = 0; k < bins; k += 4) {
        double a = re[k], b = a + re[k + 1], c = b + re[k + 2], d = c + re[k + 3];
        totals[k + 1] = total + a, totals[k + 2] = total + b, totals[k + 3] = total + c;
        totals[k + 4] = total += d;
    }
}

/* The log amplitude of bands about `centres`, each at least `width` wide and none centred below
 * that. Places are in bins, where bin k spans k to k + 1. */
LEAF void AT(band_levels)(float *out, const double *totals, const float *power, const float *centres,
                          const float *widths, float width, float scale, int bins, int n) {
    for (int i = 0; i < n; i += LANES) {
        vfloat wide = vmax(vload(widths + i), vsplat(width));
        vfloat high = vmin(vmax(vload(centres + i), vsplat(width)) + 0.5f + 0.5f * wide,
                           vsplat(bins - 0.5f));
        vfloat low = vmax(high - wide, (vfloat){0}), whole, first, last;
        vint from = vto_int(low), to = vto_int(high);
        for (int k = 0; k < LANES; k++) {
            whole[k] = totals[to[k]] - totals[from[k]];
            first[k] = power[from[k]], last[k] = power[to[k]];
        }
        whole += last * (high - vto_float(to)) - first * (low - vto_float(from));
        vstore_first(out + i, 0.5f * vlog(vmax(whole * scale / wide, vsplat(1e-24f))), n - i);
    }
}
#endif
