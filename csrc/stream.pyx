"""Runs a node on blocks, one thread at a time, without the GIL."""

from cpython.buffer cimport PyBUF_RECORDS_RO, PyBuffer_Release, PyObject_GetBuffer
from libc.string cimport memmove, strcmp

from pyvt._native.arena cimport Arena
from pyvt._native.node cimport Node
from pyvt._native.realtime cimport (
    FLUSH_TO_ZERO, LOUDEST, amplify, float_mode, release, set_float_mode, try_acquire
)

import numpy as np

from pyvt.errors import Error

MAX_SAMPLE = LOUDEST

cdef object ndarray = np.ndarray, empty = np.empty
cdef object float32 = np.dtype(np.float32), float64 = np.dtype(np.float64)

cdef enum:
    SCRATCH_FRAMES = 4096  # a longer block that isn't interleaved float32 is converted by NumPy


cdef struct Block:
    char* data
    Py_ssize_t frames  # -1 if the array needs converting or refusing
    Py_ssize_t frame_step, channel_step  # in bytes
    bint doubles, interleaved


cdef Block layout(const Py_buffer* view, Py_ssize_t channels, bint channels_first) noexcept:
    cdef Block block = Block(<char*>view.buf, -1, 0, 0, view.itemsize == sizeof(double), False)
    cdef int time = view.ndim == 2 and channels_first
    # NumPy gives an unaligned array another format.
    if strcmp(view.format, "d" if block.doubles else "f") or not 1 <= view.ndim <= 2:
        return block
    if channels == (view.shape[1 - time] if view.ndim == 2 else 1):
        block.frames, block.frame_step = view.shape[time], view.strides[time]
        block.channel_step = view.strides[1 - time] if channels > 1 else sizeof(float)
        block.interleaved = (
            not block.doubles
            and block.channel_step == sizeof(float)
            and block.frame_step == channels * block.channel_step
        )
    return block


cdef void gather(Block block, float* frames, Py_ssize_t channels) noexcept nogil:
    cdef Py_ssize_t channel, i
    cdef char* sample
    for channel in range(channels):
        for i in range(block.frames):
            sample = block.data + channel * block.channel_step + i * block.frame_step
            frames[i * channels + channel] = (
                <float>(<double*>sample)[0] if block.doubles else (<float*>sample)[0]
            )


cdef void scatter(const float* frames, Block block, Py_ssize_t channels) noexcept nogil:
    cdef Py_ssize_t channel, i
    cdef char* sample
    for channel in range(channels):
        for i in range(block.frames):
            sample = block.data + channel * block.channel_step + i * block.frame_step
            (<float*>sample)[0] = frames[i * channels + channel]


cdef class Runner:
    """The native half of `Stream`, which converts or refuses the blocks that this can't read."""

    def __init__(self, Node root not None, bint channels_first):
        self.root = root
        self.channels_first = channels_first
        self._flat = root.channels == 1
        self.arena = Arena()
        self.scratch = self.arena.floats(SCRATCH_FRAMES * root.channels)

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
        if isinstance(block, ndarray) and (block.dtype is float32 or block.dtype is float64):
            if out is None:
                out = empty(block.shape, float32)
            if isinstance(out, ndarray) and out.dtype is float32:
                if self.process_arrays(block, out):
                    return out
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

    cdef bint process_arrays(self, block, out) except -1:
        """Process them as they lie, if that can be done."""
        cdef Py_buffer source, sink
        PyObject_GetBuffer(block, &source, PyBUF_RECORDS_RO)
        try:
            PyObject_GetBuffer(out, &sink, PyBUF_RECORDS_RO)
            try:
                return self.process_views(&source, &sink)
            finally:
                PyBuffer_Release(&sink)
        finally:
            PyBuffer_Release(&source)

    cdef bint process_views(self, const Py_buffer* source, const Py_buffer* sink) except -1:
        cdef Py_ssize_t channels = self.root.channels
        cdef Block block = layout(source, channels, self.channels_first)
        cdef Block out = layout(sink, channels, self.channels_first)
        cdef bint direct = block.interleaved and out.interleaved
        if sink.readonly or sink.ndim != source.ndim or out.frames != block.frames:
            return False
        if not (direct or 0 <= block.frames <= SCRATCH_FRAMES):
            return False
        self.claim()
        try:
            self._flat = source.ndim == 1
            with nogil:
                if direct:
                    self.run(<const float*>block.data, <float*>out.data, block.frames)
                else:
                    gather(block, self.scratch, channels)
                    self.run(self.scratch, self.scratch, block.frames)
                    scatter(self.scratch, out, channels)
        finally:
            self.leave()
        return True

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
