import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pyvt
from pyvt import Chain, Curve, Gain, Limiter, Mix, PitchShift, TimeStretch
from tests.processors import conformance
from tests.processors.broken import Delay
from tests.processors.cases import NATIVE
from tests.processors.signals import in_blocks, noise, speech, vowel

RATE = 16_000
ONES = np.ones(RATE, np.float32)
FADE = Curve([0.1, 0.3, 0.5, 0.9], [0, -20, -20, 6])
FADED = 10 ** (FADE(np.arange(RATE) / RATE) / 20)


def automatable(processor):
    return [entry for entry in conformance.parameters(processor) if entry[1] != "scale"]


@pytest.mark.parametrize("name", NATIVE)
def test_every_parameter_follows_a_curve_wherever_blocks_are_cut(name, make):
    processor, audio = make(name), speech(RATE)
    steady = processor(audio, RATE, latency_ms=40)
    for leaf, parameter, low, high in automatable(processor):
        setattr(leaf, parameter, Curve([0.1, 0.4, 0.8], [(low + high) / 2, high, low]))
    whole = processor(audio, RATE, latency_ms=40)
    assert np.array_equal(whole, steady) == (not automatable(processor))
    stream = processor.stream(RATE, latency_ms=40)
    for sizes in [128], [1, 0, 17, 1021]:
        live = np.concatenate([in_blocks(stream, audio, sizes), stream.flush()])
        assert_array_equal(live[stream.latency :], whole)
        stream.reset()
    conformance.check_blocks_equal_a_call(processor, RATE, 1)


@pytest.mark.parametrize("name", [*NATIVE, "TimeStretch"])
def test_a_flat_curve_is_its_number(name, make):
    processor, audio = make(name), speech(RATE)
    expected = processor(audio, RATE)
    for leaf, parameter, _, _ in automatable(processor):
        if not isinstance(value := getattr(leaf, parameter), Curve):
            number = getattr(type(leaf), parameter).encode(value)
            setattr(leaf, parameter, Curve([0.2, 0.7], [number, number]))
    assert_array_equal(processor(audio, RATE), expected)


@pytest.mark.parametrize("before", [Gain(), Delay(777, 777), Mix([Chain([Limiter(0)])])])
def test_it_is_exact_to_the_frame_after_any_latency(before):
    assert_allclose(Chain([before, Gain(FADE)])(ONES, RATE), FADED, rtol=1e-6)


@pytest.mark.parametrize("latency_ms", [None, 40])
def test_pitch_follows_it_in_a_second_pass(latency_ms):
    rise = Curve([0.2, 0.8], [0, 7])
    chain = Chain([PitchShift(), Gain(), PitchShift(rise)])
    made = chain(vowel(np.full(RATE, 150), RATE), RATE, latency_ms=latency_ms)
    heard = pyvt.analysis.pitch(made, RATE)
    assert_allclose(12 * np.log2(heard.f0[10:-10] / 150), rise(heard.times[10:-10]), atol=0.06)


def test_a_number_takes_over_and_a_new_curve_waits_for_a_new_stream():
    gain = Gain(FADE)
    stream = gain.stream(RATE)
    assert_allclose(stream.process(ONES[:6400]), FADED[:6400], rtol=1e-6)
    gain.gain_db = 0
    assert_allclose(stream.process(ONES)[:640], np.interp(range(1, 641), [0, 320], [0.1, 1]), 1e-6)
    plain = gain.stream(RATE)
    gain.gain_db = Curve([0], [-20])
    plain.reset()
    assert stream.process(ONES)[-1] == plain.process(ONES)[-1] == 1
    assert gain.stream(RATE).process(ONES)[-1] == pytest.approx(0.1)


class Scaler(pyvt.Processor):
    factor = pyvt.Parameter(0, 10)

    def open(self, sample_rate, channels):
        return lambda block: block * self.factor


def test_a_user_s_parameter_follows_it_hop_by_hop():
    scaler = Scaler()
    scaler.factor = Curve([0, 1], [0, 10])
    stream = Chain([Delay(99, 99), scaler]).stream(RATE)
    assert_allclose(in_blocks(stream, ONES, [7, 300])[99:], np.arange(RATE - 99) // 80 / 20, 1e-6)
    scaler.factor = 2
    assert stream.process(ONES[:1]) == 2


@pytest.mark.parametrize(("kind", "name"), [(Gain, "gain_db"), (Scaler, "factor")])
def test_a_stream_never_returns_to_a_curve_that_it_left(kind, name):
    processor = kind()
    setattr(processor, name, Curve([0], [9]))
    stream = processor.stream(RATE)
    setattr(processor, name, 2)
    held = stream.process(ONES)[-1]
    assert held == processor(ONES, RATE)[-1]
    setattr(processor, name, Curve([0], [5]))
    assert stream.process(ONES)[-1] == held
    stream.reset()
    assert stream.process(ONES)[-1] == held


def test_a_stretch_puts_each_click_at_the_integral_of_its_speed():
    speed, clicks = Curve([0.5, 2, 2.001], [0.5, 3, 0.8]), np.arange(3000, 3 * RATE, 6000)
    audio = noise(3 * RATE, level=1e-3)[:, 0]
    audio[clicks] = 1
    places = np.cumsum(1 / speed((np.arange(len(audio)) + 0.5) / RATE))
    made = TimeStretch(speed)(audio, RATE)
    assert len(made) == pytest.approx(places[-1], abs=1)
    assert_allclose(np.flatnonzero(made > 0.5), places[clicks], atol=0.005 * RATE)
    blocks = TimeStretch(speed).process_blocks(np.array_split(audio, 37), RATE)
    assert_array_equal(np.concatenate(list(blocks)), made)


def test_a_stretch_keeps_the_pitch_as_its_speed_swings():
    made = TimeStretch(Curve([0, 0.4, 0.8], [4, 0.25, 2]))(vowel(np.full(RATE, 150), RATE), RATE)
    assert_allclose(pyvt.analysis.pitch(made, RATE).f0[10:-10], 150, rtol=0.005)


def test_it_is_a_value_that_nothing_can_change():
    values = np.array([0.0, 7])
    shift = PitchShift(Curve([0, 2], values))
    values[1] = 99
    assert repr(shift) == "PitchShift(semitones=Curve([0.0, 2.0], [0.0, 7.0]), range_ratio=1)"
    for twin in copy.copy(shift), pickle.loads(pickle.dumps(shift)):
        assert {twin.semitones} == {shift.semitones}
        assert not twin.semitones.values.flags.writeable
        twin.semitones = Curve([0], [1])
    assert shift.semitones(1) == 3.5


@pytest.mark.parametrize(
    ("times", "values", "message"),
    [
        ([], [], "one or more"),
        ([0, 1], [0], "one value for each time"),
        ([0, 2, 1], [0, 0, 0], "1 follows 2"),
        ([1, 1], [0, 0], "must increase"),
        ([0, 1], [0, np.nan], "index 1"),
        ([0, 1e300], [0, 0], "seconds"),
        ([[0, 1]], [[0, 1]], "shape"),
        ("01", "01", "real numbers"),
        ([0, 1], [0, 25], "-24 to 24, not 25"),
    ],
)
def test_a_bad_curve_is_refused(times, values, message):
    with pytest.raises(pyvt.InvalidValueError, match=message):
        PitchShift(Curve(times, values))


def test_a_paper_voice_refuses_one(make):
    mix = make("paper voice in a Mix")
    mix[0].amount = Curve([0, 1], [0, 1])
    with pytest.raises(pyvt.InvalidValueError, match="takes no Curve"):
        mix(ONES, RATE)
