"""From whatever recordings a user has, to the clips that a voice is learned from."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyvt._checks import Floats
from pyvt._native import usable_points
from pyvt.errors import Error, TrainingError
from pyvt.voices.corpus import clips
from pyvt.voices.corpus.account import REASONS, parts_left_out
from pyvt.voices.corpus.pieces import excerpts, pieces
from pyvt.voices.corpus.recordings import (
    TOO_NARROW,
    LeftOut,
    Recording,
    Speech,
    clock,
    example,
    find_recordings,
)
from pyvt.voices.corpus.sounds import (
    FRAMES_PER_SECOND,
    PIECE_FRAMES,
    Sounds,
    frame_length,
    largest_divisor,
)
from pyvt.voices.corpus.tasks import Progress
from pyvt.voices.corpus.verdicts import Verdict, Verdicts, are_unlikely, judge, without_others

MOST_MINUTES = 15  # of clips: more adds nothing to a voice
LEAST_VOICED_S = 1.0  # a short sentence
# Of music and noise a little passes for speech, so among much of it there must be more.
MISTAKEN_SHARE, MOST_MISTAKEN_S = 0.05, 10
KEPT_SAMPLES = 16_000_000  # of the first recordings, which then needn't be decoded twice
FULL_RATE = 44_100  # Hz: a clip at a multiple of this or more is thinned, to bound memory
STEPS = 100  # of progress, for each recording


class Clip(NamedTuple):
    """Unbroken speech of the main speaker, with its pauses. `audio` is mono."""

    audio: Floats
    sample_rate: int


class Material(NamedTuple):
    """`used` names the recordings that the clips are from. `notes` are sentences for the user."""

    clips: list[Clip]
    used: list[str]
    left_out: list[LeftOut]
    notes: list[str]

    @property
    def seconds(self) -> float:
        return sum(len(audio) / sample_rate for audio, sample_rate in self.clips)


@dataclass(frozen=True, eq=False)
class _Heard:
    """`audio` holds the recording's pieces, or none."""

    recording: Recording
    sounds: Sounds
    audio: list[Floats]

    def seconds(self, frames: int) -> float:
        return frames * frame_length(self.recording.sample_rate) / self.recording.sample_rate


def gather(speech: Speech, sample_rate: int | None, progress: Progress) -> Material:
    recordings, left_out = find_recordings(speech, sample_rate)
    heard = list(_hear(recordings, left_out, progress))
    if not heard:
        raise TrainingError(f"no recording is usable{example(left_out)}")
    judged = _sort_out(heard, left_out)
    usable = {each: list(clips.spans(judged[each], each.sounds.level_db)) for each in judged}
    notes = _account(judged, usable, left_out)
    _check_enough(judged, usable, notes)
    if are_unlikely([each.sounds for each in judged], list(judged.values())):
        notes.append("this only just passes for speech: check that it isn't music, or distorted")
    seconds = sum(each.seconds(stop - start) for each in usable for start, stop in usable[each])
    if seconds > 60 * MOST_MINUTES:
        notes.append(f"of {seconds / 60:.0f} minutes of usable speech, an even sample is used")
    thinned = clips.thinned(list(usable.values()), min(1, 60 * MOST_MINUTES / seconds))
    chosen = {each: spans for each, spans in zip(usable, thinned, strict=True) if spans}
    cut = []
    for clip in (clip for each in chosen for clip in _cut(each, chosen[each])):
        cut.append(clip)
        progress("cutting", len(cut), sum(map(len, thinned)))
    return Material(cut, [each.recording.public_name for each in chosen], left_out, notes)


def _pieces(recording: Recording, blocks: Iterable[Floats]) -> Iterator[Floats]:
    rate = recording.sample_rate
    return pieces(blocks, rate, PIECE_FRAMES * frame_length(rate))


def _hear(
    recordings: list[Recording], left_out: list[LeftOut], progress: Progress
) -> Iterator[_Heard]:
    room = KEPT_SAMPLES

    def read(index: int, kept: list[Floats]) -> Iterator[Floats]:
        def tell(share: float) -> None:
            progress("listening", int(STEPS * (index + share)), STEPS * len(recordings))

        length = 0
        for piece in _pieces(recordings[index], recordings[index].blocks(tell)):
            length += len(piece)
            kept[:] = [*kept, piece] if length <= room else []
            yield piece

    for index, recording in enumerate(recordings):
        audio: list[Floats] = []
        try:
            sounds = Sounds.measure(read(index, audio), recording.sample_rate)
        except Error as error:
            left_out.append(LeftOut(recording.public_name, recording.shareable(str(error))))
        else:
            room -= sum(map(len, audio))
            if sounds is None:
                left_out.append(LeftOut(recording.public_name, "empty"))
            else:
                yield _Heard(recording, sounds, audio)
        progress("listening", STEPS * (index + 1), STEPS * len(recordings))


def _sort_out(heard: list[_Heard], left_out: list[LeftOut]) -> dict[_Heard, Verdicts]:
    """The verdicts on each recording, but for those whose band is below most of the speech's."""
    judged = dict(zip(heard, judge([each.sounds for each in heard]), strict=True))
    bands = [usable_points(each.recording.sample_rate) for each in heard]
    spoken = np.bincount(bands, [np.sum(frames == Verdict.SPEECH) for frames in judged.values()])
    if not spoken.any():
        return judged
    band = int(np.searchsorted(spoken.cumsum(), spoken.sum() / 2))
    for each, own in zip(heard, bands, strict=True):
        if own < band:
            left_out.append(LeftOut(each.recording.public_name, TOO_NARROW))
            del judged[each]
    verdicts = without_others([each.sounds for each in judged], list(judged.values()), band)
    return dict(zip(judged, verdicts, strict=True))


def _account(
    judged: dict[_Heard, Verdicts], usable: dict[_Heard, list[clips.Span]], left_out: list[LeftOut]
) -> list[str]:
    """Add the parts that are left out, and return the notes that sum them up."""
    totals: Counter[Verdict] = Counter()
    for each, verdicts in judged.items():
        parts = list(parts_left_out(verdicts, usable[each]))
        for (start, stop), verdict in parts:
            name = each.recording.public_name
            if usable[each] or parts[1:]:
                name += f" from {clock(each.seconds(start))} to {clock(each.seconds(stop))}"
            left_out.append(LeftOut(name, REASONS[verdict]))
            totals[verdict] += stop - start
    notes = []
    if totals[Verdict.OTHER] and any(usable.values()):
        each = max(usable, key=lambda each: max(map(_length, usable[each]), default=0))
        longest = max(usable[each], key=_length)
        notes.append(
            "more than one person speaks: this is the main speaker, who is heard in "
            f"{each.recording.public_name} at {clock(each.seconds(longest.start))}"
        )
    if totals:
        amounts = (
            f"{n / FRAMES_PER_SECOND:.1f} s of {REASONS[v]}" for v, n in totals.most_common()
        )
        notes.append(f"left out in all: {', '.join(amounts)}")
    return notes


def _length(span: clips.Span) -> int:
    return span.stop - span.start


def _check_enough(
    judged: dict[_Heard, Verdicts], usable: dict[_Heard, list[clips.Span]], notes: list[str]
) -> None:
    kept = (judged[each][start:stop] for each in usable for start, stop in usable[each])
    voiced_s = sum(np.sum(frames == Verdict.SPEECH) for frames in kept) / FRAMES_PER_SECOND
    other_s = sum(np.sum(frames >= Verdict.MUSIC) for frames in judged.values()) / FRAMES_PER_SECOND
    if voiced_s < np.clip(MISTAKEN_SHARE * other_s, LEAST_VOICED_S, MOST_MISTAKEN_S):
        found = "too little clear speech" if voiced_s else "no clear speech"
        why = f" ({notes[-1]})" if notes else ""
        raise TrainingError(
            f"the target's recordings hold {found}{why}: give at least a sentence or two, "
            "and a minute or more if you can"
        )


def _cut(heard: _Heard, spans: list[clips.Span]) -> Iterator[Clip]:
    recording, rate = heard.recording, heard.recording.sample_rate
    samples = [(start * frame_length(rate), stop * frame_length(rate)) for start, stop in spans]
    factor = largest_divisor(rate, rate // FULL_RATE)
    for audio in excerpts(heard.audio or _pieces(recording, recording.blocks()), samples):
        if factor > 1:
            from scipy.signal import resample_poly

            audio = resample_poly(audio, 1, factor)
        yield Clip(audio, rate // factor)
