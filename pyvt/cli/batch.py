"""What `convert` and `apply` share."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import click

import pyvt
from pyvt.cli import complain, say
from pyvt.cli.options import PATH, jobs_option, latency_option, together
from pyvt.cli.progress import progress_bars

batch_options = together(
    click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH),
    click.option(
        "-o",
        "--output",
        required=True,
        metavar="OUT",
        help="A file for one input file, or else a folder.",
    ),
    click.option(
        "--format",
        "extension",
        metavar="EXT",
        help="The format of the files in the folder, such as flac. By default, each input's.",
    ),
    click.option("--overwrite", is_flag=True, help="Replace older files in the folder."),
    latency_option,
    jobs_option,
)


def run_batch(
    processor: pyvt.Processor, inputs: tuple[Path, ...], output: str, jobs: int, **options: Any
) -> int:
    """Process the files, say what became of them, and return the exit status."""
    with progress_bars() as progress, ThreadPoolExecutor(jobs) as threads:
        outcomes = pyvt.process_files(
            processor, inputs, output, executor=threads, progress=progress, **options
        )
    for outcome in outcomes:
        if outcome.error:
            complain(outcome.error)
    counts = Counter(outcome.status for outcome in outcomes)
    if len(outcomes) > 1 or counts["skipped"]:
        say(
            f"{output}: {counts['written']} written, {counts['skipped']} already done, "
            f"{counts['failed']} failed"
        )
    elif counts["written"]:
        say(f"Wrote {outcomes[0].output}")
    return 1 if counts["failed"] else 0
