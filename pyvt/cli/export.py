from pathlib import Path
from typing import Any

import click

import pyvt
from pyvt.cli.messages import say
from pyvt.cli.options import PATH, amount_option, chain_of, effect_options, settings_files
from pyvt.cli.outputs import check_output


@click.command()
@click.argument("voice", type=PATH, required=False)
@click.option("-o", "--output", required=True, type=PATH, metavar="FILE", help="The file to make.")
@amount_option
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
    voice = wanted["voice"]
    if voice and voice.suffix.lower() == ".json":
        wanted |= {"voice": None, "presets": (voice, *wanted["presets"])}
    chain = chain_of(**wanted)
    if not chain:
        raise click.UsageError("there is nothing to export: give a voice, an effect or a --preset")
    check_output(output, settings_files(**wanted), "an export", None, ".pyvtx")
    pyvt.export(chain[0] if len(chain) == 1 else chain, output)
    say(f"Wrote {output}")
