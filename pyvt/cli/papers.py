from pathlib import Path

import click

from pyvt.cli.messages import say
from pyvt.cli.options import PATH
from pyvt.cli.progress import with_progress
from pyvt.evaluation.papers import reproduce_papers


@click.command()
@click.argument("folder", type=PATH)
@click.option(
    "--pair",
    "pairs",
    nargs=2,
    multiple=True,
    metavar="SOURCE TARGET",
    help="Repeat it for several. By default, every two speakers in both directions.",
)
@click.option("--train", default=50, metavar="N", help="Sentences to train on; 50 by default.")
@click.option("--test", default=20, metavar="N", help="Sentences to test on; 20 by default.")
@click.option("-o", "--output", type=PATH, help="A new folder for the converted test sentences.")
def papers(
    folder: Path, pairs: tuple[tuple[str, str], ...], train: int, test: int, output: Path | None
) -> None:
    """Reproduce the experiments of the two papers that pyvt implements.

    FOLDER holds a folder for each speaker, with the same sentences in each.

    \b
    Example:
      pyvt papers speakers/ --pair alice bob -o converted/
    """
    results = with_progress(
        reproduce_papers,
        folder,
        pairs=pairs,
        train_sentences=train,
        test_sentences=test,
        output=output,
    )
    say(*str(results).splitlines())
