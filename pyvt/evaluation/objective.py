"""Measuring a voice on sentences that it wasn't trained on."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import cycle
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np

from pyvt.errors import Error, InvalidValueError
from pyvt.evaluation import metrics, pairing
from pyvt.evaluation.metrics import LABELS, OVERALL_LABELS, Features, Measures, Overall, summarise
from pyvt.evaluation.tables import Rows, text_table
from pyvt.processors.base import Processor
from pyvt.processors.convert import Convert
from pyvt.voices.corpus.material import gather
from pyvt.voices.corpus.prepare import LEAST_VOICED
from pyvt.voices.corpus.recordings import (
    LeftOut,
    Pair,
    Recording,
    Speech,
    find_recordings,
    reusable,
)
from pyvt.voices.corpus.tasks import Progress, quietly
from pyvt.voices.voice import Voice

MOST_NAMED = 20  # of the things that were left out, in the notes


class SentenceMeasures(NamedTuple):
    name: str
    before: Measures
    after: Measures


class _Measured(NamedTuple):
    pair: Pair
    source: Features
    result: Features
    target: Features | None  # if it says the same


@dataclass(frozen=True, eq=False)
class Evaluation:
    """How far the source is from the target, `before` and `after` conversion. Print it for a table.

    `parallel` is whether the sentences were aligned with the target's readings of them. The
    `overall` measures don't need that. `trained_on` lists the sentences, or the target's
    recordings, that have the name of one that the voice was made from.
    """

    before: Measures
    after: Measures
    sentences: list[SentenceMeasures]
    left_out: list[LeftOut]
    trained_on: list[str]
    pairs: list[Pair] = field(repr=False)
    processor: Processor = field(repr=False)
    latency_ms: float | None = field(repr=False)
    overall_before: Overall
    overall_after: Overall
    parallel: bool
    words_differ: bool

    def table(self) -> Rows:
        columns = (
            LABELS + OVERALL_LABELS,
            self.before.formatted() + self.overall_before.formatted(),
            self.after.formatted() + self.overall_after.formatted(),
        )
        return [("", "before", "after"), *zip(*columns, strict=True)]

    def notes(self) -> list[str]:
        notes = [f"Sentences: {len(self.sentences)}"]
        if not self.parallel:
            notes.append("Distortion and F0 error need the same sentences, read by both speakers.")
        elif self.words_differ:
            notes.append("The words seem to differ. If so, distortion and F0 error mean nothing.")
        named = self.left_out if self.parallel else self.left_out[:MOST_NAMED]
        notes += [f"Left out {name}: {reason}" for name, reason in named]
        if more := len(self.left_out) - len(named):
            notes.append(f"Left out {more} more, which the JSON lists.")
        if self.trained_on:
            notes.append(
                f"Named like training sentences: {len(self.trained_on)}, such as "
                f"{self.trained_on[0]}. If they are the same, these figures flatter the voice."
            )
        return notes

    def __str__(self) -> str:
        return "\n".join([text_table(self.table()), "", *self.notes()])

    def to_json(self) -> str:
        def both(measured: Evaluation | SentenceMeasures) -> dict[str, object]:
            return {"before": measured.before._asdict(), "after": measured.after._asdict()}

        content = {
            **both(self),
            "overall_before": self.overall_before._asdict(),
            "overall_after": self.overall_after._asdict(),
            "parallel": self.parallel,
            "sentences": [{"name": each.name, **both(each)} for each in self.sentences],
            "left_out": [each._asdict() for each in self.left_out],
            "trained_on": self.trained_on,
        }
        return json.dumps(content, indent=2)


def evaluate(
    voice: Voice | Processor,
    source: Speech,
    target: Speech,
    *,
    sample_rate: int | None = None,
    latency_ms: float | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Convert `source`, and measure how near it comes to `target`.

    Parameters
    ----------
    voice : Voice or Processor
    source, target
        Speech that the voice wasn't made from. The same sentences, given as to `train`, allow
        every measure. Otherwise each is given as to `learn`, and the aligned measures are None.
    sample_rate : int, optional
        That of arrays. Files say their own.
    latency_ms : float, optional
        Convert as a stream with this delay would.
    progress : callable, optional
        Called as `progress(stage, done, total)`.

    Examples
    --------
    >>> evaluation = evaluate(voice, "alice-test/", "bob-test/")
    >>> evaluation.after.distortion_db < evaluation.before.distortion_db
    True
    """
    processor = voice if isinstance(voice, Processor) else Convert(voice)
    source, target, progress = reusable(source), reusable(target), progress or quietly
    learned = isinstance(processor, Convert) and processor.voice.report.learned
    pairs, left_out = pairing.pairs_if_any(source, target, sample_rate)
    words_differ = not pairs or pairing.words_differ(pairs)
    # Whoever has a trained voice has parallel sentences, so a doubt about them is only noted.
    parallel = bool(pairs) and not (learned and words_differ)
    if parallel:
        measured = list(_measure(pairs, left_out, processor, latency_ms, progress))
        targets = [each.target for each in measured if each.target]
        names = [each.pair.target.public_name for each in measured]
    else:
        sources, left_out = find_recordings(source, sample_rate, "source")
        material = gather(target, sample_rate, progress)
        left_out += material.left_out
        pairs = _with_samples(sources, pairing.samples(material))
        band = min(pair.band for pair in pairs)
        measured = list(_measure(pairs, left_out, processor, latency_ms, progress, band))
        targets = [Features.measure(sample, band) for sample in pairing.samples(material)]
        names = material.used
    if not measured:
        raise InvalidValueError(f"no pair of recordings is usable: {left_out[-1].reason}")
    before, after = zip(*_errors(measured, targets), strict=True)
    return Evaluation(
        summarise(before),
        summarise(after),
        [
            SentenceMeasures(each.pair.name, summarise([unconverted]), summarise([errors]))
            for each, unconverted, errors in zip(measured, before, after, strict=True)
        ],
        sorted(left_out),
        _known(voice, measured, names),
        [each.pair for each in measured],
        processor,
        latency_ms,
        metrics.compare_overall([each.source for each in measured], targets),
        metrics.compare_overall([each.result for each in measured], targets),
        parallel,
        words_differ,
    )


def converted(recording: Recording, processor: Processor, latency_ms: float | None) -> Recording:
    audio = processor(*recording.load(), latency_ms=latency_ms)
    return replace(recording, frames=len(audio), origin=audio)


def _with_samples(sources: list[Recording], samples: list[Recording]) -> list[Pair]:
    """Each source with some of the target's speech, to be heard beside it."""
    return [Pair(s.public_name, s, t) for s, t in zip(sources, cycle(samples), strict=False)]


def _measure(
    pairs: list[Pair],
    left_out: list[LeftOut],
    processor: Processor,
    latency_ms: float | None,
    progress: Progress,
    band: int | None = None,
) -> Iterator[_Measured]:
    """With a `band` for all, the pairs' targets aren't measured: they say something else."""
    for done, pair in enumerate(pairs, 1):
        try:
            source = _voiced_speech(pair.source, band or pair.band)
            target = None if band else _voiced_speech(pair.target, pair.band)
        except Error as error:
            left_out.append(LeftOut(pair.name, str(error)))
        else:
            result = converted(pair.source, processor, latency_ms)
            yield _Measured(pair, source, Features.measure(result, band or pair.band), target)
        progress("evaluating", done, len(pairs))


def _voiced_speech(recording: Recording, band: int) -> Features:
    features = Features.measure(recording, band)
    if (features.f0 > 0).sum() < LEAST_VOICED:
        raise InvalidValueError(f"{recording.name} holds no voiced speech")
    return features


def _errors(measured: list[_Measured], targets: list[Features]) -> Iterator[list[metrics.Errors]]:
    """Each sentence's, before and after."""
    usual = np.mean([metrics.cepstra(each.envelopes).var(axis=0) for each in targets], axis=0)
    for _, *ours, target in measured:
        yield [
            metrics.compare(each, target) if target else metrics.compare_unaligned(each, usual)
            for each in ours
        ]


def _known(voice: Voice | Processor, measured: list[_Measured], targets: list[str]) -> list[str]:
    """An array's name is only its position, so it never counts."""
    if not isinstance(voice, Voice):
        return []
    if voice.report.learned:
        files = {PurePosixPath(name).name for name in voice.report.used if "." in name}
        return [name for name in targets if PurePosixPath(name).name.split("] ")[-1] in files]
    pairs = [each.pair for each in measured if each.target]
    return [
        p.name for p in pairs if p.name in voice.report.used and isinstance(p.source.origin, Path)
    ]
