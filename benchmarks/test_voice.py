"""Analysis, effects, conversion and training against their peers."""

import librosa
import numpy as np
import parselmouth
import pysptk
import pytest
import python_stretch
import pyworld
from harness import RATE, against, f0_hz, pairs, seconds, speech, voice, wide
from parselmouth.praat import call
from sklearn.mixture import GaussianMixture

import pyvt

RATES = [16_000, 48_000, wide(44_100)]


def same_pitch(sample_rate):
    return lambda ours, theirs: (
        f0_hz(ours, sample_rate) == pytest.approx(f0_hz(theirs, sample_rate), 0.05)
    )


@against("rapt")
@pytest.mark.parametrize("sample_rate", [16_000, wide(44_100)])
def test_pitch(race, sample_rate):
    audio = speech(10, sample_rate)
    scaled = 32768 * audio
    race(
        f"analysis.pitch, 10 s at {sample_rate / 1000:g} kHz",
        lambda ours, theirs: np.isclose(ours[:1990], theirs[:1990], rtol=0.2).mean() > 0.8,
        pyvt=lambda: pyvt.analysis.pitch(audio, sample_rate).f0,
        rapt=lambda: pysptk.rapt(scaled, sample_rate, sample_rate // 200, min=55, max=600),
    )


@against("praat")
@pytest.mark.parametrize("sample_rate", [16_000, wide(44_100)])
def test_formants(race, sample_rate):
    audio = speech(10, sample_rate)
    sound, pitch = parselmouth.Sound(audio, sample_rate), pyvt.analysis.pitch(audio, sample_rate)

    def second_formant(found):
        if isinstance(found, parselmouth.Formant):
            return [found.get_value_at_time(2, time) for time in pitch.times[pitch.f0 > 0]]
        return found.frequencies[pitch.f0 > 0, 1]

    race(
        f"analysis.formants, 10 s at {sample_rate / 1000:g} kHz",
        lambda *both: np.isclose(*map(second_formant, both), rtol=0.1).mean() > 0.6,
        pyvt=lambda: pyvt.analysis.formants(audio, sample_rate),
        praat=lambda: sound.to_formant_burg(time_step=0.005),
    )


@against("signalsmith", "librosa")
@pytest.mark.parametrize("sample_rate", RATES)
def test_pitch_shift(race, sample_rate):
    audio, shift = speech(10, sample_rate), pyvt.PitchShift(semitones=4)
    stretch = python_stretch.Signalsmith.Stretch()
    stretch.preset(1, sample_rate)
    stretch.setTransposeSemitones(4)
    race(
        f"PitchShift, 10 s at {sample_rate / 1000:g} kHz",
        same_pitch(sample_rate),
        pyvt=lambda: shift(audio, sample_rate),
        signalsmith=lambda: stretch.process(audio[None]),
        librosa=lambda: librosa.effects.pitch_shift(audio, sr=sample_rate, n_steps=4),
    )


@against("praat")
@pytest.mark.parametrize("sample_rate", RATES)
def test_gender_shift(race, sample_rate):
    audio, shift = speech(10, sample_rate), pyvt.GenderShift("male")
    sound = parselmouth.Sound(audio, sample_rate)
    median_hz = float(f0_hz(shift(audio, sample_rate), sample_rate))
    race(
        f"GenderShift, 10 s at {sample_rate / 1000:g} kHz",
        same_pitch(sample_rate),
        pyvt=lambda: shift(audio, sample_rate),
        praat=lambda: call(sound, "Change gender", 60, 500, 1 / 1.18, median_hz, 1, 1).values,
    )


@against("praat")
@pytest.mark.parametrize("sample_rate", RATES)
def test_edited_contour(race, sample_rate):
    audio = speech(10, sample_rate)
    sound = parselmouth.Sound(audio, sample_rate)

    def ours():
        heard = pyvt.analysis.pitch(audio, sample_rate)
        return pyvt.SetPitch(pyvt.Curve(heard.times, 1.2 * heard.f0))(audio, sample_rate)

    def praats():
        manipulation = call(sound, "To Manipulation", 0.01, 75, 600)
        tier = call(manipulation, "Extract pitch tier")
        call(tier, "Multiply frequencies", 0, 10, 1.2)
        call([tier, manipulation], "Replace pitch tier")
        return call(manipulation, "Get resynthesis (overlap-add)").values

    race(
        f"analysis.pitch and SetPitch, 10 s at {sample_rate / 1000:g} kHz",
        same_pitch(sample_rate),
        pyvt=ours,
        praat=praats,
    )


def test_harmony(figure):
    choir = pyvt.Mix([pyvt.PitchCorrect(scale="major"), *map(pyvt.Harmony, (2, 4, -3))])
    stream, out = choir.stream(48_000), np.empty(128, np.float32)
    blocks = speech(10, 48_000).reshape(-1, 128)
    share = seconds(lambda: [stream.process(block, out) for block in blocks]) / 10
    figure("a corrected lead and three harmony voices at 48 kHz", f"{share:.2%}", "under 0.5%")


@against("world")
@pytest.mark.parametrize("sample_rate", RATES)
def test_convert(race, sample_rate):
    audio, convert = speech(10, sample_rate), pyvt.Convert(voice())
    doubles, ratio = audio.astype(float), voice().report.target_f0_hz / voice().report.source_f0_hz

    def world():
        f0, times = pyworld.dio(doubles, sample_rate)
        f0 = pyworld.stonemask(doubles, f0, times, sample_rate)
        envelope = pyworld.cheaptrick(doubles, f0, times, sample_rate)
        aperiodicity = pyworld.d4c(doubles, f0, times, sample_rate)
        return pyworld.synthesize(ratio * f0, envelope, aperiodicity, sample_rate)

    race(
        f"Convert, 10 s at {sample_rate / 1000:g} kHz",
        same_pitch(sample_rate),
        pyvt=lambda: convert(audio, sample_rate),
        world=world,
    )


@against("world_sklearn")
def test_train(race):
    sources, targets = pairs(50)

    def features(audio):
        doubles = audio.astype(float)
        envelope = pyworld.cheaptrick(doubles, *pyworld.dio(doubles, RATE), RATE)
        return pyworld.code_spectral_envelope(envelope, RATE, 40)[:, 1:].astype(np.float32)

    def by_peers():
        joint = []
        for x, y in zip(map(features, sources), map(features, targets), strict=True):
            path = librosa.sequence.dtw(x.T, y.T)[1]
            joint.append(np.hstack([x[path[:, 0]], y[path[:, 1]]]))
        GaussianMixture(32, max_iter=20, tol=0, reg_covar=1e-4, random_state=0).fit(
            np.vstack(joint)
        )
        return joint

    race(
        "train, 50 pairs",
        lambda ours, theirs: len(ours) == len(theirs) == 50,
        pyvt=lambda: pyvt.train(sources, targets, sample_rate=RATE, method="gmm").report.used,
        world_sklearn=by_peers,
    )
