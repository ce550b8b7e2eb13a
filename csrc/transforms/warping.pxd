from analysis.grid cimport MOST_POINTS
from base.arena cimport Arena
from engine.transform cimport Frame, Transform
from kernels.dfw cimport Warp


cdef struct Warping:
    Transform transform
    int points
    float top_hz
    float places[MOST_POINTS]  # of the present warp
    float ratio  # that `warping_scale` made them for


cdef extern nogil:
    Warping* warping_new(Arena* arena, Py_ssize_t size, int sample_rate) noexcept
    float warping_sharpening(double move) noexcept
    void warping_set(Warping* self, Warp warp) noexcept
    void warping_warp(const Warping* self, Frame* frame, float sharpening) noexcept
    void warping_scale(Warping* self, Frame* frame, float ratio) noexcept
