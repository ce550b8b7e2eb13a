import json
import shutil
import sys

import numpy as np
import pytest
from scipy.signal import lfilter, resample_poly
from selenium.webdriver.common.by import By

import pyvt
from pyvt import demo
from pyvt._native import all_pass
from pyvt.evaluation import complexity, evaluate, write_report

SOURCE, TARGET = demo.HELD_OUT_ALICE, demo.HELD_OUT_BOB
NOTHING = pyvt.Gain(0)
MARKUP = "<img src=x onerror=alert(1)> $style &amp;"


@pytest.fixture
def folders(tmp_path):
    """One good pair and one silent pair, with markup for names."""
    for side, folder in ("a", SOURCE), ("b", TARGET):
        (tmp_path / side).mkdir()
        shutil.copy(folder / demo.SENTENCE, tmp_path / side / f"{MARKUP}.ogg")
        pyvt.write(tmp_path / side / "<script>quiet.wav", np.zeros(8000), 16_000)
    return tmp_path / "a", tmp_path / "b"


def test_a_voice_comes_nearer_to_its_target(voice):
    result = evaluate(voice, SOURCE, TARGET)
    assert [sentence.name for sentence in result.sentences] == ["25", "26", "27", "28"]
    assert result.after.distortion_db < result.before.distortion_db - 1
    assert result.after.f0_error_cents < result.before.f0_error_cents / 2
    assert 0.5 < result.after.variance_ratio < 2
    assert result.trained_on == result.left_out == []


def test_the_level_is_no_distortion(sentence):
    result = evaluate(pyvt.Gain(-12), sentence.bob, sentence.bob, sample_rate=16_000)
    assert result.before == (0, 0, 1)
    assert result.after == pytest.approx((0, 0, 1), abs=0.05)


def test_a_known_filter_has_its_known_distortion(sentence):
    audio, taps = (
        sentence.bob + np.random.default_rng(0).normal(0, 0.02, len(sentence.bob)),
        [1, 0.4],
    )
    radians = all_pass(np.linspace(0, np.pi, 999), -0.42)
    expected = np.std(20 * np.log10(np.abs(np.polyval(taps, np.exp(1j * radians)))))
    result = evaluate(NOTHING, audio, lfilter(taps, 1, audio), sample_rate=16_000)
    assert result.before.distortion_db == pytest.approx(expected, rel=0.1)


def test_a_known_interval_has_its_known_f0_error():
    low, high = (np.arange(16_000) * hz / 16_000 % 1 - 0.5 for hz in (150, 225))
    result = evaluate(pyvt.PitchShift(7), low, high, sample_rate=16_000)
    assert result.before.f0_error_cents == pytest.approx(702, abs=10)
    assert result.after.f0_error_cents < 70


def test_what_cannot_be_measured_is_null(sentence):
    mute = pyvt.Function(lambda block, _: 0 * block)
    result = evaluate(mute, sentence.alice, sentence.bob, sample_rate=16_000)
    assert json.loads(result.to_json())["after"]["f0_error_cents"] is None
    assert str(result).splitlines()[2].endswith(" -")


def test_only_the_band_that_both_recordings_hold_is_compared(sentence, tmp_path):
    wide = resample_poly(sentence.bob, 3, 1) / 2
    pyvt.write(tmp_path / "a.wav", np.column_stack([wide, -wide]), 48_000, subtype="FLOAT")
    pyvt.write(tmp_path / "b.wav", resample_poly(wide, 1, 6), 8000, subtype="FLOAT")
    result = evaluate(NOTHING, tmp_path / "a.wav", tmp_path / "b.wav")
    assert result.after.distortion_db < 0.5
    write_report(tmp_path / "page.html", result)
    assert (tmp_path / "page.html").read_text().count("<audio") == 3


def test_training_sentences_are_pointed_out(voice, alice, bob):
    assert "flatter" in str(evaluate(voice, alice / "01.ogg", bob / "01.ogg"))


def test_silence_alone_is_refused():
    with pytest.raises(pyvt.InvalidValueError, match="no voiced speech"):
        evaluate(NOTHING, np.zeros(300), np.zeros(300), sample_rate=16_000)


def test_the_complexity_map_follows_the_equations():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3000, complexity.AXES)) * np.arange(complexity.AXES, 0, -1) ** 2
    y = x + rng.normal(size=x.shape) * np.where(np.abs(x[:, :1]) < 100, 1, 3)
    found = complexity.complexity_map(x, y)

    plane = x @ np.linalg.svd(x - x.mean(axis=0), full_matrices=False).Vh[:2].T
    low, high = np.percentile(plane, [1, 99], axis=0)
    middle = complexity.POINTS // 2 - 1, complexity.POINTS // 2  # the axes' signs are arbitrary
    expected = []
    for point in np.reshape(np.meshgrid(middle, middle), (2, 4)).T / (complexity.POINTS - 1):
        weights = np.exp(-(((plane - low) / (high - low) - point) ** 2).sum(axis=1) / 0.02)
        expected.append(np.linalg.slogdet(np.cov((y - x).T, aweights=weights, ddof=0))[1])
    np.testing.assert_allclose(np.sort(found[np.ix_(middle, middle)], None), np.sort(expected))
    assert found[middle[0], 4] > found[middle] + 10
    assert np.isnan(found[0, 0])


def test_the_command_line_prints_a_table_or_json(cli, voice_file, folders):
    content = json.loads(cli("evaluate", voice_file, *folders, "--json").out)
    assert [sentence["name"] for sentence in content["sentences"]] == [MARKUP]
    assert [each["name"] for each in content["left_out"]] == ["<script>quiet"]
    assert f"{content['after']['distortion_db']:.2f}" in cli("evaluate", voice_file, *folders).out


def test_a_report_never_replaces_an_input_and_names_its_extra(cli, voice_file, monkeypatch):
    command = "evaluate", voice_file, SOURCE, TARGET, "--report"
    assert ".html" in cli(*command, voice_file).err
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "[plot]" in cli(*command, "page.html").err


def test_a_report_on_one_syllable_says_what_it_cannot_draw(tmp_path):
    tone = np.arange(2400) * 150 / 16_000 % 1 - 0.5
    write_report(tmp_path / "page.html", evaluate(NOTHING, tone, tone, sample_rate=16_000))
    assert "too little voiced speech" in (tmp_path / "page.html").read_text()


@pytest.mark.slow
def test_the_report_shows_and_plays_in_chromium(browser, cli, voice_file, folders, tmp_path):
    assert cli("evaluate", voice_file, *folders, "--report", "new/page.html").status == 0
    browser.get((tmp_path / "new/page.html").as_uri())
    assert browser.find_element(By.TAG_NAME, "h3").text == MARKUP
    assert "Left out <script>quiet" in browser.find_element(By.TAG_NAME, "body").text
    assert not browser.find_elements(By.TAG_NAME, "script")
    images, players = (browser.find_elements(By.TAG_NAME, tag) for tag in ("img", "audio"))
    assert [image.get_property("naturalWidth") > 1000 for image in images] == [True] * 3
    play = "const [p, done] = arguments; p.play().then(() => done(p.duration))"
    assert [browser.execute_async_script(play, player) > 1 for player in players] == [True] * 3
