"""The base of frame transforms, which map (f0, envelope) to (f0', envelope')."""

from pyvt._native.node cimport glide, settle
from pyvt._native.rows cimport clamp

MIN_F0_HZ, MAX_F0_HZ = 50.0, 1100.0  # from a low speaking voice to a soprano's top C
cdef Py_ssize_t RAMP_HOPS = 4  # 20 ms
cdef float LOWEST_HZ = 1, HIGHEST_HZ = 100_000  # a cascade's shifts could compound to infinity


cdef inline float bounded_pitch(Transform transform, float f0) noexcept nogil:
    return clamp(transform.map_pitch(f0), LOWEST_HZ, HIGHEST_HZ) if f0 else 0


cdef class Transform:
    """The identity. A subclass sets the flags that tell the engine which stages to run:

    maps_pitch, maps_envelope: it overrides that method.
    breathes: it sets `Frame.breath`.
    exact: its envelope is to be met exactly, so the filter also undoes what overlap-add changed.

    `min_hz` and `max_hz` bound the F0 that it expects. `ramps[i].value` is parameter i, smoothed.
    At neutral settings it must leave every bit of a frame alone.
    """

    def __init__(self, Parameters parameters not None):
        if len(parameters.values) > MOST_PARAMETERS:
            raise ValueError(f"a transform has at most {MOST_PARAMETERS} parameters")
        self.parameters = parameters
        self.min_hz, self.max_hz = MIN_F0_HZ, MAX_F0_HZ

    cdef void reset(self) noexcept nogil:
        """Forget all audio. The engine also calls this before the first hop."""

    cdef void follow_parameters(self, bint at_once) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(self.parameters.values.shape[0]):
            if at_once:
                settle(&self.ramps[i], self.parameters.values[i])
            else:
                glide(&self.ramps[i], self.parameters.values[i], RAMP_HOPS)

    cdef void hear(self, float f0, float loudness) noexcept nogil:
        """Adapt to the speaker. Called once a hop, before that hop's mapping."""

    cdef float map_pitch(self, float f0) noexcept nogil:
        """Map a voiced F0. Called any number of times a hop, so it changes no state."""
        return f0

    cdef void map_envelope(self, Frame* frame) noexcept nogil:
        """Change the frame in place. Called once a hop, with the F0 that `map_pitch` gets."""


cdef class Cascade(Transform):
    """One transform after another."""

    def __init__(self, Transform first not None, Transform second not None):
        self.first, self.second = first, second
        self.min_hz, self.max_hz = first.min_hz, first.max_hz
        self.maps_pitch = first.maps_pitch or second.maps_pitch
        self.maps_envelope = first.maps_envelope or second.maps_envelope
        self.breathes = first.breathes or second.breathes
        self.exact = first.exact or second.exact

    cdef void reset(self) noexcept nogil:
        self.first.reset()
        self.second.reset()

    cdef void follow_parameters(self, bint at_once) noexcept nogil:
        self.first.follow_parameters(at_once)
        self.second.follow_parameters(at_once)

    cdef void hear(self, float f0, float loudness) noexcept nogil:
        self.first.hear(f0, loudness)
        self.second.hear(bounded_pitch(self.first, f0), loudness)

    cdef float map_pitch(self, float f0) noexcept nogil:
        return bounded_pitch(self.second, bounded_pitch(self.first, f0))

    cdef void map_envelope(self, Frame* frame) noexcept nogil:
        cdef float f0 = frame.f0
        self.first.map_envelope(frame)
        frame.f0 = bounded_pitch(self.first, f0)
        self.second.map_envelope(frame)
        frame.f0 = f0
