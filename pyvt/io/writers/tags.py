"""The tags, chapters and cover art that an output takes over, as FFmpeg reads them."""

import base64
import re
import struct
from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from av.container import InputContainer

from pyvt.io.stamp import is_stamp

if TYPE_CHECKING:
    from av.container.core import Chapter

# These describe the old encoding or the old length.
_STALE = re.compile(
    r"encoder|(major_brand|minor_version|compatible_brands|vendor_id)|itunsmpb|tlen|length"
    r"|(duration|bps|number_of_\w+|_statistics_\w+)(-\w+)?|waveformatextensible_channel_mask"
    r"|id3v2_priv\..*",
    re.IGNORECASE,
)
# FFmpeg writes comments and lyrics as ID3 frames of the user's own, TXXX, which players don't
# show. With a key of three letters where the language goes, only the frame's name differs.
_ID3_FRAMES = {"comment": (b"~CM", b"COMM"), "lyrics": (b"~LY", b"USLT")}
_FRONT_COVER = 3  # a picture's type, in ID3 and FLAC
_MILLISECOND = Fraction(1, 1000)


class Cover(NamedTuple):
    media_type: str
    content: bytes

    def as_vorbis_comment(self) -> str:
        kind = self.media_type.encode()
        head = struct.pack(f">II{len(kind)}s20xI", _FRONT_COVER, len(kind), kind, len(self.content))
        return base64.b64encode(head + self.content).decode()


def lasting(tags: Mapping[str, str]) -> dict[str, str]:
    """Those of `tags` that stay true."""
    return {
        _text(key): _text(value)
        for key, value in tags.items()
        if not _STALE.fullmatch(key) and not is_stamp(value)
    }


def file_tags(container: InputContainer) -> dict[str, str]:
    is_by_stream = container.format.name == "ogg" and container.streams.audio
    tags = lasting(container.streams.audio[0].metadata if is_by_stream else container.metadata)
    if container.format.name == "aiff" and "author" in tags:
        tags.setdefault("artist", tags.pop("author"))
    return tags


def chapters(container: InputContainer, speed: float) -> list["Chapter"]:
    def milliseconds(chapter: "Chapter", ticks: int) -> int:
        return max(0, round(ticks * (chapter["time_base"] or 0) / _MILLISECOND / speed))

    return [
        {
            "id": number,
            "start": milliseconds(chapter, chapter["start"]),
            "end": milliseconds(chapter, max(chapter["start"], chapter["end"])),
            "time_base": _MILLISECOND,
            "metadata": lasting(chapter["metadata"]),
        }
        for number, chapter in enumerate(container.chapters(), 1)
    ]


def as_vorbis_comments(found: list["Chapter"]) -> dict[str, str]:
    """FFmpeg writes no chapters into a FLAC, and half of them a second late into an Ogg."""
    comments = {}
    for number, chapter in enumerate(found):
        minutes, milliseconds = divmod(chapter["start"], 60_000)
        key = f"CHAPTER{number:03}"
        comments[key] = f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
        comments[f"{key}NAME"] = chapter["metadata"].get("title", "")
    return comments


def for_id3(tags: Mapping[str, str]) -> dict[str, str]:
    """`tags` with stand-in keys, which `name_id3_frames` must then put right."""
    renamed = dict(tags)
    for name, (stand_in, _) in _ID3_FRAMES.items():
        keys = [key for key in tags if re.fullmatch(rf"{name}(-\w\w\w)?", key, re.IGNORECASE)]
        if keys:
            renamed[stand_in.decode()] = renamed.pop(min(keys, key=len))
    return renamed


def name_id3_frames(file: BinaryIO, tags: Mapping[str, str]) -> None:
    """Finish the ID3 tag at the start of `file`, which was written from `for_id3(tags)`."""
    file.seek(0)
    # Text comes first in the tag, and a frame adds under 32 bytes to its own.
    text = file.read(sum(32 + len(f"{key}{value}".encode()) for key, value in tags.items()) + 64)
    for stand_in, frame in _ID3_FRAMES.values():
        pattern = rb"TXXX(.{6}[\0\3])%s\0" % stand_in
        text = re.sub(pattern, frame + rb"\1eng\0", text, count=1, flags=re.DOTALL)
    file.seek(0)
    file.write(text)


def _text(tag: str) -> str:
    """Older files hold Windows's Western text, where newer ones hold UTF-8."""
    raw = tag.encode(errors="surrogateescape")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")
