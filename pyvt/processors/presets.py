"""Processors as JSON files.

Presets come from strangers: they name types from one fixed table, and their size is bounded.
"""

from typing import Any

from pyvt.errors import FileError, InvalidValueError
from pyvt.io.atomic import PathLike, as_path, atomic_write, file_errors
from pyvt.processors.base import Processor
from pyvt.processors.containers import Chain, Container, Mix
from pyvt.processors.effects import Gain, HighPass, Limiter, NoiseGate

FORMAT = "pyvt-preset"
VERSION = 1
MAX_BYTES = 32 << 20  # room for several voices; parsed JSON takes many times its size
MAX_PROCESSORS = 256  # each allocates buffers in every stream
MAX_DEPTH = 16  # containers within containers: far from any limit on recursion

TYPES: dict[str, type[Processor]] = {
    kind.__name__: kind for kind in (Chain, Mix, Gain, HighPass, NoiseGate, Limiter)
}


def save_preset(processor: Processor, path: PathLike) -> None:
    """Write a chain, or any built-in processor, to a JSON file that holds all it needs.

    Examples
    --------
    >>> pyvt.save_preset(pyvt.Chain([pyvt.PitchShift(4), pyvt.Limiter()]), "higher.json")
    """
    import json

    preset = {"format": FORMAT, "version": VERSION, "processor": _encoded(processor)}
    _decoded(preset["processor"], 0, [])  # never write what can't be read
    content = (json.dumps(preset, indent=2) + "\n").encode()
    _check_size(content)
    with atomic_write(path) as draft:
        draft.write_bytes(content)


def load_preset(path: PathLike) -> Processor:
    """Read what `save_preset` wrote. A parameter that the file leaves out takes its default.

    Examples
    --------
    >>> chain = pyvt.load_preset("higher.json")
    """
    import json

    with file_errors("read", path), as_path(path).open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    try:
        _check_size(content)
        preset = json.loads(content, object_pairs_hook=_without_repeats)
        if not isinstance(preset, dict) or preset.get("format") != FORMAT:
            raise InvalidValueError(f'it lacks "format": "{FORMAT}"')
        version = preset.get("version")
        if type(version) is not int or version < 1:
            raise InvalidValueError('its "version" is not a whole number from 1 up')
        if version > VERSION:
            raise FileError(
                f"{path} is a version {version} preset from a newer pyvt, and this one reads up to "
                f"version {VERSION}: upgrade pyvt"
            )
        return _decoded(preset.get("processor"), 0, [])
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise FileError(
            f"{path} is not a pyvt preset, or is damaged ({error!s:.300}): "
            "correct it, or save it again"
        ) from error


def _check_size(content: bytes) -> None:
    if len(content) > MAX_BYTES:
        raise InvalidValueError(f"a preset may take at most {MAX_BYTES >> 20} MB")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        raise InvalidValueError(f"a key comes twice among {[key for key, _ in pairs]}")
    return entries


def _encoded(processor: Processor) -> dict[str, Any]:
    name = type(processor).__name__
    if TYPES.get(name) is not type(processor):
        raise InvalidValueError(
            f"a preset holds built-in processors only, not {processor!r}: save the chain without it"
        )
    if isinstance(processor, Container):
        return {"type": name, "processors": [_encoded(member) for member in processor]}
    return {"type": name, **processor._values()}


def _decoded(entry: object, depth: int, seen: list[object]) -> Processor:
    seen.append(entry)
    if depth > MAX_DEPTH or len(seen) > MAX_PROCESSORS:
        raise InvalidValueError(
            f"a preset holds at most {MAX_PROCESSORS} processors, nested at most {MAX_DEPTH} deep"
        )
    if not isinstance(entry, dict):
        raise InvalidValueError(f'a processor is an object with a "type", not {entry!r}')
    options = dict(entry)
    name = options.pop("type", None)
    if not isinstance(name, str) or name not in TYPES:
        raise InvalidValueError(f'"type" is {name!r}, and must be one of {", ".join(TYPES)}')
    kind = TYPES[name]
    known = ["processors"] if issubclass(kind, Container) else list(kind._attributes)
    if unknown := options.keys() - known:
        raise InvalidValueError(f"{name} takes {' and '.join(known)}, not {min(unknown)!r}")
    if "processors" in options:
        if not isinstance(options["processors"], list):
            raise InvalidValueError(f'the "processors" of a {name} must be a list')
        options["processors"] = [_decoded(e, depth + 1, seen) for e in options["processors"]]
    return kind(**options)
