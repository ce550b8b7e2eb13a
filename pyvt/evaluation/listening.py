"""Blind listening tests: the page that listeners get, and the key that they don't."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, cycle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyvt import _checks
from pyvt._checks import Floats
from pyvt.analysis.frames import mono
from pyvt.errors import FileError, InvalidValueError
from pyvt.evaluation.pages import audio_url, page_path, write_page
from pyvt.io.atomic import PathLike, atomic_write
from pyvt.voices.corpus.recordings import Recording, pair_recordings
from pyvt.voices.papers.offline import resample

# In the order of the page. Gender comes first, before listeners have heard the source speaker.
QUESTIONS: dict[str, dict[str, Any]] = {
    "gender": {
        "text": "Does the speaker sound female or male?",
        "choices": [("Female", 1), ("Male", 0)],
    },
    "quality": {
        "text": "How does B sound, compared with A?",
        "choices": [
            ("Much worse", -2),
            ("Somewhat worse", -1),
            ("The same", 0),
            ("Somewhat better", 1),
            ("Much better", 2),
        ],
    },
    "similarity": {
        "text": "Whatever the sound quality, are A and B the same person?",
        "choices": [
            ("Definitely different", -2),
            ("Probably different", -1),
            ("Unsure", 0),
            ("Probably the same", 1),
            ("Definitely the same", 2),
        ],
    },
}
SOURCE, TARGET, NOISY = "source", "target", "noisy target"  # the conditions that aren't systems
CATCH_TRIALS = 3  # in each test of pairs, as in the formant equalisation paper
CLIP_S = 12  # listeners judge the start of a longer recording
LEVEL = 0.05  # root mean square of every clip, -26 dB: the louder of two would seem the better
NOISE_LEVEL = 0.04  # nearly as loud as the speech, so that no attentive listener misses it


class Clip(NamedTuple):
    condition: str
    sentence: str


class Trial(NamedTuple):
    """In a catch trial, `expected` is the sign of the right answer with the clips in this order."""

    test: str
    clips: list[Clip]
    expected: int = 0


def write_listening_test(
    path: PathLike,
    source: PathLike,
    target: PathLike,
    systems: Mapping[str, PathLike],
    *,
    tests: Iterable[str] = tuple(QUESTIONS),
    trials: int = 20,
) -> Path:
    """Write a blind, randomised listening test as one page, and its key beside it.

    Parameters
    ----------
    path : str or Path
        The page, for listeners. Nothing in it tells which recording is which.
    source, target : str or Path
        Folders of both speakers' own recordings, of sentences that weren't trained on.
    systems : mapping
        For each system's name, a folder of the source's recordings as it converted them.
    tests : iterable of str
        Any of "gender", "quality" and "similarity".
    trials : int
        In each test, besides catch trials. It is rounded up to serve all conditions equally.

    Returns
    -------
    Path
        The key, which `score_listening_test` needs. An existing key is never replaced.

    Examples
    --------
    >>> key = write_listening_test("test.html", "alice/", "bob/", {"gmm": "converted/"})
    """
    page = page_path(path)
    key = page.with_suffix(".key.json")
    if key.exists():
        raise FileError(f"{key} exists, and answers to its test need it: choose another name")
    wanted = {tests} if isinstance(tests, str) else set(tests)
    if not wanted or wanted - QUESTIONS.keys():
        raise InvalidValueError(f"tests must be some of {', '.join(QUESTIONS)}, not {tests!r}")
    if not isinstance(systems, Mapping) or not systems or systems.keys() & {SOURCE, TARGET, NOISY}:
        raise InvalidValueError(
            f"systems must map at least one name to a folder, and not {SOURCE!r} or {TARGET!r}"
        )
    trials = _checks.integer("trials", trials, 1, 200)
    recordings = _shared_sentences(source, {TARGET: target, **systems})
    sentences = sorted({clip.sentence for clip in recordings})
    if len(sentences) < (needed := 1 + ("similarity" in wanted)):
        raise InvalidValueError(
            f"the folders share {len(sentences)} sentences, and these tests need {needed}: "
            "give the recordings of a sentence the same name in each"
        )

    rng = np.random.default_rng()
    drawn = [t for test in wanted for t in _design(test, list(systems), sentences, trials, rng)]
    design = [drawn[i] for i in rng.permutation(len(drawn))]
    clips = list(dict.fromkeys(clip for trial in design for clip in trial.clips))
    sample_rate = min(recording.sample_rate for recording in recordings.values())
    data = {
        "id": rng.bytes(8).hex(),
        "questions": QUESTIONS,
        "trials": [{"test": t.test, "clips": [clips.index(c) for c in t.clips]} for t in design],
        "clips": [audio_url(_sound(c, recordings, sample_rate, rng), sample_rate) for c in clips],
    }
    with atomic_write(key) as draft:
        secrets = {"id": data["id"], "systems": list(systems), "trials": design}
        draft.write_text(json.dumps(secrets), "utf-8")
        write_page(page, "Listening test", "listen.html", data=json.dumps(data))
    return key


def _shared_sentences(source: PathLike, others: Mapping[str, PathLike]) -> dict[Clip, Recording]:
    """Every condition's recordings of the sentences that all of them have."""
    paired = {name: pair_recordings(source, folder)[0] for name, folder in others.items()}
    shared = set.intersection(*({pair.name for pair in pairs} for pairs in paired.values()))
    recordings = {}
    for condition, pairs in paired.items():
        for pair in pairs:
            if pair.name in shared:
                recordings[Clip(SOURCE, pair.name)] = pair.source
                recordings[Clip(condition, pair.name)] = pair.target
    return recordings


def _design(
    test: str, systems: list[str], sentences: list[str], trials: int, rng: np.random.Generator
) -> Iterator[Trial]:
    """Rounds in which every condition gets the same sentence, with A and B swapped in turn."""
    order = [sentences[i] for i in rng.permutation(len(sentences))]
    rounds = zip(cycle(order), cycle(order[1:] + order[:1]), cycle((1, -1)))
    conditions: list[tuple[str, ...]]
    if test == "gender":
        conditions = [(name,) for name in (*systems, TARGET)]
    elif test == "quality":
        conditions = list(combinations(systems, 2)) or [(TARGET, systems[0])]
    else:
        conditions = [(name, TARGET) for name in (*systems, SOURCE, TARGET)]
    for _ in range(math.ceil(trials / len(conditions))):
        sentence, another, side = next(rounds)
        texts = sentence, another if test == "similarity" else sentence
        for names in conditions:
            yield Trial(test, list(map(Clip, names, texts))[::side])
    for _ in range(CATCH_TRIALS):
        sentence, _, side = next(rounds)
        clean = Clip(TARGET, sentence)
        if test == "quality":
            yield Trial(test, [Clip(NOISY, sentence), clean][::side], side)
        elif test == "similarity":
            yield Trial(test, [clean, clean], 1)


def _sound(
    clip: Clip, recordings: dict[Clip, Recording], sample_rate: int, rng: np.random.Generator
) -> Floats:
    noisy = clip.condition == NOISY
    recording = recordings[clip._replace(condition=TARGET) if noisy else clip]
    frames, own_rate = recording.load()
    if not frames[: CLIP_S * own_rate].any():
        raise FileError(f"{recording.name} is silent or starts with a long silence: leave it out")
    audio = resample(mono(frames[: CLIP_S * own_rate], own_rate), own_rate, sample_rate)
    audio = (audio - audio.mean()) * (LEVEL / (audio.std() or 1))
    return np.asarray(audio + rng.normal(0, NOISE_LEVEL * noisy, len(audio)), np.float32)
