"""What to compare a source with: the target's reading of the same text, or any of their speech."""

from pyvt._native import MAX_F0_HZ, MIN_F0_HZ
from pyvt.errors import Error, InvalidValueError, TrainingError
from pyvt.voices.corpus import matching
from pyvt.voices.corpus.material import Material
from pyvt.voices.corpus.prepare import LEAST_VOICED
from pyvt.voices.corpus.recordings import LeftOut, Pair, Recording, Speech, pair_recordings
from pyvt.voices.corpus.take import Take

CHECKED = 8  # pairs whose words are compared
MOST_LENGTH_RATIO = 3  # of two readings of one text
SAMPLE_S = 2  # the least that is worth hearing, if there are longer clips


def pairs_if_any(
    source: Speech, target: Speech, sample_rate: int | None = None
) -> tuple[list[Pair], list[LeftOut]]:
    """As for training, or none. Any other fault shows when each side is read alone."""
    try:
        return pair_recordings(source, target, sample_rate)
    except (TrainingError, InvalidValueError):
        return [], []


def words_differ(pairs: list[Pair]) -> bool:
    """Whether they do in most of the pairs that can be judged."""
    checked = pairs[:: 1 + (len(pairs) - 1) // CHECKED]
    band = min(pair.band for pair in checked)
    takes, unequal = [], 0
    for _, *sides in checked:
        try:
            shorter, longer = sorted(map(_seconds, sides))
            if longer > MOST_LENGTH_RATIO * shorter:
                unequal += 1
                continue
            source, target = (Take.measure(s, MIN_F0_HZ, MAX_F0_HZ, band, 0) for s in sides)
        except Error:
            continue  # It is named when it is measured.
        if min(len(source.log_f0), len(target.log_f0)) >= LEAST_VOICED:
            takes.append((source, target))
    differing = matching.match(takes, band, map).count(None) if takes else 0
    return 2 * (differing + unequal) > len(takes) + unequal


def samples(material: Material) -> list[Recording]:
    """Its clips, for people to hear."""
    long = [clip for clip in material.clips if len(clip.audio) >= SAMPLE_S * clip.sample_rate]
    return [
        Recording(f"the target's clip {number}", sample_rate, len(audio), audio)
        for number, (audio, sample_rate) in enumerate(long if long[1:] else material.clips, 1)
    ]


def _seconds(recording: Recording) -> float:
    return (recording.frames or sum(map(len, recording.blocks()))) / recording.sample_rate
