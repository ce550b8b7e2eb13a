"""Replacing a file all at once or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pyvt.errors import FileError, InvalidValueError

PathLike = str | os.PathLike[str]


def as_path(path: PathLike) -> Path:
    """`path` as a `Path`."""
    if not isinstance(path, str | os.PathLike):
        raise InvalidValueError(f"a path must be a str or a Path, not {type(path).__name__}")
    return Path(path)


@contextmanager
def file_errors(action: str, path: PathLike) -> Iterator[None]:
    """Raise the system's errors as `FileError`: "can't `action` `path`: why"."""
    try:
        yield
    except OSError as error:
        raise FileError(f"can't {action} {path}: {error.strerror or error}") from error


def make_parent(path: Path) -> None:
    """Make the folders that `path` lies in."""
    with file_errors("make the folder", path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)


def writable(path: PathLike) -> Path:
    """The file that `path` leads to, if `atomic_write` could make or replace it."""
    final = Path(os.path.realpath(as_path(path)))
    if not final.parent.is_dir():
        raise FileError(f"can't write {path}: there is no folder {final.parent}; make it first")
    if final.exists() and not final.is_file():
        raise FileError(f"can't write {path}: it is a folder or a device; name a file")
    if not os.access(final if final.exists() else final.parent, os.W_OK):
        raise FileError(f"can't write {path}: it or its folder is read-only; choose another place")
    return final


@contextmanager
def atomic_write(path: PathLike) -> Iterator[Path]:
    """Give a hidden draft to write, which becomes `path` if the block ends without an error.

    A full disk or Ctrl-C leaves no half file and harms no older one. A symbolic link is
    followed, and an older file's permissions are kept. The system's errors become `FileError`.

    Examples
    --------
    >>> with atomic_write("notes.txt") as draft:
    ...     draft.write_text("all or nothing", encoding="utf-8")
    """
    with file_errors("write", path):
        final = writable(path)
        replacing = final.exists()
        draft = final.with_name(f".pyvt-{os.urandom(8).hex()}.part")
        try:
            draft.touch(final.stat().st_mode & 0o777 if replacing else 0o666, exist_ok=False)
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file)
            if replacing:
                draft.chmod(final.stat().st_mode)
            draft.replace(final)
        finally:
            with suppress(OSError):
                draft.unlink()
