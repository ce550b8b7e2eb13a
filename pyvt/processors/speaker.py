"""What is known of who will speak."""

from dataclasses import dataclass, field
from typing import Self

from pyvt import _checks
from pyvt._native import DEEPEST, MAX_F0_HZ, MIN_F0_HZ, PROFILE_BANDS
from pyvt.errors import InvalidValueError
from pyvt.io.atomic import PathLike
from pyvt.processors import documents
from pyvt.processors.parameters import Setting

VERSION = 1


@dataclass(frozen=True)
class Speaker:
    """What `calibrate` measures of someone. Given as `speaker=`, it takes the place of what a
    processor would measure as it listens.

    `profile` is the mean shape of their voiced envelopes, which their vocal tract and microphone
    set. Only learned voices use it, and measure it themselves if it is empty.

    Examples
    --------
    >>> pyvt.calibrate("me.wav").save("me.json")
    >>> higher = pyvt.GenderShift("female", speaker=pyvt.Speaker.load("me.json"))
    """

    pitch_hz: float
    profile: tuple[float, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "pitch_hz", checked_pitch("pitch_hz", self.pitch_hz))
        object.__setattr__(self, "profile", _profile(self.profile))

    def save(self, path: PathLike) -> None:
        documents.save(path, "speaker", VERSION, vars(self))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return documents.load(path, "speaker", VERSION, lambda entries: cls(**entries))


def checked_pitch(name: str, value: object) -> float:
    return _checks.number(name, value, MIN_F0_HZ, MAX_F0_HZ)


def _profile(values: object) -> tuple[float, ...]:
    if not isinstance(values, list | tuple) or len(values) not in (0, PROFILE_BANDS):
        raise InvalidValueError(f"profile must be a list of {PROFILE_BANDS} numbers, or empty")
    return tuple(_checks.number("profile", value, DEEPEST, 0) for value in values)


def _speaker(name: str, value: object) -> Speaker | None:
    if not isinstance(value, Speaker | None):
        raise InvalidValueError(
            f"{name} must be a Speaker, from pyvt.calibrate or pyvt.Speaker.load, "
            f"not {type(value).__name__}"
        )
    return value


def speaker_setting() -> Setting[Speaker | None]:
    return Setting(_speaker, optional=True)
