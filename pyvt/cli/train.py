from pathlib import Path

import click

import pyvt
from pyvt.cli import say
from pyvt.cli.options import PATH, jobs_option
from pyvt.cli.progress import progress_bars
from pyvt.io.atomic import make_parent, writable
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
    names, or two files of the same text. Convert only voices whose owners agree.

    \b
    Example:
      pyvt train alice/ bob/ -o bob.pyvt
    """
    # Find out before the long work that its result can't be saved.
    make_parent(output)
    replaced = writable(output)
    if replaced.exists() and replaced.suffix.lower() != ".pyvt":
        try:
            pyvt.Voice.load(replaced)
        except pyvt.FileError:
            raise pyvt.FileError(f"{output} exists and isn't a voice: use another name") from None
    with progress_bars() as progress:
        voice = pyvt.train(source, target, method=method, jobs=jobs, progress=progress)
    voice.save(output)
    say(*str(voice.report).splitlines(), f"Wrote {output}")
