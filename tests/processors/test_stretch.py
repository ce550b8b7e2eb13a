"""TimeStretch plays each burst once."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.ndimage import maximum_filter1d, uniform_filter1d
from scipy.signal import butter, correlate, find_peaks, sosfiltfilt

import pyvt
from tests.processors.signals import decibels, noise, speech, vowel

RATE = 16_000
SPEEDS = 0.25, 0.5, 0.8, 1.25, 2, 4
BURSTS = {
    "click": lambda rate: np.array([0.5]),
    "5 ms of noise": lambda rate: noise(rate // 200, level=0.5)[:, 0],
    "25 ms of noise": lambda rate: noise(rate // 40, level=0.5)[:, 0],
    "5 ms of tone": lambda rate: 0.5 * np.sin(2000 * np.pi * np.arange(rate // 200) / rate),
    "double click": lambda rate: np.r_[0.5, np.zeros(rate // 60), 0.4],
}


def twenty(burst, rate):
    """Three seconds, with a burst every 143 ms: at every phase of the hop."""
    audio = np.zeros(3 * rate)
    for start in np.arange(0.05, 2.8, 0.1433):
        audio[round(start * rate) :][: len(burst)] = burst
    return audio


def onsets(audio, rate, threshold=0.15):
    loud = maximum_filter1d(np.abs(audio), rate // 500) > threshold
    return np.flatnonzero(np.diff(loud.astype(int), prepend=0) == 1) / rate


def above(hz, audio):
    return sosfiltfilt(butter(4, hz, "high", fs=RATE, output="sos"), audio)


@pytest.mark.parametrize("speed", SPEEDS)
@pytest.mark.parametrize("kind", BURSTS)
@pytest.mark.parametrize(
    ("rate", "image", "background"),
    [(8000, [1], 0), (16_000, [1], 0.03), (44_100, [-1, 1], 0.003), (96_000, [0, 0, 1], 0)],
)
def test_each_burst_comes_out_once_and_on_time(kind, speed, rate, image, background):
    audio = twenty(BURSTS[kind](rate), rate) + background * noise(3 * rate, level=1)[:, 0]
    stretched = pyvt.TimeStretch(speed)(np.outer(audio, image), rate)[:, -1]
    before, after = onsets(audio, rate), onsets(stretched, rate)
    assert len(stretched) == round(len(audio) / speed)
    assert len(after) == len(before) >= 20
    each = len(before) // 20
    assert after[::each] == pytest.approx(before[::each] / speed, abs=0.01)
    energies = [np.sum(x[np.abs(x) > 0.15] ** 2) for x in (audio, stretched)]
    assert energies[1] == pytest.approx(energies[0], rel=0.1)


@pytest.mark.parametrize("speed", SPEEDS)
@pytest.mark.parametrize("f0", [70, 220])
def test_clicks_over_a_vowel_come_out_once(f0, speed):
    audio = vowel(np.full(3 * RATE, f0), RATE) + twenty([0.6], RATE)
    assert len(onsets(above(5000, pyvt.TimeStretch(speed)(audio, RATE)), RATE, 0.06)) == 20


@pytest.mark.parametrize("speed", SPEEDS)
@pytest.mark.parametrize("start", [0, 10, 100])
def test_a_burst_at_the_very_start_comes_out_once(start, speed):
    audio = np.pad(BURSTS["5 ms of noise"](RATE), (start, RATE))
    stretched = pyvt.TimeStretch(speed)(audio, RATE)
    assert np.sum(stretched**2) == pytest.approx(np.sum(audio**2), rel=0.05)


@pytest.mark.parametrize("speed", [0.5, 2])
def test_the_pulses_of_a_deep_voice_are_no_bursts(speed):
    audio = np.zeros(2 * RATE)
    audio[:: RATE // 55] = 0.5
    stretched = pyvt.TimeStretch(speed)(audio, RATE)
    assert len(onsets(stretched, RATE)) == pytest.approx(110 / speed, rel=0.05)


@pytest.mark.parametrize("speed", [0.25, 4])
def test_bursts_with_no_room_do_not_delay_what_follows(speed):
    crowd = np.tile(np.pad(BURSTS["25 ms of noise"](RATE), (0, RATE // 25)), 100)
    audio = np.r_[crowd, np.zeros(RATE), 0.5, np.zeros(RATE)]
    last = onsets(pyvt.TimeStretch(speed)(audio, RATE), RATE)[-1]
    assert last == pytest.approx(onsets(audio, RATE)[-1] / speed, abs=0.01)


@pytest.mark.parametrize("speed", SPEEDS)
def test_blocks_equal_a_call(speed):
    audio = np.tile(speech(RATE, 2), (3, 1)) + twenty(BURSTS["double click"](RATE), RATE)[:, None]
    stretch = pyvt.TimeStretch(speed)
    blocks = stretch.process_blocks(np.array_split(audio, 701), RATE)
    assert_array_equal(np.concatenate(list(blocks)), stretch(audio, RATE))
    assert decibels(stretch(audio, RATE)) == pytest.approx(decibels(audio), abs=1)


def copies(piece, audio):
    """How often `audio` holds the waveform of `piece`, at half its level or more."""
    products, energy = correlate(audio, piece, "valid"), piece @ piece
    alike = products**2 > 0.64 * energy * correlate(audio**2, np.ones(len(piece)), "valid")
    return len(find_peaks(alike * products / energy, height=0.5, distance=24)[0])


def plosives(treble):
    """Peaks of energy that are 15 dB over what comes before, and 6 dB over what follows."""
    energy = uniform_filter1d(treble**2, 48)
    for peak in find_peaks(energy, height=energy.max() / 1000, distance=480)[0]:
        before, after = energy[peak - 480 : peak - 80], energy[peak + 128 : peak + 400]
        if 800 < peak < len(treble) - 800 and energy[peak] > max(
            30 * before.max(), 4 * after.max()
        ):
            yield peak


@pytest.mark.parametrize("speed", [0.5, 2])
def test_real_plosives_come_out_once(data, speed):
    counts = []
    for path in sorted(data.glob("speakers/*/*[0-4]?.flac")):
        audio = pyvt.read(path)[0]
        before, after = above(1200, audio), above(1200, pyvt.TimeStretch(speed)(audio, RATE))
        for peak in plosives(before):
            piece, middle = before[peak - 32 : peak + 32], round(peak / speed)
            if copies(piece, before[peak - 800 : peak + 800]) == 1:
                counts.append(copies(piece, after[max(0, middle - 1600) : middle + 1600]))
    assert counts.count(1) > 0.9 * len(counts) > 50
