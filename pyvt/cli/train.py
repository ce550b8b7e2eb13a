from pathlib import Path

import click

import pyvt
from pyvt.cli.options import PATH, jobs_option
from pyvt.cli.outputs import check_voice_output, save_voice
from pyvt.cli.progress import with_progress
from pyvt.voices.training import METHODS


@click.command()
@click.argument("source", type=PATH)
@click.argument("target", type=PATH)
@click.option("-o", "--output", required=True, type=PATH, metavar="VOICE", help="The file to make.")
@click.option(
    "--method",
    type=click.Choice(list(METHODS)),
    default="auto",
    help="By default, the best for this much speech.",
)
@jobs_option
def train(source: Path, target: Path, output: Path, method: str, jobs: int) -> None:
    """Train a voice that turns one speaker into another.

    SOURCE and TARGET are two folders in which both read the same sentences, under the same file
    names, or two files of the same text. Without such recordings, use `pyvt learn`. Convert only
    voices whose owners agree.

    \b
    Example:
      pyvt train alice/ bob/ -o bob.pyvt
    """
    check_voice_output(output, [source, target])
    save_voice(with_progress(pyvt.train, source, target, method=method, jobs=jobs), output)
