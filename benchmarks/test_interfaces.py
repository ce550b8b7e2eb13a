"""What each way of calling costs, inside one process."""

import ctypes
import time
from functools import partial

import numpy as np
import pytest
from harness import RATE, pairs, seconds, speech, voice

import pyvt

LIVE_RATE = 48_000
PROCESSORS = {
    "PitchShift": lambda: pyvt.PitchShift(4),
    "FormantShift": lambda: pyvt.FormantShift(1.15),
    "FrequencyWarp": lambda: pyvt.FrequencyWarp([500, 1500], [600, 1700]),
    "GenderShift": lambda: pyvt.GenderShift("male"),
    "Whisper": pyvt.Whisper,
    "Convert, learned": lambda: pyvt.Convert(voice("learn")),
    "Convert by gmm": lambda: pyvt.Convert(voice("gmm")),
    "Convert by dfw-gmm": lambda: pyvt.Convert(voice("dfw-gmm")),
    "Convert by lsp": lambda: pyvt.Convert(voice("lsp")),
    "the four plain effects": lambda: pyvt.Chain(
        [pyvt.HighPass(), pyvt.NoiseGate(), pyvt.Gain(12), pyvt.Limiter()]
    ),
}
PROCESS = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * 3, ctypes.c_size_t)
PROCESS_OFFSET = 8  # bytes into struct pyvt_stream


def blocks(audio, frames):
    return list(audio[: len(audio) // frames * frames].reshape(-1, frames))


@pytest.mark.parametrize(
    ("clock", "timer"), [("wall", time.perf_counter), ("CPU", time.thread_time)]
)
@pytest.mark.parametrize(("method", "most"), [("learn", 15), ("gmm", 10)])
def test_block_time(figure, clock, timer, method, most):
    stream, out = pyvt.Convert(voice(method)).stream(LIVE_RATE), np.empty(128, np.float32)
    times = []
    for block in blocks(speech(60, LIVE_RATE), 128):
        start = timer()
        stream.process(block, out=out)
        times.append(timer() - start)
    figure(
        f"Convert by {method} at 48 kHz, 128 frames: 99.9th percentile of {clock} time",
        f"{np.percentile(times, 99.9) / (128 / LIVE_RATE):.1%} of the block",
        f"under {most}%",
    )


@pytest.mark.parametrize("latency_ms", [None, 40])
def test_a_learned_voice(figure, latency_ms):
    convert, audio = pyvt.Convert(voice("learn")), speech(30, LIVE_RATE)
    share = seconds(lambda: convert(audio, LIVE_RATE, latency_ms=latency_ms)) / 30
    way = f"at {latency_ms} ms" if latency_ms else "offline"
    figure(f"Convert by learn at 48 kHz, {way}", f"{share:.2%} of a core", "under 1%")


def test_call_overhead(figure):
    stream, (block, out) = pyvt.Gain(-6).stream(LIVE_RATE), np.zeros((2, 32), np.float32)
    each = seconds(lambda: stream.process(block, out=out), number=10_000)
    figure("Stream.process, with Gain on 32 frames", f"{each * 1e6:.2f} us", "under 2 us")


def test_fused_effects(figure):
    audio = speech(10, LIVE_RATE)
    effects = [PROCESSORS[name]() for name in ("PitchShift", "FormantShift", "FrequencyWarp")]
    *apart, fused = (seconds(partial(p, audio, LIVE_RATE)) for p in [*effects, pyvt.Chain(effects)])
    figure("three fused effects, over the dearest", f"{fused / max(apart):.2f}x", "under 1.5x")


@pytest.mark.parametrize("sample_rate", [RATE, LIVE_RATE])
def test_shared_analysis(figure, sample_rate):
    audio, shifts = speech(10, sample_rate), [pyvt.PitchShift(n) for n in (-5, 3, 4, 7)]
    *apart, mix = (seconds(partial(p, audio, sample_rate)) for p in [*shifts, pyvt.Mix(shifts)])
    figure(
        f"four PitchShifts in a Mix at {sample_rate / 1000:g} kHz, over one",
        f"{mix / np.mean(apart):.2f}x",
        "at most 2.2x",
    )


@pytest.mark.parametrize("method", ["learn", "gmm"])
def test_opening_from_c(figure, method):
    library, stream = ctypes.CDLL(pyvt.get_library()), ctypes.c_void_p()
    file = voice(method).to_bytes()
    arguments = file, ctypes.c_size_t(len(file)), LIVE_RATE, 2, ctypes.c_double(0)

    def open_and_close():
        assert library.pyvt_open_memory(*arguments, ctypes.byref(stream)) == 0
        library.pyvt_close(stream)

    figure(f"pyvt_open_memory with a voice by {method}", f"{1000 * seconds(open_and_close):.1f} ms")


@pytest.mark.wide
@pytest.mark.parametrize("name", PROCESSORS)
def test_every_interface(figure, name):
    processor, audio = PROCESSORS[name](), speech(10, LIVE_RATE)
    stream, out = processor.stream(LIVE_RATE), np.empty_like(audio)
    address = stream.native().address
    process = PROCESS(ctypes.c_void_p.from_address(address + PROCESS_OFFSET).value)

    def speed(call, frames):
        return f"{frames / LIVE_RATE / seconds(call, 3):.0f}"

    inputs = {
        "one call": audio,
        "float64": audio.astype(float),
        "stereo": np.column_stack([audio, np.roll(audio, 9)]),
        "0.1 s": audio[LIVE_RATE : LIVE_RATE + LIVE_RATE // 10],
    }
    speeds = {way: speed(partial(processor, x, LIVE_RATE), len(x)) for way, x in inputs.items()}
    for frames in 32, 256, 4096:
        cut = blocks(audio, frames)
        speeds[f"by {frames}"] = speed(lambda cut=cut: list(map(stream.process, cut)), len(audio))
    native = partial(process, address, audio.ctypes.data, out.ctypes.data, len(audio))
    assert native() == 0
    speeds["native"] = speed(native, len(audio))
    figure(name, *speeds.values(), header=("times real time at 48 kHz", *speeds))


@pytest.mark.wide
@pytest.mark.parametrize("speed", [0.5, 1.5])
def test_time_stretch(figure, speed):
    audio = speech(10, LIVE_RATE)
    elapsed = seconds(lambda: pyvt.TimeStretch(speed)(audio, LIVE_RATE))
    figure(f"TimeStretch({speed}) at 48 kHz", f"{10 / elapsed:.0f}x real time")


@pytest.mark.wide
def test_ten_times_the_audio(figure):
    convert, hour = pyvt.Convert(voice()), speech(3600)
    short, long = (seconds(partial(convert, hour[: s * RATE], RATE), 2) for s in (360, 3600))
    figure("Convert: an hour over 6 minutes", f"{long / short:.1f}x", "at most 12x")


@pytest.mark.wide
@pytest.mark.parametrize("method", ["gmm", "dfw-gmm", "lsp"])
def test_training_scales(figure, method):
    def train(count, jobs=1):
        return pyvt.train(*pairs(count), sample_rate=RATE, method=method, jobs=jobs).to_bytes()

    assert train(50) == train(50, jobs=2)
    one = seconds(lambda: train(50), 2, timer=time.perf_counter)
    two = seconds(lambda: train(50, jobs=2), 2, timer=time.perf_counter)
    many = seconds(lambda: train(500), 1, timer=time.perf_counter)
    figure(f"train by {method}: 50 pairs", f"{one:.2f} s")
    figure(f"train by {method}: 500 pairs over 50", f"{many / one:.1f}x", "at most 12x")
    figure(f"train by {method}: speed on two threads", f"{one / two:.2f}x", "at least 1.4x")
