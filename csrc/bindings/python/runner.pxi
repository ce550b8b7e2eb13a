# Runs a stream on arrays, one thread at a time, without the GIL.

from cpython.buffer cimport PyBUF_RECORDS_RO, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uintptr_t
from libc.string cimport strcmp

from base.realtime cimport LOUDEST
from graph.rehearsal cimport end_rehearsal, rehearse
from graph.stream cimport Stream, stream_enter, stream_leave, stream_open, stream_reset, stream_run

MAX_SAMPLE = LOUDEST

cdef object ndarray = np.ndarray, empty = np.empty
cdef object float32 = np.dtype(np.float32), float64 = np.dtype(np.float64)

cdef enum:
    SCRATCH_FRAMES = 4096  # a longer block that isn't interleaved float32 is converted by NumPy


cdef struct Layout:
    char* data
    Py_ssize_t frames  # -1 if the array needs converting or refusing
    Py_ssize_t frame_step, channel_step  # in bytes
    bint doubles, interleaved


cdef Layout layout(const Py_buffer* view, Py_ssize_t channels, bint channels_first) noexcept:
    cdef Layout block = Layout(<char*>view.buf, -1, 0, 0, view.itemsize == sizeof(double), False)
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


cdef void gather(Layout block, float* frames, Py_ssize_t channels) noexcept nogil:
    cdef Py_ssize_t channel, i
    cdef char* sample
    for channel in range(channels):
        for i in range(block.frames):
            sample = block.data + channel * block.channel_step + i * block.frame_step
            frames[i * channels + channel] = (
                <float>(<double*>sample)[0] if block.doubles else (<float*>sample)[0]
            )


cdef void scatter(const float* frames, Layout block, Py_ssize_t channels) noexcept nogil:
    cdef Py_ssize_t channel, i
    cdef char* sample
    for channel in range(channels):
        for i in range(block.frames):
            sample = block.data + channel * block.channel_step + i * block.frame_step
            (<float*>sample)[0] = frames[i * channels + channel]


class LatencyTooShort(Exception):
    """Its argument is the least latency that could be met, in frames."""


cdef class Runner:
    """The native half of `Stream`, which supplies `_process_converted` for the blocks that this
    can't read, and `_busy_error`."""

    cdef Stream core
    cdef Spec spec
    cdef list errors  # what Python code has raised during this call
    cdef float* scratch
    cdef bint channels_first
    cdef public bint _flat  # whether the last block was (frames,)

    def __init__(
        self, Spec spec not None, int sample_rate, int channels, double latency_ms,
        bint channels_first=False,
    ):
        # A negative `latency_ms` asks for the live default.
        cdef Callback callback
        self.spec, self.errors = spec, []
        self.channels_first, self._flat = channels_first, channels == 1
        for callback in spec.callbacks:
            callback.errors = self.errors
        self.scratch = arena_floats(&self.core.arena, SCRATCH_FRAMES * channels)
        cdef int status = stream_open(&self.core, &spec.core, sample_rate, channels, latency_ms)
        if status == header.PYVT_LATENCY_TOO_SHORT:
            raise LatencyTooShort(self.core.least_latency)
        check_status(status)
        if self.errors:
            raise self.errors.pop()

    def __dealloc__(self):
        arena_free(&self.core.arena)

    @property
    def latency(self):
        """Frames by which the output lags the input. It never changes."""
        return self.core.face.latency

    @property
    def channels(self):
        return self.core.face.channels

    @property
    def sample_rate(self):
        return self.core.face.sample_rate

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
        stream_reset(&self.core)
        self.release()

    def _process_in_place(self, float[:, ::1] frames not None):
        self.claim()
        with nogil:
            stream_run(&self.core, &frames[0, 0], &frames[0, 0], frames.shape[0])
        self.release()

    def _rehearse(self, pieces):
        """Hear enough `(frames, channels)` pieces to know the speaker, and return those."""
        cdef const float[:, ::1] frames
        cdef bint done = rehearse(&self.core, NULL, 0, NULL)
        cdef Callback callback
        heard = []
        for callback in self.spec.callbacks:
            callback.resting = True
        while not done and (piece := next(pieces, None)) is not None:
            frames = piece
            self.claim()
            with nogil:
                done = rehearse(&self.core, &frames[0, 0], frames.shape[0], self.scratch)
            self.release()
            heard.append(piece if done else piece.copy())  # its owner may fill it with the next
        if heard:
            end_rehearsal(&self.core)
        for callback in self.spec.callbacks:
            callback.resting = False
        return heard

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
        cdef Py_ssize_t channels = self.core.face.channels
        cdef Layout block = layout(source, channels, self.channels_first)
        cdef Layout out = layout(sink, channels, self.channels_first)
        cdef bint direct = block.interleaved and out.interleaved
        if sink.readonly or sink.ndim != source.ndim or out.frames != block.frames:
            return False
        if not (direct or 0 <= block.frames <= SCRATCH_FRAMES):
            return False
        self.claim()
        self._flat = source.ndim == 1
        with nogil:
            if direct:
                stream_run(&self.core, <const float*>block.data, <float*>out.data, block.frames)
            else:
                gather(block, self.scratch, channels)
                stream_run(&self.core, self.scratch, self.scratch, block.frames)
                scatter(self.scratch, out, channels)
        self.release()
        return True

    cdef int claim(self) except -1:
        if not stream_enter(&self.core):
            raise self._busy_error()
        return 0

    cdef int release(self) except -1:
        stream_leave(&self.core)
        if self.errors:
            raise self.errors.pop()
        return 0


@cython.final
cdef class Handle:
    """Keeps a stream alive for a host that calls it through `address`."""

    cdef Runner runner

    def __init__(self, Runner runner not None):
        self.runner = runner

    @property
    def address(self):
        """That of a `struct pyvt_stream`."""
        return <uintptr_t>&self.runner.core.face

    @property
    def parameters(self):
        """The parameters' names, in the order of their indices."""
        cdef header.pyvt_stream* face = &self.runner.core.face
        return tuple([face.parameters[i].name.decode() for i in range(face.parameter_count)])
