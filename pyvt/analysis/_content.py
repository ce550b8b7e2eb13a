"""What is being said, whoever says it."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from pyvt._checks import Floats
from pyvt._native import SOUNDS, STEP_HOPS, usable_points
from pyvt.analysis._features import Pitch, envelope
from pyvt.analysis.encoder import encode, profile_of


@dataclass(frozen=True)
class Content(Pitch):
    """`features` is `(frames, 96)`, and `articulation` is `(frames, 32)`."""

    features: Floats
    articulation: Floats


def content(audio: ArrayLike, sample_rate: int, *, channels_first: bool = False) -> Content:
    """Describe each 10 ms of one person's speech by the encoder that learned voices use.

    `features` point the same way for the same speech sound in any voice, so compare them by their
    cosine. They are about 0.7 long, and shorter where the encoder is unsure. `articulation` is the
    mel-cepstra, from 1 on, that an average speaker would give the frame. A later release may have
    another encoder, so don't store them.

    Examples
    --------
    >>> content(np.zeros(16_000), 16_000).features.shape
    (100, 96)
    """
    found = envelope(audio, sample_rate, channels_first=channels_first)
    times, f0 = found.times[::STEP_HOPS], found.f0[::STEP_HOPS]
    envelopes = found.log_amplitude[::STEP_HOPS, : usable_points(sample_rate)]
    outputs = encode(envelopes, f0, profile_of(envelopes, f0))
    return Content(times, f0, outputs[:, :SOUNDS], outputs[:, SOUNDS:])
