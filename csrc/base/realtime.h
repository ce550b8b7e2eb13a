/* What an audio thread needs and Cython can't say: atomics, and the floating-point mode. */
#ifndef PYVT_REALTIME_H
#define PYVT_REALTIME_H

#include <stdint.h>

static inline int try_acquire(int *flag) { return !__atomic_exchange_n(flag, 1, __ATOMIC_ACQUIRE); }
static inline void release(int *flag) { __atomic_store_n(flag, 0, __ATOMIC_RELEASE); }
static inline double load_number(double *place) {
    double value;
    __atomic_load(place, &value, __ATOMIC_RELAXED);
    return value;
}
static inline void store_number(double *place, double value) {
    __atomic_store(place, &value, __ATOMIC_RELAXED);
}

#if defined(__x86_64__)
#include <xmmintrin.h>
enum { FLUSH_TO_ZERO = 0x8040 }; /* MXCSR's FTZ and DAZ */
static inline uint64_t float_mode(void) { return _mm_getcsr(); }
static inline void set_float_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }
#elif defined(__aarch64__)
enum { FLUSH_TO_ZERO = 1 << 24 }; /* FPCR's FZ */
static inline uint64_t float_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static inline void set_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
enum { FLUSH_TO_ZERO = 0 };
static inline uint64_t float_mode(void) { return 0; }
static inline void set_float_mode(uint64_t mode) { (void)mode; }
#endif

#endif
