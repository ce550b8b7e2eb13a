"""Training reads what people record, and saves none of their paths."""

import shutil
from functools import partial

import pytest

import pyvt


def first(folder, count):
    return sorted(folder.iterdir())[:count]


def test_compressed_and_unfinished_recordings_are_used_whole(tmp_path, alice, bob):
    for path, suffix in zip(first(alice, 4), ["m4a", "webm", "mp3", "wav"], strict=True):
        pyvt.write(tmp_path / f"{path.stem}.{suffix}", *pyvt.read(path))
    wav = (tmp_path / "04.wav").read_bytes()
    (tmp_path / "04.wav").write_bytes(wav[:40] + bytes(4) + wav[44:])
    report = pyvt.train(tmp_path, bob).report
    assert report.used == ("01", "02", "03", "04")
    expected = pyvt.train(first(alice, 4), first(bob, 4)).report.speech_seconds
    assert report.speech_seconds == pytest.approx(expected, rel=0.05)


def test_a_voice_holds_no_private_path(tmp_path, monkeypatch, alice, bob):
    def tracker(cache, recording):
        return pyvt.analysis.formants(*recording.load())

    home = tmp_path / "it's secret"
    home.mkdir()
    for path in first(alice, 3):
        shutil.copy(path, home)
    (home / "04.wav").write_text("not audio")
    pyvt.write(home / "05.wav", [0.0] * 9999, 16_000)
    pyvt.write(home / "06.flac", *pyvt.read(alice / "06.ogg"))
    (home / "06.flac").write_bytes((home / "06.flac").read_bytes()[:20_000])
    method = pyvt.DfwGmmSettings(formants=partial(tracker, str(home)))
    by_list = pyvt.train(first(home, 6), first(bob, 6), method=method)
    assert len(by_list.report.left_out) == 3
    assert "formants=<function>" in by_list.report.settings
    monkeypatch.chdir(home)
    for voice in by_list, pyvt.train(".", bob):
        assert b"secret" not in voice.to_bytes()
        assert tmp_path.name.encode() not in voice.to_bytes()
