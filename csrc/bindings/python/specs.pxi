# Processors, as the core is told of them.

from libc.stdint cimport uint64_t

from base.realtime cimport FLUSH_TO_ZERO, amplify, float_mode, set_float_mode
from bindings.c cimport loader
from graph cimport kinds
from graph.node cimport Node
from transforms.frequency_warp cimport MOST_KNOTS

EXPORT_VERSION, MAX_KNOTS = loader.EXPORT_VERSION, MOST_KNOTS
MAX_EXPORTED, MAX_EXPORT_DEPTH = loader.MOST_PROCESSORS, loader.MOST_DEPTH


cdef const kinds.Kind* kind_of(str name) except NULL:
    cdef bytes encoded = name.encode()
    cdef const kinds.Kind* kind = kinds.kind_named(encoded, len(encoded))
    if not kind:
        raise KeyError(name)
    return kind


def parameter_table(str kind_name):
    """Each parameter's name and bounds, in the order of their values."""
    cdef const kinds.Kind* kind = kind_of(kind_name)
    return [
        (kind.parameters[i].name.decode(), kind.parameters[i].low, kind.parameters[i].high)
        for i in range(kind.parameter_count)
    ]


@cython.final
cdef class Parameters:
    """A processor's numbers. Any thread writes them, and its open streams read them."""

    cdef double[::1] values

    def __init__(self, values):
        self.values = np.array(values, dtype=np.float64)

    def __reduce__(self):
        return Parameters, (self.array.tolist(),)

    @property
    def array(self):
        return np.asarray(self.values)


@cython.final
cdef class Block(Owner):
    """A kind of processor with its settings, read once and shared by any number of streams."""

    cdef readonly str kind
    cdef readonly bytes data
    cdef const kinds.Kind* core
    cdef const void* settings

    def __init__(self, str kind not None, bytes data not None=b""):
        cdef Reader reader = self.reader(data)
        self.kind, self.data, self.core = kind, data, kind_of(kind)
        with nogil:
            self.settings = loader.read_settings(&reader, self.core)
        check_status(reader.status)

    def __reduce__(self):
        return Block, (self.kind, self.data)


@cython.final
cdef class Spec:
    """One place in one stream's tree."""

    cdef kinds.Spec core
    cdef tuple parts  # all that `core` points to
    cdef list callbacks  # those in this tree

    @staticmethod
    def leaf(Block block not None, Parameters parameters not None, speaker=None):
        cdef Spec self = Spec()
        cdef float[::1] bands = np.array(speaker.profile if speaker else [], np.float32)
        self.parts, self.callbacks = (block, parameters, bands), []
        self.core.kind, self.core.settings = block.core, block.settings
        self.core.values = &parameters.values[0]
        if speaker:
            self.core.speaker_hz = speaker.pitch_hz
            self.core.profile = &bands[0] if len(bands) else NULL
        return self

    @staticmethod
    def container(str kind not None, members):
        cdef Spec self = Spec(), member
        cdef kinds.Spec** end = &self.core.members
        self.parts, self.callbacks, self.core.kind = tuple(members), [], kind_of(kind)
        for member in self.parts:
            end[0], end = &member.core, &member.core.next
            self.callbacks += member.callbacks
        return self

    @staticmethod
    def callback(open_state, Py_ssize_t latency, int channels):
        """`open_state()` gives a function from a block to a float32 one of the same shape."""
        cdef Spec self = Spec()
        cdef Callback callback = Callback(open_state, channels)
        self.callbacks, self.core.kind = [callback], kind_of("Foreign")
        self.core.foreign, self.core.foreign_latency = &callback.core.node, latency
        return self


cdef struct CallbackNode:
    Node node
    void* owner


@cython.final
cdef class Callback:
    """The node that runs a user's Python code. Once any in a stream has raised, the rest of that
    call is silence to them all, so that the other nodes stay in step."""

    cdef CallbackNode core
    cdef object open_state, function
    cdef list errors  # the stream's
    cdef int channels
    cdef bint resting  # during a rehearsal

    def __init__(self, open_state, int channels):
        self.open_state, self.channels = open_state, channels
        self.core = CallbackNode(Node(process_callback, reset_callback, NULL), <void*>self)

    cdef call(self, function, tuple arguments):
        """Python code expects IEEE arithmetic, and would pass any other on to threads it starts."""
        cdef uint64_t mode = float_mode()
        set_float_mode(mode & ~FLUSH_TO_ZERO)
        try:
            return function(*arguments)
        finally:
            set_float_mode(mode)

    cdef process(self, float* audio, Py_ssize_t frames):
        cdef float[:, ::1] samples
        cdef const float[:, ::1] processed
        samples = block = np.empty((frames, self.channels), np.float32)
        memcpy(&samples[0, 0], audio, frames * self.channels * sizeof(float))
        processed = self.call(self.function, (block,))
        amplify(&processed[0, 0], audio, frames * self.channels, 1)


cdef void process_callback(Node* node, float* audio, Py_ssize_t frames) noexcept with gil:
    cdef Callback self = <Callback>(<CallbackNode*>node).owner
    try:
        if not (self.errors or self.resting):
            self.process(audio, frames)
    except BaseException as error:
        self.errors.append(error)
    if self.errors:
        memset(audio, 0, frames * self.channels * sizeof(float))


cdef void reset_callback(Node* node) noexcept with gil:
    cdef Callback self = <Callback>(<CallbackNode*>node).owner
    try:
        if not (self.errors or self.resting):
            self.function = self.call(self.open_state, ())
    except BaseException as error:
        self.errors.append(error)
