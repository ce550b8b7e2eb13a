from pathlib import Path
from typing import Any

import click

import pyvt
from pyvt.cli.batch import batch_options, run_batch
from pyvt.cli.options import effect_options, effects


@click.command()
@batch_options
@effect_options
@click.option("--speed", type=float, metavar="S", help="From 0.25 to 4. The pitch is kept.")
def apply(
    gender: str | None,
    pitch: float | None,
    formant: float | None,
    preset: Path | None,
    speed: float | None,
    **batch: Any,
) -> int:
    """Change the pitch, formants, gender or speed of recordings.

    Each INPUT is a file or a folder. Effects run in the order listed below. To resume an
    interrupted batch, run it again.

    \b
    Example:
      pyvt apply me.wav -o higher.wav --pitch 4 --formant 1.1
      pyvt apply alice/ -o deeper/ --gender male --format flac
    """
    chain = pyvt.Chain(effects(gender, pitch, formant, preset))
    if speed is not None:
        chain.append(pyvt.TimeStretch(speed))
    return run_batch(chain, **batch)
