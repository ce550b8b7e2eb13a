import base64
import io
import json
import re
import shutil
from collections import Counter

import numpy as np
import pytest
import soundfile
from scipy.signal import resample_poly
from scipy.stats import mannwhitneyu
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import pyvt
from pyvt import demo
from pyvt.evaluation import score_listening_test, write_listening_test

SOURCE, TARGET = demo.HELD_OUT_ALICE, demo.HELD_OUT_BOB
QUALITY = {"noisy target": -2, "poor": 0, "fine</script>": 1, "target": 2}
LIKENESS = {"source": -2, "poor": -1, "fine</script>": 1, "target": 2}


@pytest.fixture(scope="module")
def systems(tmp_path_factory):
    """Two folders that differ in rate, level and format, none of which may show."""
    folders = {name: tmp_path_factory.mktemp("system") for name in ("poor", "fine</script>")}
    for path in SOURCE.iterdir():
        audio, _ = pyvt.read(path)
        pyvt.write(folders["poor"] / f"{path.stem}.flac", 0.1 * audio, 16_000)
        pyvt.write(
            folders["fine</script>"] / f"{path.stem}.wav", resample_poly(audio, 3, 1), 48_000
        )
    return folders


@pytest.fixture(scope="module")
def key(systems, tmp_path_factory):
    page = tmp_path_factory.mktemp("test") / "test.html"
    return write_listening_test(page, SOURCE, TARGET, systems, trials=8)


def opinion(test, clips):
    """An attentive listener's answer."""
    names = [name for name, _ in clips]
    if test == "gender":
        return int(names[0] == "poor")
    if test == "quality":
        return int(np.clip(QUALITY[names[1]] - QUALITY[names[0]], -2, 2))
    return min(LIKENESS[name] for name in names)


def save_answers(path, key, swapped=False, opinion=opinion, **changes):
    secrets = json.loads(key.read_text())
    answers = [
        opinion(test, clips[:: -1 if swapped else 1]) for test, clips, _ in secrets["trials"]
    ]
    sheet = {"id": secrets["id"], "listener": path.stem, "swapped": swapped, "answers": answers}
    path.write_text(json.dumps(sheet | changes))
    return path


def test_the_design_is_balanced_and_follows_the_paper(key):
    trials = json.loads(key.read_text())["trials"]
    real = [(test, *zip(*clips, strict=True)) for test, clips, catch in trials if not catch]
    assert Counter(test for test, _, catch in trials if catch) == {"quality": 3, "similarity": 3}
    for test, names, sentences in real:
        assert len(set(sentences)) == (2 if test == "similarity" else 1)
        assert test != "gender" or names != ("source",)
    counts = Counter((test, names) for test, names, _ in real)
    assert counts["quality", ("poor", "fine</script>")] == 4
    assert all(counts[test, names[::-1]] == count for (test, names), count in counts.items())


def test_the_page_gives_nothing_away(key):
    page = key.with_name("test.html").read_text()
    sounds = re.findall('data:audio/flac;base64,([^"]+)', page)
    assert len(sounds) > 10
    for sound in sounds:
        audio, sample_rate = soundfile.read(io.BytesIO(base64.b64decode(sound)))
        assert sample_rate == 16_000
        assert 0.049 < audio.std() < 0.066  # the top is for the catch trials' noise
    text = re.sub('base64,[^"]+', "", page)
    assert not re.search("poor|fine|target|source|alice|bob|expected|https?:", text)


def test_scores_are_the_listeners_opinions(key, tmp_path):
    answers = [save_answers(tmp_path / f"{i}.json", key, swapped=i % 2) for i in range(3)]
    result = score_listening_test(key, answers)
    assert (result.listeners, result.left_out) == (3, [])
    assert {s.condition: s.mean for s in result.scores if s.test == "similarity"} == LIKENESS
    female = {s.condition: s.mean for s in result.scores if s.test == "gender"}
    assert female == {"poor": 1, "fine</script>": 0, "target": 0}
    found = {row[:3]: row[3:] for row in result.comparisons}
    assert found["quality", "fine</script>", "poor"] == (
        1,
        mannwhitneyu([1] * 12, [-1] * 12).pvalue,
    )
    assert found["similarity", "poor", "source"] == (1, mannwhitneyu([-1] * 6, [-2] * 6).pvalue)
    assert found["gender", "fine</script>", "target"] == (0, 1)


def test_a_liking_for_the_second_clip_is_no_difference(key, tmp_path):
    def biased(test, clips):
        return (
            1 if {name for name, _ in clips} == {"poor", "fine</script>"} else opinion(test, clips)
        )

    result = score_listening_test(key, save_answers(tmp_path / "a.json", key, opinion=biased))
    assert [row[3:] for row in result.comparisons if row.test == "quality"] == [(0, 1)]


def test_unusable_answers_are_named_and_left_out(key, tmp_path):
    good = save_answers(tmp_path / "good.json", key)
    (tmp_path / "cut.json").write_text(good.read_text()[:50])
    reasons = {
        save_answers(tmp_path / "lazy.json", key, opinion=lambda *_: 1): "catch trials",
        save_answers(tmp_path / "half.json", key, opinion=lambda *_: None): "finished",
        save_answers(tmp_path / "wild.json", key, opinion=lambda *_: 7): "damaged",
        save_answers(tmp_path / "other.json", key, id="0"): "another test",
        shutil.copy(good, tmp_path / "twice.json"): "repeats",
        tmp_path / "cut.json": "damaged",
        tmp_path / "missing.json": "can't read",
    }
    result = score_listening_test(key, [good, *reasons])
    assert result.listeners == 1
    for (path, reason), left_out in zip(reasons.items(), result.left_out, strict=True):
        assert left_out.name == path.name
        assert reason in left_out.reason
    with pytest.raises(pyvt.Error, match="no answers are usable"):
        score_listening_test(key, [tmp_path / "lazy.json"])
    with pytest.raises(pyvt.FileError, match="isn't the key"):
        score_listening_test(good, [key])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"path": "28.ogg"}, "end its name with .html"),
        ({"systems": {}}, "at least one"),
        ({"systems": {"target": SOURCE}}, "not 'source' or 'target'"),
        ({"tests": ["loudness"]}, "some of gender"),
        ({"trials": 0}, "trials must be"),
        (
            {"source": SOURCE / "28.ogg", "target": TARGET / "28.ogg"}
            | {"systems": {"a": SOURCE / "28.ogg"}},
            "these tests need 2",
        ),
    ],
)
def test_bad_arguments_write_nothing(changes, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    good = {"path": "test.html", "source": SOURCE, "target": TARGET, "systems": {"a": SOURCE}}
    with pytest.raises(pyvt.InvalidValueError, match=message):
        write_listening_test(**good | changes)
    assert not list(tmp_path.iterdir())


def test_the_command_line_makes_a_test_once_and_scores_it(cli, systems, tmp_path):
    shutil.copytree(systems["poor"], tmp_path / "poor")
    make = "listen", "make", SOURCE, TARGET, "poor", "-o", "new/t.html", "--test", "quality"
    assert cli(*make).status == 0
    key = tmp_path / "new/t.key.json"
    answers = save_answers(tmp_path / "a.json", key)
    assert "choose another name" in cli(*make).err
    assert re.search(r"quality +poor +target +-2\.00 ", cli("listen", "score", key, answers).out)


PLAY_THE_END = """
const [player, done] = arguments;
player.addEventListener("ended", () => done(player.src));
const play = () => { player.currentTime = player.duration - 0.02; player.play(); };
player.readyState ? play() : player.addEventListener("loadedmetadata", play);
"""


@pytest.mark.slow
def test_a_listener_takes_the_test_in_chromium(browser, systems, tmp_path):
    page = tmp_path / "test.html"
    key = write_listening_test(page, SOURCE, TARGET, systems, trials=2)
    data = json.loads(re.search('application/json">(.*?)</script>', page.read_text())[1])
    trials = json.loads(key.read_text())["trials"]
    clips = {
        data["clips"][index]: clip
        for shown, (_, hidden, _) in zip(data["trials"], trials, strict=True)
        for index, clip in zip(shown["clips"], hidden, strict=True)
    }
    tests = {question["text"]: test for test, question in data["questions"].items()}
    browser.get(page.as_uri())
    browser.find_element(By.ID, "start").click()
    asked = []
    for position in range(len(trials)):
        if position == 4:
            browser.refresh()
        assert f"Question {position + 1} of" in browser.find_element(By.ID, "position").text
        asked.append(tests[browser.find_element(By.ID, "question").text])
        buttons, heard = browser.find_elements(By.CSS_SELECTOR, "#choices button"), []
        for player in browser.find_elements(By.TAG_NAME, "audio"):
            assert not buttons[0].is_enabled()
            heard.append(clips[browser.execute_async_script(PLAY_THE_END, player)])
        values = [value for _, value in data["questions"][asked[-1]]["choices"]]
        buttons[values.index(opinion(asked[-1], heard))].click()
    assert asked == sorted(asked)
    browser.find_element(By.ID, "save").click()
    answers = WebDriverWait(browser, 20).until(lambda _: list(tmp_path.glob("answers-*.json")))

    result = score_listening_test(key, answers)
    assert {s.condition: s.mean for s in result.scores if s.test == "similarity"} == LIKENESS
    assert [row.difference for row in result.comparisons if row.test == "quality"] == [1]
    browser.switch_to.new_window()
    browser.get(page.as_uri())
    assert browser.find_element(By.ID, "start").is_displayed()
