"""Guards and saves the one file that a command makes."""

import contextlib
from collections.abc import Callable, Iterable
from pathlib import Path

import pyvt
from pyvt.cli.messages import say
from pyvt.io.atomic import make_parent, writable
from pyvt.io.encodings import named_as_audio
from pyvt.io.paths import protect_inputs
from pyvt.io.readers.opening import holds_audio


def check_output(
    output: Path,
    inputs: Iterable[Path],
    noun: str,
    load: Callable[[Path], object] | None,
    suffix: str | None = None,
) -> None:
    """Find out before the work that its result can't be saved, or would replace another kind of
    file. An old one is of this kind if it loads, or if it has the kind's own `suffix`."""
    if str(output) == "-":
        raise pyvt.FileError(f"only audio goes to standard output: name a file for {noun}")
    protect_inputs(inputs, [output])
    make_parent(output)
    old = writable(output)
    if not old.exists() and named_as_audio(output):
        raise pyvt.FileError(f"{output} is a name for audio, not for {noun}: use another name")
    if not old.exists() or (old.suffix.lower() == suffix and not holds_audio(old)):
        return
    with contextlib.suppress(pyvt.FileError):
        if load and load(old):
            return
    raise pyvt.FileError(f"{output} exists and isn't {noun}: use another name")


def check_voice_output(output: Path, inputs: Iterable[Path]) -> None:
    check_output(output, inputs, "a voice", pyvt.Voice.load, ".pyvt")


def save_voice(voice: "pyvt.Voice", output: Path) -> None:
    voice.save(output)
    say(*str(voice.report).splitlines(), f"Wrote {output}")
