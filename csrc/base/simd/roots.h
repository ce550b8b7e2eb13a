/* Roots of z^order + a[1] z^(order - 1) + ... + a[order]. */
#ifndef LANES
#include "batch.h"
#define LOOPS "roots.h"
#include "each_level.h"
#else

/* One round of Aberth's iteration: z -= p / (p' - p sum(1 / (z - others))). A root stays where it
 * is once its step is under `tolerance` times its size. Returns whether any moved. */
LEAF int AT(refine_roots)(Row *re, Row *im, Row *a, int order, double tolerance) {
    long long moved = 0;
    for (int i = 0; i < order; i++) {
        Row pr, pi = {0}, dr = {0}, di = {0};
        EACH_FRAME pr[f] = 1;
        for (int j = 1; j <= order; j++) EACH_FRAME {
            double x = re[i][f], y = im[i][f];
            double slope = dr[f] * x - di[f] * y + pr[f], value = pr[f] * x - pi[f] * y + a[j][f];
            di[f] = dr[f] * y + di[f] * x + pi[f];
            pi[f] = pr[f] * y + pi[f] * x;
            dr[f] = slope;
            pr[f] = value;
        }
        for (int j = 0; j < order; j++)
            if (j != i) EACH_FRAME {
                double x = re[i][f] - re[j][f], y = im[i][f] - im[j][f], scale = 1 / (x * x + y * y);
                dr[f] -= (pr[f] * x + pi[f] * y) * scale;
                di[f] -= (pi[f] * x - pr[f] * y) * scale;
            }
        for (int f = 0; f < BATCH; f++) {
            double scale = 1 / (dr[f] * dr[f] + di[f] * di[f]);
            double x = (pr[f] * dr[f] + pi[f] * di[f]) * scale;
            double y = (pi[f] * dr[f] - pr[f] * di[f]) * scale;
            double size = re[i][f] * re[i][f] + im[i][f] * im[i][f] + tolerance;
            long long moves = x * x + y * y > tolerance * tolerance * size;
            re[i][f] -= moves ? x : 0;
            im[i][f] -= moves ? y : 0;
            moved |= moves;
        }
    }
    return moved != 0;
}

#endif
