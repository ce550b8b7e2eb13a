from base.arena cimport Arena
from base.tape cimport Tape
from engine.analyser cimport Analyser
from engine.grains cimport Grains
from engine.reshaper cimport Reshaper
from engine.schedule cimport Schedule
from engine.transform cimport Transform


cdef struct Renderer:
    Analyser* analyser
    Transform* cascade
    Schedule delays
    bint shifts, filters, hears
    Grains grains
    Reshaper reshaper
    Tape* excitation  # what the filter gets
    Tape mixed  # its mono mix, if it has more channels and is measured
    float* ready  # the hop being played, a row of `stride` for each channel
    int stride
    float* out  # where the engine plays it
    Renderer* next  # in its engine


cdef extern nogil:
    void renderer_init(
        Renderer* self, Arena* arena, Analyser* analyser, Transform* cascade, int latency_hops
    ) noexcept
    void renderer_reset(Renderer* self) noexcept
    void renderer_advance(Renderer* self) noexcept
