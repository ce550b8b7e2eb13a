"""Scoring the answers that listeners saved."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from pyvt.errors import FileError, InvalidValueError
from pyvt.evaluation.listening import QUESTIONS, SOURCE, TARGET, Clip, Trial
from pyvt.evaluation.tables import text_table
from pyvt.io.atomic import PathLike, as_path, file_errors
from pyvt.voices.corpus.recordings import LeftOut

Ratings = dict[tuple[str, ...], list[int]]  # by test and the conditions rated, in the order heard


class Score(NamedTuple):
    """A mean of ratings: from -2 to 2 for similarity, and the share of "female" for gender."""

    test: str
    condition: str
    mean: float
    ratings: int


class Comparison(NamedTuple):
    """How far `condition` is rated above `baseline`, and the two-sided Mann-Whitney `p`."""

    test: str
    condition: str
    baseline: str
    difference: float
    p: float | None


@dataclass(frozen=True)
class ListeningScores:
    """What the reliable `listeners` answered. Print it for tables."""

    listeners: int
    left_out: list[LeftOut]
    scores: list[Score]
    comparisons: list[Comparison]

    def __str__(self) -> str:
        scores = [
            (test, name, f"{mean:.0%} female" if test == "gender" else f"{mean:+.2f}", str(count))
            for test, name, mean, count in self.scores
        ]
        comparisons = [
            (test, name, baseline, f"{difference:+.2f}", "-" if p is None else f"{p:.2g}")
            for test, name, baseline, difference, p in self.comparisons
        ]
        lines = [f"Listeners: {self.listeners}"]
        lines += [f"Left out {name}: {reason}" for name, reason in self.left_out]
        if scores:
            lines += ["", text_table([("test", "condition", "mean", "ratings"), *scores], 2)]
        header = "test", "condition", "against", "difference", "p"
        lines += ["", text_table([header, *comparisons], 3)]
        return "\n".join(lines)


def score_listening_test(key: PathLike, answers: Iterable[PathLike]) -> ListeningScores:
    """Score the files that listeners saved from the page that goes with `key`.

    A listener who failed a catch trial is left out, and so is a file that is damaged, belongs to
    another test or repeats a listener. Each is named in `left_out`.

    Examples
    --------
    >>> print(score_listening_test("test.key.json", Path("answers").glob("*.json")))
    """
    with _json_file(as_path(key), "the key of a listening test") as content:
        test_id, conditions = content["id"], [TARGET, SOURCE, *map(str, content["systems"])]
        trials = [Trial(t, [Clip(*c) for c in clips], sign) for t, clips, sign in content["trials"]]
    paths = [answers] if isinstance(answers, str | Path) else list(answers)
    if not paths:
        raise InvalidValueError("there are no answers: give the files that listeners saved")
    sheets: dict[str, list[tuple[Trial, int]]] = {}
    left_out = []
    for path in map(as_path, paths):
        try:
            listener, sheet = _read_answers(path, test_id, trials)
        except FileError as error:
            left_out.append(LeftOut(path.name, str(error)))
            continue
        if failed := sum(t.expected * answer <= 0 for t, answer in sheet if t.expected):
            left_out.append(LeftOut(path.name, f"failed {failed} of the catch trials"))
        elif sheets.setdefault(listener, sheet) is not sheet:
            left_out.append(LeftOut(path.name, "repeats a listener"))
    if not sheets:
        raise InvalidValueError("no answers are usable ({}: {})".format(*left_out[0]))

    ratings: Ratings = defaultdict(list)
    for sheet in sheets.values():
        for trial, answer in sheet:
            names = [clip.condition for clip in trial.clips]
            if trial.test == "similarity":
                names = [names[names[0] == TARGET]]  # the clip that is not the reference
            if not trial.expected:
                ratings[trial.test, *names].append(answer)
    scores = [
        Score(test, name, fmean(ratings[test, name]), len(ratings[test, name]))
        for test in QUESTIONS
        for name in conditions
        if ratings[test, name]
    ]
    return ListeningScores(len(sheets), left_out, scores, list(_compare(ratings, conditions)))


@contextmanager
def _json_file(path: Path, what: str) -> Iterator[Any]:
    try:
        with file_errors("read", path):
            yield json.loads(path.read_bytes())
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise FileError(f"{path} is damaged, or isn't {what}") from error


def _read_answers(
    path: Path, test_id: str, trials: list[Trial]
) -> tuple[str, list[tuple[Trial, int]]]:
    """The listener, and each trial as they heard it with their answer."""
    with _json_file(path, "a listener's finished answers") as content:
        if content["id"] != test_id:
            raise FileError(f"{path} answers another test than this key's")
        sheet = []
        for trial, answer in zip(trials, content["answers"], strict=True):
            if answer not in [value for _, value in QUESTIONS[trial.test]["choices"]]:
                raise ValueError(answer)
            if content["swapped"] and trial.test == "quality":
                trial = Trial(trial.test, trial.clips[::-1], -trial.expected)
            sheet.append((trial, answer))
        return str(content["listener"]), sheet


def _compare(ratings: Ratings, conditions: list[str]) -> Iterator[Comparison]:
    from scipy.stats import mannwhitneyu

    for test in QUESTIONS:
        for baseline, name in combinations(conditions, 2):
            if test == "quality":
                # Comparing the two orders of hearing cancels any liking for whatever comes second.
                ours, theirs = ratings[test, baseline, name], ratings[test, name, baseline]
                halves = [sign * fmean(group) for sign, group in ((1, ours), (-1, theirs)) if group]
                if not halves:
                    continue
                difference = fmean(halves)
            else:
                ours, theirs = ratings[test, name], ratings[test, baseline]
                if not (ours and theirs):
                    continue
                difference = fmean(ours) - fmean(theirs)
            p = None
            if ours and theirs:
                p = float(mannwhitneyu(ours, theirs).pvalue) if len({*ours, *theirs}) > 1 else 1.0
            yield Comparison(test, name, baseline, difference, p)
