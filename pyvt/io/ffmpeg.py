"""What reading and writing through PyAV share. It is slow to load, so import this when needed."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.packet import Packet
from av.stream import Disposition, Stream

from pyvt.io.readers.source import Source
from pyvt.io.speakers import Speakers, named
from pyvt.io.structure.survey import Part

LAME_DELAY = 1105  # frames, of an MP3 encoder and decoder together
_TRIMMING = struct.Struct("<II2x")
# A subtype's encoder and the samples that this takes. Subtypes have soundfile's names, if any.
ENCODERS = {
    "MPEG_LAYER_III": ("libmp3lame", "fltp"),
    "OPUS": ("libopus", "flt"),
    "AAC": ("aac", "fltp"),
    "AC3": ("ac3", "fltp"),
    "EAC3": ("eac3", "fltp"),
    "ALAC_16": ("alac", "s16p"),
    "ALAC_24": ("alac", "s32p"),
    "FLAC_16": ("flac", "s16"),
    "FLAC_24": ("flac", "s32"),
    "PCM_16": ("pcm_s16le", "s16"),
    "PCM_24": ("pcm_s24le", "s32"),
    "PCM_32": ("pcm_s32le", "s32"),
    "FLOAT": ("pcm_f32le", "flt"),
}


def open_container(path: Path, demuxer: str | None, part: Part | None = None) -> InputContainer:
    """Open a file, or a part of it, as what `demuxer` says."""
    start, end = (part.start, part.end) if part else (0, 0)
    return av.open(
        f"subfile,,start,{start},end,{end},,:file:{path.absolute()}",
        "r",
        demuxer,
        container_options={"protocol_whitelist": "subfile,file"},
    )


@contextmanager
def description(source: Source) -> Iterator[InputContainer | None]:
    """Open a file for its tags and layout. None if FFmpeg can't read what soundfile does."""
    container = None
    if source.kind.demuxer:
        with suppress(av.FFmpegError):
            container = open_container(source.file, source.kind.demuxer)
    with container or nullcontext():
        yield container


def speakers_in(layout: av.AudioLayout) -> Speakers:
    return named(channel.name for channel in layout.channels)


def stated_speakers(source: Source) -> Speakers:
    with description(source) as container:
        streams = container.streams.audio if container else ()
        context = streams[0].codec_context if streams else None
        return speakers_in(context.layout) if context else ()


def trimming(packet: "Packet[Any]") -> tuple[int, int]:
    """The frames to drop from the start and from the end of what `packet` decodes to."""
    stated = bytes(packet.get_sidedata("skip_samples"))
    start, end = _TRIMMING.unpack(stated) if stated else (0, 0)
    return start, end


def correct_trimming(packet: "Packet[Any]", start: int, end: int) -> None:
    """Only a packet that states its trimming can be given another."""
    if stated := packet.get_sidedata("skip_samples"):
        stated.update(_TRIMMING.pack(max(0, start), max(0, end)))
        packet.set_sidedata(stated)


def is_cover(stream: Stream) -> bool:
    return bool(stream.disposition & Disposition.attached_pic)


def is_picture(stream: Stream) -> bool:
    """Whether it moves, unlike cover art or the thumbnails of chapters."""
    return stream.type == "video" and not is_cover(stream)
