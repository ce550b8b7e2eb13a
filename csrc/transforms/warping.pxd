from base.arena cimport Arena
from engine.transform cimport Frame, Transform
from kernels.dfw cimport Warp


cdef struct Warping:
    Transform transform
    int points
    float top_hz


cdef extern nogil:
    Warping* warping_new(Arena* arena, Py_ssize_t size, int sample_rate) noexcept
    float warping_sharpening(double move) noexcept
    void warping_warp(const Warping* self, Frame* frame, Warp warp, float sharpening) noexcept
    void warping_scale(const Warping* self, Frame* frame, float ratio) noexcept
