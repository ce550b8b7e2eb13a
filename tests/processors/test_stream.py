import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyvt
from tests.processors.signals import noise


def limited(channels=1, **options):
    return pyvt.Limiter(-30).stream(48_000, channels, **options)


def unaligned(audio):
    moved = np.zeros(audio.nbytes + 1, np.uint8)[1:].view(np.float32).reshape(audio.shape)
    moved[:] = audio
    return moved


LAYOUTS = {
    "contiguous": np.copy,
    "Fortran": np.asfortranarray,
    "strided": lambda audio: np.repeat(audio, 2, axis=0)[::2],
    "reversed": lambda audio: audio[::-1].copy()[::-1],
    "columns of a wider array": lambda audio: np.tile(audio, 2)[:, : audio.shape[1]],
    "unaligned": unaligned,
}
TYPES = {
    "float64": lambda audio: audio.astype(np.float64),
    "big-endian": lambda audio: audio.astype(">f4"),
    "int16": lambda audio: (audio * 2**15).astype(np.int16),
    "int32": lambda audio: (audio * 2**31).astype(np.int32),
    "read-only": lambda audio: np.broadcast_to(audio, audio.shape),
    "list": lambda audio: audio.tolist(),
}


@pytest.mark.parametrize("frames", [1, 2, 300, 5000])
@pytest.mark.parametrize("channels", [1, 2, 3])
@pytest.mark.parametrize("form", LAYOUTS | TYPES)
def test_any_array_goes_in(form, channels, frames):
    audio = np.round(noise(frames, channels) * 2**15) / 2**15
    other = (LAYOUTS | TYPES)[form](audio)
    assert_array_equal(
        limited(channels).process(other), limited(channels).process(audio), strict=True
    )
    assert_array_equal(pyvt.HighPass()(other, 8_000), pyvt.HighPass()(audio, 8_000), strict=True)


@pytest.mark.parametrize("frames", [300, 5000])
@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_out_may_have_any_layout(layout, channels, frames):
    audio = noise(frames, channels)
    out = LAYOUTS[layout](audio.copy())
    assert limited(channels).process(out, out=out) is out
    assert_array_equal(out, limited(channels).process(audio))


@pytest.mark.parametrize("shift", [-40, -1, 1, 40])
def test_out_may_overlap_the_block(shift):
    room = noise(400)
    expected = limited().process(room[50:350])
    assert_array_equal(
        limited().process(room[50:350], out=room[50 + shift : 350 + shift]), expected
    )


@pytest.mark.parametrize("frames", [0, 1, 2, 300, 5000])
@pytest.mark.parametrize("channels", [1, 2])
def test_channels_first(channels, frames):
    audio = noise(frames, channels)
    usual, first = limited(channels), limited(channels, channels_first=True)
    assert_array_equal(first.process(audio.T.copy()), usual.process(audio).T, strict=True)
    assert_array_equal(first.process(audio.T), usual.process(audio).T, strict=True)
    assert_array_equal(first.flush(), usual.flush().T, strict=True)
    effect = pyvt.HighPass()
    assert_array_equal(
        effect(audio.T, 8_000, channels_first=True), effect(audio, 8_000).T, strict=True
    )


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("shape", [(0,), (10,), (0, 1), (10, 1)])
def test_mono_keeps_its_shape(shape, dtype):
    stream = limited()
    assert stream.process(np.zeros(shape, dtype)).shape == shape
    assert stream.flush().shape == (stream.latency, *shape[1:])


@pytest.mark.parametrize("shape", [(10,), (10, 1), (10, 3), (2, 48_000), (10, 2, 1), ()])
def test_a_block_of_the_wrong_shape_is_refused(shape):
    with pytest.raises(pyvt.InvalidValueError, match="channels"):
        limited(2).process(np.zeros(shape, np.float32))


@pytest.mark.parametrize(
    "out",
    [
        np.zeros((9, 1), "f4"),
        np.zeros((11, 1), "f4"),
        np.zeros(10, "f4"),
        np.zeros((10, 1), "f8"),
        np.zeros((10, 1), "i4"),
        np.broadcast_to(np.zeros((10, 1), "f4"), (10, 1)),
        [[0.0]] * 10,
    ],
)
def test_a_wrong_out_is_refused_and_loses_nothing(out):
    stream = limited()
    with pytest.raises(pyvt.InvalidValueError, match=r"writable float32 array of shape \(10, 1\)"):
        stream.process(noise(10), out=out)
    assert not stream.flush().any()


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_nan_and_infinity_are_silence_and_huge_samples_are_held(dtype):
    block = np.array([np.nan, np.inf, -np.inf, 1e30, -1e30, 0.5], dtype)
    assert pyvt.Chain().stream(8_000).process(block).tolist() == [0, 0, 0, 2**32, -(2**32), 0.5]


def test_an_offline_call_says_where_nan_is():
    audio = noise(1000, 2)
    audio[700, 1] = np.nan
    with pytest.raises(pyvt.InvalidValueError, match="frame 700"):
        pyvt.Gain()(audio, 8_000)
    with pytest.raises(pyvt.InvalidValueError, match="frame 700"):
        list(pyvt.Gain().process_blocks(np.split(audio, 4), 8_000))


def test_denormals_are_flushed_inside_native_code_only():
    tiny, seen = np.float32(1e-39), []

    def look(block, sample_rate):
        seen.append((tiny * np.float32(2)).view(np.int32))
        raise KeyError

    assert not pyvt.Gain().stream(8_000).process(np.full(4, tiny)).view(np.int32).any()
    with pytest.raises(KeyError):
        pyvt.Function(look).stream(8_000).process(noise(4))
    assert seen == [(tiny * np.float32(2)).view(np.int32)]
    assert seen != [0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample_rate": 7_999}, "sample_rate"),
        ({"sample_rate": 44_100.5}, "sample_rate"),
        ({"channels": 0}, "channels"),
        ({"channels": 33}, "channels"),
        ({"latency_ms": -1}, "latency_ms"),
        ({"latency_ms": np.nan}, "latency_ms"),
        ({"latency_ms": 1}, "the least is latency_ms=1.5"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(pyvt.InvalidValueError, match=message):
        pyvt.Limiter().stream(**{"sample_rate": 48_000} | options)
