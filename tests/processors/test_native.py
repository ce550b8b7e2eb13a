import ctypes
import gc
import os
import pickle
import platform
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_double, c_size_t, c_void_p
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyvt
from tests.library.c_api import BUSY, INVALID, OK, Version1
from tests.processors.broken import Delay
from tests.processors.cases import NATIVE
from tests.processors.signals import noise, speech


def struct(handle):
    return Version1.from_address(handle.address)


@pytest.mark.parametrize("name", NATIVE)
def test_the_struct_gives_the_same_bits(name, make):
    processor, audio = make(name), speech(16_000, 2)
    handle, stream = processor.stream(16_000, 2).native(), processor.stream(16_000, 2)
    native, expected = struct(handle), stream.process(audio)
    assert (native.version, native.latency) == (1, stream.latency)
    assert (native.sample_rate, native.channels) == (16_000, 2)
    for _ in range(2):
        out = np.empty_like(audio)
        assert native.process(handle.address, audio.ctypes.data, out.ctypes.data, len(audio)) == OK
        assert_array_equal(out, expected)
        assert native.reset(handle.address) == OK


def test_parameters_are_the_processor_s_own():
    chain = pyvt.Chain([pyvt.Gain(2), pyvt.Mix([pyvt.HighPass(), pyvt.Limiter()])])
    handle = chain.stream(8_000).native()
    native, value = struct(handle), c_double()
    assert handle.parameters == ("0.gain_db", "1.0.cutoff_hz", "1.1.ceiling_db")
    last = native.parameters[native.parameter_count - 1]
    assert (last.name, last.low, last.high) == (b"1.1.ceiling_db", -60, 0)
    assert native.set_parameter(handle.address, 2, -9) == OK
    assert chain[1][1].ceiling_db == -9
    chain[0].gain_db = 5
    assert (native.get_parameter(handle.address, 0, value), value.value) == (OK, 5)


def test_bad_calls_do_nothing():
    gain = pyvt.Gain(2)
    handle = gain.stream(8_000).native()
    native = struct(handle)
    for index, value in [(1, 0), (0, 61), (0, -121), (0, np.nan)]:
        assert native.set_parameter(handle.address, index, value) == INVALID
    assert native.get_parameter(handle.address, 1, c_double()) == INVALID
    assert native.get_parameter(handle.address, 0, None) == INVALID
    assert native.process(handle.address, None, None, 1) == INVALID
    assert native.process(handle.address, None, None, 0) == OK
    assert gain.gain_db == 2


def test_a_host_is_refused_while_python_is_in_the_stream():
    stream = pyvt.Chain([pyvt.Limiter()] * 20).stream(48_000)
    handle, audio, statuses = stream.native(), noise(200_000), set()
    with ThreadPoolExecutor(1) as other_thread:
        for _ in range(1000):
            running = other_thread.submit(stream.process, audio)
            while not running.done():
                statuses.add(struct(handle).process(handle.address, None, None, 0))
            if BUSY in statuses:
                break
    assert statuses - {OK} == {BUSY}


def test_the_handle_keeps_the_stream_alive_and_no_longer():
    stream = pyvt.Gain().stream(8_000)
    handle, alive = stream.native(), weakref.ref(stream)
    assert stream.native().address == handle.address
    del stream
    gc.collect()
    assert alive() is not None
    del handle
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize("code", [pyvt.Function(np.multiply), Delay(1, 1)])
def test_python_code_is_refused(code):
    with pytest.raises(pyvt.InvalidValueError, match="Python code"):
        pyvt.Chain([pyvt.Gain(), pyvt.Mix([code])]).stream(8_000).native()


def compiled(name, folder):
    source, library = Path(__file__).with_name(f"{name}.c"), folder / f"{name}.so"
    flags = ["-shared", "-fPIC", "-pthread", "-I", pyvt.get_include()]
    subprocess.run(["cc", *flags, source, "-o", library], check=True)
    return library


@pytest.mark.slow
@pytest.mark.parametrize("channels", [1, 2])
def test_a_c_thread_processes_and_moves_a_parameter_while_python_holds_the_gil(channels, tmp_path):
    host = ctypes.PyDLL(compiled("sweep", tmp_path))  # unlike CDLL it keeps the GIL
    chain, audio = pyvt.Chain([pyvt.PitchShift(), pyvt.Limiter()]), speech(16_000, channels)
    handle, result = chain.stream(16_000, channels).native(), audio.copy()
    stream = chain.stream(16_000, channels)
    pointers = map(c_void_p, [handle.address, result.ctypes.data])
    assert host.sweep(*pointers, c_size_t(len(audio)), b"0.semitones", *map(c_double, [0, 7])) == OK
    for start in range(0, len(audio), 128):
        chain[0].semitones = 7 * start / len(audio)
        assert_array_equal(result[start : start + 128], stream.process(audio[start : start + 128]))


COUNT_ALLOCATIONS = """
import ctypes, pickle, sys
probe = ctypes.PyDLL(sys.argv[1])
def count(address, audio):
    pointers = map(ctypes.c_void_p, [address, audio.ctypes.data])
    return probe.allocations(*pointers, ctypes.c_size_t(len(audio)))
processors, recordings = pickle.load(sys.stdin.buffer)
print(count(ctypes.addressof(ctypes.c_int.in_dll(probe, "broken")), recordings[8000]))
for processor in processors:
    for rate, audio in recordings.items():
        handle = processor.stream(rate, audio.shape[1]).native()
        print(count(handle.address, audio.copy()))
"""


@pytest.mark.slow
@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="the probe replaces glibc's malloc")
def test_the_native_path_allocates_nothing(make, tmp_path):
    probe = compiled("probe", tmp_path)
    recordings = {rate: speech(rate, n) for rate, n in [(8_000, 1), (44_100, 2), (192_000, 2)]}
    counts = subprocess.run(
        [sys.executable, "-c", COUNT_ALLOCATIONS, probe],
        input=pickle.dumps(([make(name) for name in NATIVE], recordings)),
        env=os.environ | {"LD_PRELOAD": str(probe)},
        stdout=subprocess.PIPE,
        check=True,
    ).stdout.split()
    assert counts == [b"1"] + [b"0"] * len(NATIVE) * len(recordings)
