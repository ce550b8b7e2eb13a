from pathlib import Path

import click

import pyvt
from pyvt import evaluation
from pyvt._extras import import_extra
from pyvt.cli.messages import say
from pyvt.cli.options import PATH, latency_option
from pyvt.cli.progress import interruptibly, with_progress
from pyvt.evaluation.pages import page_path
from pyvt.io.atomic import make_parent
from pyvt.io.paths import protect_inputs


@click.command()
@click.argument("voice", type=PATH)
@click.argument("source", type=PATH)
@click.argument("target", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every sentence's figures.")
@click.option("--report", type=PATH, metavar="PAGE", help="Write a page with players and plots.")
@latency_option
def evaluate(
    voice: Path,
    source: Path,
    target: Path,
    as_json: bool,
    report: Path | None,
    latency_ms: float | None,
) -> None:
    """Measure how near a voice brings one speaker to another.

    SOURCE and TARGET are folders or files that the voice wasn't made from. They may say anything,
    but distortion and F0 error need the same sentences under the same names.

    \b
    Example:
      pyvt evaluate bob.pyvt alice-test/ bob-test/ --report bob.html
    """
    if report:  # Find out before the long work that the page can't be made.
        import_extra("matplotlib", "plot")
        protect_inputs([voice, source, target], [page_path(report)])
        make_parent(report)
    result = with_progress(
        evaluation.evaluate, pyvt.Voice.load(voice), source, target, latency_ms=latency_ms
    )
    say(*(result.to_json() if as_json else str(result)).splitlines())
    if report:
        interruptibly(lambda: evaluation.write_report(report, result))
        if not as_json:
            say(f"Wrote {report}")
