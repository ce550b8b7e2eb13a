"""Writing changed audio in the form of the file that it came from."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from pyvt._checks import Floats
from pyvt.io.encodings import CONTAINERS, LOSSY, USUAL_BIT_RATE, Encoding, encoding_like
from pyvt.io.paths import STDOUT
from pyvt.io.readers.source import Source
from pyvt.io.writers.saving import Inspect, save
from pyvt.io.writers.track import Origin, Track

_AS_FLAC = {"PCM_16": "FLAC_16", "PCM_24": "FLAC_24"}  # Matroska's PCM can't state its speakers.
_MAX_FLAC_CHANNELS = 8
# Given a track, its blocks and their new encoding, it gives the new blocks.
Change = Callable[[Source, Iterator[Floats], Encoding], Iterable[Floats]]


def write_alike(
    path: Path, origin: Origin, change: Change, bit_rate: int | None, inspect: Inspect
) -> None:
    """Change every track that `path` can hold. By default the bit rate is the origin's."""
    main = origin.source

    def encoding_of(source: Source) -> Encoding:
        old = Encoding(source.format, source.subtype)
        new = encoding_like(Path("-.wav") if path == STDOUT else path, old, source.sample_rate)
        if new.format in ("MKA", "MKV") and 2 < len(source.speakers) <= _MAX_FLAC_CHANNELS:
            return new._replace(subtype=_AS_FLAC.get(new.subtype, new.subtype))
        return new

    container = CONTAINERS.get(encoding_of(main).format)
    in_sync = bool(container and container.holds_picture and main.has_picture)
    tracks = []
    for source in main.tracks() if container and container.holds_tracks else [main]:
        encoding = encoding_of(source)
        blocks = change(source, source.blocks(in_sync), encoding)
        rate = (bit_rate or _bit_rate_like(source, encoding)) if encoding.subtype in LOSSY else None
        form = source.sample_rate, source.channels, encoding, source.speakers
        tracks.append(Track(blocks, *form, rate, source))
    save(path, tracks, origin, inspect)


def _bit_rate_like(source: Source, encoding: Encoding) -> int | None:
    """The source's own. Another codec may need more for the same sound, so it gets no less than
    its usual rate."""
    rate = source.bit_rate
    if rate and encoding.subtype != source.subtype and rate < USUAL_BIT_RATE * source.channels:
        return None
    return rate
