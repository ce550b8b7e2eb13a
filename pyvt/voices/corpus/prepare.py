"""Parallel recordings, measured, checked and aligned: what every method trains on."""

import math
import statistics
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyvt._native import MAX_F0_HZ, MIN_F0_HZ
from pyvt.errors import Error, TrainingError
from pyvt.voices.corpus import alignment, matching
from pyvt.voices.corpus.recordings import TOO_NARROW, TRY_LEARN, LeftOut, Pair, Recording
from pyvt.voices.corpus.take import Indices, Take, centre_and_spread
from pyvt.voices.corpus.tasks import Map, Progress
from pyvt.voices.model import Speakers

SURVEYED = 8  # recordings that find a speaker's pitch range
LEAST_VOICED = 20  # frames: a syllable
RANGE_BELOW, RANGE_ABOVE = 2.0, 3.0  # ratios about the mean F0: from creak to an exclamation
MOST_SPREAD = 1.6  # ratio of intonation ranges: beyond it the melody would be a caricature
SCARCE_FRAMES = 1500
SPREAD_PRIOR_FRAMES = 300  # about two sentences' voicing, for which an equal range is assumed


class Sentence(NamedTuple):
    """`path` is `(steps, 2)`: the frames of the source and of the target that say the same."""

    name: str
    source: Take
    target: Take
    path: Indices


@dataclass(frozen=True, eq=False)
class Corpus:
    """`map` is like the built-in, and may use up to `jobs` threads."""

    sentences: list[Sentence]
    speakers: Speakers
    left_out: list[LeftOut]
    map: Map
    jobs: int

    @property
    def scarcity(self) -> float:
        """Near 1 for one sentence, 1/2 for about three, and near 0 from ten on."""
        frames = sum(len(sentence.source.speech) for sentence in self.sentences)
        return 1 / (1 + (frames / SCARCE_FRAMES) ** 2)


def prepare(
    pairs: list[Pair], left_out: list[LeftOut], map_: Map, jobs: int, progress: Progress
) -> Corpus:
    left_out = list(left_out)
    band = statistics.median_low(pair.band for pair in pairs)
    wide = [pair for pair in pairs if pair.band >= band]
    sides = [pair.source for pair in wide], [pair.target for pair in wide]
    source_log_f0, target_log_f0 = map_(lambda side: _typical_log_f0(side, band), sides)

    def measure(pair: Pair) -> tuple[Take, Take] | str:
        if pair.band < band:
            return TOO_NARROW
        try:
            return _take(pair.source, band, source_log_f0), _take(pair.target, band, target_log_f0)
        except Error as error:
            return pair.source.shareable(pair.target.shareable(str(error)))

    measured: list[tuple[str, Take, Take]] = []
    for done, (pair, takes) in enumerate(zip(pairs, map_(measure, pairs), strict=True), 1):
        if isinstance(takes, str):
            left_out.append(LeftOut(pair.name, takes))
        else:
            measured.append((pair.name, takes[0], takes[1]))
        progress("analysing", done, len(pairs))
    if not measured:
        raise TrainingError(f"no pair of recordings is usable: {left_out[-1].reason}")

    matches = matching.match([takes[1:] for takes in measured], band, map_)
    names, matched = [], []
    for (name, *_), shared in zip(measured, matches, strict=True):
        if shared is None:
            left_out.append(LeftOut(name, "the two recordings don't seem to say the same words"))
        else:
            names.append(name)
            matched.append(shared)
    if 2 * len(matched) < len(measured):
        raise TrainingError(
            f"the recordings don't match: in {len(measured) - len(matched)} of {len(measured)} "
            f"pairs, such as {left_out[-1].name}, the words seem to differ. "
            f"Both speakers must read the same text in files of the same name{TRY_LEARN}"
        )
    left_out += [part for shared in matched for take in shared for part in matching.unsaid(take)]
    paths = alignment.align(matched, band, map_, jobs, progress)
    sentences = [Sentence(n, *m, path) for n, m, path in zip(names, matched, paths, strict=True)]
    speakers = _speakers(sentences, source_log_f0, band)
    return Corpus(sentences, speakers, sorted(left_out), map_, jobs)


def _pitch_range(log_f0: float) -> tuple[float, float]:
    mean_hz = math.exp(log_f0)
    return max(MIN_F0_HZ, mean_hz / RANGE_BELOW), min(MAX_F0_HZ, mean_hz * RANGE_ABOVE)


def _typical_log_f0(recordings: list[Recording], band: int) -> float:
    found = []
    stride = max(1, len(recordings) // SURVEYED)
    for index in sorted(range(len(recordings)), key=lambda index: index % stride):
        try:
            found.append(_take(recordings[index], band, None).log_f0)
        except Error:
            continue  # It is named when its pair is measured.
        if len(found) == SURVEYED:
            break
    return centre_and_spread(np.concatenate(found))[0] if found else math.log(2 * MIN_F0_HZ)


def _take(recording: Recording, band: int, log_f0: float | None) -> Take:
    min_hz, max_hz = _pitch_range(log_f0) if log_f0 else (MIN_F0_HZ, MAX_F0_HZ)
    take = Take.measure(recording, min_hz, max_hz, band, log_f0 or 0)
    if len(take.log_f0) < LEAST_VOICED:
        raise TrainingError(f"{recording.name} holds no voiced speech")
    return take


def _speakers(sentences: list[Sentence], surveyed_log_f0: float, band: int) -> Speakers:
    source = np.concatenate([sentence.source.log_f0 for sentence in sentences])
    target = np.concatenate([sentence.target.log_f0 for sentence in sentences])
    source_mean, source_spread = centre_and_spread(source)
    target_mean, target_spread = centre_and_spread(target)
    spread = np.clip((target_spread + 1e-3) / (source_spread + 1e-3), 1 / MOST_SPREAD, MOST_SPREAD)
    spread **= len(source) / (len(source) + SPREAD_PRIOR_FRAMES)
    # The descriptions are about the surveyed mean, so the line is anchored there too.
    anchor = target_mean + spread * (surveyed_log_f0 - source_mean)
    return Speakers(
        *_pitch_range(surveyed_log_f0), surveyed_log_f0, float(anchor), float(spread), band
    )
