/* The vocabulary of leaf loops: vectors of LANES floats, on GCC's and Clang's vector extensions. */
#if LANES == 4
#ifdef __x86_64__
#include <immintrin.h>
#endif
#define vfloat AT(vfloat)
#define vint AT(vint)
#define vload AT(vload)
#define vstore AT(vstore)
#define vload_first AT(vload_first)
#define vstore_first AT(vstore_first)
#define vsplat AT(vsplat)
#define vselect AT(vselect)
#define vmin AT(vmin)
#define vmax AT(vmax)
#define vabs AT(vabs)
#define vsqrt AT(vsqrt)
#define vsum AT(vsum)
#define vbits AT(vbits)
#define vexp AT(vexp)
#define vlog AT(vlog)
#define vcos_turns AT(vcos_turns)
#define LANE_PLUS(i, s) ((i) + (s))
#define LANE_XOR(i, s) ((i) ^ (s))
#define viota ((vfloat){EACH_LANE(LANE_PLUS, 0)})
#define vto_float(v) __builtin_convertvector(v, vfloat)
#define vto_int(v) __builtin_convertvector(v, vint)
/* Lane i of the result is lane f(i, s) of a followed by b. */
#ifdef __clang__
#define vshuffle(a, b, f, s) __builtin_shufflevector(a, b, EACH_LANE(f, s))
#else
#define vshuffle(a, b, f, s) __builtin_shuffle(a, b, (vint){EACH_LANE(f, s)})
#endif
/* Adding this rounds a float under 2^22 to an integer, which then sits in its low bits. */
#define ROUNDER 12582912.0f
#endif

#undef X86
#if LANES == 16
#define X86(name) _mm512_##name##_ps
#elif LANES == 8
#define X86(name) _mm256_##name##_ps
#elif defined(__x86_64__)
#define X86(name) _mm_##name##_ps
#endif

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));

INLINE vfloat vload(const float *p) {
    vfloat v;
    memcpy(&v, p, sizeof v);
    return v;
}
INLINE void vstore(float *p, vfloat v) { memcpy(p, &v, sizeof v); }
INLINE vfloat vsplat(float x) { return x - (vfloat){0}; }
INLINE vfloat vabs(vfloat v) { return (vfloat)((vint)v & 0x7fffffff); }
INLINE vfloat vselect(vint mask, vfloat yes, vfloat no) {
    return (vfloat)((mask & (vint)yes) | (~mask & (vint)no));
}

/* The first n lanes, for n from 0 up. The others are zero, and their memory is left alone. */
INLINE vfloat vload_first(const float *p, ptrdiff_t n) {
    if (n >= LANES) return vload(p);
#if LANES == 16
    return _mm512_maskz_loadu_ps((1u << n) - 1, p);
#elif LANES == 8
    return _mm256_maskload_ps(p, (__m256i)(viota < (float)n));
#else
    return (vfloat){n > 0 ? p[0] : 0, n > 1 ? p[1] : 0, n > 2 ? p[2] : 0, 0};
#endif
}
INLINE void vstore_first(float *p, vfloat v, ptrdiff_t n) {
    if (n >= LANES) vstore(p, v);
#if LANES == 16
    else _mm512_mask_storeu_ps(p, (1u << n) - 1, v);
#else
    else for (int i = 0; i < n; i++) p[i] = v[i];
#endif
}

/* vmin and vmax give b where either is NaN. vbits has bit i set where lane i of the mask is. */
#ifdef X86
INLINE vfloat vmin(vfloat a, vfloat b) { return X86(min)(a, b); }
INLINE vfloat vmax(vfloat a, vfloat b) { return X86(max)(a, b); }
INLINE vfloat vsqrt(vfloat v) { return X86(sqrt)(v); }
#if LANES == 16
INLINE unsigned vbits(vint mask) { return _mm512_movepi32_mask((__m512i)mask); }
#else
INLINE unsigned vbits(vint mask) { return X86(movemask)((vfloat)mask); }
#endif
#else
INLINE vfloat vmin(vfloat a, vfloat b) { return vselect(a < b, a, b); }
INLINE vfloat vmax(vfloat a, vfloat b) { return vselect(a > b, a, b); }
INLINE vfloat vsqrt(vfloat v) { return (vfloat){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])}; }
INLINE unsigned vbits(vint m) { return (m[0] & 1) | (m[1] & 2) | (m[2] & 4) | (m[3] & 8); }
#endif

INLINE float vsum(vfloat v) {
    if (LANES > 8) v += vshuffle(v, v, LANE_XOR, 8 % LANES);
    if (LANES > 4) v += vshuffle(v, v, LANE_XOR, 4 % LANES);
    v += vshuffle(v, v, LANE_XOR, 2);
    return v[0] + v[1];
}

/* e^x = 2^k e^r with |r| <= ln(2) / 2, by Taylor's series. x is held within +-87. */
INLINE vfloat vexp(vfloat x) {
    x = vmin(vmax(x, vsplat(-87)), vsplat(87));
    vfloat k = x * 1.44269504f + ROUNDER, whole = k - ROUNDER;
    vfloat r = x - whole * 0.693359375f + whole * 2.12194440e-4f;
    vfloat p = 1 / 24.f + r * (1 / 120.f + r * (1 / 720.f));
    p = 1 + r * (1 + r * (0.5f + r * (1 / 6.f + r * p)));
    return p * (vfloat)((((vint)k + 127) & 0xff) << 23);
}

/* ln(x) = k ln(2) + 2 atanh((m - 1) / (m + 1)) with m within sqrt(2) of 1, for normal x > 0. */
INLINE vfloat vlog(vfloat x) {
    vint k = ((vint)x - 0x3f3504f3) >> 23;
    vfloat m = (vfloat)((vint)x - k * 0x800000), z = (m - 1) / (m + 1), zz = z * z;
    return vto_float(k) * 0.693147181f + z * (2 + zz * (2 / 3.f + zz * (2 / 5.f + zz * (2 / 7.f))));
}

/* cos(2 pi x) = sin(2 pi (1/4 - |x|)) once x is within half a turn, by Taylor's series. */
INLINE vfloat vcos_turns(vfloat x) {
    vfloat r = 6.28318531f * (0.25f - vabs(x - ((x + ROUNDER) - ROUNDER))), rr = r * r;
    vfloat p = -1 / 5040.f + rr * (1 / 362880.f - rr * (1 / 39916800.f));
    return r + r * rr * (-1 / 6.f + rr * (1 / 120.f + rr * p));
}
