from analysis.bursts cimport BurstFinder
from base.arena cimport Arena
from base.curve cimport Curve
from engine.analyser cimport Analyser
from engine.grains cimport Grains
from engine.pace cimport Pace
from engine.tempo cimport Tempo


cdef struct Stretcher:
    Analyser analyser
    BurstFinder finder
    Tempo tempo
    Pace pace
    Grains grains
    Py_ssize_t lag  # input frames by which the output trails: feed that much silence to finish
    float* out


cdef extern nogil:
    void stretcher_init(
        Stretcher* self, Arena* arena, int sample_rate, int channels, const Curve* speed
    ) noexcept
    Py_ssize_t stretcher_room(const Stretcher* self, Py_ssize_t frames) noexcept
    Py_ssize_t stretcher_process(
        Stretcher* self, const float* audio, Py_ssize_t frames, float* out
    ) noexcept
