/* Arithmetic on rows of floats of any length. */
#ifndef LANES
#define LOOPS "rows.h"
#include "each_level.h"
#else

LEAF float AT(row_dot)(const float *a, const float *b, int n) {
    vfloat even = {0}, odd = {0};
    int i = 0;
    for (; i + 2 * LANES <= n; i += 2 * LANES) {
        even += vload(a + i) * vload(b + i);
        odd += vload(a + i + LANES) * vload(b + i + LANES);
    }
    for (; i < n; i += LANES) even += vload_first(a + i, n - i) * vload_first(b + i, n - i);
    return vsum(even + odd);
}

LEAF float AT(row_sum)(const float *x, int n) {
    vfloat sum = {0};
    for (int i = 0; i < n; i += LANES) sum += vload_first(x + i, n - i);
    return vsum(sum);
}

/* y += scale x */
LEAF void AT(row_add)(float *y, const float *x, float scale, int n) {
    for (int i = 0; i < n; i += LANES)
        vstore_first(y + i, vload_first(y + i, n - i) + scale * vload_first(x + i, n - i), n - i);
}

/* y[i] += start + i step */
LEAF void AT(row_add_line)(float *y, float start, float step, int n) {
    for (int i = 0; i < n; i += LANES)
        vstore_first(y + i, vload_first(y + i, n - i) + (start + (viota + (float)i) * step), n - i);
}

/* y[i] *= start + i step */
LEAF void AT(row_scale_line)(float *y, float start, float step, int n) {
    for (int i = 0; i < n; i += LANES)
        vstore_first(y + i, vload_first(y + i, n - i) * (start + (viota + (float)i) * step), n - i);
}

/* y = e^(scale x) */
LEAF void AT(row_exp)(float *y, const float *x, float scale, int n) {
    for (int i = 0; i < n; i += LANES)
        vstore_first(y + i, vexp(scale * vload_first(x + i, n - i)), n - i);
}

/* y = scale ln(x), for positive x */
LEAF void AT(row_log)(float *y, const float *x, float scale, int n) {
    for (int i = 0; i < n; i += LANES)
        vstore_first(y + i, scale * vlog(vload_first(x + i, n - i)), n - i);
}

/* y = x M, where y and M's rows are padded to `stride`, a multiple of MOST_LANES. */
LEAF void AT(row_times_matrix)(float *y, const float *x, const float *matrix, int rows, int stride) {
    for (int j = 0; j < stride; j += LANES) {
        vfloat sums[4] = {0};
        int i = 0;
        for (; i + 4 <= rows; i += 4)
            for (int k = 0; k < 4; k++) sums[k] += x[i + k] * vload(matrix + (i + k) * stride + j);
        for (; i < rows; i++) sums[0] += x[i] * vload(matrix + i * stride + j);
        vstore(y + j, (sums[0] + sums[1]) + (sums[2] + sums[3]));
    }
}
#endif
