"""The one set of options by which `apply`, `convert`, `live` and `export` reach each processor."""

from typing import Any

import click

import pyvt
from pyvt.cli.options import PATH, together


def _pairs(text: str) -> tuple[list[float], list[float]]:
    """The two columns of `A:B,A:B`."""
    firsts, seconds = zip(*(pair.split(":") for pair in text.split(",")), strict=True)
    return list(map(float, firsts)), list(map(float, seconds))


def number_or_curve(text: str) -> float | pyvt.Curve:
    try:
        return pyvt.Curve(*_pairs(text)) if ":" in text else float(text)
    except pyvt.InvalidValueError:
        raise
    except ValueError:
        raise ValueError(f"{text!r} is no number, nor SECONDS:VALUE pairs as in 0:0,2:7") from None


def knots(text: str) -> tuple[list[float], list[float]]:
    try:
        return _pairs(text)
    except ValueError:
        raise ValueError(f"{text!r} is not FROM:TO pairs in Hz, as in 700:600,1500:1800") from None


def name_or_semitones(text: str) -> str | list[int]:
    try:
        return [int(part) for part in text.split(",")]
    except ValueError:
        return text


def _number(name: str, metavar: str, about: str, **options: Any) -> Any:
    return click.option(name, type=number_or_curve, metavar=metavar, help=about, **options)


CURVES = "A number may be a curve of SECONDS:VALUE pairs, as in --pitch 0:0,2:7."

effect_options = together(
    _number("--highpass", "HZ", "Remove rumble below this, before any voice."),
    _number("--gate", "DB", "Silence what is under this level, before any voice."),
    _number("--amount", "A", "Of the voice: from 0, the input itself, to 1, the target."),
    click.option("--gender", type=click.Choice(["female", "male"]), help="Shift towards it."),
    _number("--gender-amount", "A", "How far --gender goes, from 0 to 1.5."),
    click.option("--pitch-hz", type=float, metavar="HZ", help="The mean pitch for --gender."),
    _number("--set-pitch", "HZ", "Speak at this pitch. 0 leaves it alone."),
    _number("--pitch", "N", "Semitones, from -24 to 24."),
    _number("--intonation", "R", "Scale the pitch's range: 0 is a monotone, 4 the most."),
    _number("--formant", "R", "Formant ratio, from 0.5 to 2."),
    click.option("--warp", type=knots, metavar="FROM:TO,...", help="Move frequencies, in Hz."),
    click.option("--correct", is_flag=True, default=None, help="Move to the scale's nearest note."),
    _number("--retune-ms", "MS", "How slowly --correct acts: 0 is hard, 50 the default."),
    _number("--correct-amount", "A", "How far --correct goes, from 0 to 1."),
    click.option("--key", metavar="NOTE", help="For --correct and --harmony: C, F#, Bb and so on."),
    click.option(
        "--scale",
        type=name_or_semitones,
        metavar="SCALE",
        help="A name such as minor, or semitones such as 0,3,7. The default is major, "
        "or chromatic for --correct with no --key.",
    ),
    _number("--tuning-hz", "HZ", "The pitch of A4; 440 by default."),
    _number("--vibrato", "N", "Semitones either way."),
    _number("--vibrato-hz", "HZ", "The rate of --vibrato; 5.5 by default."),
    _number("--roughness", "A", "Hoarseness, from 0 to 1."),
    _number("--growl", "A", "An undertone, from 0 to 1."),
    _number("--whisper", "A", "The share of breath, from 0 to 1."),
    click.option(
        "--preset",
        "presets",
        multiple=True,
        metavar="FILE|NAME",
        help="A saved chain, or a character such as robot. Repeat it for several in a row.",
    ),
    _number(
        "--harmony",
        "STEPS",
        "Add a voice so many steps of the scale away. Repeat it for several.",
        multiple=True,
    ),
    _number("--gain", "DB", "Change the level."),
    _number("--speed", "S", "From 0.25 to 4. The pitch is kept. For recordings only."),
    _number("--limit", "DB", "Keep peaks under this level."),
    click.option(
        "--speaker", type=PATH, metavar="FILE", help="Who speaks, as pyvt calibrate measured them."
    ),
    click.option("--save-preset", type=PATH, metavar="FILE", help="Also save this chain."),
)
