"""Options that several commands share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

import pyvt
from pyvt.io.paths import as_argument, open_file
from pyvt.processors.base import leaves

F = TypeVar("F", bound=Callable[..., Any])

_ZIP_MAGIC = b"PK"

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


speaker_option = click.option(
    "--speaker", type=PATH, metavar="FILE", help="Who speaks, as pyvt calibrate measured them."
)
effect_options = together(
    click.option("--gender", type=click.Choice(["female", "male"]), help="Shift towards it."),
    click.option("--pitch-hz", type=float, metavar="HZ", help="The mean pitch for --gender."),
    click.option("--pitch", type=float, metavar="N", help="Semitones, from -24 to 24."),
    click.option("--formant", type=float, metavar="R", help="Formant ratio, from 0.5 to 2."),
    click.option(
        "--preset",
        "presets",
        type=PATH,
        multiple=True,
        metavar="FILE",
        help="A chain saved by save_preset. Repeat it for several in a row.",
    ),
    speaker_option,
)


def chain_of(
    voice: Path | None = None,
    amount: float = 1,
    gender: str | None = None,
    pitch_hz: float | None = None,
    pitch: float | None = None,
    formant: float | None = None,
    presets: Sequence[Path] = (),
    speaker: Path | None = None,
) -> pyvt.Chain:
    """What a voice and `effect_options` ask for, in the order in which they run."""
    if pitch_hz is not None and gender is None:
        raise click.UsageError("--pitch-hz goes with --gender")
    wanted: list[tuple[Callable[[Any], pyvt.Processor], object]] = [
        (lambda path: pyvt.Convert(pyvt.Voice.load(path), amount), voice),
        (lambda to: pyvt.GenderShift(to, pitch_hz=pitch_hz), gender),
        (pyvt.PitchShift, pitch),
        (pyvt.FormantShift, formant),
        *((_preset, path) for path in presets),
    ]
    chain = pyvt.Chain(make(value) for make, value in wanted if value is not None)
    if speaker is not None:
        known = pyvt.Speaker.load(speaker)
        for leaf in leaves(chain):
            if hasattr(leaf, "speaker"):
                leaf.speaker = known
    return chain


def settings_files(
    voice: Path | None = None, presets: Sequence[Path] = (), speaker: Path | None = None, **_: Any
) -> list[Path]:
    """Those that `chain_of` reads, which no output may replace."""
    return [path for path in (voice, *presets, speaker) if path]


def is_voice(path: Path) -> bool:
    """Whether it starts as one does. It may yet be damaged."""
    try:
        with open_file(path) as file:
            return file.read(len(_ZIP_MAGIC)) == _ZIP_MAGIC
    except pyvt.FileError:
        return False


def _preset(path: Path) -> pyvt.Processor:
    if is_voice(path):
        raise pyvt.FileError(
            f"{path} is a voice, not a preset: use it as in pyvt convert {as_argument(path)} "
            "INPUT -o OUT"
        )
    return pyvt.load_preset(path)
