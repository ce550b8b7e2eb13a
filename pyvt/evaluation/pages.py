"""Self-contained HTML pages."""

import base64
import io
from importlib.resources import files
from pathlib import Path
from string import Template

import numpy as np

from pyvt._checks import Floats
from pyvt.errors import InvalidValueError
from pyvt.io.atomic import PathLike, as_path, atomic_write

PEAK = 0.99  # of full scale: louder audio is turned down to this, never clipped


def page_path(path: PathLike) -> Path:
    """`path`, if it names a page. So a slip can't write over a recording or a voice."""
    if as_path(path).suffix.lower() not in (".html", ".htm"):
        raise InvalidValueError(f"{path} is to hold a page: end its name with .html")
    return Path(path)


def write_page(path: Path, title: str, template: str, **markup: str) -> None:
    """Fill in a template of this package. Callers escape whatever is text."""

    def fill(name: str, **parts: str) -> str:
        return Template((files("pyvt.evaluation") / name).read_text("utf-8")).substitute(parts)

    page = fill("page.html", title=title, body=fill(template, **markup))
    with atomic_write(path) as draft:
        draft.write_text(page, "utf-8")


def data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def audio_url(audio: Floats, sample_rate: int) -> str:
    """`audio` as FLAC, which every current browser plays and which adds no artefact."""
    import soundfile

    file = io.BytesIO()
    gain = PEAK / max(PEAK, float(np.abs(audio).max()))
    soundfile.write(file, gain * audio, sample_rate, format="FLAC")
    return data_url("audio/flac", file.getvalue())
