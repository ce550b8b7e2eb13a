"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

import pyvt

F = TypeVar("F", bound=Callable[..., Any])

# pyvt checks paths itself, so that a bad one in a batch fails alone.
PATH = click.Path(path_type=Path, readable=False)

amount_option = click.option(
    "--amount", default=1.0, metavar="A", help="From 0, the input itself, to 1, the target voice."
)
jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), default=1, metavar="N", help="Threads to use."
)
latency_option = click.option(
    "--latency-ms",
    type=float,
    metavar="MS",
    help="The most delay that a live stream may have. More sounds better.",
)


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    """One decorator that adds `options` in this order."""

    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


effect_options = together(
    click.option("--gender", type=click.Choice(["female", "male"]), help="Shift towards it."),
    click.option("--pitch", type=float, metavar="N", help="Semitones, from -24 to 24."),
    click.option("--formant", type=float, metavar="R", help="Formant ratio, from 0.5 to 2."),
    click.option("--preset", type=PATH, metavar="FILE", help="A chain saved by save_preset."),
)


def effects(
    gender: str | None, pitch: float | None, formant: float | None, preset: Path | None
) -> list[pyvt.Processor]:
    """The processors that `effect_options` ask for, in the order in which they run."""
    wanted: list[tuple[Callable[[Any], pyvt.Processor], object]] = [
        (pyvt.GenderShift, gender),
        (pyvt.PitchShift, pitch),
        (pyvt.FormantShift, formant),
        (pyvt.load_preset, preset),
    ]
    return [make(value) for make, value in wanted if value is not None]
