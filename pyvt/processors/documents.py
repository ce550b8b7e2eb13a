"""Our JSON files, which come from strangers. Each names its format and version."""

from collections.abc import Callable
from typing import Any, TypeVar

from pyvt import _checks
from pyvt.errors import FileError, InvalidValueError
from pyvt.io.atomic import PathLike, as_path, atomic_write, file_errors

T = TypeVar("T")

MAX_BYTES = 32 << 20  # room for several voices; parsed JSON takes many times its size


def check_size(noun: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InvalidValueError(f"a {noun} may take at most {MAX_BYTES >> 20} MB")


def save(path: PathLike, noun: str, version: int, entries: dict[str, Any]) -> None:
    import json

    document = {"format": f"pyvt-{noun}", "version": version, **entries}
    content = (json.dumps(document, indent=2) + "\n").encode()
    check_size(noun, len(content))
    with atomic_write(path) as draft:
        draft.write_bytes(content)


def load(path: PathLike, noun: str, newest: int, build: Callable[[dict[str, Any]], T]) -> T:
    """What `build` makes of the file's other entries. Any fault is a `FileError`."""
    import json

    with file_errors("read", path), as_path(path).open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    try:
        check_size(noun, len(content))
        document = json.loads(content, object_pairs_hook=_without_repeats)
        if not isinstance(document, dict) or document.pop("format", None) != f"pyvt-{noun}":
            raise InvalidValueError(f'it lacks "format": "pyvt-{noun}"')
        version = _checks.integer('"version"', document.pop("version", None), 1, 9999)
        if version > newest:
            raise FileError(
                f"{path} is a version {version} {noun} from a newer pyvt, and this one reads up to "
                f"version {newest}: upgrade pyvt"
            )
        return build(document)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise FileError(
            f"{path} is not a pyvt {noun}, or is damaged ({error!s:.300}): "
            "correct it, or save it again"
        ) from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        raise InvalidValueError(f"a key comes twice among {[key for key, _ in pairs]}")
    return entries
