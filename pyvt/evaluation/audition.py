"""One line through many processors, as a page."""

from collections.abc import Mapping
from html import escape

import numpy as np

from pyvt import _checks
from pyvt._checks import Floats
from pyvt.analysis.frames import mono
from pyvt.errors import InvalidValueError
from pyvt.evaluation.pages import PEAK, audio_url, page_path, write_page
from pyvt.io.atomic import PathLike, as_path
from pyvt.io.readers.opening import open_audio
from pyvt.processors.base import Processor

MOST_SECONDS = 20  # of a longer recording, the start is played, so that the page stays small
FLAC_ANY_RATE = 65_535  # Hz: above this, FLAC has only multiples of 10


def write_audition(path: PathLike, line: PathLike, processors: Mapping[str, Processor]) -> None:
    """Write one self-contained page that plays the file `line` through each named processor."""
    page = page_path(path)
    audio, rate, is_cut = _opening(line)
    takes = [("original", audio), *((name, made(audio, rate)) for name, made in processors.items())]
    gain = PEAK / max(PEAK, *(float(np.abs(take).max(initial=0)) for _, take in takes))
    rate = rate if rate <= FLAC_ANY_RATE else round(rate, -1)
    players = "\n".join(
        f"<figure><figcaption>{_text(name)}</figcaption>"
        f'<audio controls src="{audio_url(gain * take, rate)}"></audio></figure>'
        for name, take in takes
    )
    note = as_path(line).name + (f", its first {MOST_SECONDS} s" if is_cut else "")
    write_page(page, "Audition", "audition.html", note=_text(note), players=players)


def _opening(line: PathLike) -> tuple[Floats, int, bool]:
    """Its start as one channel, its rate, and whether it goes on."""
    blocks, frames = [], 0
    with open_audio(as_path(line)) as source:
        rate = source.sample_rate
        for block in source.blocks():
            blocks.append(block.copy())
            if (frames := frames + len(block)) > MOST_SECONDS * rate:
                break
    if frames < rate // 100:
        raise InvalidValueError(f"{line} holds next to no audio: give a spoken line")
    audio = np.concatenate(blocks)[: MOST_SECONDS * rate]
    return mono(audio, _checks.sample_rate(rate)), rate, frames > len(audio)


def _text(name: str) -> str:
    """A file's name may hold markup, and bytes that aren't text."""
    return escape(name.encode("utf-8", "replace").decode())
