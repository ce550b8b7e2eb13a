from pathlib import Path

import click

from pyvt.cli.messages import say
from pyvt.cli.options import PATH
from pyvt.cli.progress import interruptibly
from pyvt.evaluation.answers import score_listening_test
from pyvt.evaluation.listening import QUESTIONS, SOURCE, TARGET, write_listening_test
from pyvt.io.atomic import make_parent


@click.group()
def listen() -> None:
    """Make a blind listening test, and score its answers.

    \b
    Example:
      pyvt listen make alice/ bob/ converted/ -o test.html
      pyvt listen score test.key.json answers-*.json
    """


@listen.command()
@click.argument("source", type=PATH)
@click.argument("target", type=PATH)
@click.argument("converted", type=PATH, nargs=-1, required=True)
@click.option("-o", "--output", required=True, type=PATH, metavar="PAGE", help="The page to make.")
@click.option(
    "--test",
    "tests",
    type=click.Choice(list(QUESTIONS)),
    multiple=True,
    default=list(QUESTIONS),
    help="Repeat it for several. By default, all.",
)
@click.option("--trials", default=20, metavar="N", help="Trials in each test; 20 by default.")
def make(
    source: Path,
    target: Path,
    converted: tuple[Path, ...],
    output: Path,
    tests: tuple[str, ...],
    trials: int,
) -> None:
    """Write a page for listeners, and a key to keep from them.

    SOURCE and TARGET are folders or files that the voice wasn't made from, of the same sentences
    or not. Each CONVERTED holds SOURCE as one system converted it.

    \b
    Example:
      pyvt listen make alice/ bob/ by-gmm/ by-lsp/ -o test.html
    """
    systems = {
        f"{folder}/" if str(folder) in (SOURCE, TARGET) else str(folder): folder
        for folder in converted
    }
    make_parent(output)
    key = interruptibly(
        lambda: write_listening_test(output, source, target, systems, tests=tests, trials=trials)
    )
    say(f"Wrote {output}: give it to listeners", f"Wrote {key}: keep it to score their answers")


@listen.command()
@click.argument("key", type=PATH)
@click.argument("answers", type=PATH, nargs=-1, required=True)
def score(key: Path, answers: tuple[Path, ...]) -> None:
    """Score the files that listeners saved.

    \b
    Example:
      pyvt listen score test.key.json answers-*.json
    """
    say(*str(score_listening_test(key, answers)).splitlines())
