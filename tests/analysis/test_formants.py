import csv

import numpy as np
import parselmouth
import pytest
import scipy.signal
import soundfile

import pyvt
from pyvt.analysis import _formants, formants, pitch

MAN = [600, 1100, 2450, 3400, 4400, 5400, 6400]


def vowel(tracks, f0, sample_rate=16_000):
    """One second of harmonics, shaped by resonances that glide from tracks[0] to tracks[-1]."""
    time = np.arange(sample_rate) / sample_rate
    centres = np.linspace(tracks[0], tracks[-1], sample_rate)
    audio = np.zeros(sample_rate)
    for hz in np.arange(f0, min(7000, sample_rate / 2), f0):
        response = np.prod(centres**2 / (centres**2 - hz**2 + 90j * hz), axis=1)
        tail = np.prod(1 / (1 - (hz / (centres[0, -1] + 1000 * np.arange(1, 30))) ** 2 + 1e-2j))
        audio += (response * tail / hz * np.exp(2j * np.pi * hz * time)).real
    return audio / np.abs(audio).max()


def at(tracks, time):
    return np.array([np.interp(time, tracks.times, row) for row in tracks.frequencies.T])


@pytest.mark.parametrize("sample_rate", [8000, 11_025, 16_000, 44_100, 192_000])
@pytest.mark.parametrize(("scale", "f0"), [(1, 110), (1.18, 200)])
def test_finds_known_resonances_at_any_rate(sample_rate, scale, f0):
    truth = np.multiply(MAN, scale)
    audio = scipy.signal.resample(vowel([truth], f0), sample_rate)
    np.testing.assert_allclose(at(formants(audio, sample_rate), 0.5)[:3], truth[:3], rtol=0.06)


def test_follows_a_glide_without_jumps():
    ends = np.array([MAN, [330, 2100, 2800, *MAN[3:]]])
    tracks = formants(vowel(ends, 100), 16_000)
    truth = ends[0, :4] + np.outer(tracks.times, ends[1, :4] - ends[0, :4])
    np.testing.assert_allclose(tracks.frequencies[5:-5], truth[5:-5], atol=70)
    assert 40 < np.median(tracks.bandwidths[:, 1]) < 180


@pytest.mark.parametrize("sample_rate", [8000, 22_050])
@pytest.mark.parametrize("length", [0, 2, 300, 5000])
def test_any_sound_gives_rising_finite_tracks(sample_rate, length):
    noise = np.random.default_rng(0).standard_normal(length)
    tone = np.sin(np.arange(length))
    for audio in (noise, noise * 1e30, noise * 1e-30, tone):
        tracks = formants(audio, sample_rate)
        np.testing.assert_array_equal(tracks.times, pitch(audio, sample_rate).times)
        assert (np.diff(tracks.frequencies, prepend=0, append=sample_rate / 2) > 0).all()
        assert ((tracks.bandwidths > 0) & np.isfinite(tracks.bandwidths)).all()


@pytest.mark.parametrize("length", [1, 300, 5000])
@pytest.mark.parametrize("offset", [0, 1])
def test_digital_silence_has_no_formants(length, offset):
    tracks = formants(np.full(length, offset, float), 22_050)
    assert tracks.frequencies.shape == (len(pitch(np.zeros(length), 22_050).times), 4)
    assert np.isnan([tracks.frequencies, tracks.bandwidths]).all()


@pytest.mark.parametrize("hop_ms", [None, 12])
def test_only_the_silence_about_a_vowel_is_nan(hop_ms):
    tracks = formants(np.pad(vowel([MAN], 110), 8000), 16_000, hop_ms=hop_ms)
    beyond = abs(tracks.times - 1) - 0.5
    assert np.isnan(tracks.frequencies[beyond > 0.02]).all()
    assert np.isfinite(tracks.frequencies[tracks.speech | (beyond <= 0)]).all()


def test_blocks_leave_no_seam(monkeypatch):
    audio = np.random.default_rng(0).standard_normal(80_000)
    whole = formants(audio, 16_000).frequencies
    monkeypatch.setattr(_formants, "BLOCK_FRAMES", 450)
    np.testing.assert_allclose(formants(audio, 16_000).frequencies, whole, atol=1)


@pytest.mark.parametrize("room", [0, 1e-3])
@pytest.mark.parametrize("hop_ms", [None, 12])
def test_only_speech_is_marked(room, hop_ms):
    voiced = vowel([MAN], 110)[:8000] / 4
    whispered = pyvt.Whisper()(voiced, 16_000) * np.hanning(8000)
    audio = np.concatenate([0 * voiced, voiced, 0 * voiced, whispered, 0 * voiced])
    noise = room * np.random.default_rng(0).standard_normal(len(audio))
    tracks = formants(audio + noise, 16_000, hop_ms=hop_ms)
    place = tracks.times % 1
    assert not tracks.speech[(place > 0.05) & (place < 0.45)].any()
    assert tracks.speech[(place > 0.65) & (place < 0.85)].all()
    assert not formants(noise, 16_000).speech.any()
    assert formants(voiced, 16_000).speech[2:].all()


def test_refuses_nan():
    with pytest.raises(pyvt.InvalidValueError, match="frame 1"):
        formants([0, np.nan], 16_000)


def test_beats_praat_on_measured_vowels(data):
    ours, praats = [], []
    for row in csv.DictReader((data / "vowels/formants.csv").read_text().splitlines()):
        audio, sample_rate = soundfile.read(data / "vowels" / row["file"])
        time = float(row["time_s"])
        truth = np.array([float(row[f"f{n}_hz"]) or np.nan for n in (1, 2, 3)])
        burg = parselmouth.Sound(audio, sample_rate).to_formant_burg()
        praats.append([burg.get_value_at_time(n, time) for n in (1, 2, 3)] / truth - 1)
        ours.append(at(formants(audio, sample_rate), time)[:3] / truth - 1)
    assert np.nanmean(np.abs(ours)) < 0.85 * np.nanmean(np.abs(praats))
