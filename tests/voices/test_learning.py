"""`pyvt.learn`, and the report that its voices carry."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

import pyvt
from pyvt import demo
from pyvt.voices.corpus.recordings import LeftOut
from tests.voices.scenes import RATE, music, sentences


def test_it_learns_the_main_speaker_and_says_so(learned, tmp_path):
    alice, bob = sentences(demo.ALICE), sentences(demo.BOB)
    parts = [music(4), *alice[:2], *bob[:5], *alice[2:4], *bob[5:10]]
    pyvt.write(tmp_path / "podcast.flac", np.concatenate(parts), RATE)
    voice = pyvt.learn(tmp_path / "podcast.flac")
    assert voice.method == "learn"
    assert voice.report.target_f0_hz == pytest.approx(learned.report.target_f0_hz, rel=0.05)
    assert voice.report.used == ("podcast.flac",)
    assert "more than one person speaks" in str(voice.report)
    assert "left out podcast.flac from 00:00.0 to 00:04" in str(voice.report)
    assert tmp_path.name.encode() not in voice.to_bytes()
    assert pyvt.Voice.from_bytes(voice.to_bytes()).report == voice.report


def test_it_is_deterministic_and_shows_progress():
    speech, calls = sentences(demo.BOB)[:2], []
    voice = pyvt.learn(speech, sample_rate=RATE, progress=lambda *call: calls.append(call))
    assert voice.to_bytes() == pyvt.learn(speech, sample_rate=RATE).to_bytes()
    stages = {stage: list(group) for stage, group in itertools.groupby(calls, lambda c: c[0])}
    for stage in "listening", "cutting":
        _, done, totals = zip(*stages[stage], strict=True)
        assert list(done) == sorted(done)
        assert done[-1] == totals[-1]


def test_the_text_is_short_and_info_lists_everything(learned, cli):
    parts = tuple(LeftOut(f"part {i}", "another speaker") for i in range(25))
    report = replace(learned.report, left_out=(*parts, LeftOut("notes.txt", "not audio")))
    assert str(report).count("left out part") == 10
    assert "15 more" in str(report)
    assert "notes.txt" in str(report)
    assert "pair" not in str(report)
    pyvt.Voice(learned.model, report).save("long.pyvt")
    assert cli("info", "long.pyvt").out.count("left out part") == 25


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (demo.ALICE, demo.HELD_OUT_BOB),
        (demo.ALICE, demo.BOB / "01.ogg"),
        ([demo.ALICE / "01.ogg"], [demo.BOB / "01.ogg", demo.BOB / "02.ogg"]),
        (demo.ALICE / "01.ogg", demo.BOB / "02.ogg"),
    ],
    ids=["other names", "a folder and a file", "other lengths", "other words"],
)
def test_train_points_to_learn(source, target):
    with pytest.raises(pyvt.Error, match=r"pyvt\.learn"):
        pyvt.train(source, target)
