"""Pitch and voicing: peaks of the low band's normalised correlation, joined by a Viterbi search.

The search runs as the audio arrives. Each hop revises the last few frames along the best path, so
a caller that can wait gets better answers, and one that can't gets the best so far.
"""

cimport cython
from libc.math cimport fabsf, floor, log2f, logf, sqrtf
from libc.string cimport memcpy, memset

from functools import lru_cache

import numpy as np

from pyvt._native.rows cimport clamp, padded, row_dot
from pyvt._native.running cimport weigh_in

cdef extern from "simd/pitch.h" nogil:
    void decimate "CHOSEN(decimate)"(float*, const float*, const float*, int, int, int)
    void normalise_lags "CHOSEN(normalise_lags)"(float*, float**, const float*, int, int)
    int find_peaks "CHOSEN(find_peaks)"(int*, const float*, float, int)

cdef float[32] P
PP = dict(cut=1000., hp=60., half=0.010, rel=0.9, shift=0.0)
def tune(values, **kw):
    for i, v in enumerate(values):
        P[i] = v
    PP.update(kw)
    _tables.cache_clear()

cdef int WORKING_RATE = 8000  # Hz, at least: periods come out within a few cents


def hop_length(int sample_rate):
    """Samples in the engine's hop: at most 5 ms, and whole at the tracker's working rate."""
    cdef int step = sample_rate // WORKING_RATE
    return sample_rate // (200 * step) * step


@lru_cache(maxsize=32)
def _tables(sample_rate, lags, delay):
    """The low-pass filter, and each recent hop's weight at each lag."""
    count = padded(round(0.002 * sample_rate))
    times = (np.arange(count) - (count - 1) / 2) / sample_rate
    taps = np.sinc(2 * PP["cut"] * times) * np.cos(np.pi * np.clip(times / 0.0022, -0.5, 0.5)) ** 2
    hop_s = hop_length(sample_rate) / sample_rate
    lag_s = np.arange(lags - 1, -1, -1) * (sample_rate // WORKING_RATE) / sample_rate
    # A product's moment lies midway between its two samples.
    age_s = (np.arange(WINDOW_HOPS)[:, None] + 0.5) * hop_s + lag_s / 2 + times[count - 1]
    half_s = np.maximum(PP["half"], PP["rel"] * lag_s)
    centre_s = np.maximum(delay * hop_s + PP["shift"], age_s[0] + 0.25 * half_s)
    weights = np.cos(np.pi / 2 * np.clip((age_s - centre_s) / half_s, -1, 1)) ** 2
    return taps / taps.sum(), weights


@cython.final
cdef class PitchTracker:
    """Its newest frame is centred `delay` hops before the newest sample."""

    def __init__(self, int sample_rate, double min_hz, double max_hz, int delay=PITCH_DELAY):
        self.hop, self.delay = hop_length(sample_rate), delay
        self.step = sample_rate // WORKING_RATE
        self.short_hop = self.hop // self.step
        self.rate = <float>sample_rate / self.step
        self.least_lag, self.most_lag = self.rate / max_hz, self.rate / min_hz
        self.lags = padded(<int>self.most_lag + 3)
        self.pole = 1 - 6.2832 * PP["hp"] / self.rate
        taps, weights = _tables(sample_rate, self.lags, delay)
        self.tables, self.arena = Arena(), Arena()
        self.tap_count = len(taps)
        self.taps, self.weights = self.tables.copy(taps), self.tables.copy(weights)
        self.low = Tape(1, 4 * (self.lags + self.short_hop))
        for hop in range(WINDOW_HOPS):
            self.rows[hop] = self.arena.floats(2 * self.lags)
        self.correlation = self.arena.floats(self.lags)
        self.full_energies = self.arena.floats(WINDOW_HOPS)
        self.peaks = <int*>self.arena.take(self.lags * sizeof(int))
        self.frames = <PitchFrame*>self.arena.take(PITCH_FRAMES * sizeof(PitchFrame))
        self.reset()

    cdef void reset(self) noexcept nogil:
        self.arena.clear()
        self.low.reset(0)
        self.newest = -self.delay
        self.frame(self.newest).count = 1
        self.last_in = self.last_out = self.loudest = 0
        self.usual = RunningMean(0, 0, 0)

    cdef void advance(self, const float* end) noexcept nogil:
        """Hear the hop that stops at `end`. The hop before it must be readable too."""
        self.newest += 1
        self.correlate(end)
        self.propose(self.frame(self.newest))
        self.decide()

    cdef float f0_at(self, double time) noexcept nogil:
        """F0 at any sample: 0 only if the frames on both sides are unvoiced."""
        cdef double index = floor(time / self.hop)
        cdef float before = self.f0(<int64_t>index), after = self.f0(<int64_t>index + 1)
        if before and after:
            return before + (after - before) * (time / self.hop - index)
        return before + after

    cdef void correlate(self, const float* end) noexcept nogil:
        cdef int i, n = self.short_hop
        cdef float* low = self.low.extend(n)
        cdef float* row = self.rows[WINDOW_HOPS - 1]
        cdef float last_in = self.last_in, last_out = self.last_out, pole = self.pole
        decimate(
            low, end - (n - 1) * self.step - self.tap_count, self.taps, self.tap_count, self.step, n
        )
        for i in range(n):
            last_out = pole * last_out + (low[i] - last_in)
            last_in, low[i] = low[i], last_out
        self.last_in, self.last_out = last_in, last_out
        for i in range(WINDOW_HOPS - 1, 0, -1):
            self.rows[i], self.full_energies[i] = self.rows[i - 1], self.full_energies[i - 1]
        self.rows[0] = row
        self.full_energies[0] = row_dot(end - self.hop, end - self.hop, self.hop) / self.step
        lag_products(row, row + self.lags, low, low - (self.lags - 1), n, self.lags)
        normalise_lags(self.correlation, self.rows, self.weights, WINDOW_HOPS, self.lags)

    cdef void propose(self, PitchFrame* frame) noexcept nogil:
        """List the frame's hypotheses, the voiced ones best first, each with its own merit."""
        cdef int i, slot, at = self.delay - 1
        cdef float* peak
        cdef float shift, lag, octaves, score, height, clarity = 0
        cdef float energy = 1e-30, full = 1e-30
        for i in range(at, at + 2):
            energy += self.rows[i][2 * self.lags - 1]
            full += self.full_energies[i]
        cdef float hiss_db = clamp(3.0103 * log2f(full / energy), 0, 20)
        cdef float trust = self.usual.weight / (self.usual.weight + P[11] * sqrtf(self.loudest) + 1e-30)
        frame.loudness = 0.5 * logf(energy)
        frame.count, frame.f0[0] = 1, 0
        for i in range(find_peaks(self.peaks, self.correlation, 0.2, self.lags)):
            peak = self.correlation + self.peaks[i]
            shift = vertex(peak)
            lag = self.lags - 1 - self.peaks[i] - shift
            if lag < self.least_lag or lag > self.most_lag:
                continue
            octaves = log2f(self.rate / lag)
            height = peak[0] + 0.25 * shift * (peak[1] - (peak - 1)[0])
            clarity = max(clarity, height)
            score = height + P[5] * (octaves - 7.3)
            score -= P[6] * trust * clamp(fabsf(octaves - self.usual.value) - P[7], 0, 1) * (1 - P[12] * height * height)
            slot = frame.count
            if slot < CANDIDATES:
                frame.count += 1
            elif score > frame.score[slot - 1]:
                slot -= 1
            else:
                continue
            while slot > 1 and frame.score[slot - 1] < score:
                frame.f0[slot], frame.octaves[slot] = frame.f0[slot - 1], frame.octaves[slot - 1]
                frame.score[slot] = frame.score[slot - 1]
                slot -= 1
            frame.f0[slot], frame.octaves[slot], frame.score[slot] = self.rate / lag, octaves, score
        self.loudest *= 0.97 if clarity > 0.9 and energy < 0.01 * self.loudest else 0.998
        if clarity > 0.5:
            if energy < 1e-8 * self.loudest:
                self.loudest = 0
            self.loudest = max(self.loudest, energy)
        cdef float quiet_db = 3.0103 * log2f(max(self.loudest / energy, 1))
        frame.score[0] = P[0] + P[1] * quiet_db + P[2] * max(quiet_db - P[3], 0) + P[4] * hiss_db
        if frame.count > 1:
            frame.score[0] += P[13] * P[5] * (frame.octaves[1] - 7.3)

    cdef void decide(self) noexcept nogil:
        """Extend the best paths by the newest frame, and follow the best of them back."""
        cdef PitchFrame* frame = self.frame(self.newest)
        cdef PitchFrame* before = self.frame(self.newest - 1)
        cdef int i, j, parent
        cdef float best, score
        frame.chosen = 0
        for i in range(frame.count):
            best, parent = before.score[0] - (P[8] if i else 0), 0
            for j in range(1, before.count):
                score = before.score[j]
                score -= P[9] * fabsf(frame.octaves[i] - before.octaves[j]) if i else P[10]
                if score > best:
                    best, parent = score, j
            frame.score[i] += best - before.score[before.chosen]
            frame.parent[i] = parent
            if frame.score[i] > frame.score[frame.chosen]:
                frame.chosen = i
        for i in range(1, PITCH_SETTLING + 1):
            before = self.frame(self.newest - i)
            before.chosen = frame.parent[frame.chosen]
            frame = before
        if frame.chosen:
            weigh_in(&self.usual, frame.octaves[frame.chosen], frame.loudness, 0.995)

    def track(self, const float[::1] audio):
        """The settled F0 of each frame that is centred within `audio`."""
        cdef Py_ssize_t start, count, frame, frames = (len(audio) + self.hop - 1) // self.hop
        cdef Tape tape = Tape(1, 8 * self.hop)
        cdef float* row
        result = np.zeros(frames, np.float32)
        cdef float[::1] f0 = result
        with nogil:
            for frame in range(1 - self.delay - PITCH_SETTLING, frames):
                start = tape.end
                count = max(0, min(self.hop, audio.shape[0] - start))
                row = tape.extend(self.hop)
                if count:
                    memcpy(row, &audio[start], count * sizeof(float))
                memset(row + count, 0, (self.hop - count) * sizeof(float))
                self.advance(row + self.hop)
                if frame >= 0:
                    f0[frame] = self.f0(frame)
        return result

import os
tune(eval(os.environ.get("PP", "[0.47, 0.005, 0.025, 21, 0.005, 0.07, 0.5, 0.6, 0.3, 0.7, 1.2, 12, 0.95, 1]")))
for i in range(32):
    if f"P{i}" in os.environ:
        P[i] = float(os.environ[f"P{i}"])
