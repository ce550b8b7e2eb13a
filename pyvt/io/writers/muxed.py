"""Containers, through PyAV: new audio, with the tags and the other streams of its origin."""

from __future__ import annotations

import heapq
import itertools
import math
import os
import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO

import av
from av.container import InputContainer, OutputContainer
from av.packet import Packet
from av.stream import Discard, Stream

from pyvt.io.encodings import CONTAINERS, Container
from pyvt.io.ffmpeg import description, is_cover, is_picture
from pyvt.io.stamp import MARK_WITHIN, STAMP_KEY, mark_of
from pyvt.io.structure.survey import read_at
from pyvt.io.writers import tags
from pyvt.io.writers.encoders import Feed, encoded
from pyvt.io.writers.track import Origin, Track, UnwritableError

_MP4_MUXERS = "mp4", "mov", "3gp"
_COVER_MUXERS = "mp3", "flac", "mp4"
_COVER_TYPES = {"mjpeg": "image/jpeg", "png": "image/png"}
# The tags that MP4 has atoms for. With any other, all go into QuickTime's list of keys.
_MP4_TAGS = {"title", "artist", "album", "album_artist", "composer", "date", "comment", "genre"}
_MP4_TAGS |= {"copyright", "description", "track", "disc", "creation_time", "location", "timecode"}
_OPTIONS = {"AIFF": {"write_id3v2": "1"}, "AAC": {"write_id3v2": "1"}, "M4A": {"brand": "M4A "}}
_APPLE_TAGS = "hvc1", "dvh1"  # of HEVC: Apple's players refuse FFmpeg's own choice
_POLL_PACKETS = 64
_FINEST_COARSE_TICK = Fraction(1, 999)  # seconds: longer ticks can't hold retimed frames


def write_muxed(file: BinaryIO, folder: Path, tracks: list[Track], origin: Origin | None) -> None:
    """`folder` is for drafts."""
    name = tracks[0].encoding.format
    kind = CONTAINERS.get(name) or Container(name.lower(), ())
    options = {"fd": str(file.fileno()), **_OPTIONS.get(name, {})}
    try:
        with ExitStack() as stack:
            # An input's containers must outlive the output, whose queue holds their packets.
            inputs = stack.enter_context(ExitStack())
            output = stack.enter_context(av.open("fd:", "w", kind.muxer, container_options=options))
            mux = _Mux(output, kind, folder, inputs, origin)
            mux.add_streams(tracks)
            mux.add_tags()
            try:
                output.start_encoding()
            except (av.FFmpegError, ValueError) as error:
                if isinstance(error, OSError):
                    raise
                raise UnwritableError(
                    "this format doesn't take it; try .wav, or .mkv for video"
                ) from error
            for count, packet in enumerate(heapq.merge(*mux.feeds, key=_time)):
                output.mux_one(packet)
                if origin and not count % _POLL_PACKETS:
                    origin.poll()
    except OSError:
        raise
    except av.FFmpegError as error:
        raise UnwritableError(f"{error.strerror}; try .wav, or .mkv for video") from error
    tags.restore_keys(file, kind.muxer, output.metadata)
    if origin and kind.muxer in _MP4_MUXERS:
        _stamp_mp4(file, origin.stamp)


def _stamp_mp4(file: BinaryIO, stamp: str) -> None:
    """Its tags have no room for a key of ours. The media takes over the empty box before it."""
    file.seek(0, os.SEEK_END)
    file.write(struct.pack(">I4s", 8 + len(stamp), b"free") + stamp.encode())
    spare = re.search(rb"\0\0\0\x08(?:free|wide)(....)mdat", read_at(file, 0, MARK_WITHIN), re.S)
    if spare and (size := 8 + int.from_bytes(spare[1])) < 2**32:
        file.seek(spare.start())
        file.write(struct.pack(">I4s", size, b"mdat") + mark_of(stamp))


class _Mux:
    """Sets up one output. `feeds` then holds each run of packets, in order of time."""

    def __init__(
        self,
        output: OutputContainer,
        kind: Container,
        folder: Path,
        inputs: ExitStack,
        origin: Origin | None,
    ) -> None:
        self.output, self.kind, self.folder, self.inputs = output, kind, folder, inputs
        self.origin = origin
        self.feeds: list[Iterator[Packet[Any]]] = []
        self.tags: dict[str, str] = {}
        self.old: InputContainer | None = None
        self.speed, self.zero, self.is_video = Fraction(1), Fraction(0), False
        if origin:
            source = origin.source
            self.old = inputs.enter_context(description(source))
            self.speed = Fraction(origin.speed or 1).limit_denominator(10_000)
            self.is_video = source.has_picture and kind.holds_picture
            if self.is_video and origin.speed is None:
                raise UnwritableError(
                    "a picture can't follow a curve of speed; give one speed, or write .wav"
                )
            if self.is_video and len(source.survey.parts) > 1:
                raise UnwritableError(
                    "its input is several videos joined; convert each, or write .wav"
                )
            if self.old and source.format in ("TS", "MPG"):  # Their clocks start anywhere.
                self.zero = Fraction(self.old.start_time or 0, av.time_base)

    def add_streams(self, tracks: list[Track]) -> None:
        """In the origin's order, with each new track in the place of its old one."""
        places = {track.source.stream_index if track.source else 0: track for track in tracks}
        olds = {stream.index: stream for stream in self.old.streams} if self.old else {}
        copies: dict[int, Stream] = {}
        for index in sorted(places.keys() | olds.keys()):
            old = olds.get(index)
            new = self._add_track(places[index]) if index in places else self._add_copy(olds[index])
            if new and old and (is_cover(old) or (self.kind.holds_tracks and self.kind.subtypes)):
                new.metadata.update(tags.lasting(old.metadata))
                new.disposition = old.disposition
            if new and index not in places:
                copies[index] = new
        if self.old and copies:
            self.feeds.insert(0, self._copied(self.old, copies))

    def add_tags(self) -> None:
        if self.origin is None:
            return
        found = {**(tags.file_tags(self.old) if self.old else {}), **self.tags}
        muxer = self.kind.muxer
        if muxer not in _MP4_MUXERS:
            found = {STAMP_KEY: self.origin.stamp, **found}
        elif self.is_video and {key.lower().partition("-")[0] for key in found} - _MP4_TAGS:
            self.output.container_options["movflags"] = "use_metadata_tags"
        if muxer == "aiff" and "artist" in found:
            found["author"] = found["artist"]
        chapters = tags.chapters(self.old, self.origin.retime) if self.old else []
        if muxer in ("ogg", "flac"):
            found |= tags.as_vorbis_comments(chapters)
        else:
            self.output.set_chapters(chapters)
        self.output.metadata.update(tags.with_stand_ins(muxer, found))

    def _add_track(self, track: Track) -> Stream:
        feed = encoded(self.output, track, self.folder, self.inputs)
        self.feeds.append(self._placed(feed, track))
        return feed.stream

    def _placed(self, feed: Feed, track: Track) -> Iterator[Packet[Any]]:
        """A video's sound starts when the old sound did, but not before 0, where it is cut."""
        shift = None
        for packet in feed.packets:
            if shift is None:
                start = track.source.start - self.zero if self.is_video and track.source else 0
                shift = round(max(start, 0) / self.speed / packet.time_base)
            yield _moved(packet, feed.stream, shift)

    def _add_copy(self, old: Stream) -> Stream | None:
        """None for what the output can't hold, unless that is the picture."""
        if is_cover(old):
            return self._add_cover(old)
        if old.type == "attachment":
            is_held = self.kind.muxer == "matroska"
        else:
            is_held = self.is_video and old.type in ("video", "subtitle")
        if not is_held:
            return None
        try:
            new = self.output.add_stream_from_template(old, opaque=True)
        except ValueError as error:
            if is_picture(old):
                raise UnwritableError("it can't hold this picture as it is; try .mkv") from error
            return None
        if isinstance(old, av.VideoStream) and isinstance(new, av.VideoStream):
            if self.kind.muxer in _MP4_MUXERS and old.codec_context.codec_tag in _APPLE_TAGS:
                new.codec_context.codec_tag = old.codec_context.codec_tag
            if old.sample_aspect_ratio:
                new.codec_context.sample_aspect_ratio = old.sample_aspect_ratio
            if old.average_rate:
                new.codec_context.framerate = old.average_rate * self.speed
            if old.time_base and old.time_base > _FINEST_COARSE_TICK:
                new.time_base = old.time_base / self.speed
        return new

    def _add_cover(self, old: Stream) -> Stream | None:
        media_type = _COVER_TYPES.get(old.codec_context.name) if old.codec_context else None
        if not media_type or not self.origin:
            return None
        if self.kind.muxer in _COVER_MUXERS:
            return self.output.add_stream_from_template(old, opaque=True)
        source = self.origin.source
        with description(source) as container:
            packets = container.demux(container.streams[old.index]) if container else iter(())
            cover = tags.Cover(media_type, bytes(next(packets, b"")))
        if self.kind.muxer == "ogg":
            self.tags.setdefault("METADATA_BLOCK_PICTURE", cover.as_vorbis_comment())
        elif self.kind.muxer == "matroska":
            name = old.metadata.get("filename", f"cover.{media_type.partition('/')[2]}")
            self.output.add_attachment(name, media_type, cover.content)
        return None

    def _copied(self, old: InputContainer, copies: dict[int, Stream]) -> Iterator[Packet[Any]]:
        """The packets as they are, at their new times."""
        wanted = [old.streams[index] for index in copies if old.streams[index].type != "attachment"]
        for stream in old.streams:
            if stream.index not in copies:
                stream.discard = Discard.all
        packets: Iterable[Packet[Any]] = old.demux(*wanted) if wanted else ()
        if all(map(is_cover, wanted)):  # They come first, so the rest needn't be read.
            packets = itertools.islice(packets, len(wanted))
        for packet in packets:
            if packet.size:
                new = copies[packet.stream_index]
                if is_cover(new):
                    packet.pts = packet.dts = 0
                    yield _moved(packet, new, 0)
                    continue
                shift = -round(self.zero / packet.time_base) if self.zero else 0
                if self.speed != 1:
                    packet.time_base /= self.speed
                yield _moved(packet, new, shift)


def _moved(packet: Packet[Any], stream: Stream, ticks: int) -> Packet[Any]:
    if ticks:
        packet.pts = None if packet.pts is None else packet.pts + ticks
        packet.dts = None if packet.dts is None else packet.dts + ticks
    packet.stream = stream
    return packet


def _time(packet: Packet[Any]) -> float:
    """When it is decoded, in seconds. Covers come first, since audio is held back for them."""
    ticks = packet.dts
    is_first = ticks is None or (packet.stream and is_cover(packet.stream))
    return -math.inf if is_first else (ticks or 0) * float(packet.time_base)
