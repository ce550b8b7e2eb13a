"""Compressed audio, and the sound of videos, through PyAV."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.audio.frame import AudioFrame
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.packet import Packet
from av.stream import Discard, Disposition

from pyvt._checks import Floats
from pyvt.errors import FileError
from pyvt.io.ffmpeg import (
    ENCODERS,
    LAME_DELAY,
    correct_trimming,
    is_picture,
    open_container,
    speakers_in,
    trimming,
)
from pyvt.io.readers.source import BLOCK_FRAMES, Source, damaged, unknown
from pyvt.io.speakers import Speakers
from pyvt.io.structure.survey import Part, Survey, cut_short, hole

_SLACK_S = 0.2  # by which audio may miss a stated length: a codec's delay or padding
# FFmpeg's resampler pads or trims once audio is this many seconds off its clock.
_IN_SYNC = {"async": "1", "min_hard_comp": "0.03"}
_RESAMPLER_FRAMES = 256  # the length of its filter, from 48 kHz to 8
_PAGE_FRAMES = 255 * 4096  # the most that one page of Vorbis holds
_RATE_PACKETS = 30_000  # that give the mean bit rate: ten minutes or so
# No packet of these starts with so many zeros, and their decoders would pass over one that does.
_SKIPPING_ZEROS, _ZEROS = ("MPEG_LAYER_III", "OPUS"), bytes(16)
_LOSSLESS_DECODERS = "pcm_", "flac", "alac", "wavpack", "ape", "wmalossless", "truehd"


class CompressedSource(Source):
    """By default the file's main track. Later parts get the first one's rate and channels."""

    def __init__(self, path: Path, file: Path, survey: Survey, track: int | None = None) -> None:
        super().__init__(path, file, survey)
        if not survey.parts:
            raise unknown(path)
        try:
            self._container = self.enter_context(self._open(survey.parts[0]))
        except av.FFmpegError as error:
            raise unknown(path) from error
        self._decodable = [n for n, s in enumerate(self._container.streams.audio) if _decodes(s)]
        if not self._decodable:
            self.close()
            raise FileError(f"can't read {path}: it holds no sound that pyvt can decode")
        streams = self._container.streams.audio
        main = max(self._decodable, key=lambda n: streams[n].disposition & Disposition.default)
        self._track = main if track is None else track
        stream = streams[self._track]
        context = stream.codec_context
        self._layout = context.layout
        self.stream_index = stream.index
        self.sample_rate, self.channels = survey.sample_rate or context.rate, context.channels
        self.format, self.subtype = survey.kind.split()[-1], _subtype(stream)
        self.has_picture = any(map(is_picture, self._container.streams))

    @cached_property
    def speakers(self) -> Speakers:
        return speakers_in(self._layout)

    @cached_property
    def bit_rate(self) -> int | None:
        stream = self._container.streams.audio[self._track]
        if stream.codec_context.name.startswith(_LOSSLESS_DECODERS):
            return None
        # Vorbis's header names the quality asked for, and an MP4's index has every packet.
        stated = stream.codec_context.bit_rate
        if stated and (self.subtype == "VORBIS" or self.format == "MP4"):
            return stated
        size = ticks = 0
        try:
            with self._open(self.survey.parts[0]) as container:
                for packet in itertools.islice(_packets(container, self._track), _RATE_PACKETS):
                    size += packet.size
                    ticks += packet.duration or 0
        except av.FFmpegError as error:
            raise damaged(self.path, f"({error.strerror})") from error
        return round(8 * size / (ticks * stream.time_base)) if ticks and stream.time_base else None

    def tracks(self) -> list[Source]:
        return [
            self
            if track == self._track
            else self.enter_context(CompressedSource(self.path, self.file, self.survey, track))
            for track in self._decodable
        ]

    def blocks(self, in_sync: bool = False) -> Iterator[Floats]:
        first, *later = self.survey.parts
        try:
            yield from self._part_blocks(self._container, first, in_sync)
            for part in later:
                with self._open(part) as container:
                    yield from self._part_blocks(container, part, in_sync)
        except av.FFmpegError as error:
            raise damaged(self.path, f"or cut short ({error.strerror})") from error

    def _open(self, part: Part) -> InputContainer:
        return open_container(self.file, self.kind.demuxer, part)

    def _part_blocks(
        self, container: InputContainer, part: Part, in_sync: bool
    ) -> Iterator[Floats]:
        if self._track >= len(container.streams.audio):
            raise damaged(self.path, f"at byte {part.start}, where its sound ends")
        frames = self._frames(container, part)
        if part.seconds and self.subtype == "OPUS":
            frames = _with_silence(frames)
        runs = itertools.groupby(frames if in_sync else _gathered(frames), _form)
        blocks: Iterable[Floats] = (
            _interleaved(frame) for _, run in runs for frame in self._conformed(run, in_sync)
        )
        if part.seconds is not None:
            length = math.floor(part.seconds * self.sample_rate)
            blocks = _without_padding(blocks, length, _SLACK_S * self.sample_rate)
        done = 0
        for block in filter(len, blocks):
            done += len(block)
            yield block
        stated = container.duration if self.kind.states_length and not self.has_picture else 0
        if done / self.sample_rate < (stated or 0) / av.time_base - _SLACK_S:
            raise damaged(self.path, cut_short())

    def _frames(self, container: InputContainer, part: Part) -> Iterator[AudioFrame]:
        stream = container.streams.audio[self._track]
        context, size = stream.codec_context, self.survey.parts[-1].end
        is_first = True
        skips_zeros = self.subtype in _SKIPPING_ZEROS and self.format in ("MP4", "MKV")
        is_short_vorbis = (
            self.subtype == "VORBIS" and 0 < (part.seconds or 0) * context.rate < _PAGE_FRAMES
        )
        for count, packet in enumerate(_packets(container, self._track)):
            # A transport stream calls each joint corrupt, and a WAV from a pipe its end.
            if packet.is_corrupt and self.format not in ("TS", "WAV", "CAF"):
                raise damaged(self.path, cut_short())
            if skips_zeros and bytes(packet).startswith(_ZEROS):
                raise damaged(self.path, hole(part.start + (packet.pos or 0)))
            if (count < 2 or is_short_vorbis) and packet.has_sidedata("skip_samples"):
                packet = self._corrected(packet, count, is_first, is_short_vorbis)
            if not count % 16:
                self.share = max(self.share, (part.start + (packet.pos or 0)) / size)
            for frame in context.decode(packet):
                if is_first and frame.pts is not None and stream.time_base:
                    self.start = frame.pts * stream.time_base
                is_first = False
                yield frame

    def _corrected(
        self, packet: Packet[Any], count: int, is_first: bool, is_short_vorbis: bool
    ) -> Packet[Any]:
        """FFmpeg misjudges the end of a short Vorbis and the start of Opus in WebM, and forgets the
        rest of an MP3's delay if its end follows at once."""
        is_webm_start = (self.format, self.subtype, count) == ("MKV", "OPUS", 0)
        if is_webm_start or is_short_vorbis:
            bare = Packet(bytes(packet))
            bare.pts, bare.time_base = packet.pts, packet.time_base
            return bare
        if self.format == "MP3" and is_first and count and packet.stream:
            done = count * packet.stream.codec_context.frame_size
            correct_trimming(packet, LAME_DELAY - done, trimming(packet)[1])
        return packet

    def _conformed(self, frames: Iterable[AudioFrame], in_sync: bool) -> Iterator[AudioFrame]:
        """Frames of one form, as floats with this source's rate and channels."""
        options = {"rematrix_maxval": "1", **(_IN_SYNC if in_sync else {})}
        resampler = av.AudioResampler(
            "fltp", self._layout, self.sample_rate, BLOCK_FRAMES * in_sync, options, threads=1
        )
        for frame in frames:
            yield from resampler.resample(frame)
        yield from resampler.resample(None)


def _decodes(stream: AudioStream) -> bool:
    context = stream.codec_context
    return context is not None and context.rate > 0 and context.channels > 0


def _subtype(stream: AudioStream) -> str:
    context = stream.codec_context
    codec = context.codec.canonical_name
    if codec.startswith(_LOSSLESS_DECODERS):
        depth = "16" if context.format is None or context.format.bytes <= 2 else "24"
        pcm = (name for name, (encoder, _) in ENCODERS.items() if encoder[:-2] == codec[:-2])
        is_linear = codec.startswith("pcm_")
        kind = codec.upper() if codec in ("flac", "alac") else "PCM"
        return next(pcm, "PCM_16") if is_linear else f"{kind}_{depth}"
    if codec == "aac" and (context.profile or "").startswith("HE"):
        return "HE_AAC"
    return {"mp3": "MPEG_LAYER_III", "mp2": "MPEG_LAYER_II"}.get(codec, codec.upper())


def _packets(container: InputContainer, track: int) -> Iterator[Packet[AudioStream]]:
    stream = container.streams.audio[track]
    for other in container.streams:
        if other is not stream:
            other.discard = Discard.all
    return container.demux(stream)


def _form(frame: AudioFrame) -> tuple[object, ...]:
    return frame.sample_rate, frame.layout, frame.format.name


def _interleaved(frame: AudioFrame) -> Floats:
    """NumPy does it several times as fast as FFmpeg."""
    planes = (memoryview(plane) for plane in frame.planes)
    return np.stack([np.frombuffer(p, np.float32, frame.samples) for p in planes], axis=1)


def _without_padding(blocks: Iterable[Floats], length: int, most: float) -> Iterator[Floats]:
    """Cut to `length`, unless over `most` frames follow: then the file's clock ran behind."""
    held: list[Floats] = []
    done = 0
    for block in blocks:
        inside = max(0, length - done)
        done += len(block)
        yield block[:inside]
        if done > length:
            held.append(block[inside:])
        if done > length + most:
            yield from held
            held.clear()


def _with_silence(frames: Iterable[AudioFrame]) -> Iterator[AudioFrame]:
    """A little more, to be cut off again: the resampler gives nothing for a very few samples."""
    frame = None
    for frame in frames:
        yield frame
    if frame:
        silence = np.zeros((frame.layout.nb_channels, _RESAMPLER_FRAMES), np.float32)
        last = AudioFrame.from_ndarray(silence, "fltp", frame.layout)
        last.sample_rate = frame.sample_rate
        yield last


def _gathered(frames: Iterable[AudioFrame]) -> Iterator[AudioFrame]:
    """Long frames, since Python's share of the work is by the frame."""
    queue = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        try:
            queue.write(frame)
        except ValueError:  # It has another rate or other channels.
            yield from filter(None, [queue.read()])
            queue = av.AudioFifo()
            queue.write(frame)
        if queue.samples >= BLOCK_FRAMES and (gathered := queue.read()):
            yield gathered
    if rest := queue.read():
        yield rest
