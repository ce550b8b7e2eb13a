"""What holds for every method and preset."""

import dataclasses

import numpy as np
import pytest
import scipy.signal

import pyvt
from pyvt import DfwGmmSettings, GmmSettings, LspSettings
from pyvt._native import PredictedWarp
from pyvt.evaluation import evaluate

METHODS = {
    "dfw-gmm": DfwGmmSettings(),
    "dfw-gmm paper": DfwGmmSettings.paper(components=4),
    "gmm paper": GmmSettings.paper(components=4),
    "lsp": LspSettings(),
    "lsp paper": LspSettings.paper(),
}


def files(folder, count=10):
    return sorted(folder.iterdir())[:count]


@pytest.fixture(scope="module")
def voices(alice, bob):
    return {name: pyvt.train(files(alice), files(bob), method=m) for name, m in METHODS.items()}


@pytest.mark.parametrize("name", METHODS)
def test_saves_loads_and_repeats(voices, name, alice, bob, sentence):
    data = voices[name].to_bytes()
    assert pyvt.train(files(alice), files(bob), method=METHODS[name], jobs=2).to_bytes() == data
    loaded = pyvt.Voice.from_bytes(data)
    assert loaded.method == name.split()[0]
    first, second = (pyvt.Convert(v)(sentence.alice, 16_000) for v in (voices[name], loaded))
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("name", ["dfw-gmm", "dfw-gmm paper", "gmm paper", "lsp"])
@pytest.mark.parametrize("sample_rate", [16_000, 48_000])
def test_comes_nearer_the_target(voices, name, sentence, sample_rate):
    pair = [
        scipy.signal.resample_poly(x, sample_rate, 16_000) for x in (sentence.alice, sentence.bob)
    ]
    found = evaluate(voices[name], *pair, sample_rate=sample_rate)
    assert found.after.distortion_db < found.before.distortion_db
    assert found.after.f0_error_cents < found.before.f0_error_cents


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("sample_rate", [8000, 44_100])
def test_awkward_audio_gives_finite_output(voices, name, sample_rate):
    noise = np.random.default_rng(0).uniform(-1, 1, (4000, 2))
    tone = np.sin(np.arange(4000) * 1000 / sample_rate)
    for audio in (noise[:0], noise[:1], noise[:300], noise, 0 * noise, 0 * noise + 1, tone):
        made = pyvt.Convert(voices[name])(audio, sample_rate)
        assert made.shape == audio.shape
        assert np.abs(made).max(initial=0) < 30


@pytest.mark.parametrize("name", METHODS)
def test_trains_on_one_narrowband_sentence(name, sentence):
    source, target = (scipy.signal.resample_poly(x, 1, 2) for x in (sentence.alice, sentence.bob))
    voice = pyvt.train(source, target, sample_rate=8000, method=METHODS[name])
    assert pyvt.Convert(voice)(source, 8000).std() == pytest.approx(source.std(), rel=0.5)


@pytest.mark.parametrize("name", ["dfw-gmm", "lsp"])
def test_defaults_stream(voices, name, sentence):
    convert = pyvt.Convert(voices[name])
    stream = convert.stream(16_000, latency_ms=20)
    blocks = [*map(stream.process, np.array_split(sentence.alice, 37)), stream.flush()]
    offline = convert(sentence.alice, 16_000, latency_ms=20)
    np.testing.assert_array_equal(np.concatenate(blocks)[stream.latency :], offline)


@pytest.mark.parametrize("name", METHODS)
def test_arrays_of_another_shape_are_refused(voices, name):
    for field, value in vars(voices[name].model).items():
        if isinstance(value, np.ndarray):
            with pytest.raises(pyvt.InvalidValueError):
                dataclasses.replace(voices[name].model, **{field: value[..., :1]})


def test_the_reverse_warp_undoes_equalisation(voices, sentence):
    model = voices["dfw-gmm"].model
    cepstra = pyvt.analysis.mel_cepstra(sentence.bob, 16_000, order=len(model.warp.mean) - 1)
    frames = cepstra.coefficients[cepstra.f0 > 0]
    warp = PredictedWarp(model.warp.block(model.speakers.band))
    equalised = warp.move(frames, frames, to_target=False)
    restored = warp.move(frames, equalised, to_target=True)
    assert (restored - frames).std() < 0.2 * (equalised - frames).std()


@pytest.mark.parametrize("settings", [DfwGmmSettings, DfwGmmSettings.paper])
def test_formants_come_from_the_users_function(settings, alice, bob):
    asked = []

    def tracks(recording):
        asked.append(recording.name)
        return pyvt.analysis.formants(*recording.load())

    own, native, praat = (
        pyvt.train(files(alice, 2), files(bob, 2), method=settings(components=2, formants=source))
        for source in (tracks, "native", "praat")
    )
    assert len(set(asked)) == 4
    np.testing.assert_array_equal(own.model.gmm.means, native.model.gmm.means)
    assert not np.allclose(praat.model.gmm.means, native.model.gmm.means)
    with pytest.raises(pyvt.InvalidValueError, match="native, praat"):
        settings(formants="snack")
