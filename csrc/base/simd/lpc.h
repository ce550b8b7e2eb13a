/* Linear prediction with A(z) = 1 + a[1] z^-1 + ... + a[order] z^-order. */
#ifndef LANES
#include "batch.h"
#define LOOPS "lpc.h"
/* A reflection coefficient closer to +-1 than this counts as unstable. */
#define MOST_REFLECTION (1 - 1e-10)
#include "each_level.h"
#else

typedef double AT(vdouble) __attribute__((vector_size(4 * LANES), aligned(8), may_alias));

LEAF void AT(widen)(double *out, const float *in, ptrdiff_t n) {
    for (ptrdiff_t i = 0; i < n; i++) out[i] = in[i];
}

INLINE void AT(correlate_lags)(double *r, const double *x, ptrdiff_t n, int first, const int lags) {
    AT(vdouble) sums[8] = {{0}};
    for (ptrdiff_t i = 0; i < n; i += LANES / 2)
        for (int k = 0; k < lags; k++)
            sums[k] += *(const AT(vdouble) *)(x + i) * *(const AT(vdouble) *)(x + i + first + k);
    for (int k = 0; k < lags; k++) {
        r[first + k] = 0;
        for (int lane = 0; lane < LANES / 2; lane++) r[first + k] += sums[k][lane];
    }
}

/* r[0..order] of x[0..n), which order + MOST_LANES zeros must follow. */
LEAF void AT(autocorrelate)(double *r, const double *x, ptrdiff_t n, int order) {
    int k = 0;
    for (; k + 7 <= order; k += 8) AT(correlate_lags)(r, x, n, k, 8);
    for (; k + 2 <= order; k += 3) AT(correlate_lags)(r, x, n, k, 3);
    for (; k <= order; k++) AT(correlate_lags)(r, x, n, k, 1);
}

/* a[i] = gain (a[i] + k a[m - i]) for 0 < i < m: the step between two orders, either way. */
INLINE void AT(reflect_step)(Row *a, int m, const Row k, const Row gain) {
    for (int i = 1; 2 * i <= m; i++) EACH_FRAME {
        double low = a[i][f], high = a[m - i][f];
        a[i][f] = gain[f] * (low + k[f] * high);
        a[m - i][f] = gain[f] * (high + k[f] * low);
    }
}

/* Levinson-Durbin, on r with white noise of `floor` times its power added. A step that would be
 * unstable, as on silence, is skipped. */
LEAF void AT(levinson)(Row *a, Row *r, int order, double floor) {
    Row error, k;
    EACH_FRAME a[0][f] = 1, error[f] = r[0][f] * (1 + floor);
    for (int m = 1; m <= order; m++) {
        EACH_FRAME k[f] = 0;
        for (int i = 0; i < m; i++) EACH_FRAME k[f] -= a[i][f] * r[m - i][f];
        EACH_FRAME {
            double step = k[f] / error[f];
            a[m][f] = k[f] = fabs(step) < MOST_REFLECTION ? step : 0;
            error[f] *= 1 - k[f] * k[f];
        }
        AT(reflect_step)(a, m, k, a[0]);
    }
}

/* Turns a[1..order] into reflection coefficients. Bit f of the result says frame f is unstable. */
LEAF unsigned AT(step_down)(Row *a, int order) {
    Row k, gain, faults = {0};
    unsigned unstable = 0;
    for (int m = order; m > 0; m--) {
        EACH_FRAME {
            k[f] = -a[m][f];
            gain[f] = 1 / ((1 - k[f]) * (1 + k[f]));
            faults[f] += fabs(k[f]) < MOST_REFLECTION ? 0 : 1;
        }
        AT(reflect_step)(a, m, k, gain);
    }
    for (int f = 0; f < BATCH; f++) unstable |= (unsigned)(faults[f] > 0) << f;
    return unstable;
}

#endif
