"""Processors as files for hosts without Python. docs/voice-format.md gives the layout."""

from pyvt import _blocks
from pyvt._native import EXPORT_VERSION, MAX_EXPORT_DEPTH, MAX_EXPORTED, MAX_FILE_SIZE
from pyvt.errors import InvalidValueError
from pyvt.io.atomic import PathLike, atomic_write
from pyvt.processors.base import Processor
from pyvt.processors.built_in import BuiltIn
from pyvt.processors.containers import Container
from pyvt.processors.presets import is_built_in
from pyvt.processors.speaker import Speaker
from pyvt.voices.archive import zipped


def export(processor: Processor, path: PathLike) -> None:
    """Write a streaming chain of built-in processors, voices included, for C's `pyvt_open`.

    Examples
    --------
    >>> pyvt.export(pyvt.Chain([pyvt.PitchShift(4), pyvt.Limiter()]), "higher.pyvtx")
    """
    records = _records(processor, 0)
    content = zipped({"chain.bin": _blocks.ints(EXPORT_VERSION) + b"".join(records)})
    if len(records) > MAX_EXPORTED or len(content) > MAX_FILE_SIZE:
        raise InvalidValueError(
            f"an export holds at most {MAX_EXPORTED} processors and {MAX_FILE_SIZE >> 20} MB"
        )
    with atomic_write(path) as draft:
        draft.write_bytes(content)


def _records(processor: Processor, depth: int) -> list[bytes]:
    """One for the processor, and then those of each that it holds."""
    if not is_built_in(processor):
        raise InvalidValueError(
            f"an export holds built-in processors only, such as Convert(voice), not {processor!r}"
        )
    if depth > MAX_EXPORT_DEPTH:
        raise InvalidValueError(f"an export's containers nest at most {MAX_EXPORT_DEPTH} deep")
    values = processor._parameters.array
    start = _blocks.sized(type(processor).__name__.encode())
    start += _blocks.ints(len(values)) + _blocks.doubles(values)
    if isinstance(processor, Container):
        inner = [record for member in processor for record in _records(member, depth + 1)]
        return [start + _blocks.ints(len(processor)), *inner]
    if processor._offline_only or not isinstance(processor, BuiltIn):
        raise InvalidValueError(f"{processor!r} works offline only: export the chain without it")
    return [start + _speaker_record(processor._speaker) + _blocks.sized(processor._block().data)]


def _speaker_record(speaker: Speaker | None) -> bytes:
    if not speaker:
        return _blocks.doubles(0)
    start = _blocks.doubles(speaker.pitch_hz) + _blocks.ints(bool(speaker.profile))
    return start + _blocks.floats(speaker.profile)
