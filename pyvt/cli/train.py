from pathlib import Path

import click

import pyvt
from pyvt.cli.messages import say
from pyvt.cli.options import PATH, jobs_option
from pyvt.cli.progress import with_progress
from pyvt.io.atomic import make_parent, writable
from pyvt.io.paths import protect_inputs
from pyvt.io.readers.opening import holds_audio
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
    protect_inputs([source, target], [output])
    make_parent(output)
    replaced = writable(output)
    if replaced.exists() and (replaced.suffix.lower() != ".pyvt" or holds_audio(replaced)):
        try:
            pyvt.Voice.load(replaced)
        except pyvt.FileError:
            raise pyvt.FileError(f"{output} exists and isn't a voice: use another name") from None
    voice = with_progress(pyvt.train, source, target, method=method, jobs=jobs)
    voice.save(output)
    say(*str(voice.report).splitlines(), f"Wrote {output}")
