import numpy as np
import pytest
import scipy.signal

import pyvt
from pyvt.evaluation import evaluate


def against(target, audio, sample_rate=16_000):
    return evaluate(pyvt.Gain(), audio, target, sample_rate=sample_rate).after


@pytest.mark.parametrize("sample_rate", [8000, 16_000, 44_100, 96_000])
def test_a_voice_converts_through_world(voice, sentence, sample_rate):
    source, target = (
        scipy.signal.resample_poly(audio, sample_rate, 16_000)
        for audio in (sentence.alice, sentence.bob)
    )
    made = pyvt.render_world(voice, source, sample_rate)
    before, after = against(target, source, sample_rate), against(target, made, sample_rate)
    assert (made.shape, made.dtype) == (source.shape, np.float32)
    assert after.distortion_db < 0.9 * before.distortion_db
    by_engine = against(target, pyvt.Convert(voice)(source, sample_rate), sample_rate)
    assert after.f0_error_cents == pytest.approx(by_engine.f0_error_cents, rel=0.2)


def test_amount_zero_only_vocodes(voice, sentence):
    made = pyvt.render_world(voice, sentence.alice, 16_000, amount=0)
    assert against(sentence.alice, made).distortion_db < 4
    assert made.std() == pytest.approx(sentence.alice.std(), rel=0.25)


@pytest.mark.parametrize("length", [0, 1, 300])
def test_short_stereo_keeps_its_layout(voice, length):
    made = pyvt.render_world(voice, np.full((2, length), 0.5), 8000, channels_first=True)
    assert made.shape == (2, length)
    assert np.isfinite(made).all()


def test_a_paper_voice_is_refused(sentence):
    method = pyvt.LspSettings.paper()
    voice = pyvt.train(sentence.alice, sentence.bob, sample_rate=16_000, method=method)
    with pytest.raises(pyvt.InvalidValueError, match="Convert"):
        pyvt.render_world(voice, sentence.alice, 16_000)
