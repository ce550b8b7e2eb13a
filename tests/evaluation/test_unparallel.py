"""Evaluation and listening tests where the two speakers say different things."""

import json
import shutil

import numpy as np
import pytest

import pyvt
from pyvt import demo
from pyvt.evaluation import evaluate, score_listening_test, write_listening_test, write_report
from tests.evaluation.test_listening import save_answers
from tests.voices.scenes import RATE, music, sentences

SOURCE, TARGET = demo.HELD_OUT_ALICE, demo.HELD_OUT_BOB


@pytest.fixture
def podcast(tmp_path):
    parts = [np.pad(part, RATE) for part in (music(3), *sentences(TARGET))]
    pyvt.write(tmp_path / "<b>podcast.flac", np.concatenate(parts), RATE)
    return tmp_path / "<b>podcast.flac"


def test_a_learned_voice_comes_nearer_to_a_podcast(learned, podcast, tmp_path):
    result = evaluate(learned, SOURCE, podcast)
    before, after = result.overall_before, result.overall_after
    assert not result.parallel
    assert result.after[:2] == (None, None)
    assert 0.5 < result.after.variance_ratio < 2
    assert after.nearest_db < before.nearest_db - 0.5
    assert abs(after.pitch_offset_cents) < before.pitch_offset_cents / 3
    assert [part.reason for part in result.left_out] == ["music or a tone"]
    assert result.trained_on == []
    write_report(tmp_path / "page.html", result)
    page = (tmp_path / "page.html").read_text()
    assert page.count("<audio") == 12
    assert "needs the same sentences" in page
    assert "<b>" not in page


def test_a_learned_voice_gets_every_measure_from_parallel_sentences(learned):
    result = evaluate(learned, SOURCE, TARGET)
    assert result.parallel
    assert result.after.distortion_db < result.before.distortion_db


def test_files_that_only_seem_to_pair_are_noticed(learned, voice):
    files = SOURCE / "25.ogg", demo.BOB / "01.ogg"
    result = evaluate(learned, *files)
    assert result.after.distortion_db is None
    assert result.trained_on == ["01.ogg"]
    assert "words seem to differ" in str(evaluate(voice, *files))


def test_overall_measures_have_their_known_values():
    speech = sentences(demo.BOB)[:4]
    result = evaluate(pyvt.PitchShift(3), iter(speech), np.concatenate(speech), sample_rate=RATE)
    assert result.overall_before[1:] == (pytest.approx(0, abs=15), pytest.approx(1, abs=0.1))
    assert result.overall_after[1:] == (pytest.approx(300, abs=30), pytest.approx(1, abs=0.15))
    assert result.overall_before.nearest_db < result.overall_after.nearest_db


def test_the_command_line_evaluates(cli, learned, podcast):
    learned.save("bob.pyvt")
    content = json.loads(cli("evaluate", "bob.pyvt", SOURCE / "25.ogg", podcast, "--json").out)
    assert (content["parallel"], content["after"]["distortion_db"]) == (False, None)
    text = cli("evaluate", "bob.pyvt", SOURCE / "25.ogg", podcast).out
    assert f"{content['overall_after']['nearest_db']:.2f}" in text


@pytest.mark.parametrize("lone", [False, True])
def test_listeners_hear_clips_of_the_target(podcast, tmp_path, lone):
    source = SOURCE / "25.ogg" if lone else SOURCE
    key = write_listening_test(tmp_path / "t.html", source, podcast, {"poor": source}, trials=6)
    for test, clips, catch in json.loads(key.read_text())["trials"]:
        names, texts = zip(*clips, strict=True)
        if not catch and test != "gender":
            assert len(set(texts)) == (1 if test == "quality" else 2)
            assert ("source" if test == "quality" else "target") in names

    def opinion(test, clips):
        ranks = [["noisy target", "poor", "source", "target"].index(name) for name, _ in clips]
        return int(np.sign(ranks[-1] - ranks[0])) if test == "quality" else int(min(ranks) == 3)

    result = score_listening_test(key, [save_answers(tmp_path / "a.json", key, opinion=opinion)])
    assert [row[1:4] for row in result.comparisons if row.test == "quality"] == [
        ("poor", "source", -1)
    ]


def test_the_command_line_makes_a_listening_test(cli, tmp_path):
    shutil.copytree(SOURCE, "converted")
    assert cli("listen", "make", SOURCE, demo.BOB, "converted", "-o", "t.html").status == 0
    assert "clip" in (tmp_path / "t.key.json").read_text()
