import copy
import dataclasses
import itertools
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyvt
from tests.processors.broken import Delay, Jumps
from tests.processors.signals import noise


@pytest.mark.parametrize("value", [61, -121, np.nan, np.inf, "3", None, 1j])
def test_a_bad_value_is_refused_and_the_old_one_stays(value):
    gain = pyvt.Gain(3)
    with pytest.raises(pyvt.InvalidValueError, match="gain_db must be a number from -120 to 60"):
        gain.gain_db = value
    assert gain.gain_db == 3


def test_a_misspelt_parameter_is_refused():
    with pytest.raises(AttributeError, match="gain_db"):
        pyvt.Gain().gain = 3


def test_repr_is_the_code_that_makes_it():
    code = "Chain([HighPass(cutoff_hz=70), Mix([Gain(gain_db=-3.5), Chain([])])])"
    assert repr(eval(code, vars(pyvt))) == code


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda p: pickle.loads(pickle.dumps(p))]
)
def test_a_subclass_copies_with_its_parameters_and_other_attributes(clone):
    original = Jumps(0.25)
    original.note = "mine"
    twin = clone(original)
    original.level = 1
    assert (repr(twin), twin.note) == ("Jumps(level=0.25)", "mine")


@pytest.mark.parametrize(
    "options", [{}, {"frozen": True}, {"slots": True}, {"frozen": True, "slots": True}]
)
def test_a_subclass_may_be_a_dataclass(options):
    @dataclasses.dataclass(**options)
    class Scale(pyvt.Processor):
        factor: float

        def open(self, sample_rate, channels):
            return lambda block: block * self.factor

    assert pyvt.Chain([Scale(3)])([1.0], 8_000) == 3


def test_an_offline_call_reads_its_parameters_once():
    gain = pyvt.Gain()

    def meddle(block, sample_rate):
        gain.gain_db = -60
        return block

    assert_array_equal(pyvt.Chain([pyvt.Function(meddle), gain])(noise(500), 8_000), noise(500))


def test_blocks_are_taken_only_as_they_are_needed():
    endless = itertools.repeat(np.ones(1000))
    results = pyvt.Limiter(0).process_blocks(endless, 48_000)
    assert [block.shape for block in itertools.islice(results, 3)] == [(928,), (1000,), (1000,)]


def test_no_blocks_give_none():
    assert list(pyvt.Limiter().process_blocks([], 8_000)) == []


def test_blocks_must_agree_in_channels():
    with pytest.raises(pyvt.InvalidValueError, match="frame 10 has 2 channels"):
        list(pyvt.Gain().process_blocks([noise(10), noise(10, 2)], 8_000))


def test_a_declared_latency_is_compensated():
    audio = noise(1000, 2)
    mix = pyvt.Mix([Delay(300, declared=300), pyvt.Gain()])
    assert mix.stream(8_000).latency == 300
    assert_array_equal(mix(audio, 8_000), 2 * audio)


@pytest.mark.parametrize("declared", [-1, 0.5, None, 10**12])
def test_a_bad_declared_latency_is_refused(declared):
    with pytest.raises(pyvt.InvalidValueError, match="fixed_latency"):
        Delay(1, declared).stream(8_000)


def test_a_subclass_is_told_what_to_define():
    with pytest.raises(NotImplementedError, match="must define open"):
        pyvt.Processor().stream(8_000)


def test_a_function_gets_float32_frames_that_it_may_keep():
    seen = []
    keep = pyvt.Function(lambda block, rate: seen.append((block, rate)) or 2.0 * block)
    assert pyvt.Chain([keep, pyvt.Gain(6)])(np.ones(3), 8_000).shape == (3,)
    [(block, sample_rate)] = seen
    assert sample_rate == 8_000
    assert_array_equal(block, np.ones((3, 1), np.float32), strict=True)


def test_a_function_s_exception_propagates_and_frees_the_stream():
    stream = pyvt.Function(lambda block, _: block * (1 / float(block[0, 0]))).stream(8_000)
    with pytest.raises(ZeroDivisionError):
        stream.process([0.0])
    assert stream.process([4.0]).tolist() == [1]


@pytest.mark.parametrize("fn", [lambda b, _: b[1:], lambda b, _: b[:, 0], lambda b, _: None])
def test_a_function_must_keep_the_shape(fn):
    with pytest.raises(pyvt.InvalidValueError, match=r"shape, \(10, 1\)"):
        pyvt.Function(fn)(noise(10), 8_000)


def test_a_function_s_nan_does_not_spoil_later_stages():
    chain = pyvt.Chain([pyvt.Function(lambda block, _: block * np.nan), pyvt.HighPass()])
    assert not chain(noise(10), 8_000).any()


def test_another_function_reaches_new_streams_only():
    function = pyvt.Function(lambda block, _: block)
    stream = function.stream(8_000)
    function.fn = lambda block, _: -block
    assert stream.process([1.0]) == 1
    assert function.stream(8_000).process([1.0]) == -1


def test_floats_at_integer_scale_get_one_warning():
    audio = noise(200_000, level=20_000)
    with pytest.warns(UserWarning, match="32768") as caught:
        pyvt.Gain()(audio, 8_000)
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.warns(UserWarning, match="32768"):
        list(pyvt.Gain().process_blocks([audio], 8_000))


@pytest.mark.filterwarnings("error")
def test_hot_floats_and_integers_get_none():
    for audio in noise(100, level=10), noise(100, level=20_000).astype(np.int16):
        assert pyvt.Gain()(audio, 8_000).any()


@pytest.mark.parametrize("after", [[], [pyvt.TimeStretch(2)]])
@pytest.mark.parametrize("channels_first", [False, True])
def test_a_long_call_returns_to_python_every_few_seconds_of_audio(after, channels_first):
    """Only there is Ctrl-C answered."""
    lengths, audio = [], np.zeros((60 * 8_000, 2), np.float32)
    tap = pyvt.Function(lambda block, _: lengths.append(len(block)) or block)
    chain = pyvt.Chain([tap, *after])
    chain(audio.T if channels_first else audio, 8_000, channels_first=channels_first)
    assert max(lengths) <= 5 * 8_000
    assert sum(lengths) == len(audio)
