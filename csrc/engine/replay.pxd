from base.arena cimport Arena
from engine.analyser cimport Analyser
from engine.transform cimport Transform


cdef struct Replay:
    Analyser analyser
    Transform* cascade
    Py_ssize_t frames  # that each array below holds
    float* f0
    float* confidence  # or NULL
    # With a cascade only. Envelopes are MOST_POINTS long.
    float* wanted_f0
    float* envelopes
    float* wanted_envelopes


cdef extern nogil:
    void replay_init(
        Replay* self, Arena* arena, int sample_rate, double min_hz, double max_hz
    ) noexcept
    void replay_take(Replay* self, const float* signal, Py_ssize_t count) noexcept
    void replay_finish(Replay* self) noexcept
