"""How training spreads its work, and tells of it."""

from collections.abc import Callable, Iterator
from typing import Any

Map = Callable[..., Iterator[Any]]  # like the built-in
Progress = Callable[[str, int, int], None]  # the stage, how much is done, and the total


def quietly(stage: str, done: int, total: int) -> None:
    """The `Progress` that tells nobody."""
