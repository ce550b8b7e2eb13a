"""A real FFT."""

from libc.math cimport M_PI, sin

from base.arena cimport arena_floats
from base.rows cimport MOST_LANES

cdef extern from "simd/fft.h" nogil:
    void real_fft "CHOSEN(real_fft)"(const float*, float*, float*, const float*, float*, int)
    void real_ifft "CHOSEN(real_ifft)"(
        const float*, const float*, float*, const float*, float*, int
    )


cdef void fft_init(Fft* self, Arena* arena, int least) noexcept nogil:
    """A transform of the first power of two that holds `least` samples, for one thread."""
    cdef int passes = 0
    self.size = 8 * MOST_LANES
    while self.size < least:
        self.size *= 2
    cdef int half = self.size // 2
    while 4 << 2 * passes <= half:
        passes += 1
    self.bins = half + 1
    self.work = arena_floats(arena, 4 * (half + MOST_LANES))
    self.table = arena_floats(arena, half + passes * 3 * half // 2)
    if self.table:
        fill_table(self.table, half, passes, self.work)


cdef void fill_table(float* row, int half, int passes, float* sines) noexcept nogil:
    """The factors that untangle a real spectrum, then each radix-4 pass's twiddles. Each row has
    its real parts first. `sines` is scratch for one turn, in steps of pi / half."""
    cdef int quarter = half // 2, count = half // 4, i, k, done, angle
    for i in range(quarter + 1):
        sines[i] = sines[half - i] = sin(M_PI * i / half)
    for i in range(1, half + 1):
        sines[half + i] = -sines[i]
    for i in range(quarter):
        row[i], row[quarter + i] = -sines[i], -sines[quarter + i]
    row += half
    for done in range(passes):
        for k in range(1, 4):
            for i in range(count):
                angle = 2 * k * (i >> 2 * done << 2 * done)
                row[i], row[count + i] = sines[angle + quarter], -sines[angle]
            row += 2 * count


cdef void fft_forward(Fft* self, const float* x, float* re, float* im) noexcept nogil:
    real_fft(x, re, im, self.table, self.work, self.size // 2)


cdef void fft_inverse(Fft* self, const float* re, const float* im, float* x) noexcept nogil:
    real_ifft(re, im, x, self.table, self.work, self.size // 2)
