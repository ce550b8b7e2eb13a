/* A row times a matrix of bytes. The sums are integers, so every instruction set agrees. */
#ifndef LANES
#define LOOPS "layer.h"
#define PANEL 32 /* outputs whose weights lie together: for each pair of inputs, PANEL pairs */
#include "each_level.h"
#else

/* For each lane, its pair of weights times the pair of inputs. */
INLINE vint AT(pair_products)(const int8_t *weights, const int16_t *pair) {
    int32_t both;
    memcpy(&both, pair, sizeof both);
#if LANES == 16
    __m512i wide = _mm512_cvtepi8_epi16(_mm256_loadu_si256((const __m256i *)weights));
    return (vint)_mm512_madd_epi16(wide, _mm512_set1_epi32(both));
#elif LANES == 8
    __m256i wide = _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)weights));
    return (vint)_mm256_madd_epi16(wide, _mm256_set1_epi32(both));
#elif defined(__x86_64__)
    __m128i bytes = _mm_loadl_epi64((const __m128i *)weights);
    __m128i wide = _mm_srai_epi16(_mm_unpacklo_epi8(bytes, bytes), 8);
    return (vint)_mm_madd_epi16(wide, _mm_set1_epi32(both));
#else
    vint even = {weights[0], weights[2], weights[4], weights[6]};
    vint odd = {weights[1], weights[3], weights[5], weights[7]};
    return even * pair[0] + odd * pair[1];
#endif
}

/* Rounds x to integers within +-most, and returns the size of their unit. NaN becomes -most. */
LEAF float AT(quantise)(int16_t *out, const float *x, float most, int n) {
    typedef int16_t vshort __attribute__((vector_size(2 * LANES)));
    vfloat peaks = vsplat(1e-20f);
    float peak = 0;
    for (int i = 0; i < n; i += LANES) peaks = vmax(vabs(vload_first(x + i, n - i)), peaks);
    for (int i = 0; i < LANES; i++) peak = peaks[i] > peak ? peaks[i] : peak;
    for (int i = 0; i < n; i += LANES) {
        vfloat scaled = vmax(vload_first(x + i, n - i) * (most / peak), vsplat(-most));
        vshort whole = __builtin_convertvector((vint)(scaled + ROUNDER), vshort);
        memcpy(out + i, &whole, sizeof whole);
    }
    return peak / most;
}

/* The first place from `start` at which x is above `bound`, or n, which is whole vectors. */
LEAF int AT(first_above)(const float *x, float bound, int start, int n) {
    unsigned wanted = ~0u << start % LANES;
    for (int i = start - start % LANES; i < n; i += LANES, wanted = ~0u) {
        unsigned above = vbits(vload(x + i) > bound) & wanted;
        if (above) return i + __builtin_ctz(above);
    }
    return n;
}

/* y = biases + unit scales (x M), for whole panels of outputs. */
LEAF void AT(times_bytes)(float *y, const int16_t *x, float unit, const int8_t *matrix,
                          const float *scales, const float *biases, int pairs, int outputs) {
    for (int j = 0; j < outputs; j += PANEL) {
        vint sums[PANEL / LANES] = {0};
#pragma GCC unroll 4
        for (int i = 0; i < pairs; i++, matrix += 2 * PANEL)
            for (int k = 0; k < PANEL / LANES; k++)
                sums[k] += AT(pair_products)(matrix + 2 * LANES * k, x + 2 * i);
        for (int k = 0, at = j; k < PANEL / LANES; k++, at += LANES)
            vstore(y + at, vload(biases + at) + unit * vload(scales + at) * vto_float(sums[k]));
    }
}
#endif
