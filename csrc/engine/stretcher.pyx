"""Time stretching: the engine's overlap-add, reading its input at another speed."""

from libc.math cimport ceil
from libc.stdint cimport int64_t

from analysis.bursts cimport AHEAD_HOPS, finder_advance, finder_init
from analysis.intake cimport intake_restore_dc, interleave
from analysis.pitch cimport MAX_F0_HZ, MIN_F0_HZ
from base.tape cimport Tape, tape_at
from engine.analyser cimport analyser_init, analyser_reset, analyser_run
from engine.grains cimport grains_advance, grains_init, grains_reset
from engine.pace cimport pace_init, pace_look_ahead
from engine.schedule cimport BEST_HOPS
from engine.tempo cimport tempo_init, tempo_input

cdef const int PERIOD_HOPS = 5  # more than the longest period
cdef const int BURST_HOPS = 7  # to read on from a burst's end, once it is found
cdef const int KEPT_HOPS = 160  # covers every grain in use at four times the speed, after a burst


cdef void stretcher_init(
    Stretcher* self, Arena* arena, int sample_rate, int channels, const Curve* speed
) noexcept nogil:
    cdef Analyser* analyser = &self.analyser
    analyser_init(
        analyser, arena, sample_rate, channels, BEST_HOPS, KEPT_HOPS, MIN_F0_HZ, MAX_F0_HZ
    )
    analyser.pitch.voices_hum = True  # Stretched as noise is, it would lose its pitch.
    grains_init(&self.grains, arena, analyser, analyser.delay, NULL, 8 * analyser.hop)
    finder_init(&self.finder, arena, &analyser.intake.audio, analyser.hop)
    tempo_init(&self.tempo, arena, speed, sample_rate)
    if arena.failed:
        return
    pace_init(&self.pace, &self.finder, &self.tempo)
    if not self.tempo.slowest == self.tempo.fastest == 1:
        self.grains.pace = &self.pace
    cdef int reach = <int>ceil(PERIOD_HOPS * (self.tempo.fastest + 1))
    self.lag = analyser.hop * (analyser.delay + 2 + AHEAD_HOPS + BURST_HOPS + reach)
    analyser_reset(analyser)
    grains_reset(&self.grains, 0)


cdef Py_ssize_t stretcher_room(const Stretcher* self, Py_ssize_t frames) noexcept nogil:
    """The most frames that so many can complete."""
    return <Py_ssize_t>((frames + self.analyser.hop) / self.tempo.slowest) + 2 * self.analyser.hop


cdef Py_ssize_t stretcher_process(
    Stretcher* self, const float* audio, Py_ssize_t frames, float* out
) noexcept nogil:
    """Write the output that `audio` completes, and return its length."""
    cdef int64_t before = self.grains.out.end
    self.out = out
    analyser_run(&self.analyser, audio, frames, play, self)
    return self.grains.out.end - before


cdef void play(void* context, Py_ssize_t start, int count) noexcept nogil:
    cdef Stretcher* self = <Stretcher*>context
    cdef Tape* made = &self.grains.out
    cdef int hop = self.analyser.hop
    cdef float* rows
    if self.analyser.intake.filled:
        return
    finder_advance(&self.finder, self.analyser.now)
    pace_look_ahead(&self.pace)
    while tempo_input(&self.tempo, made.end) + self.lag - hop <= self.analyser.now * hop:
        grains_advance(&self.grains)
        rows = tape_at(made, 0, made.end - hop)
        intake_restore_dc(
            &self.analyser.intake, rows, made.stride,
            <int64_t>(tempo_input(&self.tempo, made.end) / hop),
        )
        interleave(rows, made.stride, self.out, made.channels, hop)
        self.out += hop * made.channels
