/* Measuring a hop's loudness. */
#ifndef LANES
#define LOOPS "leveller.h"
#include "each_level.h"
#else

/* The energy of x[i + lag] - emphasis x[i], within n samples. */
LEAF float AT(emphasised_energy)(const float *x, int lag, float emphasis, int n) {
    vfloat sum = {0}, v;
    int i = 0;
    for (n -= lag; i + LANES <= n; i += LANES)
        v = vload(x + i + lag) - emphasis * vload(x + i), sum += v * v;
    v = vload_first(x + i + lag, n - i) - emphasis * vload_first(x + i, n - i);
    return vsum(sum + v * v);
}
#endif
