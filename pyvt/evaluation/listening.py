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
from pyvt.evaluation.pairing import pairs_if_any, samples
from pyvt.io.atomic import PathLike, atomic_write
from pyvt.voices.corpus.material import gather
from pyvt.voices.corpus.recordings import Recording, pair_recordings
from pyvt.voices.corpus.tasks import quietly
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
        Folders or files of both speakers' own recordings, that no voice was made from. If too few
        of their names match, the target is heard in clips, chosen as by `learn`.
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
        raise InvalidValueError(
            f"tests must be some of {', '.join(QUESTIONS)}, not {_checks.shown(tests)}"
        )
    if not isinstance(systems, Mapping) or not systems or systems.keys() & {SOURCE, TARGET, NOISY}:
        raise InvalidValueError(
            f"systems must map at least one name to a folder, and not {SOURCE!r} or {TARGET!r}"
        )
    trials = _checks.integer("trials", trials, 1, 200)
    needed = 1 + ("similarity" in wanted)
    recordings = _shared_sentences(source, systems)
    parallel = _add_target(recordings, source, target, needed)
    sentences, own = (
        [clip.sentence for clip in sorted(recordings) if clip.condition == name]
        for name in (SOURCE, TARGET)
    )
    if not sentences:
        raise InvalidValueError(
            "the systems share no sentence: give the recordings of a sentence the same name in each"
        )
    if len(own) < needed:
        raise InvalidValueError(
            f"the target says {len(own)} sentence, and these tests need {needed}"
        )

    rng = np.random.default_rng()
    drawn: list[Trial] = []
    for test in wanted:
        order = rng.permutation(sentences).tolist()
        texts = order, order if parallel else rng.permutation(own).tolist()
        drawn += _design(test, list(systems), texts, trials)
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


def _add_target(
    recordings: dict[Clip, Recording], source: PathLike, target: PathLike, needed: int
) -> bool:
    """Whether enough of the target's recordings pair up. If so, only those sentences stay."""
    pairs = [p for p in pairs_if_any(source, target)[0] if Clip(SOURCE, p.name) in recordings]
    if len(pairs) < needed:
        clips = samples(gather(target, None, quietly))
        recordings.update({Clip(TARGET, clip.name): clip for clip in clips})
        return False
    shared = {pair.name for pair in pairs}
    for clip in [clip for clip in recordings if clip.sentence not in shared]:
        del recordings[clip]
    recordings.update({Clip(TARGET, pair.name): pair.target for pair in pairs})
    return True


def _design(
    test: str, systems: list[str], texts: tuple[list[str], list[str]], trials: int
) -> Iterator[Trial]:
    """Rounds in which every condition gets the same sentence, with A and B swapped in turn.

    `texts` holds the source's sentences and the target's, in the order in which to use them.
    """
    sentences, own = texts
    rounds = zip(cycle(sentences), cycle(own), cycle(own[1:] + own[:1]), cycle((1, -1)))
    conditions: list[tuple[str, ...]]
    if test == "gender":
        conditions = [(name,) for name in (*systems, TARGET)]
    elif test == "quality":
        natural = TARGET if sentences == own else SOURCE  # who says the same words
        conditions = list(combinations(systems, 2)) or [(natural, systems[0])]
    else:
        conditions = [(name,) for name in (*systems, SOURCE, TARGET)]
    for _ in range(math.ceil(trials / len(conditions))):
        sentence, targets, another, side = next(rounds)
        reference = [Clip(TARGET, another)] if test == "similarity" else []
        for names in conditions:
            clips = [Clip(name, targets if name == TARGET else sentence) for name in names]
            yield Trial(test, (clips + reference)[::side])
    for _ in range(CATCH_TRIALS):
        _, targets, _, side = next(rounds)
        clean = Clip(TARGET, targets)
        if test == "quality":
            yield Trial(test, [Clip(NOISY, targets), clean][::side], side)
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
