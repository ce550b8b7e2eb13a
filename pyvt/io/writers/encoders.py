"""Turning a track into a container's packets."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np
from av.container import OutputContainer
from av.packet import Packet
from av.stream import Stream
from numpy.typing import NDArray

from pyvt.io.atomic import draft_in
from pyvt.io.encodings import CONTAINERS, LOSSY, MP3, USUAL_BIT_RATE
from pyvt.io.ffmpeg import ENCODERS, LAME_DELAY, correct_trimming, open_container
from pyvt.io.kinds import KINDS
from pyvt.io.speakers import alike, in_order, usual
from pyvt.io.structure.mpeg import MPEG1_KBPS, MPEG2_KBPS
from pyvt.io.writers.sndfile import write_sndfile
from pyvt.io.writers.track import Track, UnwritableError

_OPUS_BIT_RATES = 6_000, 256_000  # for each channel
_AC3_DELAY = 256  # frames, which its encoders don't flush
_CONSTANT_TOLERANCE = 0.01  # of an MP3's mean rate about one of the standard's


class Feed(NamedTuple):
    """A stream of the output, and its packets in order."""

    stream: Stream
    packets: Iterator[Packet[Any]]


def encoded(output: OutputContainer, track: Track, folder: Path, stack: ExitStack) -> Feed:
    """Times start at 0. `folder` may hold a draft until `stack` is closed."""
    if track.encoding.subtype == "VORBIS" or track.encoding.format not in CONTAINERS:
        return _from_soundfile(output, track, folder, stack)
    encoder, sample_format = ENCODERS[track.encoding.subtype]
    rates = av.Codec(encoder, "w").audio_rates
    if rates and track.sample_rate not in rates:
        raise UnwritableError(f"it takes only {', '.join(map(str, sorted(rates)))} Hz; try .wav")
    stream = output.add_stream(encoder, track.sample_rate)
    assert isinstance(stream, av.AudioStream)
    context = stream.codec_context
    context.layout, context.format = _layout(track), sample_format
    context.time_base, context.thread_count = Fraction(1, track.sample_rate), 1
    if track.encoding.subtype in LOSSY:
        context.bit_rate, options = _bit_rate(track)
        context.options.update(options)

    def packets(blocks: Iterable[NDArray[Any]]) -> Iterator[Packet[Any]]:
        position = 0
        for block in blocks:
            packed = {"f4": "flt", "i2": "s16", "i4": "s32"}[block.dtype.str[1:]]
            frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), packed, context.layout)
            frame.sample_rate, frame.time_base = track.sample_rate, context.time_base
            frame.pts, position = position, position + len(block)
            yield from stream.encode(frame)
        yield from stream.encode(None)

    if track.encoding.subtype == MP3:
        return Feed(stream, _mp3_packets(packets, track, context))
    delay = _AC3_DELAY if track.encoding.subtype.endswith("AC3") else 0
    silence = [np.zeros((delay, track.channels), np.float32)] if delay else []
    return Feed(stream, packets(itertools.chain(track.samples(), silence)))


def _mp3_packets(
    encode: Callable[[Iterable[NDArray[Any]]], Iterator[Packet[Any]]],
    track: Track,
    context: av.AudioCodecContext,
) -> Iterator[Packet[Any]]:
    """Silence pushes the last audio out: LAME holds back more than FFmpeg has room to flush.

    A file takes its whole delay from the first packet, and its padding from the last.
    """
    needed = math.inf  # frames in all packets

    def blocks() -> Iterator[NDArray[Any]]:
        nonlocal needed
        yield from track.samples()
        needed = LAME_DELAY + track.written
        while track.written:
            yield np.zeros((context.frame_size, track.channels), np.float32)

    blank = None  # PyAV makes no new side data, so the last packet gets a copy of the first's.
    for count, packet in enumerate(encode(blocks()), 1):
        is_last = count * context.frame_size >= needed and count > 1  # FFmpeg opens no fewer.
        padding = int(count * context.frame_size - needed) if is_last else 0
        if count == 1:
            blank = packet.get_sidedata("skip_samples")
        if padding and blank:
            packet.set_sidedata(blank)
        correct_trimming(packet, LAME_DELAY if count == 1 else 0, padding)
        packet.duration = max(0, context.frame_size - padding)
        yield packet
        if is_last:
            return


def _marking_last(packets: Iterator[Packet[Any]]) -> Iterator[tuple[Packet[Any], bool]]:
    for packet, following in itertools.pairwise(itertools.chain(packets, [None])):
        assert packet is not None
        yield packet, following is None


def _vorbis_packets(
    packets: Iterator[Packet[Any]], frames: int, decoder: av.AudioCodecContext
) -> Iterator[Packet[Any]]:
    """FFmpeg misjudges the padding in an Ogg of one page, so the last packet is decoded."""
    before, end = b"", 0
    for packet, is_last in _marking_last(packets):
        packet.pts = packet.dts = start = end if packet.pts is None else packet.pts
        end = start + (packet.duration or 0)
        if is_last and before:
            decoder.decode(Packet(before))  # The first packet that it is given yields no sound.
            padded = sum(frame.samples for frame in decoder.decode(Packet(bytes(packet))))
            packet.duration = frames - start
            correct_trimming(packet, 0, padded - packet.duration)
        before = bytes(packet)
        yield packet


def _from_soundfile(output: OutputContainer, track: Track, folder: Path, stack: ExitStack) -> Feed:
    """PyAV has no libvorbis, and soundfile few tags: so one encodes, and the other repacks."""
    draft = stack.enter_context(draft_in(folder))
    with draft.open("r+b") as file:
        write_sndfile(file, track, {})
    is_vorbis = track.encoding.subtype == "VORBIS"
    kind = KINDS["OGG" if is_vorbis else track.encoding.format]
    container = stack.enter_context(open_container(draft, kind.demuxer))
    old = container.streams.audio[0]
    stream = output.add_stream_from_template(old)
    if track.layout:
        stream.codec_context.layout = _layout(track)
    packets = (packet for packet in container.demux() if packet.size)
    if is_vorbis:
        return Feed(stream, _vorbis_packets(packets, track.written, old.codec_context))
    return Feed(stream, packets)


def _layout(track: Track) -> str:
    speakers, ordinary = in_order(track.speakers), usual(track.channels)
    is_lossy = track.encoding.subtype in LOSSY
    if len(speakers) < track.channels or (
        is_lossy and (alike(speakers, ordinary) or not speakers[2:])
    ):
        speakers = ordinary
    return "+".join(speakers) or f"{track.channels} channels"


def _bit_rate(track: Track) -> tuple[int, dict[str, str]]:
    """The nearest to the wanted rate that the codec has, and the options that go with it."""
    subtype = track.encoding.subtype
    wanted = track.bit_rate or USUAL_BIT_RATE * track.channels
    if subtype == "OPUS":
        wanted = track.bit_rate or wanted // 2  # It needs half as much.
        low, high = (track.channels * rate for rate in _OPUS_BIT_RATES)
        options = {"vbr": "constrained"}  # or it runs a fifth over
        if track.channels in (5, 7):  # FFmpeg's default sends these to the wrong speakers.
            options["mapping_family"] = "1"
        return min(max(wanted, low), high), options
    if subtype == MP3:
        standard = (MPEG1_KBPS if track.sample_rate >= 32_000 else MPEG2_KBPS)[3]
        nearest = 1000 * min(standard, key=lambda kbps: abs(1000 * kbps - wanted))
        is_between = 1000 * standard[0] < wanted < 1000 * standard[-1]
        if is_between and abs(wanted / nearest - 1) > _CONSTANT_TOLERANCE:
            return wanted, {"abr": "1"}
        return nearest, {}
    return wanted, {}
