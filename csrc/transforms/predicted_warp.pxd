from base.reader cimport Reader
from kernels.regression cimport Regression


cdef struct PredictedWarp:
    Regression formants  # the source's and the target's, in kHz, from a frame's first inputs
    int points, size  # of the envelope that is warped, and of a mel-cepstrum
    Py_ssize_t scratch_size  # floats, zero at first
    float width_hz
    float* grid
    float* mean  # the mel-cepstrum that stays where it is
    float* to_cepstra
    float* from_cepstra


cdef extern nogil:
    void predicted_warp_read(PredictedWarp* self, Reader* reader) noexcept
    void predicted_warp_move(
        const PredictedWarp* self, const float* inputs, float* cepstrum, bint to_target,
        float* scratch,
    ) noexcept
