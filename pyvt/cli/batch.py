"""What `convert` and `apply` share."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import click

import pyvt
from pyvt.batch import Outcome, process_files
from pyvt.batch.run import BITRATES_KBPS
from pyvt.cli.messages import complain, say
from pyvt.cli.options import jobs_option, latency_option, together
from pyvt.cli.progress import Progress, with_progress
from pyvt.io.paths import STDOUT


def _kbps(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    """192, 192k and 192000 are the same."""
    if text is None:
        return None
    try:
        number = float(text.lower().removesuffix("k"))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number of kbit/s, such as 192") from None
    return number / 1000 if number > BITRATES_KBPS[1] and text[-1].isdigit() else number


batch_options = together(
    click.argument("inputs", metavar="INPUT...", nargs=-1, required=True),
    click.option(
        "-o",
        "--output",
        required=True,
        metavar="OUT",
        help="A file for one input file, or else a folder. - is a WAV on standard output.",
    ),
    click.option(
        "--format",
        "extension",
        metavar="EXT",
        help="The format of the files in the folder, such as flac. By default, each input's.",
    ),
    click.option(
        "--bitrate",
        "bitrate_kbps",
        callback=_kbps,
        metavar="KBPS",
        help="Of lossy outputs, in kbit/s. By default, each input's.",
    ),
    click.option("--overwrite", is_flag=True, help="Replace older files in the folder."),
    latency_option,
    jobs_option,
)


def run_batch(
    processor: pyvt.Processor, inputs: tuple[str, ...], output: str, jobs: int, **options: Any
) -> int:
    """Process the files, say what became of them, and return the exit status."""

    def run(progress: Progress) -> list[Outcome]:
        with ThreadPoolExecutor(jobs) as threads:
            return process_files(
                processor, inputs, output, executor=threads, progress=progress, **options
            )

    outcomes = with_progress(run)
    for outcome in outcomes:
        if outcome.error:
            complain(outcome.error)
    counts = Counter(outcome.status for outcome in outcomes)
    if len(outcomes) > 1 or counts["skipped"]:
        say(
            f"{output}: {counts['written']} written, {counts['skipped']} already done, "
            f"{counts['failed']} failed"
        )
    elif counts["written"] and outcomes[0].output != STDOUT:
        say(f"Wrote {outcomes[0].output}")
    return 1 if counts["failed"] else 0
