import os

import numpy as np
import pytest

import pyvt
from pyvt.voices.corpus.names import match_names
from pyvt.voices.corpus.recordings import pair_recordings

SOUND = np.linspace(-0.5, 0.5, 800)


def folder(path, names):
    for name in names.split():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        pyvt.write(path / name, SOUND, 16_000)
    return path


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("a b c", "a c d", "a=a c=c"),
        ("Take_01 STRASSE", "take-1 straße", "Take_01=take-1 STRASSE=straße"),
        ("caf\u00e9 ПРИВЕТ", "cafe\u0301 привет", "caf\u00e9=cafe\u0301 ПРИВЕТ=привет"),
        ("कि की", "की कि", "कि=कि की=की"),
        ("p225_001", "p226_001", "p225_001=p226_001"),
        ("p5_5 p5_6 p5_7 test", "p6_5 p6_6 test", "p5_5=p6_5 p5_6=p6_6 test=test"),
        ("al1 al2 al3", "1_bo 3_bo", "al1=1_bo al3=3_bo"),
        ("wav/x1 wav/x2", "x1 x2", "wav/x1=x1 wav/x2=x2"),
        ("al_a1 al_a2 al_b1", "bo_a1 bo_b1 bo_b2", "al_a1=bo_a1 al_b1=bo_b1"),
        ("a A", "A a", "a=a A=A"),
        ("s1 s2", "s3 s4", ""),
        ("s1", "s2", ""),
    ],
)
def test_names_match_as_people_mean_them(source, target, expected):
    partners, ambiguous = match_names(source.split(), target.split())
    assert partners == dict(pair.split("=") for pair in expected.split())
    assert not ambiguous


def test_a_messy_folder_names_all_that_is_left_out(tmp_path):
    alice = folder(tmp_path / "alice", "1.WAV 1.ogg 2.flac 3.wav 4.wav 04.wav 5.wav ._1.wav")
    bob = folder(tmp_path / "bob", "1.flac 2.wav 004.wav .trash/3.wav")
    (bob / "5.m4a").write_bytes(bytes(50))
    (bob / os.fsdecode(b"\xff.txt")).write_text("the words")
    (bob / "loop").symlink_to(bob)
    pyvt.write(bob / "6.wav", SOUND[:0], 16_000)
    pyvt.write(bob / "7.wav", SOUND, 4_000)
    pairs, left_out = pair_recordings(alice, str(bob))
    assert [(p.name, p.source.name, p.target.name) for p in pairs] == [
        ("1", "alice/1.WAV", "bob/1.flac"),
        ("2", "alice/2.flac", "bob/2.wav"),
    ]
    expected = {
        "alice/._1.wav": "hidden",
        "alice/1.ogg": "alice/1.WAV is used",
        "alice/3.wav": "other speaker",
        "alice/4.wav": "ambiguous",
        "alice/04.wav": "ambiguous",
        "alice/5.wav": "other speaker",
        "bob/.trash": "hidden",
        "bob/004.wav": "ambiguous",
        "bob/5.m4a": "ffmpeg",
        "bob/6.wav": "empty",
        "bob/7.wav": "8000",
        "bob/\\udcff.txt": "not audio",
    }
    assert [name for name, _ in left_out] == sorted(expected)
    for name, reason in left_out:
        assert expected[name] in reason
        assert str(tmp_path) not in reason


def test_folders_of_one_name_are_told_apart(tmp_path):
    folder(tmp_path, "alice/wav/1.wav bob/wav/1.wav bob/wav/2.wav")
    _, [left_out] = pair_recordings(tmp_path / "alice/wav", tmp_path / "bob/wav")
    assert left_out.name == "target/2.wav"


def test_files_and_arrays_pair_by_position(tmp_path):
    folder(tmp_path, "x.wav y.wav")
    [pair], _ = pair_recordings(tmp_path / "x.wav", tmp_path / "y.wav")
    audio, rate = pair.target.load()
    assert (audio.shape, audio.dtype, rate) == ((800, 1), np.float32, 16_000)
    pairs, _ = pair_recordings([SOUND, tmp_path / "x.wav"], [SOUND, SOUND * np.nan], 8_000)
    assert [pair.source.load()[1] for pair in pairs] == [8_000, 16_000]
    with pytest.raises(pyvt.InvalidValueError, match=r"target\[1\] holds NaN"):
        pairs[1].target.load()


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("a", "gone", "gone: No such file"),
        ("a", "b/y.wav", "only a is a folder"),
        ("a", "b", "the same name"),
        ("a", "empty", "empty holds no usable recording"),
        ([SOUND], [SOUND], "sample_rate"),
        ([SOUND], [], "by position"),
        ([], [], "no pair"),
        (None, None, "must be a folder"),
    ],
)
def test_mistakes_are_explained(tmp_path, monkeypatch, source, target, message):
    monkeypatch.chdir(folder(tmp_path, "a/x.wav b/y.wav"))
    (tmp_path / "empty").mkdir()
    with pytest.raises(pyvt.Error, match=message):
        pair_recordings(source, target)
