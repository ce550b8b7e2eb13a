"""Processors as JSON files.

Presets come from strangers: they name types from one fixed table, and their size is bounded.
"""

import base64
from typing import Any

from pyvt._checks import shown
from pyvt.errors import FileError, InvalidValueError
from pyvt.io.atomic import PathLike
from pyvt.processors import documents
from pyvt.processors.base import Processor
from pyvt.processors.containers import Chain, Container, Mix
from pyvt.processors.convert import Convert
from pyvt.processors.curve import Curve, as_curve
from pyvt.processors.effects import Gain, HighPass, Limiter, NoiseGate
from pyvt.processors.pitch import Harmony, PitchCorrect, Roughness, SetPitch, Vibrato
from pyvt.processors.speaker import Speaker
from pyvt.processors.stretch import TimeStretch
from pyvt.processors.voice import FormantShift, FrequencyWarp, GenderShift, PitchShift, Whisper
from pyvt.voices.voice import Voice

VERSION = 1
MAX_PROCESSORS = 256  # each allocates buffers in every stream
MAX_DEPTH = 16  # containers within containers: far from any limit on recursion
MAX_STRETCH = 16  # times the length: a row of TimeStretches would soon fill any disk

TYPES: dict[str, type[Processor]] = {
    kind.__name__: kind
    for group in [
        (PitchShift, FormantShift, FrequencyWarp, GenderShift, Whisper, TimeStretch, Convert),
        (SetPitch, PitchCorrect, Harmony, Vibrato, Roughness),
        (Gain, HighPass, NoiseGate, Limiter, Chain, Mix),
    ]
    for kind in group
}


def is_built_in(processor: object) -> bool:
    return TYPES.get(type(processor).__name__) is type(processor)


def save_preset(processor: Processor, path: PathLike) -> None:
    """Write a chain, or any built-in processor, to a JSON file that holds all it needs.

    Examples
    --------
    >>> pyvt.save_preset(pyvt.Chain([pyvt.PitchShift(4), pyvt.Limiter()]), "higher.json")
    """
    entry = _encoded(processor)
    _Reader().processor(entry)  # never write what can't be read
    documents.save(path, "preset", VERSION, {"processor": entry})


def load_preset(path: PathLike) -> Processor:
    """Read what `save_preset` wrote. A parameter that the file leaves out takes its default.

    Examples
    --------
    >>> chain = pyvt.load_preset("higher.json")
    """
    return documents.load(
        path, "preset", VERSION, lambda preset: _Reader().processor(preset.get("processor"))
    )


def _encoded(processor: Processor) -> dict[str, Any]:
    name = type(processor).__name__
    if not is_built_in(processor):
        raise InvalidValueError(
            f"a preset holds built-in processors only, not {shown(processor)}"
            + (": save the chain without it" if isinstance(processor, Processor) else "")
        )
    if isinstance(processor, Container):
        return {"type": name, "processors": [_encoded(member) for member in processor]}
    values = processor._values()
    for key, value in values.items():
        if isinstance(value, Curve):
            values[key] = {"times": value.times.tolist(), "values": value.values.tolist()}
    if "speaker" in values:
        values["speaker"] = vars(values["speaker"])
    if "voice" in values:  # taken out and put back, so that the readable values come first
        values["voice"] = base64.b64encode(values.pop("voice").to_bytes(core=False)).decode()
    return {"type": name, **values}


class _Reader:
    """Builds the processors of one preset, and counts what they take."""

    def __init__(self) -> None:
        self.count = self.voice_bytes = 0
        self.stretch = 1.0

    def processor(self, entry: object, depth: int = 0) -> Processor:
        self.count += 1
        if depth > MAX_DEPTH or self.count > MAX_PROCESSORS:
            raise InvalidValueError(
                f"a preset holds at most {MAX_PROCESSORS} processors, {MAX_DEPTH} deep"
            )
        if not isinstance(entry, dict):
            raise InvalidValueError(f'a processor is an object with a "type", not {shown(entry)}')
        options = dict(entry)
        name = options.pop("type", None)
        if not isinstance(name, str) or name not in TYPES:
            raise InvalidValueError(
                f'"type" is {shown(name)}, and must be one of {", ".join(TYPES)}'
            )
        kind = TYPES[name]
        known = ["processors"] if issubclass(kind, Container) else list(kind._attributes)
        if unknown := options.keys() - known:
            raise InvalidValueError(f"{name} takes {' and '.join(known)}, not {min(unknown)!r}")
        if "processors" in options:
            if not isinstance(options["processors"], list):
                raise InvalidValueError(f'the "processors" of a {name} must be a list')
            options["processors"] = [self.processor(e, depth + 1) for e in options["processors"]]
        for key in options.keys() & kind._slots.keys():
            if isinstance(points := options[key], dict):
                if points.keys() != {"times", "values"}:
                    raise InvalidValueError(f'the curve of {key} must have "times" and "values"')
                options[key] = Curve(**points)
        if isinstance(options.get("speaker"), dict):
            options["speaker"] = Speaker(**options["speaker"])
        if "voice" in options:
            options["voice"] = self.voice(options["voice"])
        processor = kind(**options)
        if isinstance(processor, TimeStretch):
            self.stretch /= as_curve(processor.speed).values.min()
            if self.stretch > MAX_STRETCH:
                raise InvalidValueError(f"a preset may make audio at most {MAX_STRETCH}x as long")
        return processor

    def voice(self, text: Any) -> Voice:
        try:
            voice = Voice.from_bytes(base64.b64decode(text, validate=True))
        except (ValueError, TypeError) as error:
            raise InvalidValueError('a "voice" is a voice file in base64') from error
        except FileError as error:
            raise InvalidValueError(str(error)) from error
        self.voice_bytes += len(voice.to_bytes(core=False))  # a stranger's may be compressed
        documents.check_size("preset", self.voice_bytes)
        return voice
