/* Line spectral pairs: the angles of the roots of A(z) +- z^-(order + 1) A(1/z). */
#ifndef LANES
#include "batch.h"
#define LOOPS "lsp.h"
#define PI 3.14159265358979323846
enum { MAX_PAIRS = MAX_ORDER / 2 }; /* of roots in one of the two polynomials */
enum { MOST_SWEEPS = 30 }; /* for one eigenvalue, which takes about three */
#include "each_level.h"
#else

/* One QL sweep with Wilkinson's shift, in the root-free form of Reinsch. Frames whose
 * e[0] has vanished are left alone, so that no frame's result depends on its neighbours. */
INLINE int AT(sweep)(Row *d, Row *e, int n) {
    const double vanished = 1e-26, nudge = 1e-40; /* the nudge keeps divisors from zero */
    Row first, shift, pivot, gamma, p, s;
    long long busy = 0;
    for (int f = 0; f < BATCH; f++) busy |= e[0][f] > vanished;
    if (!busy) return 0;
    EACH_FRAME {
        double half = (d[1][f] - d[0][f]) / 2;
        first[f] = e[0][f];
        shift[f] = d[0][f] - e[0][f] / (half + copysign(sqrt(half * half + e[0][f] + nudge), half));
        pivot[f] = gamma[f] = d[n - 1][f] - shift[f] + nudge;
        p[f] = gamma[f] * gamma[f];
        s[f] = 0;
    }
    for (int i = n - 2; i >= 0; i--) EACH_FRAME {
        double coupling = e[i][f] + nudge, r = p[f] + coupling, inverse = 1 / r;
        double q = d[i][f] - shift[f] - coupling / pivot[f];
        pivot[f] = q + copysign(nudge, q);
        double next = p[f] * inverse * pivot[f];
        double new_d = gamma[f] + d[i][f] - next, new_e = s[f] * r;
        double old_d = d[i + 1][f], old_e = e[i + 1][f];
        d[i + 1][f] = first[f] > vanished ? new_d : old_d;
        e[i + 1][f] = first[f] > vanished ? new_e : old_e;
        s[f] = coupling * inverse;
        gamma[f] = next;
        p[f] = next * pivot[f];
    }
    EACH_FRAME {
        double new_d = shift[f] + gamma[f], new_e = s[f] * p[f], old_d = d[0][f];
        d[0][f] = first[f] > vanished ? new_d : old_d;
        e[0][f] = first[f] > vanished ? new_e : 0;
    }
    return 1;
}

/* Replaces d[0..n), the diagonal of a symmetric tridiagonal matrix, with its eigenvalues. e[0..n)
 * holds the squares of the next diagonal, then one spare row. */
LEAF void AT(eigenvalues)(Row *d, Row *e, int n) {
    for (int i = 0; i + 1 < n; i++)
        for (int sweeps = 0; sweeps < MOST_SWEEPS && AT(sweep)(d + i, e + i, n - i); sweeps++) {}
}

/* Replaces each x = 2 + 2 cos(w) with w, in rising order. w = 16 atan(t), by Taylor's series. */
LEAF void AT(sorted_angles)(Row *x, int n) {
    for (int i = 0; i < n; i++) {
        EACH_FRAME {
            double held = fabs(x[i][f]) < 4 ? fabs(x[i][f]) : 4;
            double t = sqrt(4 - held) / (2 + sqrt(held)), series = 0;
            t /= 1 + sqrt(1 + t * t);
            t /= 1 + sqrt(1 + t * t);
#pragma GCC unroll 16
            for (int k = 21; k > 0; k -= 2) series = 1.0 / k - t * t * series;
            x[i][f] = 16 * t * series;
        }
        for (int j = i; j > 0; j--) EACH_FRAME {
            double u = x[j - 1][f], v = x[j][f], low = u < v ? u : v, high = v < u ? u : v;
            x[j - 1][f] = low;
            x[j][f] = high;
        }
    }
}

/* Multiplies the first half of a symmetric polynomial of even degree, p[0..half], by
 * 1 - 2 cos(w) z^-1 + z^-2, for |w| <= 2 pi. p[-1] must be zero. */
LEAF void AT(add_root_pair)(Row *p, int half, Row *w) {
    Row c;
    EACH_FRAME { /* -cos(w) = sin(x), by Taylor's series */
        double x = PI / 2 - fabs(PI - fabs(w[0][f])), series = 1;
#pragma GCC unroll 16
        for (int k = 20; k > 0; k -= 2) series = 1 - x * x * (1.0 / (k * (k + 1))) * series;
        c[f] = 2 * x * series;
        p[half + 1][f] = p[half - 1][f];
    }
    for (int i = half + 1; i > 0; i--) EACH_FRAME p[i][f] += c[f] * p[i - 1][f] + p[i - 2][f];
}

#endif
