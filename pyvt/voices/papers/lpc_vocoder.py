"""The LPC vocoder of Tse's "Voice Transformation" (2003): 8 kHz, in frames of 128 samples."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import ndimage, signal

from pyvt._checks import Doubles
from pyvt._native import all_pole
from pyvt.kernels import lpc, psola

Flags = NDArray[np.bool_]

SAMPLE_RATE, FRAME = 8000, 128
ENTER_VOICING, STAY_VOICED = 0.3, 0.2  # first reflection coefficients
VOICED_RANGE_DB = 25  # of residual energy below the loud frames; the paper gives no threshold
PITCH_BAND_HZ = 900  # of the residual's low-pass: a few harmonics
SHORTEST_PERIOD = 25  # samples, 320 Hz
EARLIER_PEAK = 0.7  # share of the highest peak at which an earlier one is the period
PITCH_MEDIAN_FRAMES = 5  # outvotes two wrong frames
PULSE_REACH = 0.7  # periods: short of the next pulse, and past anything between
LOUDNESS_FRAMES = 3  # longer than any period, so that pulses don't sway the gain
PITCH_POWERS = {"cepstrum": 1, "autocorrelation": 2}  # of the spectrum's magnitude


@dataclass(frozen=True, eq=False)
class Speech:
    """One row a frame. `periods` are in samples, with 0 for unvoiced."""

    frames: Doubles
    predictors: Doubles
    residual: Doubles
    periods: Doubles

    @classmethod
    def analyse(cls, samples: Doubles, order: int, pitch_tracker: str) -> Self:
        """`samples` must not be empty."""
        padded = np.pad(samples, (order, -len(samples) % FRAME))
        frames = padded[order:].reshape(-1, FRAME)
        predictors = lpc(frames * np.hamming(FRAME), order)
        pasts = sliding_window_view(padded, order + 1).reshape(len(frames), FRAME, order + 1)
        residual = np.einsum("fnk,fk->fn", pasts, predictors[:, ::-1])
        voiced = voicing(frames, residual)
        periods = np.zeros(len(frames))
        found = pitch_periods(residual, pitch_tracker)[voiced]
        periods[voiced] = ndimage.median_filter(found, PITCH_MEDIAN_FRAMES)
        return cls(frames, predictors, residual, periods)

    def synthesise(self, predictors: Doubles, periods: Doubles, excitation: str) -> Doubles:
        """The same speech with other filters and periods, at the same loudness."""
        marks = pitch_marks(periods)
        level = np.sqrt((self.residual**2).mean(axis=1, keepdims=True))
        if excitation == "psola" and len(marks):
            voice = psola(self.residual.ravel(), self._pulses(), marks).reshape(-1, FRAME)
        else:
            pulses = np.bincount(marks, np.sqrt(periods[marks // FRAME]), self.frames.size)
            voice = level * pulses.reshape(-1, FRAME)
        noise = level * np.random.default_rng(0).standard_normal(self.frames.shape)
        made = all_pole(np.where(periods[:, None] > 0, voice, noise), predictors)
        gains = np.sqrt(_power(self.frames) / (_power(made) + 1e-30))
        positions = (np.arange(made.size) + 0.5) / FRAME - 0.5
        samples: Doubles = made.ravel() * np.interp(positions, np.arange(len(gains)), gains)
        return samples

    def _pulses(self) -> NDArray[np.intp]:
        """The residual's main pulses: samples that are the largest for most of a period around."""
        periods = np.where(self.periods > 0, self.periods, FRAME // 2).repeat(FRAME)
        reaches = (PULSE_REACH * periods).astype(np.intp)
        sizes = np.abs(self.residual.ravel())
        is_pulse = np.zeros(len(sizes), bool)
        for reach in np.unique(reaches):
            is_pulse |= (reaches == reach) & (
                sizes == ndimage.maximum_filter1d(sizes, 2 * reach + 1)
            )
        return np.concatenate([[-1], np.flatnonzero(is_pulse), [len(sizes)]])


def voicing(frames: Doubles, residual: Doubles) -> Flags:
    """Loud frames with a falling spectrum, with hysteresis, and 101 and 010 repaired."""
    reflection = (frames[:, 1:] * frames[:, :-1]).sum(axis=1) / ((frames**2).sum(axis=1) + 1e-30)
    energy = (residual**2).sum(axis=1)
    loud = energy > np.percentile(energy, 95) * 10 ** (-VOICED_RANGE_DB / 10)
    enters, stays = loud & (reflection > ENTER_VOICING), loud & (reflection > STAY_VOICED)
    last_decided = np.maximum.accumulate(np.where(enters | ~stays, np.arange(len(frames)), 0))
    voiced: Flags = np.pad(enters[last_decided], 1)
    voiced[1:-1] |= voiced[:-2] & voiced[2:]
    voiced[1:-1] &= voiced[:-2] | voiced[2:]
    return voiced[1:-1]


def pitch_periods(residual: Doubles, tracker: str) -> Doubles:
    """The lag of each frame's highest peak, or of an earlier one nearly as high."""
    low_pass = signal.butter(4, PITCH_BAND_HZ, fs=SAMPLE_RATE, output="sos")
    smooth = signal.sosfilt(low_pass, residual.ravel()).reshape(residual.shape)
    magnitudes = np.abs(np.fft.rfft(smooth, 2 * FRAME))
    lags = np.arange(SHORTEST_PERIOD, FRAME)
    peaks = np.fft.irfft(magnitudes ** PITCH_POWERS[tracker])[:, lags]
    highest = lags[peaks.argmax(axis=1)]
    earlier = np.where(lags <= highest[:, None] - SHORTEST_PERIOD, peaks, -np.inf)
    is_period = earlier.max(axis=1) > EARLIER_PEAK * peaks.max(axis=1)
    periods: Doubles = np.where(is_period, lags[earlier.argmax(axis=1)], highest).astype(np.float64)
    return periods


def pitch_marks(periods: Doubles) -> NDArray[np.intp]:
    """The samples at which a new period starts. The phase runs on across frames."""
    rates = np.divide(1, periods, out=np.zeros(len(periods)), where=periods > 0)
    return np.flatnonzero(np.diff(np.ceil(np.cumsum(rates.repeat(FRAME))), prepend=0))


def _power(frames: Doubles) -> Doubles:
    power: Doubles = ndimage.convolve1d((frames**2).mean(axis=1), np.ones(LOUDNESS_FRAMES))
    return power
