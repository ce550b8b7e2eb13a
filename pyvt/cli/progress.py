"""Long work: its progress on standard error, and a prompt answer to Ctrl-C."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")
Progress = Callable[[str, int, int], None]

# Seconds between the lines of a log: short work stays silent, and long work shows signs of life.
LOG_INTERVAL_S = 5.0
_unfinished: set[Future[Any]] = set()


def with_progress(work: Callable[..., T], *args: Any, **options: Any) -> T:
    """Call `work` with a `progress` that draws bars on a terminal and lines in a log."""
    with _bars() if sys.stderr.isatty() else _lines() as progress:
        return interruptibly(lambda: work(*args, progress=progress, **options))


def interruptibly(work: Callable[[], T]) -> T:
    """Call `work` on another thread, so that this one hears a signal at once."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    _unfinished.add(result)
    threading.Thread(target=run, daemon=True).start()
    result.exception()  # It waits.
    _unfinished.remove(result)
    return result.result()


def is_working() -> bool:
    """Whether a wait was interrupted, so that its work goes on."""
    return bool(_unfinished)


@contextmanager
def _bars() -> Iterator[Progress]:
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(console=console, transient=True, redirect_stdout=False) as bars:
        tasks: dict[str, rich.progress.TaskID] = {}

        def show(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield show


@contextmanager
def _lines() -> Iterator[Progress]:
    last = time.monotonic()

    def show(stage: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= LOG_INTERVAL_S:
            last = time.monotonic()
            print(f"{stage}: {done / max(total, 1):.0%}", file=sys.stderr)

    yield show
