from pathlib import Path
from typing import Any

import click

from pyvt.cli.batch import batch_options, run_batch
from pyvt.cli.options import PATH, amount_option, chain_of, settings_files, speaker_option


@click.command()
@click.argument("voice", type=PATH)
@batch_options
@amount_option
@speaker_option
def convert(voice: Path, amount: float, speaker: Path | None, **batch: Any) -> int:
    """Convert recordings with a trained voice.

    Each INPUT is a file or a folder of speech by the voice's source speaker, or - for standard
    input. To resume an interrupted batch, run it again.

    \b
    Example:
      pyvt convert bob.pyvt me.wav -o as-bob.wav
      pyvt convert bob.pyvt alice/ -o as-bob/ --jobs 4
    """
    [converter] = chain_of(voice, amount, speaker=speaker)
    return run_batch(converter, protect=settings_files(voice, speaker=speaker), **batch)
