from pathlib import Path
from typing import Any

import click

import pyvt
from pyvt.cli.batch import batch_options, run_batch
from pyvt.cli.options import effect_options, effects
from pyvt.io.encodings import named_as_audio


@click.command()
@batch_options
@effect_options
@click.option("--speed", type=float, metavar="S", help="From 0.25 to 4. The pitch is kept.")
def apply(
    gender: str | None,
    pitch: float | None,
    formant: float | None,
    presets: tuple[Path, ...],
    speed: float | None,
    **batch: Any,
) -> int:
    """Change the pitch, formants, gender or speed of recordings.

    Each INPUT is a file, a folder, or - for standard input. Effects run in the order listed
    below. To resume an interrupted batch, run it again.

    \b
    Example:
      pyvt apply me.wav -o higher.wav --pitch 4 --formant 1.1
      pyvt apply alice/ -o deeper/ --gender male --format flac
    """
    chain = pyvt.Chain(effects(gender, pitch, formant, presets))
    if speed is not None:
        chain.append(pyvt.TimeStretch(speed))
    if not (chain or _changes_form(**batch)):
        raise click.UsageError(
            "no effect was given: add --pitch, --formant, --gender, --preset or --speed"
        )
    return run_batch(chain, protect=presets, **batch)


def _changes_form(
    inputs: tuple[str, ...],
    output: str,
    extension: str | None,
    bitrate_kbps: float | None,
    **_: Any,
) -> bool:
    """Whether there is something to do without an effect: another format, or a pipe."""
    is_renamed = named_as_audio(Path(output)) and Path(output).suffix != Path(inputs[0]).suffix
    return bool(extension or bitrate_kbps or is_renamed or "-" in (*inputs, output))
