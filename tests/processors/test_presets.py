import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyvt
from pyvt.processors import documents
from tests.processors.broken import Jumps
from tests.processors.cases import NATIVE, OFFLINE_ONLY
from tests.processors.signals import speech

VERSION_1 = Path(__file__).with_name("version-1.json")
VERSION_1_HOLDS = (
    "Chain([HighPass(cutoff_hz=80), NoiseGate(threshold_db=-45), Mix([Gain(gain_db=-6), "
    "Chain([GenderShift(to='male', amount=0.5), PitchShift(semitones=-2.5, range_ratio=1.2), "
    "FormantShift(ratio=0.9), FrequencyWarp(from_hz=(700.0, 1500.0), to_hz=(650.0, 1800.0)), "
    "Whisper(amount=0.1)])]), TimeStretch(speed=1.25), Limiter(ceiling_db=-1)])"
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "preset.json"


def holding(processor):
    return json.dumps({"format": "pyvt-preset", "version": 1, "processor": processor})


def nested(depth):
    return {"type": "Chain", "processors": [nested(depth - 1)] if depth else []}


@pytest.mark.parametrize("name", NATIVE | OFFLINE_ONLY)
def test_a_preset_is_one_file_that_gives_the_same_bits(name, make, path):
    processor = make(name)
    pyvt.save_preset(processor, path)
    assert list(path.parent.iterdir()) == [path]
    loaded = pyvt.load_preset(path.rename(path.with_name("moved.json")))
    assert repr(loaded) == repr(processor)
    assert_array_equal(loaded(speech(8_000), 8_000), processor(speech(8_000), 8_000))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_still_loads_however_an_editor_saved_it(encoding, path):
    path.write_text(VERSION_1.read_text(), encoding, newline="\r\n")
    assert repr(pyvt.load_preset(path)) == VERSION_1_HOLDS


def test_what_is_left_out_takes_its_default(path):
    path.write_text(holding({"type": "PitchShift", "semitones": 3}))
    assert repr(pyvt.load_preset(path)) == "PitchShift(semitones=3, range_ratio=1)"


class Gain(pyvt.Gain):
    """A user's class under a built-in name."""


@pytest.mark.parametrize(
    "member", [pyvt.Function(np.multiply), Jumps(), Gain(), pyvt.Chain([pyvt.Gain()] * 300)]
)
def test_what_could_not_be_loaded_is_not_saved(member, path):
    path.write_text("older")
    with pytest.raises(pyvt.InvalidValueError, match="a preset holds"):
        pyvt.save_preset(pyvt.Chain([member]), path)
    assert path.read_text() == "older"


BAD = {
    "empty": ("", "Expecting value"),
    "a list": ("[]", "format"),
    "another format": ('{"format": "x"}', "format"),
    "no version": ('{"format": "pyvt-preset"}', "version"),
    "newer": ('{"format": "pyvt-preset", "version": 2}', "upgrade pyvt"),
    "repeated key": ('{"version": 1, "version": 1}', "twice"),
    "endless brackets": ("[" * 100_000, "recursion"),
    "no processor": (holding(None), "type"),
    "a name to import": (holding({"type": "os.system"}), "must be one of"),
    "Python code": (holding({"type": "Function", "fn": "print"}), "must be one of"),
    "a list as a type": (holding({"type": []}), "must be one of"),
    "misspelt": (holding({"type": "Gain", "gain": 1}), "takes gain_db, not 'gain'"),
    "out of range": (holding({"type": "Gain", "gain_db": 99}), "from -120 to 60"),
    "NaN": (holding({"type": "Gain", "gain_db": np.nan}), "from -120 to 60"),
    "huge": (holding({"type": "Gain", "gain_db": 10**400}), "from -120 to 60"),
    "text": (holding({"type": "Gain", "gain_db": "3"}), "must be a number"),
    "true": (holding({"type": "Gain", "gain_db": True}), "must be a number"),
    "missing": (holding({"type": "GenderShift"}), "'to'"),
    "ragged": (holding({"type": "FrequencyWarp", "from_hz": [1, [2]], "to_hz": 1}), "from_hz"),
    "members": (holding({"type": "Mix", "processors": {}}), "must be a list"),
    "deep": (holding(nested(17)), "16 deep"),
    "many": (holding({"type": "Mix", "processors": [nested(0)] * 256}), "256 processors"),
    "endless": (
        holding({"type": "Chain", "processors": [{"type": "TimeStretch", "speed": 0.25}] * 3}),
        "16x as long",
    ),
    "half a curve": (holding({"type": "Gain", "gain_db": {"times": [0]}}), '"values"'),
    "a loud curve": (holding({"type": "Gain", "gain_db": {"times": [0], "values": [99]}}), "to 60"),
    "endless by curves": (
        holding(
            {
                "type": "Chain",
                "processors": [
                    {"type": "TimeStretch", "speed": {"times": [0, 1], "values": [4, 0.25]}}
                ]
                * 3,
            }
        ),
        "16x as long",
    ),
    "a path as a voice": (holding({"type": "Convert", "voice": "bob.pyvt"}), "base64"),
    "a number as a voice": (holding({"type": "Convert", "voice": 1}), "base64"),
    "a damaged voice": (holding({"type": "Convert", "voice": "AAAA"}), "voice"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_file_gives_one_clear_error(fault, path):
    content, message = BAD[fault]
    path.write_text(content)
    with pytest.raises(pyvt.FileError, match=f"preset.json is .*{message}") as refusal:
        pyvt.load_preset(path)
    assert len(str(refusal.value)) < len(str(path)) + 400


def test_every_truncation_is_refused(path):
    whole = VERSION_1.read_bytes().rstrip()
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        with pytest.raises(pyvt.FileError, match="damaged"):
            pyvt.load_preset(path)


def test_a_missing_file(path):
    with pytest.raises(pyvt.FileError, match="can't read"):
        pyvt.load_preset(path)


def test_size_is_bounded(voice, path, monkeypatch):
    pyvt.save_preset(pyvt.Convert(voice), path)
    monkeypatch.setattr(documents, "MAX_BYTES", path.stat().st_size - 1)
    with pytest.raises(pyvt.FileError, match="at most"):
        pyvt.load_preset(path)
    with pytest.raises(pyvt.InvalidValueError, match="at most"):
        pyvt.save_preset(pyvt.Convert(voice), path)


def test_voices_count_at_their_unpacked_size(voice, path, monkeypatch):
    pyvt.save_preset(pyvt.Mix([pyvt.Convert(voice)] * 2), path)
    monkeypatch.setattr(pyvt.Voice, "to_bytes", lambda _, core: bytes(documents.MAX_BYTES // 2 + 1))
    with pytest.raises(pyvt.FileError, match="at most 32 MB"):
        pyvt.load_preset(path)
