"""Keys, scales and steps: parameters that the core holds as whole numbers."""

import re
from typing import Any

import numpy as np

from pyvt import _checks
from pyvt.errors import InvalidValueError
from pyvt.processors.built_in import CoreParameter
from pyvt.processors.curve import Curve

KEYS = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")
ACCIDENTALS = {"": 0, "#": 1, "\N{MUSIC SHARP SIGN}": 1, "b": -1, "\N{MUSIC FLAT SIGN}": -1}
SCALES = {
    "chromatic": tuple(range(12)),
    "major": (0, 2, 4, 5, 7, 9, 11),
    "minor": (0, 2, 3, 5, 7, 8, 10),
    "harmonic-minor": (0, 2, 3, 5, 7, 8, 11),
    "melodic-minor": (0, 2, 3, 5, 7, 9, 11),
    "dorian": (0, 2, 3, 5, 7, 9, 10),
    "phrygian": (0, 1, 3, 5, 7, 8, 10),
    "lydian": (0, 2, 4, 6, 7, 9, 11),
    "mixolydian": (0, 2, 4, 5, 7, 9, 10),
    "locrian": (0, 1, 3, 5, 6, 8, 10),
    "pentatonic": (0, 2, 4, 7, 9),
    "minor-pentatonic": (0, 3, 5, 7, 10),
    "blues": (0, 3, 5, 6, 7, 10),
    "whole-tone": (0, 2, 4, 6, 8, 10),
}
SYNONYMS = {
    "ionian": "major",
    "aeolian": "minor",
    "natural-minor": "minor",
    "major-pentatonic": "pentatonic",
}
MOST_SEMITONES = 127  # in a list of them: MIDI's note numbers will do


def plain_name(name: str) -> str:
    """`Old man` and `old_man` are `old-man`."""
    return re.sub(r"[\s_]+", "-", name.strip().lower())


class Whole(CoreParameter):
    """It changes at once, and a curve's values are rounded."""

    def encode(self, value: Any) -> float:
        return _checks.integer(self.name, super().encode(value), int(self.low), int(self.high))

    def decode(self, number: float) -> Any:
        return round(number)


class Key(Whole):
    """A note's name, or its semitones above C."""

    def encode(self, value: Any) -> float:
        if not isinstance(value, str):
            return super().encode(value)
        letter, accidental = value[:1].upper(), value[1:]
        if letter not in KEYS or accidental not in ACCIDENTALS:
            raise InvalidValueError(
                f"{self.name} must be a note's name alone, such as C, F# or Bb, "
                f"not {_checks.shown(value)}"
            )
        return (KEYS.index(letter) + ACCIDENTALS[accidental]) % 12

    def decode(self, number: float) -> Any:
        return KEYS[round(number)]


class Scale(CoreParameter):
    """A name, or semitones above the key. The core has bit n set for n semitones."""

    def encode(self, value: Any) -> float:
        if isinstance(value, str):
            name = plain_name(value)
            value = SCALES.get(SYNONYMS.get(name, name), value)
        if isinstance(value, str) or not np.iterable(value) or not (value := list(value)):
            raise InvalidValueError(
                f"{self.name} must be a list of semitones above the key, or one of "
                f"{', '.join(SCALES)}, not {_checks.shown(value)}"
            )
        name = f"each semitone of {self.name}"
        notes = {_checks.integer(name, n, -MOST_SEMITONES, MOST_SEMITONES) % 12 for n in value}
        return sum(1 << note for note in notes)

    def decode(self, number: float) -> Any:
        notes = tuple(note for note in range(12) if round(number) >> note & 1)
        return next((name for name, known in SCALES.items() if known == notes), notes)

    def check_curve(self, curve: Curve) -> None:
        raise InvalidValueError(f"{self.name} is a name or a list of semitones, and takes no Curve")
