"""Replacing a file all at once or not at all."""

import errno
import os
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pyvt.errors import FileError, InvalidValueError

PathLike = str | os.PathLike[str]

_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
_drafts: set[Path] = set()
_drafts_lock = threading.Lock()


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
        hint = "; is the disk full?" if error.errno in _NO_ROOM else ""
        raise FileError(f"can't {action} {path}: {error.strerror or error}{hint}") from error


def make_parent(path: Path) -> None:
    """Make the folders that `path` lies in."""
    with file_errors("make the folder", path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)


def writable(path: PathLike) -> Path:
    """The file that `path` leads to, if `atomic_write` could make or replace it."""
    final = Path(os.path.realpath(as_path(path)))
    with file_errors("write", path):
        if not final.parent.is_dir():
            raise FileError(f"can't write {path}: there is no folder {final.parent}; make it first")
        with suppress(FileNotFoundError):
            if not stat.S_ISREG(final.stat().st_mode):
                raise FileError(f"can't write {path}: it is a folder or a device; name a file")
    if not os.access(final if final.exists() else final.parent, os.W_OK):
        raise FileError(f"can't write {path}: it or its folder is read-only; choose another place")
    return final


@contextmanager
def draft_in(folder: Path, mode: int = 0o600) -> Iterator[Path]:
    """Give a new hidden file, which is removed after the block."""
    draft = folder / f".pyvt-{os.urandom(8).hex()}.part"
    try:
        with _drafts_lock:
            _drafts.add(draft)
            draft.touch(mode, exist_ok=False)
        yield draft
    finally:
        _remove(draft)


@contextmanager
def without_drafts() -> Iterator[None]:
    """Remove every thread's drafts, and let none be made in the block: for leaving at once."""
    with _drafts_lock:
        for draft in list(_drafts):
            _remove(draft)
        yield


def _remove(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()
    _drafts.discard(draft)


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
        with draft_in(final.parent, final.stat().st_mode & 0o777 if replacing else 0o666) as draft:
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file)
            if replacing:
                with suppress(OSError):  # FAT and many network mounts have no permissions to set.
                    draft.chmod(final.stat().st_mode)
            draft.replace(final)
