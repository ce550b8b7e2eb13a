"""Turning what users give as speech into recordings, or into pairs of them."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from numbers import Number
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyvt import _checks
from pyvt._checks import Floats
from pyvt._native import usable_points
from pyvt.errors import DamagedError, Error, FileError, InvalidValueError, TrainingError
from pyvt.io.atomic import PathLike, file_errors
from pyvt.io.audio import read
from pyvt.io.encodings import named_as_audio, named_as_lossy
from pyvt.io.folders import files_below, is_hidden
from pyvt.io.paths import without_folders
from pyvt.io.readers.opening import open_audio
from pyvt.io.readers.source import BLOCK_FRAMES
from pyvt.voices.corpus.names import match_names

Speech = PathLike | NDArray[Any] | Iterable[PathLike | ArrayLike]

TRY_LEARN = "; without the same sentences, use `pyvt learn` or pyvt.learn on the target alone"
TOO_NARROW = "its sample rate is lower than the others', and would dull the whole voice"


@dataclass(frozen=True, eq=False)
class Recording:
    """One speaker's reading of one text. `name` is for people: "alice/01.wav" or "source[3]".

    `frames` is None if only decoding tells. `label` stands for `name` in a voice, if `name` holds
    a folder that the user didn't give.
    """

    name: str
    sample_rate: int
    frames: int | None
    origin: Path | NDArray[Any] = field(repr=False)
    label: str = ""

    @property
    def public_name(self) -> str:
        return self.label or self.name

    def shareable(self, message: str) -> str:
        """`message` without the place where this is kept. Reports are saved in voices."""
        if isinstance(self.origin, Path):
            message = without_folders(message, self.origin)
        return _printable(message).replace(self.name, self.public_name)

    def load(self) -> tuple[Floats, int]:
        """Finite float32 `(frames, channels)` and its rate, read anew on each call.

        A fault that the header didn't show (a file cut short, NaN) raises a `pyvt.Error`.
        """
        samples = read(self.origin)[0] if isinstance(self.origin, Path) else self.origin
        audio = _checks.audio_frames(samples)
        _checks.finite(self.name, audio)
        return audio, self.sample_rate

    def blocks(self, tell: Callable[[float], None] = lambda share: None) -> Iterator[Floats]:
        """The same audio, a little at a time. `tell` gets the share that has been read."""
        done = 0
        for samples, share in self._samples():
            block = _checks.audio_frames(samples)
            _checks.finite(self.name, block, done)
            done += len(block)
            yield block
            tell(min(share, 1))

    def _samples(self) -> Iterator[tuple[NDArray[Any], float]]:
        if isinstance(self.origin, Path):
            with open_audio(self.origin) as file:
                yield from ((block, file.share) for block in file.blocks())
        else:
            for start in range(0, len(self.origin), BLOCK_FRAMES):
                yield self.origin[start : start + BLOCK_FRAMES], start / len(self.origin)


class Pair(NamedTuple):
    """The same text read by both speakers."""

    name: str
    source: Recording
    target: Recording

    @property
    def band(self) -> int:
        """The points of an envelope that both recordings hold."""
        return usable_points(min(self.source.sample_rate, self.target.sample_rate))


class LeftOut(NamedTuple):
    """A file or a pair that isn't used, and why."""

    name: str
    reason: str


def pair_recordings(
    source: Speech, target: Speech, sample_rate: int | None = None
) -> tuple[list[Pair], list[LeftOut]]:
    """At least one pair, and what was left out. No file is decoded.

    Two folders are paired by name, subfolders too; two files, two arrays or two lists of either
    by position. `sample_rate` is that of the arrays.
    """
    left_out: list[LeftOut] = []
    source_folder, target_folder = _as_folder(source), _as_folder(target)
    if source_folder and target_folder:
        pairs = _pair_folders(source_folder, target_folder, left_out)
    elif source_folder or target_folder:
        raise InvalidValueError(
            f"only {source_folder or target_folder} is a folder: "
            f"give two folders, two files or two lists{TRY_LEARN}"
        )
    else:
        pairs = _pair_lists(
            _as_list("source", source), _as_list("target", target), sample_rate, left_out
        )
    if not pairs:
        raise TrainingError(f"no pair of recordings is usable{example(left_out)}")
    return pairs, sorted(left_out)


def list_recordings(speech: Speech, sample_rate: int | None = None) -> list[Recording]:
    """Those in a folder, or every one of a list: a file that was named must be usable."""
    if folder := _as_folder(speech):
        return list(_usable_by_stem(folder, folder.name)[0].values())
    left_out: list[LeftOut] = []
    items = enumerate(_as_list("speech", speech))
    found = [_from_item(item, f"speech[{i}]", sample_rate, left_out) for i, item in items]
    if left_out:
        raise FileError(f"a recording can't be used{example(left_out)}")
    return list(filter(None, found))


def find_recordings(
    speech: Speech, sample_rate: int | None = None, side: str = "target"
) -> tuple[list[Recording], list[LeftOut]]:
    """At least one recording, and what was left out. A list may hold folders too."""
    items = _as_list(side, speech)
    names = [Path(item).name if isinstance(item, str | os.PathLike) else "" for item in items]
    counts = Counter(names)
    found: list[Recording | None] = []
    left_out: list[LeftOut] = []
    for index, (item, name) in enumerate(zip(items, names, strict=True)):
        place = f"{side}[{index}]"
        if counts[name] > 1 or name in ("", ".."):
            name = f"{place} {name.strip('.')}".strip() if items[1:] else side
        if folder := _as_folder(item):
            inside, strays = _by_stem(folder, name)
            found += inside.values()
            left_out += strays
        elif isinstance(item, str | os.PathLike):
            found.append(_from_file(Path(item), name, left_out))
        else:
            found.append(_from_item(item, name, sample_rate, left_out))
    if not any(found):
        given = f"{items[0]} holds no usable recording" if len(items) == 1 else ""
        raise TrainingError(f"{given or 'no recording is usable'}{example(left_out)}")
    return list(filter(None, found)), left_out


def clock(seconds: float) -> str:
    """A time within a recording, as a player shows it."""
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{minutes // 60}:" * (minutes >= 60) + f"{minutes % 60:02}:{tenths / 10:04.1f}"


def example(left_out: list[LeftOut]) -> str:
    """The last of them, to end a message with."""
    if not left_out:
        return ""
    name, reason = left_out[-1]
    return f" ({reason})" if f" {name}:" in reason else f" ({name}: {reason})"


def _as_folder(speech: Speech) -> Path | None:
    if not isinstance(speech, str | os.PathLike):
        return None
    with file_errors("read", speech):
        Path(speech).stat()
    return Path(speech) if Path(speech).is_dir() else None


def reusable(speech: Speech) -> Speech:
    """A generator's items, so that they can be gone through twice."""
    return list(speech) if isinstance(speech, Iterator) else speech


def _as_list(side: str, speech: Speech) -> list[Any]:
    if isinstance(speech, str | os.PathLike | np.ndarray):
        return [speech]
    if not isinstance(speech, Iterable) or isinstance(speech, set | frozenset | bytes | dict):
        raise InvalidValueError(
            f"{side} must be a folder, a file, or a list of files or arrays, "
            f"not {type(speech).__name__}"
        )
    items = list(speech)
    if any(isinstance(item, Number) for item in items):  # as in what `pyvt.read` returns
        raise InvalidValueError(
            f"{side} holds a number where a recording should be: "
            "give audio as a NumPy array, and its rate as sample_rate"
        )
    return items


def _printable(name: str) -> str:
    """`name` with any bytes that aren't text as escapes, so that it can be printed and saved."""
    return name.encode(errors="backslashreplace").decode()


def _from_file(path: Path, name: str, left_out: list[LeftOut], label: str = "") -> Recording | None:
    name, label = _printable(name), _printable(label)
    try:
        with open_audio(path) as file:
            _checks.integer("channels", file.channels, 1, _checks.MAX_CHANNELS)
            return Recording(name, _checks.sample_rate(file.sample_rate), file.frames, path, label)
    except Error as error:
        # Reports are saved in voices, which get shared: keep the user's own folders out of them.
        reason = _printable(without_folders(str(error), path))
        is_audio = named_as_audio(path) or isinstance(error, DamagedError)
        left_out.append(LeftOut(label or name, reason if is_audio else "not audio"))
        return None


def _from_item(
    item: Any, name: str, sample_rate: int | None, left_out: list[LeftOut]
) -> Recording | None:
    if isinstance(item, str | os.PathLike):
        if folder := _as_folder(item):
            raise FileError(f"{name} is the folder {folder}: a list holds files or arrays")
        path = Path(item)
        in_folder = Path(path.parent.name, path.name).as_posix()
        return _from_file(path, in_folder, left_out, label=f"{name} {path.name}")
    array = _checks.real_array(name, item)
    frames = len(_checks.audio_frames(array))
    if sample_rate is None:
        raise InvalidValueError(f"{name} is an array, so pass its sample_rate too")
    return Recording(name, _checks.sample_rate(sample_rate), frames, array)


def _pair_lists(
    sources: list[Any], targets: list[Any], sample_rate: int | None, left_out: list[LeftOut]
) -> list[Pair]:
    if len(sources) != len(targets):
        raise TrainingError(
            f"lists are paired by position, but source has {len(sources)} recordings and target "
            f"has {len(targets)}: give the same sentences in the same order{TRY_LEARN}"
        )
    pairs = []
    for i, items in enumerate(zip(sources, targets, strict=True)):
        source = _from_item(items[0], f"source[{i}]", sample_rate, left_out)
        target = _from_item(items[1], f"target[{i}]", sample_rate, left_out)
        if source and target:
            name = source.origin.stem if isinstance(source.origin, Path) else f"pair {i}"
            pairs.append(Pair(_printable(name), source, target))
    return pairs


def _by_stem(folder: Path, label: str) -> tuple[dict[str, Recording], list[LeftOut]]:
    """The recordings in `folder`, by their path below it without the extension, and the rest."""
    left_out: list[LeftOut] = []
    found: dict[str, Recording] = {}
    # Of one recording in several formats, a lossless one is used.
    for path in sorted(files_below(folder), key=named_as_lossy):
        below = path.relative_to(folder)
        name, stem = (label / below).as_posix(), below.with_suffix("").as_posix()
        if is_hidden(path):
            left_out.append(LeftOut(_printable(name), "hidden"))
        elif recording := _from_file(path, name, left_out):
            if recording.frames == 0:
                left_out.append(LeftOut(recording.name, "empty"))
            elif found.setdefault(stem, recording) is not recording:
                left_out.append(LeftOut(recording.name, f"{found[stem].name} is used instead"))
    return dict(sorted(found.items())), left_out


def _usable_by_stem(folder: Path, label: str) -> tuple[dict[str, Recording], list[LeftOut]]:
    found, left_out = _by_stem(folder, label)
    if not found:
        raise TrainingError(f"{folder} holds no usable recording{example(left_out)}")
    return found, left_out


def _pair_folders(source: Path, target: Path, left_out: list[LeftOut]) -> list[Pair]:
    labels = [source.name, target.name]
    if labels[0] == labels[1] or {"", ".."} & set(labels):  # As in alice/wav and bob/wav, or ".".
        labels = ["source", "target"]
    (sources, strays), (targets, more_strays) = map(_usable_by_stem, (source, target), labels)
    left_out += strays + more_strays
    partners, ambiguous = match_names(list(sources), list(targets))
    if not partners:
        raise TrainingError(
            f"no name in {source} (such as {min(sources)}) matches just one in {target} (such as "
            f"{min(targets)}): give both speakers' recordings of a sentence the same name"
            + TRY_LEARN
        )
    for recordings, paired in (sources, set(partners)), (targets, set(partners.values())):
        for stem in recordings.keys() - paired:
            reason = (
                "its name is ambiguous: give it the same name as its partner"
                if stem in ambiguous
                else "the other speaker has no usable recording of this name"
            )
            left_out.append(LeftOut(recordings[stem].name, reason))
    return [Pair(_printable(s), sources[s], targets[partners[s]]) for s in sorted(partners)]
