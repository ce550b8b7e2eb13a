import numpy as np
import pytest
from scipy.signal import resample_poly

import pyvt
from pyvt import _blocks, _native, analysis
from pyvt.analysis.encoder import encoder_block
from tests.processors.signals import noise

RATE = 16_000


def directions(audio, rate=RATE):
    features = analysis.content(audio, rate).features
    return features / np.linalg.norm(features, axis=1, keepdims=True)


def test_the_weights_are_under_4_mb():
    assert len(encoder_block()) < 4e6


@pytest.mark.parametrize("frames", [0, 1, 160, 161, RATE])
def test_there_is_a_row_for_every_10_ms(frames):
    found = analysis.content(noise(frames, 2), RATE)
    count = -(-frames // 160)
    assert (found.features.shape, found.articulation.shape) == ((count, 96), (count, 32))
    np.testing.assert_allclose(found.times, np.arange(count) / 100)
    assert np.isfinite(found.features).all()


def test_it_tells_sounds_apart_and_not_speakers(sentence):
    alice, bob = directions(sentence.alice), directions(sentence.bob)
    i, j = pyvt.kernels.dtw(*(
        analysis.mel_cepstra(x, RATE, order=12, hop_ms=10).coefficients
        for x in (sentence.alice, sentence.bob)
    )).path.T  # fmt: skip
    same, other = (alice[i] * bob[j]).sum(axis=1), (alice[i] * np.roll(alice[i], 40, 0)).sum(axis=1)
    assert same.mean() > 0.6
    assert other.mean() < 0.2


@pytest.mark.parametrize(("rate", "least"), [(8000, 0.85), (48_000, 0.98)])
def test_it_is_alike_at_any_rate_and_level(sentence, rate, least):
    other = directions(resample_poly(sentence.alice, rate, RATE) / 30, rate)
    assert (other * directions(sentence.alice)).sum(axis=1).mean() > least


def test_it_is_unsure_of_noise(sentence):
    speech, hiss = (analysis.content(x, RATE) for x in (sentence.alice, noise(RATE)))
    sure, unsure = (np.linalg.norm(found.features, axis=1) for found in (speech, hiss))
    assert np.median(unsure) < 0.7 * np.median(sure[speech.f0 > 0])


def test_a_table_blends_the_nearest_by_their_lead():
    random = np.random.default_rng(0)
    keys, values, queries = (random.uniform(-0.3, 0.3, (rows, 64)) for rows in (96, 96, 20))
    # Bytes hold these exactly, so only the queries are rounded.
    keys, values = (np.rint(x / abs(x).max(0) * 127) / 400 for x in (keys.T, values))
    block = _blocks.ints(96, 5) + _blocks.layer(keys, np.zeros(96)) + _blocks.rounded(values)
    scores = queries @ keys
    leads = (scores - np.sort(scores)[:, [-6]]).clip(0)
    found = _native.Table(block).blend(queries.astype("f4"))
    np.testing.assert_allclose(found, leads @ values / leads.sum(1, keepdims=True), atol=1e-3)
