import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyvt
from pyvt import Chain, FormantShift, Gain, Limiter, Mix, PitchShift, Whisper
from tests.processors.broken import Delay
from tests.processors.cases import VOICE
from tests.processors.signals import speech

RATES = [8_000, 11_025, 16_000, 22_050, 44_100, 48_000, 96_000, 192_000]


def milliseconds(processor, sample_rate=48_000, **options):
    return 1000 * processor.stream(sample_rate, **options).latency / sample_rate


@pytest.mark.parametrize("sample_rate", RATES)
@pytest.mark.parametrize("name", VOICE)
def test_a_voice_and_a_limiter_stream_in_40_ms_or_20(name, sample_rate, make):
    chain = Chain([make(name), Limiter()])
    assert 20 < milliseconds(chain, sample_rate) <= 40
    assert milliseconds(chain, sample_rate, latency_ms=20) <= 20


def test_neighbours_share_one_latency_through_nested_chains():
    members = [PitchShift(3), FormantShift(1.1), Whisper(0.2)]
    nested = Chain([Chain([members[0], Chain()]), Chain([Chain(members[1:])])])
    assert milliseconds(nested, latency_ms=20) == milliseconds(members[0], latency_ms=20)
    assert_array_equal(nested(speech(16_000), 16_000), Chain(members)(speech(16_000), 16_000))


@pytest.mark.parametrize("semitones", [-24, 24])
@pytest.mark.parametrize("count", [5, 80])
def test_shifts_that_compound_stay_bounded(count, semitones, sentence):
    chain = Chain([PitchShift(semitones, range_ratio=4)] * count + [pyvt.GenderShift("male")])
    assert 0.01 < np.abs(chain(sentence.bob, sentence.sample_rate)).max() < 10


def test_fixed_delays_come_first_and_passes_share_the_rest():
    chain = Chain([PitchShift(3), Delay(480, declared=480), Mix([Whisper(), PitchShift(1)])])
    assert milliseconds(chain, latency_ms=70) == 70
    assert milliseconds(chain, latency_ms=40) == 40


def test_the_default_is_the_least_possible_if_that_is_over_40_ms():
    chain = Chain([PitchShift(1), Gain()] * 4)
    least = milliseconds(chain)
    assert least > 40
    with pytest.raises(pyvt.InvalidValueError, match=f"least is latency_ms={least:g}$"):
        chain.stream(48_000, latency_ms=least - 0.1)


@pytest.mark.parametrize("sample_rate", RATES)
def test_the_least_that_an_error_names_can_be_met(sample_rate):
    chain = Chain([PitchShift(3), Limiter()])
    with pytest.raises(pyvt.InvalidValueError) as refusal:
        chain(np.zeros(10), sample_rate, latency_ms=5)
    least = float(re.search(r"least is latency_ms=(.*)", str(refusal.value))[1])
    assert least - 0.011 < milliseconds(chain, sample_rate, latency_ms=least) <= least


def test_an_offline_call_takes_all_the_time_that_helps():
    shift, audio = PitchShift(3), speech(16_000)
    assert 40 < milliseconds(shift, latency_ms=10_000) < 1000
    assert_array_equal(shift(audio, 16_000), shift(audio, 16_000, latency_ms=10_000))


def test_other_knots_reach_new_streams_only():
    warp, audio = pyvt.FrequencyWarp([1000], [1300]), speech(16_000)
    stream, expected = warp.stream(16_000), warp.stream(16_000).process(audio)
    warp.to_hz = [800]
    stream.reset()
    assert_array_equal(stream.process(audio), expected)
    assert not np.array_equal(warp.stream(16_000).process(audio), expected)
