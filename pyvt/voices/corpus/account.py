"""Says which parts of a recording were left out, and why."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyvt.voices.corpus.clips import Span
from pyvt.voices.corpus.runs import runs
from pyvt.voices.corpus.sounds import FRAMES_PER_SECOND
from pyvt.voices.corpus.verdicts import Verdict, Verdicts

REASONS = {
    Verdict.PAUSE: "silence",
    Verdict.SPEECH: "speech that is too brief",
    Verdict.OTHER: "another speaker",
    Verdict.DROWNED: "speech under music or noise",
    Verdict.MUSIC: "music or a tone",
    Verdict.NOISE: "noise",
}
LEAST_PART = 3 * FRAMES_PER_SECOND  # a shorter one is counted with what is around it


class Part(NamedTuple):
    span: Span
    verdict: Verdict


def parts_left_out(verdicts: Verdicts, usable: list[Span]) -> Iterator[Part]:
    """All that lies between the usable spans, but for ordinary pauses."""
    edges = [0, *(edge for span in usable for edge in span), len(verdicts)]
    for start, stop in zip(edges[::2], edges[1::2], strict=True):
        if (
            stop - start >= LEAST_PART
            or (verdicts[start:stop] > Verdict.SPEECH).any()
            or not usable
        ):
            for first, last, verdict in _parts(verdicts[start:stop]):
                yield Part(Span(start + first, start + last), Verdict(verdict))


def _parts(verdicts: Verdicts) -> Iterator[tuple[int, int, int]]:
    starts, stops = runs(verdicts)
    pauses = (verdicts[starts] == Verdict.PAUSE) & (stops - starts < LEAST_PART)
    telling = np.flatnonzero(np.repeat(~pauses | pauses.all(), stops - starts))
    heard = verdicts[telling]
    starts, stops = runs(heard)
    long = stops - starts >= LEAST_PART
    firsts, kinds = starts[long], heard[starts[long]]
    if not long.any():
        firsts, kinds = starts[:1], np.array([np.bincount(heard).argmax()])
    changes = runs(kinds)[0]
    edges = [0, *firsts[changes[1:]], len(heard)]
    for start, stop, kind in zip(edges[:-1], edges[1:], kinds[changes], strict=True):
        yield int(telling[start]), int(telling[stop - 1]) + 1, int(kind)
