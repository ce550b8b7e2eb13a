"""Where to cut: the stretches of a recording that hold nothing but the main speaker."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyvt._checks import Floats
from pyvt.voices.corpus.runs import around, widened
from pyvt.voices.corpus.sounds import FRAMES_PER_SECOND
from pyvt.voices.corpus.verdicts import Verdict, Verdicts

# In frames.
MARGIN = round(0.36 * FRAMES_PER_SECOND)  # about voicing: a few consonants, and a little quiet
LONGEST_PAUSE = round(1.2 * FRAMES_PER_SECOND)  # without voicing, within a clip
SHORTEST, LONGEST = FRAMES_PER_SECOND // 2, 20 * FRAMES_PER_SECOND
SHORTEST_WHOLE = FRAMES_PER_SECOND // 4  # a recording of one word, which is no scrap
GUARD = 4  # kept clear of what is left out, since its edge isn't known better
QUIET_REACH = 5  # either way, over which the quietest place to cut is found


class Span(NamedTuple):
    """Frames of a recording."""

    start: int
    stop: int


def spans(verdicts: Verdicts, level_db: Floats) -> Iterator[Span]:
    barred = widened(verdicts > Verdict.SPEECH, GUARD)
    voiced = np.flatnonzero((verdicts == Verdict.SPEECH) & ~barred)
    if not len(voiced):
        return
    bars = np.r_[-1, np.flatnonzero(barred), len(verdicts)]
    next_bar = np.searchsorted(bars, voiced)
    breaks = (np.diff(voiced) > LONGEST_PAUSE) | (np.diff(next_bar) > 0)
    first, last = np.r_[True, breaks], np.r_[breaks, True]
    starts = np.maximum(voiced[first] - MARGIN, bars[next_bar[first] - 1] + 1)
    stops = np.minimum(voiced[last] + 1 + MARGIN, bars[next_bar[last]])
    for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
        while stop - start > LONGEST:
            choices = level_db[start + LONGEST // 4 : min(start + LONGEST, stop - LONGEST // 4)]
            cut = start + LONGEST // 4 + int(around(choices, QUIET_REACH).mean(axis=0).argmin())
            yield Span(start, cut)
            start = cut
        if stop - start >= (SHORTEST_WHOLE if stop - start == len(verdicts) else SHORTEST):
            yield Span(start, stop)


def thinned(recordings: list[list[Span]], share: float) -> list[list[Span]]:
    """At most this share of all the frames, spread evenly."""
    kept: list[list[Span]] = [[] for _ in recordings]
    allowed = 0.0
    for found, chosen in zip(recordings, kept, strict=True):
        for span in found:
            allowed += share * (span.stop - span.start)
            if allowed >= span.stop - span.start:
                allowed -= span.stop - span.start
                chosen.append(span)
    return kept
