/* Which instruction set the leaf loops use: the CPU's best, or a lower one named by PYVT_SIMD. */
#ifndef PYVT_LEVEL_H
#define PYVT_LEVEL_H

#include <stdlib.h>
#include <string.h>

enum { MOST_LANES = 16 }; /* floats in the widest vector: pad buffers to a multiple of it */

static const char *const simd_names[] = {"baseline", "avx2", "avx512"};
static int simd_best, simd_level;

#ifdef __x86_64__
__attribute__((constructor)) static void choose_simd_level(void) {
    const char *wanted = getenv("PYVT_SIMD");
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        simd_best = 1 + (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                         __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"));
    simd_level = simd_best;
    for (int level = 0; wanted && level < simd_best; level++)
        if (!strcmp(wanted, simd_names[level])) simd_level = level;
}
#define CHOSEN(name) \
    (simd_level == 2 ? name##_avx512 : simd_level == 1 ? name##_avx2 : name##_baseline)
#else
#define CHOSEN(name) name##_baseline
#endif

#endif
