"""What every trained voice does: map log F0, and morph towards a wanted envelope."""

from libc.math cimport expf, logf

from pyvt._native.grid cimport GRID_HZ
from pyvt._native.rows cimport clamp, row_sum

cdef int EDGE_POINTS = 5  # about 1 kHz, whose mean change goes on above the trained band
cdef float EDGE_RATE = 0.3  # the share of the way to it that each point goes
cdef float MOST_AIR_BOOST = 0.5  # nepers: training says nothing of that band, which is mostly hiss
# Below its new fundamental, voiced sound holds only traces of the old one and of uneven grains.
cdef float UNDERTONE_CUT = 1.5  # nepers, 13 dB
cdef float UNDERTONE_EDGE = 0.9  # the share of F0 at which the cut starts
cdef float UNDERTONE_SLOPE = 0.3  # the share of F0 over which it sets in


cdef class Conversion(Transform):
    """Parameter 0 is the amount. `speakers` is a `pyvt.voices.model.Speakers`. Of the envelope's
    `points`, it converts the first `band`."""

    def __init__(self, parameters, speakers, int points, int band):
        super().__init__(parameters)
        self.maps_pitch = self.maps_envelope = self.exact = True
        self.min_hz, self.max_hz = speakers.min_hz, speakers.max_hz
        self.source_log_f0, self.target_log_f0 = speakers.source_log_f0, speakers.target_log_f0
        self.spread = speakers.spread
        self.points, self.band = points, band

    cdef float map_pitch(self, float f0) noexcept nogil:
        cdef float log_f0 = logf(f0)
        cdef float wanted = self.target_log_f0 + self.spread * (log_f0 - self.source_log_f0)
        return f0 * expf(self.ramps[0].value * (wanted - log_f0))

    cdef void map_envelope(self, Frame* frame) noexcept nogil:
        cdef int i
        cdef float amount = self.ramps[0].value, f0 = self.map_pitch(frame.f0) if frame.f0 else 0
        cdef float* change = self.wanted
        self.convert(frame, self.wanted)
        for i in range(self.band):
            change[i] -= frame.envelope[i]
        for i in range(self.band):
            if GRID_HZ[i] >= UNDERTONE_EDGE * f0:
                break
            change[i] -= UNDERTONE_CUT * clamp(
                (UNDERTONE_EDGE - GRID_HZ[i] / f0) / UNDERTONE_SLOPE, 0, 1
            )
        cdef float edge = row_sum(change + self.band - EDGE_POINTS, EDGE_POINTS) / EDGE_POINTS
        edge = min(edge, MOST_AIR_BOOST)
        for i in range(self.band, self.points):
            change[i] = change[i - 1] + EDGE_RATE * (edge - change[i - 1])
        for i in range(self.points):
            frame.envelope[i] += amount * change[i]

    cdef void convert(self, const Frame* frame, float* wanted) noexcept nogil:
        """Write the first `band` points of the target's envelope, which must be finite."""
