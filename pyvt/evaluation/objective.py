"""Measuring a voice on sentences that it wasn't trained on."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from pyvt.errors import Error, InvalidValueError
from pyvt.evaluation.metrics import LABELS, Features, Measures, compare, summarise
from pyvt.evaluation.tables import Rows, text_table
from pyvt.processors.base import Processor
from pyvt.processors.convert import Convert
from pyvt.voices.corpus.prepare import LEAST_VOICED
from pyvt.voices.corpus.recordings import LeftOut, Pair, Recording, Speech, pair_recordings
from pyvt.voices.corpus.tasks import Progress
from pyvt.voices.voice import Voice


class SentenceMeasures(NamedTuple):
    name: str
    before: Measures
    after: Measures


@dataclass(frozen=True, eq=False)
class Evaluation:
    """How far the source is from the target, `before` and `after` conversion. Print it for a table.

    `trained_on` lists the sentences that have the name of one that the voice was trained on.
    """

    before: Measures
    after: Measures
    sentences: list[SentenceMeasures]
    left_out: list[LeftOut]
    trained_on: list[str]
    pairs: list[Pair] = field(repr=False)
    processor: Processor = field(repr=False)
    latency_ms: float | None = field(repr=False)

    def table(self) -> Rows:
        columns = LABELS, self.before.formatted(), self.after.formatted()
        return [("", "before", "after"), *zip(*columns, strict=True)]

    def notes(self) -> list[str]:
        notes = [f"Sentences: {len(self.sentences)}"]
        notes += [f"Left out {name}: {reason}" for name, reason in self.left_out]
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
        Sentences that the voice wasn't trained on, given as to `train`.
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
    pairs, left_out = pair_recordings(source, target, sample_rate)
    used, before, after = [], [], []
    for done, pair in enumerate(pairs, 1):
        try:
            ours, theirs = (_voiced_speech(pair, side) for side in (pair.source, pair.target))
        except Error as error:
            left_out.append(LeftOut(pair.name, str(error)))
        else:
            result = converted(pair.source, processor, latency_ms)
            used.append(pair)
            before.append(compare(ours, theirs))
            after.append(compare(Features.measure(result, pair), theirs))
        if progress:
            progress("evaluating", done, len(pairs))
    if not used:
        raise InvalidValueError(f"no pair of recordings is usable: {left_out[-1].reason}")
    known = set(voice.report.used if isinstance(voice, Voice) else ())
    return Evaluation(
        summarise(before),
        summarise(after),
        [
            SentenceMeasures(pair.name, summarise([unconverted]), summarise([errors]))
            for pair, unconverted, errors in zip(used, before, after, strict=True)
        ],
        sorted(left_out),
        # An array's name is only its position.
        [p.name for p in used if p.name in known and isinstance(p.source.origin, Path)],
        used,
        processor,
        latency_ms,
    )


def converted(recording: Recording, processor: Processor, latency_ms: float | None) -> Recording:
    audio = processor(*recording.load(), latency_ms=latency_ms)
    return replace(recording, frames=len(audio), origin=audio)


def _voiced_speech(pair: Pair, recording: Recording) -> Features:
    features = Features.measure(recording, pair)
    if (features.f0 > 0).sum() < LEAST_VOICED:
        raise InvalidValueError(f"{recording.name} holds no voiced speech")
    return features
