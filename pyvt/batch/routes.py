"""Which output each input gets."""

import os
import tempfile
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pyvt.batch.stamps import stamp_in
from pyvt.errors import FileError
from pyvt.io.atomic import PathLike, file_errors
from pyvt.io.audio import open_audio
from pyvt.io.encodings import encoding_for, format_of, named_as_audio
from pyvt.io.folders import files_below, is_hidden


class Route(NamedTuple):
    input: Path
    output: Path


def names_one_file(inputs: list[Path], output: PathLike) -> bool:
    """Whether `output` is the file for a lone input, and not a folder."""
    is_folder = Path(output).is_dir() or os.fspath(output).endswith(("/", os.sep))
    return len(inputs) == 1 and not inputs[0].is_dir() and not is_folder


def routes_into(inputs: list[Path], folder: Path, extension: str | None) -> list[Route]:
    """A route for each audio file in or below `inputs`."""
    if not folder.is_dir() and (folder.exists() or named_as_audio(folder)):
        raise FileError(f"{folder} names a file, but these inputs need a folder as the output")
    suffix = None if extension is None else "." + extension.removeprefix(".")
    if suffix:
        encoding_for(folder / f"*{suffix}")
    routes = []
    for given, place in zip(inputs, _places(inputs), strict=True):
        for path in _audio_below(given, folder) if given.is_dir() else [given]:
            output = folder / place / path.relative_to(given)
            if not format_of(output):  # Such as "take.1": all of it is the name.
                output = output.with_name(output.name + (suffix or ".wav"))
            elif suffix:
                output = output.with_suffix(suffix)
            routes.append(Route(path, output))
    if not routes:
        raise FileError(f"there is no audio file in {', '.join(map(str, inputs))}")
    return list(dict.fromkeys(routes))


def protect_inputs(routes: list[Route]) -> None:
    """Refuse to start if any output is an input, by whatever link or spelling."""
    inputs = {_identity(route.input): route.input for route in routes}
    for route in routes:
        if (identity := _identity(route.output)) and identity in inputs:
            raise FileError(
                f"writing {route.output} would overwrite the input {inputs[identity]}: "
                "choose another output"
            )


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
    if len(inputs) == 1 and inputs[0].is_dir():
        return [Path()]
    full = [Path(os.path.normpath(path.absolute())) for path in inputs]
    if len({path.name for path in full}) == len(set(full)):
        return [Path(path.name) for path in full]
    common = os.path.commonpath([path.parent for path in full])
    return [path.relative_to(common) for path in full]


def _audio_below(folder: Path, output: Path) -> Iterator[Path]:
    """The audio files below `folder`, without earlier results if `output` lies inside it."""
    results = output.resolve()
    nested = folder.resolve() in results.parents
    for path in files_below(folder):
        is_result = nested and results in path.resolve().parents and stamp_in(path)
        if not is_hidden(path) and not is_result and _is_audio(path):
            yield path


def _is_audio(path: Path) -> bool:
    """Whether to try it. A locked subfolder counts, so that it is reported."""
    if named_as_audio(path) or path.is_dir():
        return True
    try:
        open_audio(path).close()
    except FileError:
        return False
    return True


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = Path(os.path.realpath(path)).stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _ignores_case(folder: Path) -> bool:
    with file_errors("write in", folder):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(prefix=".pyvt-", dir=folder) as probe:
            return (folder / Path(probe.name).name.upper()).exists()
