"""The C library gives Python's bits, and names what it refuses."""

import ctypes
import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyvt
from pyvt import _blocks
from pyvt.voices import archive
from tests.library import c_api
from tests.library.c_api import Refusal, library, opened, process, status_of
from tests.processors.broken import Jumps
from tests.processors.cases import NATIVE, OFFLINE_ONLY
from tests.processors.conformance import parameters, turn
from tests.processors.signals import speech

TESTS = Path(__file__).parents[1]
OLD, NEW = TESTS / "voices/version-1", TESTS / "voices/version-2"
STREAMING = ["gmm", "dfw-gmm", "lsp"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "chain.pyvtx"


def assert_as_python(file, processor, sample_rate=16_000, channels=1, latency_ms=None):
    audio = speech(sample_rate, channels)
    first, second = np.split(audio, [len(audio) // 4 + 7])
    stream = processor.stream(sample_rate, channels, latency_ms=latency_ms)
    with opened(file, sample_rate, channels, latency_ms or 0) as native:
        names = [native.parameters[i].name.decode() for i in range(native.parameter_count)]
        assert (native.latency, tuple(names)) == (stream.latency, stream.native().parameters)
        assert_array_equal(process(native, first), stream.process(first))
        for index, (leaf, name, low, high) in enumerate(parameters(processor)):
            assert (native.parameters[index].low, native.parameters[index].high) == (low, high)
            assert names[index].endswith(name)
            turn(leaf, name, 0.3 * low + 0.7 * high)
            native.set_parameter(ctypes.addressof(native), index, 0.3 * low + 0.7 * high)
        assert_array_equal(process(native, second), stream.process(second))


@pytest.mark.parametrize("form", [(8_000, 1, None), (44_100, 2, 75)])
@pytest.mark.parametrize("name", NATIVE)
def test_an_export_gives_the_same_bits(name, form, make, path):
    processor = make(name)
    pyvt.export(processor, path)
    assert_as_python(path, processor, *form)


@pytest.mark.parametrize("kind", [*STREAMING, "nearest"])
def test_a_stored_voice_opens_from_a_path_and_from_memory(kind):
    file = NEW / f"{kind}.pyvt"
    for source in file, file.read_bytes():
        assert_as_python(source, pyvt.Convert(pyvt.Voice.load(file)))


def test_the_stored_export_still_opens():
    audio, rate = pyvt.read(NEW / "input.flac")
    chain = pyvt.load_preset(NEW / "chain.json")
    with opened(NEW / "chain.pyvtx", rate) as native:
        value = ctypes.c_double()
        for index, (leaf, name, _, _) in enumerate(parameters(chain)):
            native.get_parameter(ctypes.addressof(native), index, value)
            assert value.value == getattr(leaf, name)
        made = process(native, audio)
    # The preset's voice gets a new block, which may round differently.
    np.testing.assert_allclose(made, chain.stream(rate).process(audio), atol=1e-3)


@pytest.mark.parametrize("kind", STREAMING)
def test_a_version_1_voice_opens_once_it_is_saved_again(kind, path):
    with (
        pytest.raises(Refusal, match=r"version 1 voice.*save it again"),
        opened(OLD / f"{kind}.pyvt"),
    ):
        pass
    voice = pyvt.Voice.load(OLD / f"{kind}.pyvt")
    voice.save(path)
    assert_as_python(path, pyvt.Convert(voice))


def test_a_preset_opens_once_it_is_exported(path):
    preset = TESTS / "processors/version-1.json"
    with pytest.raises(Refusal, match=r"version 1 preset.*export"), opened(preset):
        pass
    chain = pyvt.load_preset(preset)
    del chain[-2]  # a TimeStretch
    pyvt.export(chain, path)
    assert_as_python(path, chain)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"sample_rate": 7_999}, c_api.INVALID),
        ({"sample_rate": 192_001}, c_api.INVALID),
        ({"channels": 0}, c_api.INVALID),
        ({"channels": 33}, c_api.INVALID),
        ({"latency_ms": -1}, c_api.INVALID),
        ({"latency_ms": np.nan}, c_api.INVALID),
        ({"latency_ms": 14.9}, c_api.LATENCY_TOO_SHORT),
        ({"latency_ms": 15, "channels": 32}, c_api.OK),
        ({"latency_ms": np.inf, "sample_rate": 192_000}, c_api.OK),
    ],
)
def test_the_format_is_checked(options, status):
    assert status_of(NEW / "lsp.pyvt", **options) == status


def test_what_is_no_sound_file_is_named(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for file in tmp_path, tmp_path / "pipe", tmp_path / "missing":
        assert status_of(file) == c_api.UNREADABLE
    (tmp_path / "empty").touch()
    for file in tmp_path / "empty", NEW / "input.flac":
        assert status_of(file) == c_api.DAMAGED
    assert status_of(NEW / "gmm-paper.pyvt") == c_api.OFFLINE_ONLY


def test_null_pointers_are_refused_and_python_s_streams_are_not_closed():
    address = ctypes.c_void_p()
    assert library.pyvt_open(None, 8_000, 1, 0, address) == c_api.INVALID
    assert library.pyvt_open(bytes(NEW / "lsp.pyvt"), 8_000, 1, 0, None) == c_api.INVALID
    assert library.pyvt_open_memory(None, 0, 8_000, 1, 0, address) == c_api.INVALID
    stream = pyvt.Gain().stream(8_000)
    library.pyvt_close(None)
    library.pyvt_close(stream.native().address)
    assert stream.process([0.5]) == 0.5


def test_each_status_has_its_own_text():
    assert len({library.pyvt_error_text(status) for status in range(-1, 11)}) == 12


def test_no_cut_and_no_changed_byte_gives_another_chain(path):
    pyvt.export(pyvt.Chain([pyvt.Gain(-6), pyvt.FrequencyWarp([500], [600])]), path)
    whole, audio = path.read_bytes(), speech(16_000)[:2000]
    with opened(whole) as native:
        expected = process(native, audio)
    for i in range(len(whole)):
        assert status_of(whole[:i]) == c_api.DAMAGED
        changed = whole[:i] + bytes([whole[i] ^ 0x55]) + whole[i + 1 :]
        if status_of(changed) == c_api.OK:
            with opened(changed) as native:
                assert_array_equal(process(native, audio), expected)


def record(name, values=(), last=0):
    start = _blocks.sized(name.encode()) + _blocks.ints(len(values))
    speaker = b"" if name in ("Chain", "Mix") else _blocks.doubles(0)
    return start + _blocks.doubles(values) + speaker + _blocks.ints(last)


@pytest.mark.parametrize(
    ("version", "records", "status"),
    [
        (1, record("Gain", [3]), c_api.OK),
        (2, record("Gain", [3]), c_api.NEWER),
        (1, record("Reverb"), c_api.NEWER),
        (1, record("Gain", [3, 1]), c_api.NEWER),
        (1, record("Gain"), c_api.DAMAGED),
        (1, record("Gain", [61]), c_api.DAMAGED),
        (1, record("Gain", [np.nan]), c_api.DAMAGED),
        (1, record("Gain", [3]) + b"\0", c_api.DAMAGED),
        (1, record("Foreign"), c_api.DAMAGED),
        (1, record("GenderShift", [1]), c_api.DAMAGED),
        (1, record("Chain", last=1) * 64 + record("Mix"), c_api.OK),
        (1, record("Chain", last=1) * 65 + record("Mix"), c_api.DAMAGED),
        (1, record("Chain", last=1024) + record("Mix") * 1024, c_api.DAMAGED),
    ],
    ids=lambda value: f"{len(value)} bytes" if isinstance(value, bytes) else None,
)
def test_a_sound_zip_with_other_contents(version, records, status):
    assert status_of(archive.zipped({"chain.bin": _blocks.ints(version) + records})) == status


@pytest.mark.parametrize(
    ("count", "times", "values", "status"),
    [
        (2, [0, 1], [0, -6], c_api.OK),
        (0, [], [], c_api.DAMAGED),
        (2**31 - 1, [0, 1], [0, -6], c_api.DAMAGED),
        (2, [1, 0], [0, -6], c_api.DAMAGED),
        (2, [0, np.inf], [0, -6], c_api.DAMAGED),
        (2, [0, 1], [0, 61], c_api.DAMAGED),
        (2, [0, 1], [0, np.nan], c_api.DAMAGED),
    ],
)
def test_a_curve_is_checked(count, times, values, status):
    curve = _blocks.doubles(np.nan) + _blocks.ints(count) + _blocks.doubles(times, values)
    records = record("Gain", [3]).replace(_blocks.doubles(3), curve)
    assert status_of(archive.zipped({"chain.bin": _blocks.ints(1) + records})) == status


def test_a_host_reads_a_curve_s_present_value_and_can_take_over(path):
    pyvt.export(pyvt.Gain(pyvt.Curve([0, 1], [0, -20])), path)
    value, ones = ctypes.c_double(), np.ones(8000, np.float32)
    with opened(path) as native:
        for expected in 0, -10:
            process(native, ones)
            native.get_parameter(ctypes.addressof(native), 0, value)
            assert value.value == expected
        assert native.set_parameter(ctypes.addressof(native), 0, np.nan) == c_api.INVALID
        native.set_parameter(ctypes.addressof(native), 0, 0)
        assert process(native, ones)[[0, -1]] == pytest.approx([0.1, 1], abs=0.01)


def nested(depth):
    return pyvt.Chain([nested(depth - 1)] if depth else [])


@pytest.mark.parametrize(
    "member", [*OFFLINE_ONLY, Jumps(), nested(64), pyvt.Chain([pyvt.Gain()] * 1023)], ids=type
)
def test_what_c_could_not_open_is_not_exported(member, make, path):
    path.write_text("older")
    with pytest.raises(pyvt.InvalidValueError, match="export"):
        pyvt.export(pyvt.Chain([make(member) if isinstance(member, str) else member]), path)
    assert path.read_text() == "older"
