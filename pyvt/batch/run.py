"""Running a batch."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent import futures
from pathlib import Path

from pyvt import _checks
from pyvt.batch.job import Job, Outcome
from pyvt.batch.routes import Route, names_one_file, rivals, routes_into
from pyvt.batch.stamps import settings_digest
from pyvt.errors import InvalidValueError
from pyvt.io.atomic import PathLike, as_path
from pyvt.io.encodings import named_as_lossy
from pyvt.io.paths import STDIN, STDOUT, path_or, protect_inputs, status_of
from pyvt.processors.base import Processor
from pyvt.processors.latency import checked_latency

BITRATES_KBPS = 6, 2000


def process_files(
    processor: Processor,
    inputs: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    latency_ms: float | None = None,
    extension: str | None = None,
    bitrate_kbps: float | None = None,
    overwrite: bool = False,
    protect: Iterable[PathLike] = (),
    executor: futures.Executor | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> list[Outcome]:
    """Process audio files of any length, as `pyvt convert` and `pyvt apply` do.

    Outputs keep their input's rate, channels, bit depth or bit rate, tags and picture, and a
    limiter keeps them from clipping. No input is ever overwritten. A bad file fails alone. To
    resume an interrupted batch, run it again: an output made from the same input with the same
    settings is skipped.

    Parameters
    ----------
    processor : Processor
    inputs : path or list of paths
        Files and folders. Subfolders are mirrored; hidden files and non-audio are ignored. The
        string "-" is standard input.
    output : path
        A folder. For one input file it may be a file, which is replaced if it exists, or "-" for
        a WAV on standard output.
    latency_ms : float, optional
        Gives the samples of a stream with this latency. The default sounds best.
    extension : str, optional
        The format of the files in an output folder, such as "flac". The default is each input's.
    bitrate_kbps : float, optional
        Of lossy outputs, in kbit/s. The default is each input's.
    overwrite : bool
        Replace files in the output folder. Otherwise an input whose output exists, and isn't this
        batch's own, fails.
    protect : list of paths
        Other files that no output may replace, such as the voice.
    executor : concurrent.futures.Executor, optional
        Runs the files: threads, processes, or a cluster whose workers see the same paths. The
        default is this thread.
    progress : callable, optional
        Called as `progress(stage, done, total)`, in bytes of input, by one thread at a time.

    Returns
    -------
    list of Outcome
        Each file's `.input`, `.output`, `.status` ("written", "skipped" or "failed") and `.error`.

    Examples
    --------
    >>> with ThreadPoolExecutor(4) as threads:
    ...     outcomes = pyvt.process_files(pyvt.PitchShift(3), "alice/", "high/", executor=threads)
    >>> [outcome.error for outcome in outcomes if outcome.status == "failed"]
    []
    """
    if not isinstance(processor, Processor):
        raise InvalidValueError(
            f"processor must be one such as Convert(voice), not {_checks.shown(processor)}"
        )
    given = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    paths, destination = [path_or(STDIN, path) for path in given], path_or(STDOUT, output)
    if not paths:
        raise InvalidValueError("inputs is empty: give at least one file or folder")
    is_piped = STDIN in paths or destination == STDOUT
    if names_one_file(paths, destination if destination == STDOUT else output):
        if extension is not None:
            raise InvalidValueError(f"{output} is one file, so its own name sets the format")
        routes, overwrite = [Route(paths[0], destination)], True
    elif is_piped:
        raise InvalidValueError('"-" goes with one input and one output, and with no folder')
    else:
        routes = routes_into(paths, destination, extension)
    outputs = [route.output for route in routes]
    protect_inputs([*(route.input for route in routes), *map(as_path, protect)], outputs)
    if is_piped and not isinstance(executor, futures.ThreadPoolExecutor):
        executor = None  # Other processes don't have this one's pipes.

    outcomes = {
        route: Outcome(
            *route,
            "failed",
            f"{route.input} and {first.input} would both become {route.output}: rename one",
        )
        for route, first in rivals(routes, destination).items()
    }
    options = checked_latency(latency_ms), _bit_rate(bitrate_kbps, outputs)
    job = Job(processor, *options, settings_digest(processor, *options), overwrite)
    todo = [route for route in routes if route not in outcomes]
    outcomes.update(_run(job, todo, executor, _Tally(todo, progress)))
    return [outcomes[route] for route in routes]


def _bit_rate(kbps: float | None, outputs: list[Path]) -> int | None:
    if kbps is None:
        return None
    if not any(map(named_as_lossy, outputs)):
        raise InvalidValueError("a bit rate needs a lossy output, such as .mp3, .m4a or .opus")
    return round(1000 * _checks.number("the bit rate in kbit/s", kbps, *BITRATES_KBPS))


class _Tally:
    """Sums the files' progress, and stops those that this process runs once `stopped` is set."""

    def __init__(
        self, routes: list[Route], progress: Callable[[str, int, int], None] | None
    ) -> None:
        self.stopped = False
        self._progress = progress
        self._lock = threading.Lock()
        self._sizes = {r: s.st_size if (s := status_of(r.input)) else 0 for r in routes}
        self._shares = dict.fromkeys(routes, 0.0)
        self._done, self._total = 0, sum(self._sizes.values())

    def advance(self, route: Route, share: float) -> None:
        if self.stopped:
            raise futures.CancelledError
        with self._lock:
            before, size = self._shares[route], self._sizes[route]
            if share <= before:  # A file may be gone through more than once.
                return
            self._shares[route] = share
            self._done += round(share * size) - round(before * size)
            if self._progress:
                self._progress("Processing", self._done, self._total)


def _run(
    job: Job, routes: list[Route], executor: futures.Executor | None, tally: _Tally
) -> dict[Route, Outcome]:
    outcomes = {}
    pending: dict[futures.Future[Outcome], Route] = {}
    try:
        for route in routes:
            if executor is None:
                outcomes[route] = job.run(route, tally.advance)
                tally.advance(route, 1)
            elif isinstance(executor, futures.ThreadPoolExecutor):
                pending[executor.submit(job.run, route, tally.advance)] = route
            else:  # Other processes have their own working folder, and can't call back.
                pending[executor.submit(job.run, Route(*map(Path.absolute, route)))] = route
        for future in futures.as_completed(pending):
            route = pending[future]
            outcomes[route] = future.result()._replace(input=route.input, output=route.output)
            tally.advance(route, 1)
    finally:
        tally.stopped = True
        for future in pending:
            future.cancel()
    return outcomes
