/* Dynamic time warping, LANES rows at a time.
 *
 * total[i][j] = distance(x[i], y[j]) + min(total[i-1][j-1], total[i-1][j], total[i][j-1])
 *
 * Cells on an anti-diagonal don't depend on each other, so at step t lane l holds column t - l.
 */
#ifndef LANES
enum { COLUMNS = 8 }; /* distances summed at once: enough to hide a multiply-add's latency */
#define LANE_BEFORE(i, s) ((i) ? (i) - 1 : (s))
#define LANE_IF_BIT(i, s) ((i) & (s) ? (i) + LANES : (i))
#define LOOPS "dtw.h"
#include "each_level.h"
#else

LEAF int AT(strip_rows)(void) { return LANES; }

/* From each lane's frame to y's frames from `column` on; infinite outside the lane's window. */
INLINE void AT(distances)(vfloat *out, const float *lanes, const float *y, ptrdiff_t dims,
                          int column, int columns, vint first, vint stop) {
    const float *frame[COLUMNS];
    vfloat sum[COLUMNS] = {0};
    for (int c = 0; c < COLUMNS; c++)
        frame[c] = y + dims * (column + c < columns ? column + c : columns - 1);
    for (ptrdiff_t d = 0; column < columns && d < dims; d++)
        for (int c = 0; c < COLUMNS; c++) {
            vfloat difference = vload(lanes + d * LANES) - frame[c][d];
            sum[c] += difference * difference;
        }
    for (int c = 0; c < COLUMNS; c++)
        out[c] = vselect((first <= column + c) & (stop > column + c), vsqrt(sum[c]), vsplat(INFINITY));
}

/* Delays lane l by l steps, one binary digit of l at a time. */
INLINE vfloat AT(skew)(vfloat v, vfloat (*past)[COLUMNS], int c) {
#define DELAY(digit)                                                              \
    if (1 << digit < LANES) {                                                     \
        vfloat older = past[digit][c % (1 << digit)];                             \
        past[digit][c % (1 << digit)] = v;                                        \
        v = vshuffle(v, older, LANE_IF_BIT, 1 << digit);                          \
    }
    DELAY(0) DELAY(1) DELAY(2) DELAY(3)
#undef DELAY
    return v;
}

/* Fills a strip of up to LANES rows, where row r spans the columns firsts[r] to stops[r] - 1.
 *
 * `edge` holds the totals of the row above, and gets those of the strip's last row. `offset` is
 * taken off the former, and the least of the latter is returned as the next offset, so totals stay
 * small enough for floats. Each step appends 2 LANES bits to `moves`: the lanes that beat the
 * diagonal, then the lanes where left beats up. `lanes` is scratch for dims x LANES floats.
 */
LEAF float AT(fill_strip)(const float *x, int rows, const float *y, ptrdiff_t dims,
                          const int *firsts, const int *stops, float *edge, float offset,
                          uint8_t *moves, float *lanes) {
    vint first = {0}, stop = {0};
    for (int r = 0; r < rows; r++) {
        first[r] = firsts[r], stop[r] = stops[r];
        for (ptrdiff_t d = 0; d < dims; d++) lanes[d * LANES + r] = x[r * dims + d];
    }
    int columns = stops[rows - 1];
    vfloat left = vsplat(INFINITY), least = left, diagonal = left, past[4][COLUMNS];
    for (int digit = 0; digit < 4; digit++)
        for (int c = 0; c < COLUMNS; c++) past[digit][c] = left;
    diagonal[0] = edge[firsts[0] - 1] - offset;

    for (int t = firsts[0]; t < columns + LANES - 1; t += COLUMNS) {
        vfloat distance[COLUMNS];
        AT(distances)(distance, lanes, y, dims, t, columns, first, stop);
#pragma GCC unroll 8
        for (int c = 0; c < COLUMNS; c++, moves += LANES / 4) {
            vfloat up = vshuffle(left, vsplat(edge[t + c] - offset), LANE_BEFORE, LANES);
            vfloat best = vmin(vmin(left, diagonal), up);
            uint32_t bits = vbits(best < diagonal) | vbits(left < up) << LANES;
            memcpy(moves, &bits, LANES / 4);
            left = best + AT(skew)(distance[c], past, c);
            diagonal = up;
            least = vmin(least, left);
            edge[t + c - (LANES - 1)] = left[LANES - 1];
        }
    }
    return least[LANES - 1];
}

LEAF float AT(distance)(const float *a, const float *b, ptrdiff_t dims) {
    vfloat sum = {0};
    for (ptrdiff_t d = 0; d < dims; d += LANES) {
        vfloat difference = vload_first(a + d, dims - d) - vload_first(b + d, dims - d);
        sum += difference * difference;
    }
    return sqrtf(vsum(sum));
}
#endif
