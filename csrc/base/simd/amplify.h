/* out = gain * in, with NaN and infinity as 0 and the rest within +-LOUDEST. in may be out. */
#ifndef LANES
#define LOUDEST 4294967296.0f /* 2^32: unscaled int32 audio fits, and its square is still a float */
#define LOOPS "amplify.h"
#include "each_level.h"
#else
LEAF void AT(amplify)(const float *in, float *out, ptrdiff_t n, float gain) {
    for (ptrdiff_t i = 0; i < n; i += LANES) {
        vfloat x = vload_first(in + i, n - i);
        x = vselect(vabs(x) < INFINITY, x, vsplat(0)) * gain;
        vstore_first(out + i, vmin(vmax(x, vsplat(-LOUDEST)), vsplat(LOUDEST)), n - i);
    }
}
#endif
