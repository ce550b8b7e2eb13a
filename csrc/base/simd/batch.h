/* Recursions that can't be vectorised within a frame run on BATCH frames side by side. */
#ifndef PYVT_BATCH_H
#define PYVT_BATCH_H

#include <stddef.h>

enum { BATCH = 16, MAX_ORDER = 64 };

/* One coefficient of each frame in the batch. */
typedef double Row[BATCH] __attribute__((aligned(64)));

#define EACH_FRAME _Pragma("omp simd") for (int f = 0; f < BATCH; f++)

/* Turns the first BATCH frames into rows. If there are fewer, the last is repeated. */
static inline void gather(Row *rows, const double *frames, ptrdiff_t count, int width) {
    for (int f = 0; f < BATCH; f++)
        for (int i = 0; i < width; i++) rows[i][f] = frames[(f < count ? f : count - 1) * width + i];
}

static inline void scatter(double *frames, Row *rows, ptrdiff_t count, int width) {
    for (int f = 0; f < BATCH && f < count; f++)
        for (int i = 0; i < width; i++) frames[f * width + i] = rows[i][f];
}

#endif
