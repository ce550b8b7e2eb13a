"""A trained voice and its file."""

import importlib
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
    "lsp": ("pyvt.voices.methods.lsp", "LspModel"),
    "lsp-paper": ("pyvt.voices.papers.lsp_paper", "LspPaperModel"),
}


@dataclass(frozen=True)
class Report:
    """What a voice was made from, what was left out and why.

    A learned voice has no source: `used` names recordings, not pairs, `speech_seconds` is the
    target's, and `source_f0_hz` is None.
    """

    settings: str
    used: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    speech_seconds: float
    source_f0_hz: float | None
    target_f0_hz: float

    def __str__(self) -> str:
        count, plural = len(self.used), "s" * (len(self.used) != 1)
        if self.source_f0_hz is None:
            lines = [
                f"learned from {self.speech_seconds:.1f} s of speech in {count} recording{plural}",
                f"pitch: {self.target_f0_hz:.0f} Hz",
            ]
        else:
            lines = [
                f"trained on {count} pair{plural}, {self.speech_seconds:.1f} s of the source's speech",
                f"pitch: {self.source_f0_hz:.0f} Hz to {self.target_f0_hz:.0f} Hz",
                f"settings: {self.settings}",
            ]
        return "\n".join(lines + [f"left out {name}: {reason}" for name, reason in self.left_out])


@dataclass(frozen=True, eq=False, repr=False)
class Voice:
    """What `train` learns: how to make one speaker sound like another. It never changes.

    Examples
    --------
    >>> pyvt.train("alice/", "bob/").save("bob.pyvt")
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
        return {"kind": self.model.kind, "model": scalars, "report": vars(self.report)}, arrays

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


def _report(settings: Any, used: Any, left_out: Any, source_f0_hz: Any, **figures: Any) -> Report:
    return Report(
        str(settings),
        tuple(map(str, used)),
        tuple(LeftOut(str(name), str(reason)) for name, reason in left_out),
        source_f0_hz=None if source_f0_hz is None else float(source_f0_hz),
        **{name: float(value) for name, value in figures.items()},
    )
