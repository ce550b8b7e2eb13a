from pathlib import Path

import click

import pyvt
from pyvt.cli.options import PATH
from pyvt.cli.outputs import check_voice_output, save_voice
from pyvt.cli.progress import with_progress


@click.command()
@click.argument("targets", metavar="TARGET...", type=PATH, nargs=-1, required=True)
@click.option("-o", "--output", required=True, type=PATH, metavar="VOICE", help="The file to make.")
def learn(targets: tuple[Path, ...], output: Path) -> None:
    """Learn a voice from its owner's recordings, for anyone to speak in.

    Each TARGET is a file or a folder, of any text and length. Silence, noise, music and other
    speakers are left out. Learn only voices whose owners agree.

    \b
    Example:
      pyvt learn bob-podcast.m4a -o bob.pyvt
    """
    check_voice_output(output, targets)
    save_voice(with_progress(pyvt.learn, targets), output)
