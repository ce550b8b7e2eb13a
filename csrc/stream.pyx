"""Runs a node on blocks, one thread at a time, without the GIL."""

from cpython.buffer cimport PyBUF_RECORDS_RO, PyBuffer_Release, PyObject_GetBuffer
from libc.string cimport memmove, strcmp

from pyvt._native.node cimport Node
from pyvt._native.realtime cimport (
    FLUSH_TO_ZERO, LOUDEST, amplify, float_mode, release, set_float_mode, try_acquire
)

import numpy as np

from pyvt.errors import Error

MAX_SAMPLE = LOUDEST

cdef object ndarray = np.ndarray, empty = np.empty, float32 = np.dtype(np.float32)


cdef bint view_floats(array, Py_buffer* view) except -1:
    """Whether it is an array of aligned floats. If so, the caller must release `view`."""
    if not isinstance(array, ndarray) or array.dtype is not float32:
        return False
    PyObject_GetBuffer(array, view, PyBUF_RECORDS_RO)
    if strcmp(view.format, "f") == 0 and <size_t>view.buf % sizeof(float) == 0:
        return True
    PyBuffer_Release(view)
    return False


cdef class Runner:
    """The native half of `Stream`, which converts the blocks that aren't interleaved float32."""

    def __init__(self, Node root not None, bint channels_first):
        self.root = root
        self.channels_first = channels_first
        self._flat = root.channels == 1

    @property
    def latency(self):
        """Frames by which the output lags the input. It never changes."""
        return self.root.latency

    @property
    def channels(self):
        return self.root.channels

    def process(self, block, out=None):
        """Take any number of frames and return as many, `latency` frames late.

        Parameters
        ----------
        block : array
            `(frames, channels)`, or `(frames,)` for one channel. NaN and infinity are silence.
        out : float32 array, optional
            Where to put the result: an array of the block's shape, or the block itself.
        """
        cdef Py_buffer source
        if view_floats(block, &source):
            try:
                result = self.process_view(block, &source, out)
            finally:
                PyBuffer_Release(&source)
            if result is not None:
                return result
        return self._process_converted(block, out)

    def reset(self):
        """Forget all audio, and take the processor's present parameters without a ramp."""
        self.claim()
        try:
            self.root.reset()
        finally:
            self.leave()

    def _process_in_place(self, float[:, ::1] frames not None):
        self.claim()
        try:
            with nogil:
                self.run(&frames[0, 0], &frames[0, 0], frames.shape[0])
        finally:
            self.leave()

    cdef object process_view(self, block, const Py_buffer* source, out):
        """The result, or None if either array needs converting."""
        cdef Py_buffer sink
        cdef Py_ssize_t frames = self.interleaved_frames(source)
        if frames < 0:
            return None
        if out is None:
            out = empty(<object>frames if source.ndim == 1 else block.shape, float32)
        if not view_floats(out, &sink):
            return None
        try:
            if sink.readonly or sink.ndim != source.ndim:
                return None
            if self.interleaved_frames(&sink) != frames:
                return None
            self.claim()
            try:
                self._flat = source.ndim == 1
                with nogil:
                    self.run(<const float*>source.buf, <float*>sink.buf, frames)
            finally:
                self.leave()
        finally:
            PyBuffer_Release(&sink)
        return out

    cdef Py_ssize_t interleaved_frames(self, const Py_buffer* view) noexcept:
        """How many frames it holds, or -1 unless they are this stream's and lie in order."""
        cdef Py_ssize_t channels = self.root.channels, size = sizeof(float)
        cdef int time = view.ndim == 2 and self.channels_first
        if not 1 <= view.ndim <= 2 or channels != (view.shape[1 - time] if view.ndim == 2 else 1):
            return -1
        if view.strides[time] != channels * size or channels > 1 and view.strides[1 - time] != size:
            return -1
        return view.shape[time]

    cdef int claim(self) except -1:
        if not self.enter():
            raise Error("this stream is in use by another call: open one stream for each thread")
        return 0

    cdef bint enter(self) noexcept nogil:
        if not try_acquire(&self.busy):
            return False
        self.callers_mode = float_mode()
        set_float_mode(self.callers_mode | FLUSH_TO_ZERO)
        return True

    cdef void leave(self) noexcept nogil:
        set_float_mode(self.callers_mode)
        release(&self.busy)

    cdef int run(self, const float* source, float* out, Py_ssize_t frames) except -1 nogil:
        cdef Py_ssize_t count = frames * self.root.channels
        if frames == 0:
            return 0
        if source < out < source + count:  # a forward copy would overwrite what it has yet to read
            source = <const float*>memmove(out, source, count * sizeof(float))
        amplify(source, out, count, 1)
        return self.root.process(out, frames)
