"""Writing an array."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pyvt._checks import Floats
from pyvt.io.encodings import CONTAINERS, encoding_for, holds
from pyvt.io.writers.saving import save
from pyvt.io.writers.track import Track, UnwritableError, peak_of

# Of full scale. A sample that wraps around is off by nearly 2; a codec's noise is far less.
_MOST_ERROR = 0.5


def write_whole(path: Path, audio: Floats, sample_rate: int, subtype: str | None) -> None:
    encoding = encoding_for(path, subtype, sample_rate)
    if subtype is None and holds(encoding.format, "FLOAT") and peak_of(audio) > encoding.peak:
        encoding = encoding._replace(subtype="FLOAT")
    track = Track([audio], sample_rate, audio.shape[1], encoding, frames=len(audio))
    save(path, [track], inspect=None if encoding.format in CONTAINERS else partial(_compare, audio))


def _compare(audio: Floats, blocks: Iterator[Floats]) -> None:
    """Reject a file that doesn't decode to `audio`: G.721 and others wrap around when loud."""
    for block in blocks:
        expected, audio = audio[: len(block)], audio[len(block) :]
        found = block[: len(expected)]
        if found.shape != expected.shape or peak_of(found - expected) > _MOST_ERROR:
            raise UnwritableError('it would wrap around or distort; scale it down, or use "PCM_16"')
