from pathlib import Path
from typing import Any

import click

import pyvt
from pyvt.cli.batch import batch_options, run_batch
from pyvt.cli.options import chain_of, effect_options, settings_files
from pyvt.io.encodings import named_as_audio


@click.command()
@batch_options
@effect_options
@click.option("--speed", type=float, metavar="S", help="From 0.25 to 4. The pitch is kept.")
def apply(
    gender: str | None,
    pitch_hz: float | None,
    pitch: float | None,
    formant: float | None,
    presets: tuple[Path, ...],
    speaker: Path | None,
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
    chain = chain_of(None, 1, gender, pitch_hz, pitch, formant, presets, speaker)
    if speed is not None:
        chain.append(pyvt.TimeStretch(speed))
    if not (chain or _changes_form(**batch)):
        raise click.UsageError(
            "no effect was given: add --pitch, --formant, --gender, --preset or --speed"
        )
    return run_batch(chain, protect=settings_files(None, presets, speaker), **batch)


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
