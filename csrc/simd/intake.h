/* DC that changes along a hop. */
#ifndef LANES
#define LOOPS "intake.h"
#include "each_level.h"
#else

/* y[i] += start + i step */
LEAF void AT(add_line)(float *y, float start, float step, int n) {
    for (int i = 0; i < n; i += LANES)
        vstore_first(y + i, vload_first(y + i, n - i) + (start + (viota + (float)i) * step), n - i);
}
#endif
