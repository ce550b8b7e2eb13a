"""The chain that a voice and `effect_options` ask for."""

import math
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import click

import pyvt
from pyvt.cli.options import is_voice
from pyvt.cli.outputs import check_output
from pyvt.io.paths import as_argument, is_folder, status_of
from pyvt.processors.base import leaves, streams

Number = float | pyvt.Curve | None

HARMONY_DB = -3  # of each added voice against the lead, so that the tune stays in front
# Options that only adjust others.
GOES_WITH = {
    "gender_amount": ["gender"],
    "pitch_hz": ["gender"],
    "retune_ms": ["correct"],
    "correct_amount": ["correct"],
    "key": ["correct", "harmony"],
    "scale": ["correct", "harmony"],
    "tuning_hz": ["correct", "harmony"],
    "vibrato_hz": ["vibrato"],
}


@dataclass
class Effects:
    """The options' values. One that wasn't given is None or empty."""

    voice: Path | None
    highpass: Number
    gate: Number
    amount: Number
    gender: str | None
    gender_amount: Number
    pitch_hz: float | None
    set_pitch: Number
    pitch: Number
    intonation: Number
    formant: Number
    warp: tuple[list[float], list[float]] | None
    correct: bool | None
    retune_ms: Number
    correct_amount: Number
    key: str | None
    scale: str | list[int] | None
    tuning_hz: Number
    vibrato: Number
    vibrato_hz: Number
    roughness: Number
    growl: Number
    whisper: Number
    presets: tuple[str, ...]
    harmony: tuple[int | pyvt.Curve, ...]
    gain: Number
    speed: Number
    limit: Number
    speaker: Path | None
    save_preset: Path | None

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> Self:
        """The command's other options stay in `options`."""
        return cls(**{field.name: options.pop(field.name) for field in fields(cls)})

    def chain(self) -> pyvt.Chain:
        for name, leaders in GOES_WITH.items():
            if self._is_given(name) and not any(map(self._is_given, leaders)):
                raise click.UsageError(
                    f"--{name.replace('_', '-')} goes with --{' or --'.join(leaders)}"
                )
        if self.amount is not None and not self.voice:
            raise click.UsageError(
                "--amount is a voice's: for other effects, use --gender-amount or --correct-amount"
            )
        chain = pyvt.Chain(self._processors())
        if self.speaker is not None:
            known = pyvt.Speaker.load(self.speaker)
            for leaf in leaves(chain):
                if hasattr(leaf, "speaker"):
                    leaf.speaker = known
        return chain

    def streaming_chain(self) -> pyvt.Chain:
        chain = self.chain()
        for leaf in leaves(chain):
            if not streams(leaf):
                raise pyvt.InvalidValueError(
                    f"{leaf!r} works offline only: leave it out, or use pyvt apply on a recording"
                )
        return chain

    def files(self) -> list[Path]:
        """Those that the chain is read from, which no output may replace."""
        return [path for path in (self.voice, self.speaker, *map(Path, self.presets)) if path]

    def save(self, chain: pyvt.Chain, output: str | Path | None = None) -> list[Path]:
        """Do as --save-preset says, and return every file that no other output may replace."""
        if self.save_preset is None:
            return self.files()
        if output and os.path.realpath(output) == os.path.realpath(self.save_preset):
            raise click.UsageError("--save-preset and --output need different names")
        check_output(self.save_preset, self.files(), "a preset", pyvt.load_preset)
        pyvt.save_preset(chain, self.save_preset)
        return [*self.files(), self.save_preset]

    def _is_given(self, name: str) -> bool:
        return getattr(self, name) not in (None, ())

    def _processors(self) -> Iterator[pyvt.Processor]:
        """In the options' order, which keeps the voice processors together in one pass."""
        scale = _given(key=self.key, scale=self.scale, tuning_hz=self.tuning_hz)
        if self.key:
            scale.setdefault("scale", "major")
        yield from _if_any(pyvt.HighPass, cutoff_hz=self.highpass)
        yield from _if_any(pyvt.NoiseGate, threshold_db=self.gate)
        if self.voice:
            yield from _if_any(pyvt.Convert, voice=pyvt.Voice.load(self.voice), amount=self.amount)
        yield from _if_any(
            pyvt.GenderShift, to=self.gender, amount=self.gender_amount, pitch_hz=self.pitch_hz
        )
        yield from _if_any(pyvt.SetPitch, f0_hz=self.set_pitch)
        yield from _if_any(pyvt.PitchShift, semitones=self.pitch, range_ratio=self.intonation)
        yield from _if_any(pyvt.FormantShift, ratio=self.formant)
        if self.warp:
            yield pyvt.FrequencyWarp(*self.warp)
        if self.correct:
            speed = _given(retune_ms=self.retune_ms, amount=self.correct_amount)
            yield pyvt.PitchCorrect(**scale, **speed)
        yield from _if_any(pyvt.Vibrato, semitones=self.vibrato, rate_hz=self.vibrato_hz)
        if self._is_given("roughness") or self._is_given("growl"):
            yield pyvt.Roughness(self.roughness or 0, self.growl or 0)
        yield from _if_any(pyvt.Whisper, amount=self.whisper)
        yield from map(preset, self.presets)
        if self.harmony:
            yield _choir([pyvt.Harmony(steps, **scale) for steps in self.harmony])
        yield from _if_any(pyvt.Gain, gain_db=self.gain)
        yield from _if_any(pyvt.TimeStretch, speed=self.speed)
        yield from _if_any(pyvt.Limiter, ceiling_db=self.limit)


def preset(name: str) -> pyvt.Processor:
    """That file, or if there is none, the character of that name."""
    path = Path(name)
    if not status_of(path) or is_folder(path):
        if name in pyvt.characters:
            return pyvt.characters[name]
        if name == path.stem:
            raise pyvt.FileError(
                f"can't read {name}: it is no file, nor one of {', '.join(pyvt.characters)}"
            )
    if is_voice(path):
        raise pyvt.FileError(
            f"{path} is a voice, not a preset: use it as in pyvt convert {as_argument(path)} "
            "INPUT -o OUT"
        )
    return pyvt.load_preset(path)


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _if_any(make: Callable[..., pyvt.Processor], **values: Any) -> list[pyvt.Processor]:
    given = _given(**values)
    return [make(**given)] if given else []


def _choir(voices: list[pyvt.Harmony]) -> pyvt.Mix:
    """The lead and the voices, together as loud as the lead was."""
    lead_db = round(-10 * math.log10(1 + len(voices) * 10 ** (HARMONY_DB / 10)), 1)
    behind = (pyvt.Chain([voice, pyvt.Gain(lead_db + HARMONY_DB)]) for voice in voices)
    return pyvt.Mix([pyvt.Gain(lead_db), *behind])
