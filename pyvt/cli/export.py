from pathlib import Path
from typing import Any

import click

import pyvt
from pyvt.cli.effect_options import CURVES, effect_options
from pyvt.cli.effects import Effects
from pyvt.cli.messages import say
from pyvt.cli.options import PATH
from pyvt.cli.outputs import check_output


@click.command(epilog=CURVES)
@click.argument("voice", type=PATH, required=False)
@click.option("-o", "--output", required=True, type=PATH, metavar="FILE", help="The file to make.")
@effect_options
def export(output: Path, **wanted: Any) -> None:
    """Save a voice and effects for a program without Python.

    The C library's pyvt_open reads the file. VOICE comes first in the chain; a preset may stand
    in its place.

    \b
    Example:
      pyvt export bob.pyvt --pitch 2 -o bob.pyvtx
      pyvt export --preset higher.json -o higher.pyvtx
    """
    effects = Effects.taken_from(wanted)
    if effects.voice and effects.voice.suffix.lower() == ".json":
        effects.voice, effects.presets = None, (str(effects.voice), *effects.presets)
    chain = effects.streaming_chain()
    if not chain:
        raise click.UsageError("there is nothing to export: give a voice, an effect or a --preset")
    check_output(output, effects.save(chain, output), "an export", None, ".pyvtx")
    pyvt.export(chain[0] if len(chain) == 1 else chain, output)
    say(f"Wrote {output}")
