"""The instruction sets that this CPU has, and the one in use."""

cdef extern from "simd/level.h":
    const char* simd_names[3]
    int simd_best, simd_level

LEVELS = tuple([simd_names[level].decode() for level in range(simd_best + 1)])
LEVEL = LEVELS[simd_level]
