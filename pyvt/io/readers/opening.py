"""Opening a file with the library that the table of kinds names."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pyvt.errors import DamagedError, FileError
from pyvt.io.atomic import PathLike, as_path, file_errors
from pyvt.io.kinds import KINDS, survey_of
from pyvt.io.paths import STDIN, Poll, open_file
from pyvt.io.readers.source import Source, damaged
from pyvt.io.structure.survey import DamageError


def open_audio(path: PathLike, poll: Poll | None = None, file: Path | None = None) -> Source:
    """Open `path` for reading from start to end. `file` holds its bytes, if they are elsewhere."""
    path = as_path(path)
    file = file or path
    try:
        with file_errors("read", path), open_file(file, poll) as content:
            survey = survey_of(content, path)
    except DamageError as error:
        raise damaged(path, error) from None
    if KINDS[survey.kind].library == "av":
        from pyvt.io.readers.compressed import CompressedSource

        return CompressedSource(path, file, survey)
    from pyvt.io.readers.pcm import PcmSource, UnfinishedSource

    if survey.samples:
        return UnfinishedSource(path, file, survey, survey.samples)
    return PcmSource(path, file, survey)


@contextmanager
def opener(
    path: Path, poll: Poll | None = None, rereadable: bool = False
) -> Iterator[Callable[[], Source]]:
    """Give a function that opens a file or `STDIN`: more than once, if `rereadable`."""
    if path != STDIN:
        yield lambda: open_audio(path, poll)
        return
    from pyvt.io.readers.pipe import standard_input

    with standard_input(rereadable) as found:
        yield lambda: open_audio(path, poll, found) if isinstance(found, Path) else found


def holds_audio(path: Path) -> bool:
    """Whether its content is audio, damaged or not."""
    try:
        open_audio(path).close()
    except FileError as error:
        return isinstance(error, DamagedError)
    return True
