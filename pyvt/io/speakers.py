"""What each channel means. Speakers have FFmpeg's names: FL is front left, BC is back centre."""

from collections.abc import Iterable

Speakers = tuple[str, ...]  # one for each channel, or none if the file doesn't say

# By the bits of a WAV's channel mask. This is also the order of channels in most formats.
_ALL = "FL FR FC LFE BL BR FLC FRC BC SL SR TC TFL TFC TFR TBL TBC TBR"
_BITS = {name: 1 << bit for bit, name in enumerate(_ALL.split())}
APPLE_7_1 = "FL", "FR", "FC", "LFE", "SL", "SR", "BL", "BR"  # its order in AIFF and CAF
# The one layout that Vorbis and Opus have for each number of channels, in their order.
_VORBIS = {
    len(names): names
    for names in map(
        str.split,
        [
            "FC",
            "FL FR",
            "FL FC FR",
            "FL FR BL BR",
            "FL FC FR BL BR",
            "FL FC FR BL BR LFE",
            "FL FC FR SL SR BC LFE",
            "FL FC FR SL SR BL BR LFE",
        ],
    )
}


def named(names: Iterable[str]) -> Speakers:
    """`names`, if they say more than "mono" or "stereo" and each is a speaker of its own."""
    speakers = tuple(names)
    are_known = len(_BITS.keys() & speakers) == len(speakers)
    return speakers if are_known and speakers not in (usual(1), usual(2)) else ()


def from_mask(mask: int, channels: int) -> Speakers:
    """The first channels' speakers. A mask may leave the last channels without one."""
    return named([name for name, bit in _BITS.items() if mask & bit][:channels])


def to_mask(speakers: Speakers) -> int:
    return sum(_BITS[name] for name in speakers)


def in_order(speakers: Iterable[str]) -> Speakers:
    return tuple(sorted(speakers, key=_BITS.__getitem__))


def usual(channels: int) -> Speakers:
    """What so many channels are taken to mean."""
    return in_order(_VORBIS.get(channels, ()))


def vorbis_order(channels: int) -> list[int]:
    """For each of a Vorbis stream's channels, its place in the usual order."""
    return [usual(channels).index(name) for name in _VORBIS.get(channels, ())] or [*range(channels)]


def alike(first: Speakers, second: Speakers) -> bool:
    """Whether they mean the same. Some formats call a lone surround pair back, and others side."""

    def folded(speakers: Speakers) -> list[str]:
        sides = {} if "BL" in speakers else {"SL": "BL", "SR": "BR"}
        return [sides.get(name, name) for name in speakers]

    return folded(first) == folded(second)
