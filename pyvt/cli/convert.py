from typing import Any

import click

from pyvt.cli.batch import batch_options, run_batch
from pyvt.cli.effect_options import CURVES, effect_options
from pyvt.cli.effects import Effects
from pyvt.cli.options import PATH


@click.command(epilog=CURVES)
@click.argument("voice", type=PATH)
@batch_options
@effect_options
def convert(**options: Any) -> int:
    """Convert recordings with a trained voice.

    Each INPUT is a file or a folder of speech by the voice's source speaker, or - for standard
    input. To resume an interrupted batch, run it again.

    \b
    Example:
      pyvt convert bob.pyvt me.wav -o as-bob.wav
      pyvt convert bob.pyvt alice/ -o as-bob/ --jobs 4 --pitch -1
    """
    effects = Effects.taken_from(options)
    chain = effects.chain()
    return run_batch(chain, protect=effects.save(chain, options["output"]), **options)
