# The kernels, over batches of frames.

from base cimport fft
from base.arena cimport arena_take
from base.batch cimport BATCH
from base.rows cimport MOST_LANES
from kernels cimport dtw, lpc, lsp, passages, stabilize
from kernels.dfw cimport Warp, warp_spectrum
from kernels.psola cimport SINC_REACH, Span, overlap_add

cdef extern from "simd/level.h":
    const char* simd_names[3]
    int simd_best, simd_level

SIMD_LEVELS = tuple([simd_names[level].decode() for level in range(simd_best + 1)])
SIMD_LEVEL = SIMD_LEVELS[simd_level]
PSOLA_MARGIN = SINC_REACH


def align(
    const float[:, ::1] x, const float[:, ::1] y, const int[::1] firsts, const int[::1] stops
):
    """The cheapest path and its cost."""
    steps = np.empty((x.shape[0] + y.shape[0] - 1, 2), dtype=np.intp)
    cdef Py_ssize_t[:, ::1] path = steps
    cdef Owner memory = Owner()
    cdef Py_ssize_t start
    cdef double cost = 0
    cdef uint64_t mode = flush_to_zero()
    with nogil:
        start = dtw.dtw_align(
            &memory.arena, frames_of(x), frames_of(y), &firsts[0], &stops[0], &path[0, 0], &cost
        )
    set_float_mode(mode)
    memory.check()
    return steps[start:], cost


def shared_passages(
    const float[:, ::1] x, const float[:, ::1] y, const int[::1] firsts, const int[::1] stops,
    float chance, float linger, float opening,
):
    """The steps of the best passages, and their score."""
    steps = np.empty((x.shape[0] + y.shape[0], 2), dtype=np.intp)
    cdef Py_ssize_t[:, ::1] path = steps
    cdef Owner memory = Owner()
    cdef Py_ssize_t start
    cdef double score = 0
    with nogil:
        start = passages.passages_find(
            &memory.arena, frames_of(x), frames_of(y), &firsts[0], &stops[0],
            passages.Costs(chance, linger, opening), &path[0, 0], &score,
        )
    memory.check()
    return steps[start:], score


def coarsen(const float[:, ::1] x, Py_ssize_t factor):
    means = np.zeros(((x.shape[0] + factor - 1) // factor, x.shape[1]), dtype=np.float32)
    cdef float[:, ::1] out = means
    cdef uint64_t mode = flush_to_zero()
    with nogil:
        dtw.dtw_coarsen(frames_of(x), factor, &out[0, 0])
    set_float_mode(mode)
    return means


def surround(const Py_ssize_t[:, ::1] path, int factor, int radius, int rows, int columns):
    window = np.empty((2, rows), dtype=np.intc)
    cdef int[:, ::1] edges = window
    with nogil:
        dtw.dtw_surround(
            &path[0, 0], path.shape[0], factor, radius, rows, columns, &edges[0, 0], &edges[1, 0]
        )
    return window[0], window[1]


def warp_spectra(
    const float[:, ::1] spectra, const float[:, ::1] from_hz, const float[:, ::1] to_hz,
    float top_hz, const float[::1] grid_hz,
):
    """Each row warped by its row of knots, and whether all were finite. The grid may be None."""
    warped = np.empty((spectra.shape[0], spectra.shape[1]), dtype=np.float32)
    cdef float[:, ::1] out = warped
    cdef const float* points = NULL
    if grid_hz is not None:
        points = &grid_hz[0]
    cdef bint finite = True
    cdef Py_ssize_t frame
    cdef uint64_t mode = flush_to_zero()
    with nogil:
        for frame in range(spectra.shape[0]):
            finite &= warp_spectrum(
                &spectra[frame, 0], &out[frame, 0], spectra.shape[1], points,
                Warp(&from_hz[frame, 0], &to_hz[frame, 0], from_hz.shape[1], top_hz),
            )
    set_float_mode(mode)
    return warped, finite


def fit_lpc(const cython.floating[:, ::1] frames, double[:, ::1] out):
    """Fill `out` with each frame's predictor. Returns whether every frame's power was finite."""
    cdef Py_ssize_t count = frames.shape[0], length = frames.shape[1], first = 0
    cdef Owner memory = Owner()
    cdef double* scratch = <double*>arena_take(
        &memory.arena, (length + out.shape[1] + MOST_LANES) * sizeof(double)
    )
    cdef bint finite = True
    memory.check()
    with nogil:
        while first < count:
            finite &= lpc.fit_predictors(
                &out[first, 0], &frames[first, 0], cython.floating is double, count - first, length,
                out.shape[1] - 1, scratch,
            )
            first += BATCH
    return finite


def lpc_to_lsp(const double[:, ::1] a, double[:, ::1] out):
    cdef Py_ssize_t first = 0
    with nogil:
        while first < a.shape[0]:
            lsp.to_lsp(&out[first, 0], &a[first, 0], a.shape[0] - first, out.shape[1])
            first += BATCH


def lsp_to_lpc(const double[:, ::1] angles, double[:, ::1] out):
    cdef Py_ssize_t first = 0
    with nogil:
        while first < angles.shape[0]:
            lsp.to_lpc(&out[first, 0], &angles[first, 0], angles.shape[0] - first, angles.shape[1])
            first += BATCH


def stabilize_lsp(double[:, ::1] angles, double gap):
    cdef Py_ssize_t frame
    with nogil:
        for frame in range(angles.shape[0]):
            lsp.space_lsp(&angles[frame, 0], angles.shape[1], gap)


def stabilize_lpc(double[:, ::1] a):
    cdef Py_ssize_t first = 0
    with nogil:
        while first < a.shape[0]:
            stabilize.stabilize_predictors(&a[first, 0], a.shape[0] - first, a.shape[1] - 1)
            first += BATCH


def all_pole(const double[:, ::1] excitation, const double[:, ::1] a):
    """Filter `(frames, length)` pieces of one signal by 1 / A(z), each with its row of `a`."""
    cdef Py_ssize_t length = excitation.shape[1], order = a.shape[1] - 1, frame
    result = np.zeros(order + excitation.shape[0] * length)
    cdef double[::1] out = result
    with nogil:
        for frame in range(excitation.shape[0]):
            lpc.all_pole(
                &out[order + frame * length], &excitation[frame, 0], length, &a[frame, 0], order
            )
    return result[order:].reshape(-1, length)


def psola(const float[:, ::1] rows, const double[::1] marks, const double[::1] new_marks):
    """Each channel's row has PSOLA_MARGIN zeros at both ends."""
    cdef Py_ssize_t channel, frames = rows.shape[1] - 2 * SINC_REACH
    result = np.zeros((len(rows), frames), np.float32)
    cdef float[:, ::1] samples = result
    cdef uint64_t mode = flush_to_zero()
    with nogil:
        for channel in range(rows.shape[0]):
            overlap_add(
                Span(&samples[channel, 0], 0, frames),
                Span(<float*>&rows[channel, 0], -SINC_REACH, frames + SINC_REACH),
                &marks[0], marks.shape[0], &new_marks[0], new_marks.shape[0],
            )
    set_float_mode(mode)
    return result


@cython.final
cdef class Fft(Owner):
    """The engine's transform, of the first power of two that holds `least` samples."""

    cdef fft.Fft core

    def __init__(self, int least):
        fft.fft_init(&self.core, &self.arena, least)
        self.check()

    def spectra(self, const float[:, ::1] frames):
        """Re and im of each row, as (frames, 2, bins)."""
        result = np.empty((len(frames), 2, self.core.bins), np.float32)
        cdef float[:, :, ::1] parts = result
        cdef Py_ssize_t i
        with nogil:
            for i in range(frames.shape[0]):
                fft.fft_forward(&self.core, &frames[i, 0], &parts[i, 0, 0], &parts[i, 1, 0])
        return result
