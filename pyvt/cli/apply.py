from pathlib import Path
from typing import Any

import click

from pyvt.cli.batch import batch_options, run_batch
from pyvt.cli.effect_options import CURVES, effect_options
from pyvt.cli.effects import Effects
from pyvt.cli.options import PATH
from pyvt.io.encodings import named_as_audio


@click.command(epilog=CURVES)
@batch_options
@click.option("--voice", type=PATH, metavar="FILE", help="A voice, as for pyvt convert.")
@effect_options
def apply(**options: Any) -> int:
    """Change the pitch, formants, character or speed of recordings.

    Each INPUT is a file, a folder, or - for standard input. Effects run in the order listed
    below. To resume an interrupted batch, run it again.

    \b
    Example:
      pyvt apply me.wav -o higher.wav --pitch 4 --formant 1.1
      pyvt apply alice/ -o deeper/ --gender male --format flac
      pyvt apply song.wav -o duet.wav --correct --key G --harmony 2
    """
    effects = Effects.taken_from(options)
    chain = effects.chain()
    if not (chain or _changes_form(**options)):
        raise click.UsageError("no effect was given: add one, such as --pitch or --preset")
    return run_batch(chain, protect=effects.save(chain, options["output"]), **options)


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
