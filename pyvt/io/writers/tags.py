"""The tags, chapters and cover art that an output takes over, as FFmpeg reads them."""

import base64
import re
import struct
from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from av.container import InputContainer

from pyvt.io.stamp import STAMP_KEY, is_stamp
from pyvt.io.structure.ogg import renew_checksums
from pyvt.io.structure.survey import read_at
from pyvt.io.writers.track import Retime

if TYPE_CHECKING:
    from av.container.core import Chapter

# These describe the old encoding or the old length.
_STALE = re.compile(
    r"encoder|(major_brand|minor_version|compatible_brands|vendor_id)|itunsmpb|tlen|length"
    r"|(duration|bps|number_of_\w+|_statistics_\w+)(-\w+)?|waveformatextensible_channel_mask"
    r"|id3v2_priv\..*",
    re.IGNORECASE,
)
# FFmpeg writes comments, and lyrics in ID3, under keys that players don't show. So they are
# written under stand-ins of the right length, which are then patched. For each: the keys that it
# takes, the stand-in, what FFmpeg makes of that, and what should be there. In ID3 a key of three
# letters lies where the language belongs.
_ID3_STAND_INS = [
    (r"comment(-\w\w\w)?", "~CM", rb"TXXX(.{6}[\0\3])~CM\0", rb"COMM\1eng\0"),
    (r"lyrics(-\w\w\w)?", "~LY", rb"TXXX(.{6}[\0\3])~LY\0", rb"USLT\1eng\0"),
]
_VORBIS_STAND_INS = [("comment", "commen~", rb"commen~=", rb"comment=")]
_STAND_INS = {
    **dict.fromkeys(["mp3", "adts"], _ID3_STAND_INS),
    **dict.fromkeys(["ogg", "flac"], _VORBIS_STAND_INS),
}
_HEADER_BYTES = 1024  # more than comes before the tags, and than FFmpeg adds to them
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


def chapters(container: InputContainer, retime: Retime) -> list["Chapter"]:
    def milliseconds(chapter: "Chapter", ticks: int) -> int:
        return max(0, round(retime(float(ticks * (chapter["time_base"] or 0))) / _MILLISECOND))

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


def with_stand_ins(muxer: str, tags: Mapping[str, str]) -> dict[str, str]:
    """`tags` for writing, after which `restore_keys` must be called."""
    stand_ins, rest = {}, dict(tags)
    for pattern, stand_in, _, _ in _STAND_INS.get(muxer, ()):
        if keys := [key for key in tags if re.fullmatch(pattern, key, re.IGNORECASE)]:
            stand_ins[stand_in] = rest.pop(min(keys, key=len))
    first = {key: rest.pop(key) for key in [STAMP_KEY] if key in rest}
    return first | stand_ins | rest  # Early, so that no long tag pushes them over an Ogg's page.


def restore_keys(file: BinaryIO, muxer: str, tags: Mapping[str, str]) -> None:
    """Finish `file`, which was written with `tags`."""
    used = [row for row in _STAND_INS.get(muxer, ()) if row[1] in tags]
    if not used:
        return
    head = read_at(file, 0, _HEADER_BYTES + sum(len(tags[row[1]].encode()) for row in used))
    for _, _, written, wanted in used:
        head = re.sub(written, wanted, head, count=1, flags=re.DOTALL)
    file.seek(0)
    file.write(head)
    if muxer == "ogg":
        renew_checksums(file, len(head))


def _text(tag: str) -> str:
    """Older files hold Windows's Western text, where newer ones hold UTF-8."""
    raw = tag.encode(errors="surrogateescape")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")
