"""Cuts a recording into sounds, and measures what tells speech from the rest, and whose it is.

A sound lies between two dips of the level, and is a syllable or a few. Frames here are 20 ms apart.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pyvt import _native
from pyvt._checks import Doubles, Floats
from pyvt._native import FREQUENCIES, LEAST_BAND, MAX_F0_HZ, MIN_F0_HZ, TIMBRE_STRIDE
from pyvt.voices.corpus import take
from pyvt.voices.corpus.runs import Mask, around
from pyvt.voices.corpus.take import NEPERS_PER_DB, Indices

Halves = NDArray[np.float16]

FRAMES_PER_SECOND = take.FRAMES_PER_SECOND // TIMBRE_STRIDE
PIECE_FRAMES = 1000  # that are measured at once
BAND = slice(5, LEAST_BAND)  # of the envelope: from 200 Hz, above rumble, to what every rate has
SPANS_HZ = np.gradient(FREQUENCIES)[BAND]
SHAPE_POINTS = _native.TIMBRE_LAYERS[0]
# The cepstra that show formants, and not the tilt that fades with a note.
FORMANT_COSINES = np.cos(np.outer(np.linspace(0, np.pi, len(SPANS_HZ)), range(2, 7)))
FORMANT_RANGE = 5  # nepers below an envelope's peak, beyond which it is the room's
MOVEMENT_REACH = 2  # frames either way, over which a mouth moves
WORKING_RATE = 16_000  # Hz, at least, to which sums of samples thin the audio for partials
WINDOW_FRAMES = 4  # of the spectrum that shows partials: its bins are 12.5 Hz apart
PARTIALS = slice(8, 300)  # its bins from 100 Hz to 3.75 kHz
# A partial stands above the mean of the ten bins either side.
SMOOTHER = around(np.eye(PARTIALS.stop - PARTIALS.start, dtype=np.float32), 10).mean(axis=0).T
HELD_REACH = 4  # frames either way: a note outlasts that, and a voice has moved on
STILL = 0.02  # change of the spectrum in a frame, under which only a machine stays
GLIDE_CENTS, LEAP_CENTS = (6, 150), 300  # in a frame: speech glides, and notes stand or leap
MOST_LEAPS = 0.2  # as many as loud music makes: more are a creaky voice's
PEAK_REACH, FLOOR_REACH, DIP_REACH = 50, 20, 10  # frames either way
MOST_FRAMES = 75  # in a sound without a dip
CLEAR_DB = 25  # below the peak nearby, down to which voicing counts
BEEP_DB = 12  # within that peak, and above the quiet nearby
LEAST_CLEAR = 3  # frames of such voicing in a voiced sound


class Cues(NamedTuple):
    """What tells speech from music and noise: a value for each sound, or the weight of each."""

    held: Doubles | float  # how loud the partials are that stay where they are
    change: Doubles | float  # ln of how fast the spectrum changes, whatever its level does
    humanity: Doubles | float  # the timbre network's trust in the voiced frames
    oddness: Doubles | float  # octaves between their pitch and what that network expects
    movement: Doubles | float  # ln of how fast their formants move
    glides: Doubles | float  # the share of them in which pitch glides
    leaps: Doubles | float  # and in which it leaps
    fill_db: Doubles | float  # the mean level, below the peak nearby
    floor_db: Doubles | float  # and the lowest


class _Frames(NamedTuple):
    level_db: Floats
    f0: Floats
    timbres: Floats
    habits: Floats  # their last two columns, from the band that every rate has
    movement: Floats
    held: Floats
    change: Floats
    shapes: Halves  # of the frames that have an F0


@dataclass(frozen=True, eq=False)
class Sounds:
    """Of one recording.

    `level_db`, `voiced` and `beeps` have a value for each frame. Sound i runs from `edges[i]` to
    `edges[i + 1]`, and has a row in `cues` and in `timbres` (see csrc/analysis/timbre.pxd).
    `shapes` and `f0` have one for each voiced frame. A shape is the envelope as the timbre network
    sees it: less its level, and 0 beyond the recording's band.
    """

    level_db: Floats
    voiced: Mask
    beeps: Mask
    edges: Indices
    cues: Floats
    timbres: Floats
    shapes: Halves
    f0: Floats

    @classmethod
    def measure(cls, pieces: Iterable[Floats], sample_rate: int) -> Self | None:
        """From mono pieces of `PIECE_FRAMES`. None if there are none."""
        measured = [_measure(piece, sample_rate) for piece in pieces]
        if not measured:
            return None
        frames = _Frames(*map(np.concatenate, zip(*measured, strict=True)))
        del measured
        nearby = around(frames.level_db, PEAK_REACH)
        below_db = frames.level_db - nearby.max(axis=0)
        voiced = (frames.f0 > 0) & (below_db > -CLEAR_DB)
        beeps = (frames.change < STILL) & (below_db > -BEEP_DB)
        beeps &= frames.level_db > nearby.min(axis=0) + BEEP_DB
        edges = _edges(frames.level_db)
        sound = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
        voiced &= np.bincount(sound, voiced)[sound] >= LEAST_CLEAR
        return cls(
            frames.level_db,
            voiced,
            beeps,
            edges,
            np.stack(_cues(frames, below_db, voiced, sound), axis=1, dtype=np.float32),
            np.add.reduceat(frames.timbres * voiced[:, None], edges[:-1]),
            frames.shapes[voiced[frames.f0 > 0]],
            frames.f0[voiced],
        )

    def __len__(self) -> int:
        return len(self.cues)

    def each_frame(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each sound."""
        return np.repeat(values, np.diff(self.edges))

    def voiced_spans(self) -> Indices:
        """Each voiced sound's first and last voiced frame."""
        frames = np.arange(len(self.voiced))
        firsts = np.minimum.reduceat(np.where(self.voiced, frames, len(frames)), self.edges[:-1])
        return np.stack(
            [firsts, np.maximum.reduceat(frames * self.voiced, self.edges[:-1])], axis=1
        )

    def count(self, frames: Mask) -> Indices:
        """How many of these frames each sound has."""
        return np.add.reduceat(frames, self.edges[:-1], dtype=np.intp)


def frame_length(sample_rate: int) -> int:
    return TIMBRE_STRIDE * _native.hop_length(sample_rate)


def largest_divisor(number: int, most: int) -> int:
    return max((n for n in range(1, most + 1) if number % n == 0), default=1)


def _measure(piece: Floats, sample_rate: int) -> _Frames:
    peak = max(float(np.abs(piece).max()), 1e-20)
    piece = piece / np.float32(peak)
    centres = np.arange(0, len(piece), frame_length(sample_rate))
    f0 = _native.track_pitch(piece, sample_rate, MIN_F0_HZ, MAX_F0_HZ)[::TIMBRE_STRIDE].copy()
    points = _native.usable_points(sample_rate)
    envelopes = _native.measure_envelopes(piece, sample_rate, points, centres, f0)
    band = envelopes[:, BAND]
    level = np.log(np.exp(2 * band) @ SPANS_HZ + 1e-12) / 2 + np.log(peak)
    return _Frames(
        (level / NEPERS_PER_DB).astype(np.float32),
        f0,
        _native.timbres(envelopes, f0),
        _native.timbres(envelopes[:, :LEAST_BAND].copy(), f0)[:, -2:].copy(),
        _movement(band),
        *_steadiness(piece, sample_rate),
        _shapes(envelopes[f0 > 0]),
    )


def _shapes(envelopes: Floats) -> Halves:
    shapes = np.zeros((len(envelopes), SHAPE_POINTS), np.float16)
    level = envelopes[:, 1:LEAST_BAND].mean(axis=1, keepdims=True)
    shapes[:, : envelopes.shape[1]] = envelopes[:, :SHAPE_POINTS] - level
    return shapes


def _movement(band: Floats) -> Floats:
    peaks = np.maximum(band - band.max(axis=1, keepdims=True), -FORMANT_RANGE)
    cepstra = (peaks - peaks.mean(axis=1, keepdims=True)) @ FORMANT_COSINES / len(SPANS_HZ)
    before, *_, after = around(around(cepstra, 1).mean(axis=0), MOVEMENT_REACH)
    return np.asarray(np.log(np.linalg.norm(after - before, axis=1) + 0.02), np.float32)


def _steadiness(piece: Floats, sample_rate: int) -> tuple[Floats, Floats]:
    """The correlation of the partials before and after each frame, and their change in it."""
    length = frame_length(sample_rate)
    factor = largest_divisor(length, sample_rate // WORKING_RATE)
    piece = np.pad(piece, (0, -len(piece) % factor)).reshape(-1, factor) @ np.ones(factor, "f4")
    step = length // factor
    size = WINDOW_FRAMES * step
    windows = sliding_window_view(np.pad(piece, (size // 2, size // 2 - 1)), size)[::step]
    spectra = np.abs(np.fft.rfft(windows * np.hanning(size).astype(np.float32))[:, PARTIALS]) + 1e-9
    smooth = spectra @ SMOOTHER
    relief = (spectra - smooth) / (smooth + 0.03 * smooth.mean(axis=1, keepdims=True))
    relief /= np.linalg.norm(relief, axis=1, keepdims=True) + 1e-3
    before, *_, after = around(relief, HELD_REACH)
    spectra /= np.linalg.norm(spectra, axis=1, keepdims=True)
    change = np.linalg.norm(np.diff(spectra, axis=0, prepend=np.float32(0)), axis=1)
    return (before * after).sum(axis=1), change


def _edges(level_db: Floats) -> Indices:
    """Cut at each dip, and where there is none for long."""
    smooth = around(level_db, 1).mean(axis=0)
    frames = np.arange(len(smooth))
    dips = around(smooth, DIP_REACH).argmin(axis=0) == DIP_REACH
    since = frames - np.maximum.accumulate(frames * dips)
    return np.append(np.flatnonzero(since % MOST_FRAMES == 0), len(smooth))


def _cues(frames: _Frames, below_db: Floats, voiced: Mask, sound: Indices) -> Cues:
    def mean(values: Floats | Mask, weights: NDArray[Any], usual: float = 0) -> Doubles:
        """Where no frame counts, what is usual for speech."""
        sums = np.bincount(sound, values * weights) + 0.1 * usual
        return np.asarray(sums / (np.bincount(sound, weights) + 0.1))

    every = np.ones(len(sound), bool)
    weights = voiced * 10 ** (below_db / 40)
    octaves = np.log2(frames.f0 + 1)
    habit, trust = frames.habits.T
    cents = 1200 * np.abs(np.diff(octaves, prepend=0))
    onward = weights * np.roll(voiced, 1)
    floor_db = around(frames.level_db, FLOOR_REACH).min(axis=0) - frames.level_db + below_db
    return Cues(
        held=mean(frames.held.clip(0) ** 2 * (below_db + 35).clip(0, 20), every),
        change=mean(np.log(frames.change + STILL), weights, -1.5),
        humanity=mean(trust, weights),
        oddness=mean(np.abs(octaves - habit / (trust + 1e-9)).clip(0, 1.5), weights),
        movement=mean(
            frames.movement, weights * around(voiced, MOVEMENT_REACH + 1).all(axis=0), -1.3
        ),
        glides=mean((cents > GLIDE_CENTS[0]) & (cents < GLIDE_CENTS[1]), onward, 0.8),
        leaps=mean(cents > LEAP_CENTS, onward).clip(0, MOST_LEAPS),
        fill_db=mean(below_db.clip(-40), every),
        floor_db=mean(floor_db.clip(-40), every),
    )
