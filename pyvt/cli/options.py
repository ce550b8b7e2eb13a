"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

import pyvt
from pyvt.io.paths import open_file

F = TypeVar("F", bound=Callable[..., Any])

_ZIP_MAGIC = b"PK"

# pyvt checks paths itself, so that a bad one in a batch fails alone.
PATH = click.Path(path_type=Path, readable=False)

jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), default=1, metavar="N", help="Threads to use."
)
latency_option = click.option(
    "--latency-ms",
    type=float,
    metavar="MS",
    help="The most delay that a live stream may have. More sounds better.",
)


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    """One decorator that adds `options` in this order."""

    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def is_voice(path: Path) -> bool:
    """Whether it starts as one does. It may yet be damaged."""
    try:
        with open_file(path) as file:
            return file.read(len(_ZIP_MAGIC)) == _ZIP_MAGIC
    except pyvt.FileError:
        return False
