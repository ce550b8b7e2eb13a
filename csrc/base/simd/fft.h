/* A real FFT of 2m points as a complex Stockham FFT of m points, with re and im kept apart. */
#ifndef LANES
#define LOOPS "fft.h"
#define ZIP_LOW(i, s) ((i) / (2 * (s)) * (s) + (i) % (s) + (i) / (s) % 2 * LANES)
#define ZIP_HIGH(i, s) (ZIP_LOW(i, s) + LANES / 2)
#define EVERY_OTHER(i, s) (2 * (i) + (s))
#define REVERSED(i, s) (LANES - 1 - (i))
/* Interleave the four vectors of v in runs of s lanes. */
#define STORE_ZIPPED(p, v, s)                                                                \
    do {                                                                                     \
        vfloat a = vshuffle(v[0], v[2], ZIP_LOW, s), b = vshuffle(v[1], v[3], ZIP_LOW, s);   \
        vfloat c = vshuffle(v[0], v[2], ZIP_HIGH, s), d = vshuffle(v[1], v[3], ZIP_HIGH, s); \
        vstore(p, vshuffle(a, b, ZIP_LOW, s));                                               \
        vstore(p + LANES, vshuffle(a, b, ZIP_HIGH, s));                                      \
        vstore(p + 2 * LANES, vshuffle(c, d, ZIP_LOW, s));                                   \
        vstore(p + 3 * LANES, vshuffle(c, d, ZIP_HIGH, s));                                  \
    } while (0)
#include "each_level.h"
#else

/* One radix-4 pass whose butterflies share a twiddle in runs of s. `gap` leads from re to im.
 * w holds six rows of m / 4: re and im of the three twiddles. */
INLINE void AT(radix4)(const float *x, float *y, const float *w, int m, int gap, int s, int zip) {
    const int q = m / 4;
    for (int i = 0; i < q; i += LANES) {
        vfloat r[4], j[4];
        for (int k = 0; k < 4; k++) r[k] = vload(x + i + k * q), j[k] = vload(x + gap + i + k * q);
        vfloat r0 = r[0] + r[2], r1 = r[0] - r[2], r2 = r[1] + r[3], r3 = r[1] - r[3];
        vfloat j0 = j[0] + j[2], j1 = j[0] - j[2], j2 = j[1] + j[3], j3 = j[1] - j[3];
        r[0] = r0 + r2, r[1] = r1 + j3, r[2] = r0 - r2, r[3] = r1 - j3;
        j[0] = j0 + j2, j[1] = j1 - r3, j[2] = j0 - j2, j[3] = j1 + r3;
        const int run = zip ? i : i & -s;
        if (zip || run)
            for (int k = 1; k < 4; k++) {
                const float *at = w + (2 * k - 2) * q + run;
                vfloat wr = zip ? vload(at) : vsplat(at[0]);
                vfloat wj = zip ? vload(at + q) : vsplat(at[q]), turned = r[k] * wr - j[k] * wj;
                j[k] = r[k] * wj + j[k] * wr, r[k] = turned;
            }
        float *to = y + i + 3 * run;
        if (zip == 1) {
            STORE_ZIPPED(to, r, 1);
            STORE_ZIPPED(to + gap, j, 1);
        } else if (zip) {
            STORE_ZIPPED(to, r, (LANES > 4 ? 4 : 1));
            STORE_ZIPPED(to + gap, j, (LANES > 4 ? 4 : 1));
        } else {
            for (int k = 0; k < 4; k++) vstore(to + k * s, r[k]), vstore(to + gap + k * s, j[k]);
        }
    }
}

/* Transforms x, with y as its other buffer, and returns the one that holds the result. */
LEAF float *AT(complex_fft)(float *x, float *y, const float *w, int m, int gap) {
    int s = 1;
    for (; 4 * s <= m; s *= 4, w += 6 * (m / 4)) {
        if (s == 1) AT(radix4)(x, y, w, m, gap, 1, 1);
        else if (s < LANES) AT(radix4)(x, y, w, m, gap, 4, 4);
        else AT(radix4)(x, y, w, m, gap, s, 0);
        float *done = y;
        y = x, x = done;
    }
    if (s < m)
        for (float *part = x; part <= x + gap; part += gap)
            for (int i = 0; i < s; i += LANES) {
                vfloat a = vload(part + i), b = vload(part + i + s);
                vstore(part + i, a + b), vstore(part + i + s, a - b);
            }
    return x;
}

/* out[k] = scale ((z[k] + z*[m-k]) + t[k] (z[k] - z*[m-k])) for k from 0 to m, which leads from
 * the packed spectrum to the real one and, with t conjugated by sign = -1, back. */
INLINE void AT(untangle)(const float *re, const float *im, float *out_re, float *out_im,
                         const float *t, int m, float sign, float scale) {
    for (int k = 0; k < m / 2; k += LANES) {
        const int mirror = m - k - (LANES - 1);
        vfloat ar = vload(re + k), aj = vload(im + k);
        vfloat br = vload(re + mirror), bj = vload(im + mirror);
        br = vshuffle(br, br, REVERSED, 0), bj = vshuffle(bj, bj, REVERSED, 0);
        vfloat tr = scale * vload(t + k), tj = scale * sign * vload(t + m / 2 + k);
        vfloat er = scale * (ar + br), ej = scale * (aj - bj), dr = ar - br, dj = aj + bj;
        vfloat pr = tr * dr - tj * dj, pj = tr * dj + tj * dr, cr = er - pr, cj = pj - ej;
        vstore(out_re + k, er + pr), vstore(out_im + k, ej + pj);
        vstore(out_re + mirror, vshuffle(cr, cr, REVERSED, 0));
        vstore(out_im + mirror, vshuffle(cj, cj, REVERSED, 0));
    }
    out_re[m / 2] = 2 * scale * re[m / 2], out_im[m / 2] = -2 * scale * im[m / 2];
}

/* `table` holds t, then each pass's twiddles. `work` holds four rows of m + MOST_LANES. */
LEAF void AT(real_fft)(const float *x, float *re, float *im, const float *table, float *work, int m) {
    const int gap = m + MOST_LANES;
    for (int i = 0; i < m; i += LANES) {
        vfloat a = vload(x + 2 * i), b = vload(x + 2 * i + LANES);
        vstore(work + i, vshuffle(a, b, EVERY_OTHER, 0));
        vstore(work + gap + i, vshuffle(a, b, EVERY_OTHER, 1));
    }
    float *z = AT(complex_fft)(work, work + 2 * gap, table + m, m, gap);
    z[m] = z[0], z[gap + m] = z[gap];
    AT(untangle)(z, z + gap, re, im, table, m, 1, 0.5f);
}

/* Swapping re and im before and after a forward transform inverts it. */
LEAF void AT(real_ifft)(const float *re, const float *im, float *x, const float *table, float *work,
                        int m) {
    const int gap = m + MOST_LANES;
    AT(untangle)(re, im, work + gap, work, table, m, -1, 0.5f / m);
    const float *z = AT(complex_fft)(work, work + 2 * gap, table + m, m, gap);
    for (int i = 0; i < m; i += LANES) {
        vfloat a = vload(z + gap + i), b = vload(z + i);
        vstore(x + 2 * i, vshuffle(a, b, ZIP_LOW, 1));
        vstore(x + 2 * i + LANES, vshuffle(a, b, ZIP_HIGH, 1));
    }
}
#endif
