from libc.stdint cimport int64_t

from analysis.grid cimport MOST_POINTS
from base.arena cimport Arena
from base.tape cimport Tape
from engine.analyser cimport Analyser
from engine.filter cimport Filter
from engine.leveller cimport Leveller
from engine.schedule cimport SMOOTHING
from engine.transform cimport Transform


cdef struct Slot:
    float change[MOST_POINTS]  # from the input's envelope to the wanted one
    float repair[MOST_POINTS]  # from the overlap-add's envelope back to the input's
    float f0, breath, exactness, echo, pause
    int64_t index, tuning  # that `change` was made for


cdef struct Reshaper:
    Analyser* analyser
    Transform* cascade
    bint breathes, exact
    Filter voice, air
    Leveller leveller
    Tape noise
    float weights[2][2 * SMOOTHING + 1]  # of neighbouring frames, at an exactness of 0 and of 1
    Slot* slots
    float* gains
    float* usual_repair  # of recent voiced frames
    int64_t tuning  # counts the changes of the cascade's values
    int64_t repaired
    unsigned int seed


cdef extern nogil:
    void reshaper_init(
        Reshaper* self, Arena* arena, Analyser* analyser, Transform* cascade, bint breathes,
        bint exact,
    ) noexcept
    void reshaper_reset(Reshaper* self) noexcept
    void reshaper_compare(Reshaper* self, int64_t index, const float* centre, float f0) noexcept
    void reshaper_render(Reshaper* self, int64_t index, const Tape* source) noexcept
