import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pyvt
from pyvt import Chain, Gain, HighPass, Limiter, Mix
from tests.processors.signals import noise


class Doubled(pyvt.Processor):
    """Works offline only, and cuts its output in other places."""

    _offline_only = True

    def _render(self, blocks, sample_rate, channels, latency_ms):
        for block in blocks:
            block *= 2
            yield from np.array_split(block, 3)


class Decimated(pyvt.Processor):
    _changes_length = True

    def _length(self, frames, sample_rate):
        return (frames + 1) // 2

    def _render(self, blocks, sample_rate, channels, latency_ms):
        yield np.concatenate(list(blocks))[::2]


@pytest.mark.parametrize("kind", [Chain, Mix])
def test_it_changes_like_a_list(kind):
    a, b, c, d = (Gain(n) for n in range(4))
    container, expected = kind([a, b]), [a, b]
    for sequence in (container, expected):
        sequence.append(c)
        sequence.insert(-1, d)
        sequence[0] = c
        sequence[1:2] = [a, b]
        del sequence[-1]
        sequence.remove(a)
        sequence += [a]
        sequence.reverse()
    assert list(container) == expected
    assert type(container[1:]) is kind
    assert list(container[1:]) == expected[1:]
    assert copy.copy(container).pop() is container[-1]


@pytest.mark.parametrize("members", [[np.tanh], [Gain], [None], Gain()])
def test_it_holds_processors_only(members):
    with pytest.raises(pyvt.InvalidValueError, match="processors"):
        Chain(members)


def test_it_cannot_hold_itself():
    chain = Chain()
    with pytest.raises(pyvt.InvalidValueError, match="itself"):
        chain.append(Mix([chain]))
    assert len(chain) == 0


def test_a_chain_is_its_members_in_order():
    audio = noise(2000, 2, level=1)
    expected = Limiter()(HighPass()(Gain(6)(audio, 8_000), 8_000), 8_000)
    result = Chain([Gain(6), Chain([HighPass()]), Limiter()])(audio, 8_000)
    assert_array_equal(result, expected)


def test_a_mix_is_the_sum_of_its_members():
    audio = noise(5000, 2, level=1)
    members = [Gain(-6), Limiter(-9), Chain([Limiter(-3), Limiter(-6)])]
    assert_allclose(Mix(members)(audio, 8_000), sum(m(audio, 8_000) for m in members), atol=1e-6)
    assert not Mix()(audio, 8_000).any()


def test_new_members_reach_new_streams_only():
    chain = Chain([Gain()])
    stream = chain.stream(8_000)
    chain.append(pyvt.Function(lambda block, _: -block))
    stream.reset()
    assert stream.process([1.0]) == 1
    assert stream.native().parameters == ("0.gain_db",)


def test_many_gains_stay_finite():
    assert Chain([Gain(60)] * 20)([1.0], 8_000) == 2**32


def test_offline_stages_fit_in_chains_and_mixes():
    audio = noise(3000, 2)
    chain = Chain(
        [Limiter(), Mix([Doubled(), Limiter(), Chain([Limiter(), Doubled()])]), Decimated()]
    )
    assert_allclose(chain(audio, 8_000), 5 * audio[::2], atol=1e-6)
    blocks = chain.process_blocks(np.split(audio, [0, 5, 900]), 8_000)
    assert_array_equal(np.concatenate(list(blocks)), chain(audio, 8_000))


@pytest.mark.parametrize("stage", [Doubled(), Decimated()])
def test_a_stream_refuses_an_offline_stage(stage):
    with pytest.raises(pyvt.InvalidValueError, match=f"{type(stage).__name__}.* offline only"):
        Chain([Gain(), Chain([stage])]).stream(8_000)


def test_a_mix_refuses_a_change_of_length_however_it_gets_in():
    with pytest.raises(pyvt.InvalidValueError, match="length"):
        Mix([Chain([Decimated()])])
    mix = Mix([Chain()])
    mix[0].append(Decimated())
    with pytest.raises(pyvt.InvalidValueError, match="length"):
        mix(noise(10), 8_000)
