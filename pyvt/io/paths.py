"""What a path leads to, and how a message spells it."""

import io
import os
import shlex
import stat
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from pyvt.errors import FileError
from pyvt.io.atomic import PathLike, as_path, file_errors

Poll = Callable[[], None]  # called often during long work, which it may stop by raising

# What "-" stands for. They are never opened by these names.
STDIN, STDOUT = Path("/dev/stdin"), Path("/dev/stdout")


def path_or(stream: Path, path: PathLike) -> Path:
    """`path` as a `Path`, or `stream` if it is the string "-"."""
    return stream if path == "-" else as_path(path)


def status_of(path: PathLike) -> os.stat_result | None:
    """None if `path` leads nowhere. `Path.exists` would raise over a name that is too long."""
    try:
        return Path(os.path.realpath(path)).stat()
    except (OSError, ValueError):
        return None


def is_folder(path: PathLike) -> bool:
    status = status_of(path)
    return status is not None and stat.S_ISDIR(status.st_mode)


class _PolledFile(io.FileIO):
    def __init__(self, path: Path, poll: Poll) -> None:
        super().__init__(path)
        self._poll = poll

    def readinto(self, buffer: Any, /) -> int:
        self._poll()
        return super().readinto(buffer)


def open_file(path: Path, poll: Poll | None = None) -> io.BufferedReader:
    """Open an ordinary file to read it. A named pipe would wait for a writer, so it is refused."""
    with file_errors("read", path):
        if not stat.S_ISREG(path.stat().st_mode) and os.access(path, os.R_OK):
            raise FileError(f"can't read {path}: it is a folder, a pipe or a device; name a file")
        return io.BufferedReader(_PolledFile(path, poll) if poll else io.FileIO(path), 1 << 16)


def protect_inputs(inputs: Iterable[Path], outputs: Iterable[Path]) -> None:
    """Refuse to start if any output is an input, by whatever link or spelling."""
    known = {_identity(path): path for path in inputs}
    for output in outputs:
        if (identity := _identity(output)) and identity in known:
            raise FileError(
                f"writing {output} would overwrite the input {known[identity]}: "
                "choose another output"
            )


def _identity(path: Path) -> tuple[int, int] | None:
    status = status_of(path)
    return (status.st_dev, status.st_ino) if status and stat.S_ISREG(status.st_mode) else None


def as_argument(path: PathLike) -> str:
    """`path` in a command that we suggest: nothing that is taken for code, an option or a URL."""
    name = os.fspath(path)
    is_ambiguous = name.startswith("-") or ":" in name.partition("/")[0]
    return shlex.quote(f"./{name}" if is_ambiguous else name)


def without_folders(message: str, path: Path) -> str:
    """`message` with only the last part of `path`, for a report that gets shared."""
    return message.replace(as_argument(path), as_argument(path.name)).replace(str(path), path.name)


def system_name(path: Path) -> str | bytes:
    """`path` for soundfile, which can't itself encode a POSIX name that isn't UTF-8."""
    name = path.absolute()  # To libsndfile, "-" is standard input.
    return os.fsencode(name) if os.name == "posix" else str(name)
