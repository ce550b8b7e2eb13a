/* Gaussian mixtures. A component's log density is constant - |z|^2 / 2, where z = W x - W mean and
 * W is the inverse of its covariance's lower Cholesky factor. */
#ifndef LANES
enum {
    TILE = 96, /* frames scored at once: whole registers at every level, and within the L1 cache */
    ROWS = 4,  /* rows of W applied at once; dimensions are padded to a multiple of it */
};
#define FARTHEST 1e30f /* |z|^2 stops here, so overflow and NaN never reach a posterior */
#define FAINTEST -60.f /* a log posterior below this gives 0, and so never a denormal */
#define LOOPS "gmm.h"
#include "each_level.h"
#else

/* One component's log densities for a tile, a frame in each lane. `tile` is (dims, TILE), and
 * `whitener` is (1 + dims, dims): -W mean, then W's columns. */
LEAF void AT(score_tile)(const float *tile, const float *whitener, ptrdiff_t dims, float constant,
                         float *scores) {
    enum { WIDE = LANES == 16 ? 6 : 3 }; /* ROWS x WIDE sums fill three quarters of the registers */
    for (int f = 0; f < TILE; f += WIDE * LANES) {
        float *squares = memset(scores + f, 0, WIDE * sizeof(vfloat));
        for (ptrdiff_t i = 0; i < dims; i += ROWS) {
            const float *w = whitener + i, *x = tile + f;
            vfloat z[ROWS][WIDE];
            for (int r = 0; r < ROWS; r++)
                for (int v = 0; v < WIDE; v++) z[r][v] = vsplat(w[r]);
#define ADD_COLUMN(first_row)                                                     \
    {                                                                             \
        w += dims;                                                                \
        _Pragma("GCC unroll 4") for (int r = first_row; r < ROWS; r++)            \
            _Pragma("GCC unroll 6") for (int v = 0; v < WIDE; v++)                \
                z[r][v] += w[r] * vload(x + v * LANES);                           \
        x += TILE;                                                                \
    }
            for (ptrdiff_t j = 0; j <= i; j++) ADD_COLUMN(0)
            ADD_COLUMN(1) ADD_COLUMN(2) ADD_COLUMN(3)
#undef ADD_COLUMN
#pragma GCC unroll 6
            for (int v = 0; v < WIDE; v++) {
                vfloat sum = vload(squares + v * LANES);
                for (int r = 0; r < ROWS; r++) sum += z[r][v] * z[r][v];
                vstore(squares + v * LANES, sum);
            }
        }
    }
    for (int f = 0; f < TILE; f += LANES)
        vstore(scores + f, constant - 0.5f * vmin(vload(scores + f), vsplat(FARTHEST)));
}

/* Turns (components, TILE) log densities into posteriors, and gives the log of each frame's sum. */
LEAF void AT(normalize_tile)(float *scores, ptrdiff_t components, float *log_sums) {
    for (int f = 0; f < TILE; f += LANES) {
        float *first = scores + f;
        vfloat best = vload(first), sum = {0};
        for (ptrdiff_t k = 0; k < components; k++) best = vmax(best, vload(first + k * TILE));
        for (ptrdiff_t k = 0; k < components; k++) {
            vfloat below = vload(first + k * TILE) - best;
            vfloat share = vselect(below > FAINTEST, vexp(vmax(below, vsplat(FAINTEST))), vsplat(0));
            vstore(first + k * TILE, share);
            sum += share;
        }
        vfloat scale = 1 / sum;
        for (ptrdiff_t k = 0; k < components; k++)
            vstore(first + k * TILE, vload(first + k * TILE) * scale);
        vstore(log_sums + f, best + vlog(sum));
    }
}

/* One frame's log densities, a component in each lane. For each MOST_LANES components, `whiteners`
 * holds each ROWS rows' share of -W mean, then their columns up to the diagonal block's last.
 *
 * A density only falls as rows are added, so a group is left once all of it is `margin` below the
 * best so far. The search starts at component `first`, and returns the best group's first. */
LEAF ptrdiff_t AT(score_frame)(const float *x, const float *whiteners, ptrdiff_t dims,
                               const float *constants, ptrdiff_t components, ptrdiff_t first,
                               float margin, float *scores) {
    enum { WIDE = MOST_LANES / LANES };
    const ptrdiff_t floats = dims * (dims + ROWS + 2) / 2; /* of each component */
    float best = -INFINITY;
    ptrdiff_t k = first, winner = first;
    do {
        const float *w = whiteners + k * floats;
        vfloat squares[WIDE] = {0};
        unsigned alive = 1;
        for (ptrdiff_t i = 0; i < dims && alive; i += ROWS) {
            vfloat z[ROWS * WIDE];
            for (int v = 0; v < ROWS * WIDE; v++, w += LANES) z[v] = vload(w);
            for (ptrdiff_t j = 0; j < i + ROWS; j++)
                for (int v = 0; v < ROWS * WIDE; v++, w += LANES) z[v] += x[j] * vload(w);
            for (int v = 0; v < ROWS * WIDE; v++) squares[v % WIDE] += z[v] * z[v];
            alive = 0;
            for (int v = 0; v < WIDE; v++) {
                vfloat score =
                    vload(constants + k + v * LANES) - 0.5f * vmin(squares[v], vsplat(FARTHEST));
                vstore(scores + k + v * LANES, score);
                alive |= vbits(score - best > -margin);
            }
        }
        for (ptrdiff_t lane = k; alive && lane < k + MOST_LANES && lane < components; lane++)
            if (scores[lane] > best) best = scores[lane], winner = k;
        k = k + MOST_LANES < components ? k + MOST_LANES : 0;
    } while (k != first);
    return winner;
}

/* y += weight (map[0] + sum of x[j] map[1 + j]), for rows of `width` floats in whole vectors. */
LEAF void AT(add_affine)(const float *x, const float *map, ptrdiff_t dims, ptrdiff_t width,
                         float weight, float *y) {
    for (ptrdiff_t i = 0; i < width; i += LANES) {
        vfloat sum[ROWS] = {vload(map + i)};
        for (ptrdiff_t j = 0; j < dims; j += ROWS)
            for (int r = 0; r < ROWS; r++) sum[r] += x[j + r] * vload(map + (1 + j + r) * width + i);
        vstore(y + i, vload(y + i) + weight * (sum[0] + sum[1] + sum[2] + sum[3]));
    }
}

/* Adds the sum of weight u u' over the chosen frames, with u = (frame - centre, 1), to the lower
 * triangle of the (width, width) `sums`. `batch` is scratch for (count, width) floats. */
LEAF void AT(add_moments)(const float *x, ptrdiff_t dims, const ptrdiff_t *chosen,
                          const float *weights, int count, const float *centre, ptrdiff_t width,
                          float *batch, double *sums) {
    enum { TALL = 8 };
    for (int n = 0; n < count; n++) {
        const float *frame = x + chosen[n] * dims;
        float root = sqrtf(weights[n]), *u = batch + n * width;
        for (ptrdiff_t d = 0; d < dims; d += LANES)
            vstore(u + d, root * (vload_first(frame + d, dims - d) - vload_first(centre + d, dims - d)));
        u[dims] = root;
    }
    for (ptrdiff_t i = 0; i <= dims; i += TALL)
        for (ptrdiff_t j = 0; j < i + TALL; j += LANES) {
            vfloat sum[TALL] = {0};
            float block[TALL][LANES];
            for (const float *u = batch; u < batch + count * width; u += width)
                for (int r = 0; r < TALL; r++) sum[r] += u[i + r] * vload(u + j);
            for (int r = 0; r < TALL; r++) vstore(block[r], sum[r]);
            for (int r = 0; r < TALL; r++)
#pragma omp simd
                for (int l = 0; l < LANES; l++) sums[(i + r) * width + j + l] += block[r][l];
        }
}

/* Row operations take (covariance, I) to (L', W) in place. Returns 0 unless positive definite. */
LEAF int AT(factorize)(double *upper, double *whitener, ptrdiff_t dims) {
    for (ptrdiff_t k = 0; k < dims; k++) {
        double *u = upper + k * dims, *w = whitener + k * dims;
        if (!(u[k] > 0)) return 0;
        double scale = 1 / sqrt(u[k]);
        w[k] = 1;
        for (ptrdiff_t j = 0; j < dims; j++) u[j] *= j < k ? 0 : scale, w[j] *= scale;
        for (ptrdiff_t i = k + 1; i < dims; i++) {
            double factor = u[i];
#pragma omp simd
            for (ptrdiff_t j = i; j < dims; j++) upper[i * dims + j] -= factor * u[j];
#pragma omp simd
            for (ptrdiff_t j = 0; j <= k; j++) whitener[i * dims + j] -= factor * w[j];
        }
    }
    return 1;
}
#endif
