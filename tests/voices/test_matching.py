"""Training uses only what both speakers say, and reports the rest."""

import itertools
import re

import numpy as np
import pytest

import pyvt
from pyvt import _native
from pyvt.voices.corpus import passages
from pyvt.voices.corpus.prepare import prepare
from pyvt.voices.corpus.recordings import pair_recordings

RATE = 16_000
ALL = list(range(12))


@pytest.fixture(scope="module")
def readings(alice, bob):
    return [[pyvt.read(path)[0] for path in sorted(folder.iterdir())] for folder in (alice, bob)]


def prepared(source, target):
    """The corpus, or None if it is refused."""
    try:
        return prepare(*pair_recordings(source, target, RATE), map, 1, lambda *_: None)
    except pyvt.TrainingError as error:
        if "don't match" not in str(error):
            raise
        return None


def joined(sentences, order):
    return np.concatenate([sentences[index] for index in order])


def test_a_lone_pair_is_used_only_if_its_words_are_the_same(readings):
    sources, targets = readings
    for index, source in enumerate(sources):
        assert prepared(source, targets[index]).left_out == []
        assert prepared(source, targets[index - 1]) is None


@pytest.mark.parametrize("orders", [(ALL[:6], ALL[6:]), (ALL[1:], [0]), ([0], ALL[1:])])
def test_long_takes_with_nothing_in_common_are_refused(readings, orders):
    assert prepared(*map(joined, readings, orders)) is None


@pytest.mark.parametrize("most_cells", [2**22, 2**12], ids=["whole table", "coarse first"])
@pytest.mark.parametrize("step", [1, -1], ids=["target", "source"])
@pytest.mark.parametrize(
    ("order", "parts"),
    [
        pytest.param(ALL, 0, id="all"),
        pytest.param(ALL[:6], 1, id="stops halfway"),
        pytest.param(ALL[6:], 1, id="starts late"),
        pytest.param(ALL[:5] + ALL[6:], 1, id="skips one"),
        pytest.param([4, 5], 2, id="reads two"),
        pytest.param([*ALL[:4], 14, 15, 16, 17, *ALL[8:]], 2, id="strays"),
    ],
)
def test_only_what_both_say_is_aligned(monkeypatch, readings, order, parts, step, most_cells):
    monkeypatch.setattr(passages, "MOST_CELLS", most_cells)
    orders = [ALL, order][::step]
    corpus = prepared(*map(joined, readings, orders))
    source, target = (
        np.repeat(indices, [len(sentences[index]) for index in indices])[:: RATE // 200][frames]
        for sentences, indices, frames in zip(
            readings, orders, corpus.sentences[0].path.T, strict=True
        )
    )
    assert np.mean(source == target) > 0.95
    assert set(source[source == target]) == set(order) & set(ALL)
    assert len(corpus.left_out) == parts


@pytest.mark.parametrize("order", [ALL[:6], ALL[6:]])
def test_the_report_gives_the_times_and_no_private_folder(tmp_path, readings, order):
    paths = tmp_path / "long.wav", tmp_path / "short.wav"
    for path, sentences, indices in zip(paths, readings, (ALL, order), strict=True):
        pyvt.write(path, joined(sentences, indices), RATE)
    report = pyvt.train(*paths).report
    ((name, reason),) = report.left_out
    times = re.fullmatch(r"source\[0\] long.wav from 00:(\S+) to 00:(\S+)", name).groups()
    middle, end = (len(joined(readings[0], indices)) / RATE for indices in (ALL[:6], ALL))
    expected = (0, middle) if order[0] else (middle, end)
    assert tuple(map(float, times)) == pytest.approx(expected, abs=0.7)
    assert "doesn't seem to say" in reason
    assert tmp_path.name not in str(report)


@pytest.mark.slow
def test_real_lone_pairs_are_rarely_misjudged(data):
    right, wrong = [], []
    for speakers in ("bdl", "slt"), ("SM1", "TM1", "SF1", "TF1"):
        files = [sorted((data / "speakers" / name).glob("*.flac"))[50:70] for name in speakers]
        for sources, targets in itertools.permutations(files, 2):
            right += map(prepared, sources, targets)
            wrong += map(prepared, sources, targets[1:] + targets[:1])
    assert right.count(None) <= 0.01 * len(right)
    assert wrong.count(None) >= 0.99 * len(wrong)


def test_a_long_faint_likeness_is_not_a_match(data):
    source, target = (sorted((data / "speakers" / name).glob("*.flac")) for name in ("SF1", "SM1"))
    takes = ([pyvt.read(path)[0] for path in paths] for paths in (source[:10], target[20:30]))
    assert prepared(*map(np.concatenate, takes)) is None


@pytest.mark.parametrize("shape", [(1, 1), (1, 20), (20, 1), (40, 33)])
def test_the_search_finds_the_best_score(shape):
    chance, linger, opening = 0.5, 0.25, 3
    x, y = (np.random.default_rng(n).standard_normal((n, 5), np.float32) for n in shape)
    gains = x @ y.T - chance
    inside, outside = np.full(np.add(shape, 1), -np.inf), np.zeros(np.add(shape, 1))
    for i, j in np.ndindex(shape):
        inside[i + 1, j + 1] = max(
            max(inside[i, j], outside[i, j] - opening) + gains[i, j],
            max(inside[i, j + 1], inside[i + 1, j]) + gains[i, j] / 2 - linger,
        )
        outside[i + 1, j + 1] = max(inside[i + 1, j + 1], outside[i, j + 1], outside[i + 1, j])
    window = np.zeros(len(x), np.intc), np.full(len(x), len(y), np.intc)
    path, score = _native.shared_passages(x, y, *window, chance, linger, opening)
    assert score == pytest.approx(outside[-1, -1], rel=1e-5)
    assert (np.diff(path, axis=0) >= 0).all()
    assert bool(len(path)) == (score > 0)
