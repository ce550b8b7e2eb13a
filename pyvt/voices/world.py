"""Renders a voice through the WORLD vocoder (Morise, 2016), in place of the engine."""

import numpy as np
from numpy.typing import ArrayLike

from pyvt import _checks
from pyvt._checks import Floats
from pyvt._native import Parameters, Spec, transform_frames
from pyvt.errors import InvalidValueError
from pyvt.voices.papers.world_vocoder import resynthesise
from pyvt.voices.voice import Voice

RATES = 16_000, 48_000  # WORLD's voicing check reads up to 7.9 kHz, and envelopes end at 24 kHz
SMOOTHING_FRAMES = 9  # 45 ms, as the engine smooths its filter


def render_world(
    voice: Voice,
    audio: ArrayLike,
    sample_rate: int,
    *,
    amount: float = 1,
    channels_first: bool = False,
) -> Floats:
    """Convert like `Convert(voice, amount)`, but rebuild the speech with the WORLD vocoder.

    It needs the extra `world`. Every channel gets the same mono result. A `paper()` voice has its
    own vocoder, so `Convert` is all that it needs.

    Examples
    --------
    >>> vocoded = pyvt.render_world(pyvt.Voice.load("bob.pyvt"), audio, 16_000)
    """
    if not isinstance(voice, Voice) or not voice.block:
        raise InvalidValueError(
            f"voice must be a Voice that streams, not {_checks.shown(voice)}: "
            "pass a paper() voice to Convert"
        )
    sample_rate, amount = _checks.sample_rate(sample_rate), _checks.number("amount", amount, 0, 1)
    frames = _checks.audio_frames(audio, channels_first)
    _checks.finite("audio", frames)
    spec = Spec.leaf(voice.block, Parameters([amount]))
    rate = int(np.clip(sample_rate, *RATES))

    def convert(signal: Floats) -> tuple[Floats, Floats, Floats]:
        from scipy.ndimage import convolve1d

        (heard_f0, f0), (heard, wanted) = transform_frames(spec, sample_rate, signal, rate)
        window = np.hanning(SMOOTHING_FRAMES + 2)
        return heard_f0, f0, heard + convolve1d(wanted - heard, window / window.sum(), axis=0)

    result = resynthesise(convert, rate, frames, sample_rate)
    return result[:, 0] if np.ndim(audio) == 1 else result.T if channels_first else result
