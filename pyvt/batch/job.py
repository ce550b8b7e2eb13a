"""Processing one file of a batch, in bounded memory."""

import math
from collections.abc import Callable, Iterator
from functools import partial, reduce
from pathlib import Path
from typing import Literal, NamedTuple

from pyvt._checks import Floats
from pyvt.batch.routes import Route
from pyvt.batch.stamps import is_whole, stamp_for
from pyvt.errors import Error, FileError
from pyvt.io.atomic import make_parent
from pyvt.io.encodings import LOSSY, Encoding, named_as_lossy
from pyvt.io.paths import STDOUT, status_of
from pyvt.io.readers.opening import opener
from pyvt.io.readers.source import Source
from pyvt.io.stamp import has_stamp
from pyvt.io.writers.alike import write_alike
from pyvt.io.writers.track import Origin, Retime, peak_of
from pyvt.processors.base import Processor, leaves
from pyvt.processors.curve import Curve
from pyvt.processors.effects import Limiter
from pyvt.processors.stretch import TimeStretch, time_map

# dBFS: just under full scale, so that nearly all audio passes untouched.
CEILING_DB = -0.1
# dBFS: lossy codecs overshoot when they are decoded.
LOSSY_CEILING_DB = -1.0
# dB: how much lower than its overshoot the ceiling goes when a file is encoded again.
MARGIN_DB = 0.5
LOWEST_CEILING_DB = -24.0


class Outcome(NamedTuple):
    """What became of one input. "skipped" means that its output was already there."""

    input: Path
    output: Path
    status: Literal["written", "skipped", "failed"]
    error: str | None = None


class Job(NamedTuple):
    """What every file of a batch goes through. It pickles, for other processes and machines."""

    processor: Processor
    latency_ms: float | None
    bit_rate: int | None
    settings: bytes
    overwrite: bool

    def run(self, route: Route, advance: Callable[[Route, float], None] | None = None) -> Outcome:
        """Process one file. `advance` hears what share of it is done, and may raise to stop."""
        try:
            tell = partial(advance, route) if advance else lambda share: None
            return Outcome(*route, self._settle(route, tell))
        except (FileError, OSError) as error:
            return Outcome(*route, "failed", str(error))
        except Error as error:
            return Outcome(*route, "failed", f"can't process {route.input}: {error}")

    def _settle(self, route: Route, tell: Callable[[float], None]) -> Literal["written", "skipped"]:
        poll = partial(tell, 0)
        stamp = stamp_for(route.input, self.settings, poll)
        if not self.overwrite and status_of(route.output):
            if not has_stamp(route.output, stamp):
                raise FileError(
                    f"{route.output} exists, and isn't known to come from this input with these "
                    "settings: choose another folder, or replace it with --overwrite"
                )
            if is_whole(route.output, poll):
                return "skipped"
        retime, speed = _timing(self.processor)
        ceiling_db = LOSSY_CEILING_DB
        with opener(route.input, poll, rereadable=named_as_lossy(route.output)) as open_input:
            while ceiling_db > LOWEST_CEILING_DB:
                with open_input() as source:
                    origin = Origin(source, retime, speed, stamp, poll)
                    try:
                        self._write(route.output, origin, ceiling_db, tell)
                        return "written"
                    except _OvershootError as overshoot:
                        ceiling_db -= overshoot.db + MARGIN_DB
        raise FileError(
            f"can't write {route.output} without clipping: raise --bitrate, or use .wav"
        )

    def _write(
        self, output: Path, origin: Origin, lossy_ceiling_db: float, tell: Callable[[float], None]
    ) -> None:
        is_lossy = False

        def change(source: Source, blocks: Iterator[Floats], new: Encoding) -> Iterator[Floats]:
            nonlocal is_lossy
            is_lossy |= new.subtype in LOSSY
            rate = source.sample_rate
            processed = self.processor.process_blocks(blocks, rate, latency_ms=self.latency_ms)
            limiter = Limiter(lossy_ceiling_db if new.subtype in LOSSY else CEILING_DB)
            return _telling(limiter.process_blocks(processed, rate), lambda: tell(source.share))

        def inspect(blocks: Iterator[Floats]) -> None:
            peak = max(map(peak_of, _telling(blocks, origin.poll)), default=0)
            if is_lossy and peak >= 1:
                raise _OvershootError(peak)

        if output != STDOUT:
            make_parent(output)
        write_alike(output, origin, change, self.bit_rate, inspect)


def _timing(processor: Processor) -> tuple[Retime, float | None]:
    """Where each second of the input goes, and the speed unless that varies."""
    stretches = [leaf for leaf in leaves(processor) if isinstance(leaf, TimeStretch)]
    maps, speeds = [time_map(s, 1) for s in stretches], [s.speed for s in stretches]
    return (
        lambda seconds: reduce(lambda time, move: move(time), maps, seconds),
        None if any(isinstance(speed, Curve) for speed in speeds) else math.prod(speeds),
    )


class _OvershootError(Exception):
    """The new file decodes beyond full scale, as clipped audio does from a lossy codec."""

    def __init__(self, peak: float) -> None:
        self.db = 20 * math.log10(peak)


def _telling(blocks: Iterator[Floats], tell: Callable[[], None]) -> Iterator[Floats]:
    for block in blocks:
        tell()
        yield block
