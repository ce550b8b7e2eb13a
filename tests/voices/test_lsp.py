import dataclasses

import numpy as np
import pytest
import scipy.signal

import pyvt
from pyvt import LspSettings, analysis
from pyvt.voices.papers import lpc_vocoder
from pyvt.voices.papers.lpc_vocoder import FRAME, Speech


def first_pair(source, target):
    return min(source.iterdir()), min(target.iterdir())


def pitch_and_formants(audio, sample_rate):
    f0 = analysis.pitch(audio, sample_rate).f0
    formants = analysis.formants(audio, sample_rate).frequencies[f0 > 0]
    return np.median(f0[f0 > 0]), np.exp(np.log(formants[:, :3]).mean())


def buzz(period, frames=40):
    pulses = np.arange(frames * FRAME) % period == 0
    poles = 0.93 * np.exp(1j * np.array([0.4, -0.4, 1.1, -1.1]))
    return scipy.signal.lfilter([0.01], np.poly(poles), pulses)


@pytest.mark.parametrize("upward", [False, True])
def test_one_sentence_moves_pitch_and_formants_the_right_way(alice, bob, sentence, upward):
    way = -1 if upward else 1
    voice = pyvt.train(*first_pair(alice, bob)[::way], method="lsp")
    audio = sentence.bob if upward else sentence.alice
    made = pyvt.Convert(voice)(audio, 16_000)
    before, after = (pitch_and_formants(x, 16_000) for x in (audio, made))
    rise = voice.report.target_f0_hz / voice.report.source_f0_hz
    assert after[0] / before[0] == pytest.approx(rise, rel=0.1)
    assert rise**-way > 1.4
    assert (after[1] / before[1]) ** -way > 1.08
    assert made.std() == pytest.approx(audio.std(), rel=0.3)


@pytest.mark.parametrize("ratio", [0.85, 1.2])
def test_finds_a_known_vocal_tract_ratio(sentence, ratio):
    scaled = scipy.signal.resample(sentence.bob, round(len(sentence.bob) / ratio))
    voice = pyvt.train([sentence.bob] * 4, [scaled] * 4, sample_rate=16_000, method="lsp")
    assert voice.model.ratio == pytest.approx(ratio, rel=0.03)


def test_lines_move_formants(alice, bob, sentence):
    voice = pyvt.train(*first_pair(alice, bob), method="lsp")

    def formants(slope):
        model = dataclasses.replace(voice.model, lines=np.outer([0, slope], np.ones(18)))
        made = pyvt.Convert(dataclasses.replace(voice, model=model))(sentence.alice, 16_000)
        return pitch_and_formants(made, 16_000)[1]

    assert 0.88 < formants(0.9) / formants(1) < 0.96


@pytest.mark.parametrize(
    "variant",
    [
        {},
        {"maps": "filter"},
        {"maps": "pitch"},
        {"excitation": "psola"},
        {"pitch_tracker": "autocorrelation"},
        {"pitch_mapping": "ratio"},
    ],
    ids=str,
)
def test_the_papers_variants_reach_the_targets_pitch(alice, bob, sentence, variant):
    voice = pyvt.train(*first_pair(bob, alice), method=LspSettings.paper(**variant))
    made = pyvt.Convert(voice)(sentence.bob, 16_000)
    goal = sentence.bob if variant == {"maps": "filter"} else sentence.alice
    f0, wanted = (pitch_and_formants(audio, 16_000)[0] for audio in (made, goal))
    assert f0 == pytest.approx(wanted, rel=0.25)
    assert made.std() == pytest.approx(sentence.bob.std(), rel=0.2)


def test_the_authors_remedies_apply_from_female_to_male_only(alice, bob):
    def model(source, target, **variant):
        settings = LspSettings.paper(pitch_mapping="ratio", **variant)
        return pyvt.train(*first_pair(source, target), method=settings).model

    published, unbiased = model(alice, bob), model(alice, bob, bias=0, least_period=128)
    np.testing.assert_array_equal(published.lsp_lines[1], 1)
    np.testing.assert_allclose(unbiased.lsp_lines[0] - published.lsp_lines[0], 0.01)
    assert unbiased.period_line[1] > 1.2 * published.period_line[1]
    off = model(bob, alice, unit_slope=False, bias=0, least_period=0)
    np.testing.assert_array_equal(model(bob, alice).lsp_lines, off.lsp_lines)
    np.testing.assert_array_equal(model(bob, alice).period_line, off.period_line)


@pytest.mark.parametrize("tracker", ["cepstrum", "autocorrelation"])
@pytest.mark.parametrize("period", [32, 45, 64])
def test_the_vocoder_finds_a_known_period(tracker, period):
    periods = Speech.analyse(buzz(period), 12, tracker).periods
    np.testing.assert_allclose(periods[2:-2], period, atol=1)


@pytest.mark.parametrize("excitation", ["pulses", "psola"])
def test_the_vocoder_makes_a_new_period(excitation):
    speech = Speech.analyse(buzz(64), 12, "cepstrum")
    made = speech.synthesise(speech.predictors, speech.periods * 0 + 40, excitation)
    assert np.median(analysis.pitch(made, 8000).f0) == pytest.approx(200, rel=0.01)


def test_the_synthesis_filter_undoes_the_inverse_filter():
    speech = Speech.analyse(np.random.default_rng(0).standard_normal(1000), 12, "cepstrum")
    made = lpc_vocoder.all_pole(speech.residual, speech.predictors)
    np.testing.assert_allclose(made, speech.frames, atol=1e-9)


def test_voicing_has_hysteresis_and_repairs_lone_frames():
    off, between, on = 0, 0.25, 0.9
    reflections = [between, off, on, off, off, on, between, between, off, on, on, off, between]
    frames = np.cos(np.outer(np.arccos(reflections), np.arange(FRAME)))
    frames[3] = frames[4] = 0
    voiced = lpc_vocoder.voicing(frames, frames)
    assert "".join(map(str, voiced.astype(int))) == "0000011111100"


@pytest.mark.parametrize(
    "make",
    [
        lambda: LspSettings(order=40),
        lambda: LspSettings(sharpening=np.nan),
        lambda: LspSettings.paper(excitation="glottal"),
        lambda: LspSettings.paper(maps=None),
    ],
)
def test_bad_settings_are_refused(make):
    with pytest.raises(pyvt.InvalidValueError, match="must be"):
        make()
