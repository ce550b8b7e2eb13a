from pathlib import Path

import click

import pyvt
from pyvt.cli.effects import preset
from pyvt.cli.messages import say
from pyvt.cli.options import PATH, is_voice
from pyvt.cli.progress import interruptibly
from pyvt.evaluation.audition import write_audition
from pyvt.io.atomic import make_parent
from pyvt.io.paths import protect_inputs


@click.command()
@click.argument("line", type=PATH)
@click.argument("choices", metavar="[PRESET|VOICE]...", nargs=-1)
@click.option("-o", "--output", required=True, type=PATH, metavar="PAGE", help="The page to make.")
@click.option("--preset", "presets", multiple=True, metavar="FILE|NAME", help="One more to play.")
def audition(line: Path, choices: tuple[str, ...], presets: tuple[str, ...], output: Path) -> None:
    """Make a page that plays one line through every character.

    Name presets, voices or characters to hear only those.

    \b
    Example:
      pyvt audition line.wav -o page.html
      pyvt audition line.wav mine.json bob.pyvt robot -o page.html
    """
    names = (*choices, *presets)
    protect_inputs([line, *map(Path, names)], [output])
    processors = {name: _processor(name) for name in names} or pyvt.characters
    make_parent(output)
    interruptibly(lambda: write_audition(output, line, processors))
    say(f"Wrote {output}")


def _processor(name: str) -> pyvt.Processor:
    return pyvt.Convert(pyvt.Voice.load(name)) if is_voice(Path(name)) else preset(name)
