/* Compiles the file named by LOOPS once for each instruction set. Such a file reads:
 *
 *     #ifndef LANES
 *     #define LOOPS "this_file.h"
 *     #include "each_level.h"
 *     #else
 *     LEAF float AT(dot)(const float *a, const float *b, int n) { ... }
 *     #endif
 *
 * and Cython declares the loop as `float dot "CHOSEN(dot)"(const float*, const float*, int)`.
 */
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "level.h"

#define LEAF static __attribute__((unused)) TARGET
#define INLINE static inline __attribute__((always_inline, unused)) TARGET

#define LANES 4
#define AT(name) name##_baseline
#define TARGET
#define EACH_LANE(f, s) f(0, s), f(1, s), f(2, s), f(3, s)
#include "one_level.h"

#ifdef __x86_64__
#define LANES 8
#define AT(name) name##_avx2
#define TARGET __attribute__((target("avx2,fma")))
#define EACH_LANE(f, s) f(0, s), f(1, s), f(2, s), f(3, s), f(4, s), f(5, s), f(6, s), f(7, s)
#include "one_level.h"

#define LANES 16
#define AT(name) name##_avx512
#define TARGET __attribute__((target("avx2,fma,avx512f,avx512dq,avx512vl,avx512bw")))
#define EACH_LANE(f, s)                                                                     \
    f(0, s), f(1, s), f(2, s), f(3, s), f(4, s), f(5, s), f(6, s), f(7, s), f(8, s), f(9, s), \
        f(10, s), f(11, s), f(12, s), f(13, s), f(14, s), f(15, s)
#include "one_level.h"
#endif

#define VECTOR_DEFINED
#undef LOOPS
