/* Smoothing along an envelope. */
#ifndef LANES
#define LOOPS "grid.h"
#include "each_level.h"
#else

/* y[i] += the height of x[i] over its triangular mean within `reach`, times `peaks` where that is
 * positive and `valleys` where it isn't, fading in from point `first` over ten points. */
LEAF void AT(add_relief)(float *y, const float *x, int reach, int first, float peaks, float valleys,
                         int n) {
    const float scale = 1.0f / ((reach + 1) * (reach + 1));
    for (int i = 0; i < n; i += LANES) {
        vfloat box = vload(x + i), here = box, sum = box, zero = {0};
        for (int k = 1; k <= reach; k++) box += vload(x + i - k) + vload(x + i + k), sum += box;
        vfloat height = here - scale * sum;
        vfloat share = vmin(vmax(0.1f * (viota + (float)(i - first)), zero), vsplat(1));
        vfloat relief = peaks * vmax(height, zero) + valleys * vmin(height, zero);
        vstore_first(y + i, vload_first(y + i, n - i) + share * relief, n - i);
    }
}
#endif
