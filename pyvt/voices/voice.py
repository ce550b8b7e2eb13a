"""A trained voice and its file."""

import importlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import InitVar, dataclass, field
from typing import Any, Self

import numpy as np

from pyvt._native import Block
from pyvt.errors import Error
from pyvt.io.atomic import PathLike
from pyvt.voices import archive
from pyvt.voices.corpus.recordings import LeftOut
from pyvt.voices.model import Model, flatten, rebuild

# Each kind of model that a file may name, and its class. Only the one in use is imported.
MODELS = {
    "gmm": ("pyvt.voices.methods.gmm", "GmmModel"),
    "dfw-gmm": ("pyvt.voices.methods.dfw_gmm", "DfwGmmModel"),
    "gmm-paper": ("pyvt.voices.papers.gmm_paper", "GmmPaperModel"),
    "dfw-gmm-paper": ("pyvt.voices.papers.gmm_paper", "DfwGmmPaperModel"),
    "nearest": ("pyvt.voices.methods.nearest", "NearestModel"),
    "lsp": ("pyvt.voices.methods.lsp", "LspModel"),
    "lsp-paper": ("pyvt.voices.papers.lsp_paper", "LspPaperModel"),
}
MOST_LISTED = 10  # parts for each reason, in a learned voice's text: an interview has hundreds


@dataclass(frozen=True)
class Report:
    """What a voice was made from, what was left out and why.

    A learned voice has no source: `used` names recordings, not pairs, `speech_seconds` is the
    target's, and `source_f0_hz` is None. Its `notes` sum up what was found.
    """

    settings: str
    used: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    speech_seconds: float
    source_f0_hz: float | None
    target_f0_hz: float
    notes: tuple[str, ...] = ()

    @property
    def learned(self) -> bool:
        return self.source_f0_hz is None

    def lines(self, most: int | None = None) -> Iterator[str]:
        """The text, naming at most so many things that were left out for one reason."""
        count, plural = len(self.used), "s" * (len(self.used) != 1)
        seconds = f"{self.speech_seconds:.1f} s"
        if self.learned:
            yield f"learned from {seconds} of speech in {count} recording{plural}"
            yield f"pitch: {self.target_f0_hz:.0f} Hz"
        else:
            yield f"trained on {count} pair{plural}, {seconds} of the source's speech"
            yield f"pitch: {self.source_f0_hz:.0f} Hz to {self.target_f0_hz:.0f} Hz"
            yield f"settings: {self.settings}"
        yield from self.notes
        seen: Counter[str] = Counter()
        for name, reason in self.left_out:
            seen[reason] += 1
            if most is None or seen[reason] <= most:
                yield f"left out {name}: {reason}"
        for reason, times in seen.items():
            if most is not None and times > most:
                yield f"left out {times - most} more, which `pyvt info` lists: {reason}"

    def __str__(self) -> str:
        return "\n".join(self.lines(MOST_LISTED if self.learned else None))


@dataclass(frozen=True, eq=False, repr=False)
class Voice:
    """What `learn` or `train` makes: how to make speech sound like its owner's. It never changes.

    Examples
    --------
    >>> pyvt.learn("bob/").save("bob.pyvt")
    >>> as_bob = pyvt.Convert(pyvt.Voice.load("bob.pyvt"))
    """

    model: Model
    report: Report
    stored: InitVar[bytes | None] = None
    block: Block | None = field(init=False)  # what the core runs, if it streams

    def __post_init__(self, stored: bytes | None) -> None:
        """A file's own block is kept: one worked out on another machine could round differently."""
        block = Block("Convert", stored or self.model.block()) if self.model.streams else None
        object.__setattr__(self, "block", block)

    @property
    def method(self) -> str:
        return self.model.method

    def __repr__(self) -> str:
        return f"<Voice by {self.method} from {self.report.speech_seconds:.0f} s of speech>"

    def save(self, path: PathLike) -> None:
        archive.save(path, *self._contents())

    def to_bytes(self, *, core: bool = True) -> bytes:
        """What `save` writes. Without `core` it is smaller, and only Python reads it."""
        return archive.dumps(*self._contents(core))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls._from_contents(*archive.load(path), path)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls._from_contents(*archive.loads(data), "this voice")

    def _contents(self, core: bool = True) -> tuple[archive.Header, archive.Arrays]:
        values = flatten(self.model)
        arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
        scalars = {name: value for name, value in values.items() if name not in arrays}
        if core:
            block = self.block.data if self.block else self.model.block()
            arrays[archive.CORE] = np.frombuffer(block, np.uint8)
        report = {k: v for k, v in vars(self.report).items() if v or k != "notes"}
        return {"kind": self.model.kind, "model": scalars, "report": report}, arrays

    @classmethod
    def _from_contents(cls, header: archive.Header, arrays: archive.Arrays, name: PathLike) -> Self:
        try:
            module, model = MODELS[header["kind"]]
            kind = getattr(importlib.import_module(module), model)
            stored = arrays[archive.CORE].tobytes() if archive.CORE in arrays else None
            values = {**header["model"], **arrays}
            return cls(rebuild(kind, values), _report(**header["report"]), stored)
        except KeyError as error:
            raise archive.damaged(name, f"{error} is missing or unknown") from error
        except (Error, TypeError, ValueError, OverflowError) as error:
            raise archive.damaged(name, error) from error


def _report(
    settings: Any, used: Any, left_out: Any, source_f0_hz: Any, notes: Any = (), **figures: Any
) -> Report:
    return Report(
        str(settings),
        tuple(map(str, used)),
        tuple(LeftOut(str(name), str(reason)) for name, reason in left_out),
        source_f0_hz=None if source_f0_hz is None else float(source_f0_hz),
        notes=tuple(map(str, notes)),
        **{name: float(value) for name, value in figures.items()},
    )
