/* Reading a spectrum between its bins. */
#ifndef LANES
#define LOOPS "dfw.h"
#include "each_level.h"
#else

/* out[i] = start + i slope */
LEAF void AT(fill_line)(float *out, ptrdiff_t count, float start, float slope) {
    for (ptrdiff_t i = 0; i < count; i += LANES)
        vstore_first(out + i, start + (viota + (float)i) * slope, count - i);
}

/* values[index]. Where the lanes lie close together, a shuffle is several times faster. */
INLINE void AT(neighbours)(const float *values, ptrdiff_t count, vint index, vfloat *low,
                           vfloat *high) {
#if LANES > 4
    int first = index[0] < count - 2 * LANES - 1 ? index[0] : count - 2 * LANES - 1;
    vint near = index - first;
    if (first >= 0 && !vbits((near & -2 * LANES) != 0)) {
        vfloat *out[] = {low, high};
        for (int next = 0; next < 2; next++) {
            vfloat a = vload(values + first + next), b = vload(values + first + next + LANES);
#if LANES == 16
            *out[next] = _mm512_permutex2var_ps(a, (__m512i)near, b);
#else
            *out[next] = _mm256_blendv_ps(_mm256_permutevar8x32_ps(a, (__m256i)near),
                                          _mm256_permutevar8x32_ps(b, (__m256i)near),
                                          (vfloat)(near << 28));
#endif
        }
        return;
    }
#endif
#define LANE_VALUE(i, s) values[index[i] + s]
    *low = (vfloat){EACH_LANE(LANE_VALUE, 0)}, *high = (vfloat){EACH_LANE(LANE_VALUE, 1)};
#undef LANE_VALUE
}

/* Replaces each of `count` fractional indices by the line between its neighbours among as many
 * `values`, at least two. Indices are held within the ends. Returns whether `values` are finite. */
LEAF int AT(interpolate)(const float *values, float *indices, ptrdiff_t count) {
    vfloat last = vsplat(count - 1), zeros = {0};
    vint broken = {0};
    for (ptrdiff_t i = 0; i < count; i += LANES) {
        ptrdiff_t lanes = count - i;
        vfloat at = vload_first(indices + i, lanes), low, high;
        if (lanes < LANES) at = vselect(viota < (float)lanes, at, vsplat(indices[count - 1]));
        at = vmin(vmax(at, zeros), last);
        vint index = vto_int(vmin(at, last - 1));
        AT(neighbours)(values, count, index, &low, &high);
        vfloat share = at - vto_float(index);
        vstore_first(indices + i, (1 - share) * low + share * high, lanes);
        broken |= (vint)(vload_first(values + i, lanes) * 0);
    }
    return !vbits((broken & 0x7fffffff) != 0);
}
#endif
