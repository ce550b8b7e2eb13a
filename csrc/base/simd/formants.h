/* Formant tracking. A reading takes four of the five resonances found under one ceiling. */
#ifndef LANES
#define LOOPS "formants.h"
enum { FORMANTS = 4, POLES = 5, CEILINGS = 3, READINGS = 16 /* CEILINGS * POLES, and a spare */ };
#include "each_level.h"
#else

LEAF void AT(window_frame)(float *out, const float *x, const float *window, float offset, int n) {
    for (int i = 0; i < n; i++) out[i] = (x[i] - offset) * window[i];
}

/* Replaces re with the power. The floor gives silence a spectrum. */
LEAF void AT(bin_powers)(float *re, const float *im, int n) {
    for (int i = 0; i < n; i++) re[i] = re[i] * re[i] + im[i] * im[i] + 1e-24f;
}

/* Carries the readings' chances to a neighbouring frame, scaled to sum to 1:
 * out[j] = sum of in[i] e^-(switching[i][j] + per_hz times the Hz that the formants move). */
LEAF void AT(carry)(float *out, const float *in, float from[][READINGS], float to[][READINGS],
                    float per_hz, const float *switching) {
    const float most_cost = 25, least_chance = 1e-12f; /* keep products of chances from underflow */
    float total = 0;
    for (int j = 0; j < READINGS; j += LANES) {
        vfloat sum = {0};
        for (int i = 0; i < CEILINGS * POLES; i++) {
            vfloat hz = {0};
            for (int k = 0; k < FORMANTS; k++) hz += vabs(vload(to[k] + j) - from[k][i]);
            vfloat cost = vload(switching + i * READINGS + j) + per_hz * hz;
            sum += (in[i] + least_chance) * vexp(-vmin(cost, vsplat(most_cost)));
        }
        vstore(out + j, sum);
        total += vsum(sum);
    }
    for (int j = 0; j < READINGS; j++) out[j] /= total;
}

#endif
