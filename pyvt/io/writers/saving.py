"""Writing a file with the writer that its encoding needs, and making sure that it reads back."""

import fcntl
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from pyvt._checks import Floats
from pyvt.errors import FileError
from pyvt.io.atomic import atomic_write, file_errors
from pyvt.io.encodings import CONTAINERS
from pyvt.io.paths import STDOUT, Poll
from pyvt.io.readers.opening import open_audio
from pyvt.io.readers.source import Source
from pyvt.io.speakers import alike, usual
from pyvt.io.structure.chunks import KEPT
from pyvt.io.structure.ogg import OPUS_RATES
from pyvt.io.structure.survey import Chunk
from pyvt.io.writers import wav, wav_chunks
from pyvt.io.writers.track import Origin, Track, UnwritableError

Inspect = Callable[[Iterator[Floats]], None]


def save(
    path: Path, tracks: list[Track], origin: Origin | None = None, inspect: Inspect | None = None
) -> None:
    """Write `tracks` as one file, all at once or not at all; or as a WAV to `STDOUT`.

    `inspect` goes through the blocks of each track as they decode from the new file, and may raise
    to reject it. Plain WAV holds the very samples, and isn't read back.
    """
    track = tracks[0]
    try:
        for each in tracks:
            _check_speakers(each)
        if path == STDOUT:
            return _send(track, origin)
        with atomic_write(path) as draft:
            with draft.open("r+b") as file:
                if track.encoding.format in wav.FORMATS and track.encoding.subtype in wav.CODECS:
                    return wav.write_wav(file, track, _chunks(track, origin))
                _write(file, draft.parent, tracks, origin)
            _check_draft(draft, tracks, inspect, origin.poll if origin else None)
    except UnwritableError as error:
        raise FileError(f"can't write {path} as {track}: {error}") from error


def _send(track: Track, origin: Origin | None) -> None:
    if sys.stdout is None or sys.stdout.isatty():
        raise FileError("can't write audio to a terminal: pipe it into a program, or name a file")
    with file_errors("write", STDOUT):
        sys.stdout.flush()
        with os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as file:
            appends = fcntl.fcntl(file, fcntl.F_GETFL) & os.O_APPEND
            rewinds = file.seekable() and file.tell() == 0 and not appends
            wav.write_wav(file, track, _chunks(track, origin), rewinds)


def _write(file: BinaryIO, folder: Path, tracks: list[Track], origin: Origin | None) -> None:
    from pyvt.io.writers.sndfile import TAGGED, write_sndfile

    name, subtype = tracks[0].encoding
    is_soundfiles = name not in CONTAINERS or (name, subtype) == ("OGG", "VORBIS")
    has_speakers = tracks[0].speakers and name in (*TAGGED, "W64")
    has_more = has_speakers or (origin and name in TAGGED and _has_tags(origin.source))
    tags = {"software": origin.stamp} if origin else {}
    if is_soundfiles and not has_more:
        write_sndfile(file, tracks[0], tags)
    elif origin and name == "CAF" and subtype.startswith("ALAC"):  # FFmpeg would cut its end off.
        write_sndfile(file, tracks[0], _described(origin)[0] | tags)
    else:
        from pyvt.io.writers.muxed import write_muxed

        write_muxed(file, folder, tracks, origin)


def _has_tags(source: Source) -> bool:
    """Whether it has tags, markers or a cover. A bare WAV says no without loading PyAV."""
    if chunks := source.survey.chunks:
        return not all(wav_chunks.only_names_software(c) for c in chunks if c.name in KEPT)
    from pyvt.io.ffmpeg import description, is_cover
    from pyvt.io.writers.tags import file_tags

    with description(source) as old:
        return bool(old and (file_tags(old) or old.chapters() or any(map(is_cover, old.streams))))


def _chunks(track: Track, origin: Origin | None) -> list[Chunk]:
    """All that a WAV holds besides its audio."""
    if origin is None:
        return []
    # The stamp goes into padding: SciPy warns of any chunk that it doesn't know.
    source, chunks = origin.source, [Chunk(b"JUNK", origin.stamp.encode() + b"\0")]
    if source.survey.chunks:
        rate, kept = source.sample_rate, wav_chunks.carried(list(source.survey.chunks))
        if origin.speed != 1:
            kept = wav_chunks.retimed(kept, lambda frame: rate * origin.retime(frame / rate))
        return chunks + kept
    return [*chunks, *wav_chunks.made_from(*_described(origin), track.sample_rate)]


def _described(origin: Origin) -> tuple[dict[str, str], list[tuple[int, str]]]:
    """Its tags, and each chapter's new start in milliseconds and its title."""
    from pyvt.io.ffmpeg import description
    from pyvt.io.writers.tags import chapters, file_tags

    with description(origin.source) as old:
        if old is None:
            return {}, []
        found = chapters(old, origin.retime)
        return file_tags(old), [(c["start"], c["metadata"].get("title", "")) for c in found]


def _check_speakers(track: Track, found: Source | None = None) -> None:
    """Refuse to move a channel to another speaker. Vorbis and Opus are known to, ahead."""
    has_one_layout = track.encoding.subtype in ("VORBIS", "OPUS")
    given = found.speakers if found else usual(track.channels) if has_one_layout else ()
    if track.channels > 2 and track.speakers and given and not alike(track.layout, given):
        raise UnwritableError(f"it has no layout of {' '.join(track.layout)}; try .wav or .flac")


def _check_draft(
    draft: Path, tracks: list[Track], inspect: Inspect | None, poll: Poll | None
) -> None:
    """libsndfile hides errors in closing a file, and some formats hold only some rates."""
    lost = "is the disk full?" if tracks[0].written else "this format can't be empty; use .wav"
    try:
        with open_audio(draft, poll) as first:
            for track, found in zip(tracks, first.tracks(), strict=True):
                if found.sample_rate != track.sample_rate:
                    raise UnwritableError(f"it would become {found.sample_rate} Hz; try .wav")
                _check_speakers(track, found)
                blocks = _counted(found.blocks(), track, lost)
                if inspect:
                    inspect(blocks)
                deque(blocks, maxlen=0)
        if inspect and found.subtype == "OPUS" and found.sample_rate < OPUS_RATES[-1]:
            # Players take 48 kHz, where its peaks are higher.
            with open_audio(draft, poll) as played:
                played.sample_rate = OPUS_RATES[-1]
                inspect(played.blocks())
    except FileError as error:
        raise UnwritableError(f"it doesn't read back; {lost}") from error


def _counted(blocks: Iterator[Floats], track: Track, why_fewer: str) -> Iterator[Floats]:
    frames = 0
    for block in blocks:
        frames += len(block)
        yield block
    if frames < track.written:
        raise UnwritableError(f"only {frames} of {track.written} frames read back; {why_fewer}")
