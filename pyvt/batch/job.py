"""Processing one file of a batch, in bounded memory."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pyvt._checks import Floats
from pyvt.batch.routes import Route
from pyvt.batch.stamps import stamp_for, stamp_in
from pyvt.errors import Error, FileError
from pyvt.io.atomic import make_parent
from pyvt.io.audio import open_audio, read_blocks, write_blocks
from pyvt.io.encodings import LOSSY, Encoding, encoding_like
from pyvt.processors.base import Processor
from pyvt.processors.effects import Limiter

# dBFS: just under full scale, so that nearly all audio passes untouched.
CEILING_DB = -0.1
# dBFS: lossy codecs overshoot when they are decoded.
LOSSY_CEILING_DB = -1.0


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
    settings: bytes
    overwrite: bool

    def run(self, route: Route, advance: Callable[[Route, float], None] | None = None) -> Outcome:
        """Process one file. `advance` hears what share of it is done, and may raise to stop."""
        try:
            return Outcome(*route, self._write(route, advance))
        except (FileError, OSError) as error:
            return Outcome(*route, "failed", str(error))
        except Error as error:
            return Outcome(*route, "failed", f"can't process {route.input}: {error}")

    def _write(
        self, route: Route, advance: Callable[[Route, float], None] | None
    ) -> Literal["written", "skipped"]:
        with open_audio(route.input) as file:
            stamp = stamp_for(route.input, self.settings)
            if route.output.exists() and not self.overwrite:
                if stamp_in(route.output) == stamp:
                    return "skipped"
                raise FileError(
                    f"{route.output} exists, and isn't known to come from this input with these "
                    "settings: choose another folder, or replace it with --overwrite"
                )

            def inputs() -> Iterator[Floats]:
                done = 0
                for block in read_blocks(file, route.input):
                    yield block
                    done += len(block)
                    if advance:
                        advance(route, done / file.frames)

            rate = file.samplerate
            encoding = encoding_like(route.output, Encoding(file.format, file.subtype))
            limiter = Limiter(LOSSY_CEILING_DB if encoding.subtype in LOSSY else CEILING_DB)
            processed = self.processor.process_blocks(inputs(), rate, latency_ms=self.latency_ms)
            limited = limiter.process_blocks(processed, rate)
            make_parent(route.output)
            write_blocks(route.output, limited, rate, file.channels, encoding, comment=stamp)
        return "written"
