"""Which output each input gets."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pyvt.errors import FileError
from pyvt.io.atomic import PathLike, draft_in, file_errors
from pyvt.io.encodings import encoding_for, format_of, named_as_audio
from pyvt.io.folders import files_below, is_hidden
from pyvt.io.paths import is_folder, status_of
from pyvt.io.readers.opening import holds_audio, open_audio
from pyvt.io.stamp import stamp_in


class Route(NamedTuple):
    input: Path
    output: Path


def names_one_file(inputs: list[Path], output: PathLike) -> bool:
    """Whether `output` is the file for a lone input, and not a folder."""
    names_folder = is_folder(output) or os.fspath(output).endswith(("/", os.sep))
    return len(inputs) == 1 and not is_folder(inputs[0]) and not names_folder


def routes_into(inputs: list[Path], folder: Path, extension: str | None) -> list[Route]:
    """A route for each audio file in or below `inputs`."""
    if not is_folder(folder) and (status_of(folder) or named_as_audio(folder)):
        raise FileError(f"{folder} names a file, but these inputs need a folder as the output")
    suffix = None if extension is None else "." + extension.removeprefix(".")
    if suffix:
        encoding_for(folder / f"*{suffix}")
    routes = []
    for given, place in zip(inputs, _places(inputs), strict=True):
        for path in _audio_below(given, folder) if is_folder(given) else [given]:
            output = folder / place / path.relative_to(given)
            if suffix and named_as_audio(output):
                output = output.with_suffix(suffix)
            elif not format_of(output):  # Such as "take.1": all of it is the name.
                output = output.with_name(output.name + (suffix or _suffix_for(path)))
            routes.append(Route(path, output))
    if not routes:
        raise FileError(f"there is no audio file in {', '.join(map(str, inputs))}")
    return list(dict.fromkeys(routes))


def rivals(routes: list[Route], folder: Path) -> dict[Route, Route]:
    """For each route whose output an earlier one has taken, that earlier route."""
    names = [os.path.realpath(route.output) for route in routes]
    folded = [unicodedata.normalize("NFC", name).casefold() for name in names]
    if len(set(folded)) < len(set(names)) and _ignores_case(folder):
        names = folded
    first: dict[str, Route] = {}
    return {
        route: first[name]
        for route, name in zip(routes, names, strict=True)
        if first.setdefault(name, route) != route
    }


def _places(inputs: list[Path]) -> list[Path]:
    """Where each input goes in the output folder: by its name, or by its path if names repeat."""
    if len(inputs) == 1 and is_folder(inputs[0]):
        return [Path()]
    full = [Path(os.path.normpath(path.absolute())) for path in inputs]
    if len({path.name for path in full}) == len(set(full)):
        return [Path(path.name) for path in full]
    common = os.path.commonpath([path.parent for path in full])
    return [path.relative_to(common) for path in full]


def _audio_below(folder: Path, output: Path) -> Iterator[Path]:
    """The audio files below `folder`, without earlier results if `output` lies inside it."""
    results = _real(output)
    nested = _real(folder) in results.parents
    for path in files_below(folder):
        is_result = nested and results in _real(path).parents and stamp_in(path)
        if not is_hidden(path) and not is_result and _is_audio(path):
            yield path


def _is_audio(path: Path) -> bool:
    """Whether to try it. A locked subfolder counts, so that it is reported."""
    return named_as_audio(path) or is_folder(path) or holds_audio(path)


def _suffix_for(path: Path) -> str:
    """For an input whose own format isn't written."""
    with suppress(FileError), open_audio(path) as source:
        if source.has_picture:
            return ".mkv"
    return ".wav"


def _real(path: Path) -> Path:
    """`Path.resolve` would raise over a loop of links."""
    return Path(os.path.realpath(path))


def _ignores_case(folder: Path) -> bool:
    with file_errors("write in", folder):
        folder.mkdir(parents=True, exist_ok=True)
        with draft_in(folder) as probe:
            return (folder / probe.name.upper()).exists()
