"""Renders a voice through the WORLD vocoder (Morise, 2016), in place of the engine."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from pyvt import _checks, analysis
from pyvt._checks import Doubles, Floats
from pyvt._extras import import_extra
from pyvt._native.node import Parameters
from pyvt._native.pitch import hop_length
from pyvt._native.replay import pitch_range, replay
from pyvt.analysis import Envelope
from pyvt.engine import Plan
from pyvt.errors import InvalidValueError
from pyvt.voices.offline import amplitudes, vocode
from pyvt.voices.voice import Voice

RATES = 16_000, 48_000  # WORLD's voicing check reads up to 7.9 kHz, and envelopes end at 24 kHz
F0_RANGE_HZ = 50, 2000  # that WORLD can synthesise at those rates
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
    if not isinstance(voice, Voice) or not voice.model.streams:
        raise InvalidValueError(
            f"voice must be a Voice that streams, not {voice!r}: pass a paper() voice to Convert"
        )
    sample_rate, amount = _checks.sample_rate(sample_rate), _checks.number("amount", amount, 0, 1)
    frames = _checks.audio_frames(audio, channels_first)
    _checks.finite("audio", frames)
    transform = voice.model.transform(Plan(sample_rate, 0), Parameters([amount]))
    rate = int(np.clip(sample_rate, *RATES))

    def convert(heard: Envelope) -> tuple[Floats, Floats]:
        from scipy.ndimage import convolve1d

        f0, wanted = heard.f0.copy(), heard.log_amplitude.copy()
        replay(transform, f0, wanted, amplitudes(wanted))
        window = np.hanning(SMOOTHING_FRAMES + 2)
        change = convolve1d(wanted - heard.log_amplitude, window / window.sum(), axis=0)
        return f0, heard.log_amplitude + change

    result = resynthesise(convert, pitch_range(transform), rate, frames, sample_rate)
    return result[:, 0] if np.ndim(audio) == 1 else result.T if channels_first else result


def resynthesise(
    convert: Callable[[Envelope], tuple[Floats, Floats]],
    f0_range: tuple[float, float],
    rate: int,
    audio: Floats,
    sample_rate: int,
) -> Floats:
    """Analyse at `rate`, and synthesise the F0 and envelopes that `convert` returns."""
    pyworld = import_extra("pyworld", "world")
    hop, size = hop_length(rate), pyworld.get_cheaptrick_fft_size(rate, F0_RANGE_HZ[0])

    def vocoder(samples: Doubles) -> Doubles:
        samples = np.pad(samples, (0, 2 * hop))  # WORLD needs two frames
        heard = analysis.envelope(samples, rate, min_hz=f0_range[0], max_hz=f0_range[1])
        f0, envelopes = convert(heard)
        # The pitch tracker has decided on voicing, so WORLD's own threshold is off.
        noise = pyworld.d4c(
            samples, heard.f0.astype(np.float64), heard.times, rate, threshold=0, fft_size=size
        )
        hz = np.fft.rfftfreq(size, 1 / rate)
        to_bins = [np.interp(hz, heard.frequencies, row) for row in np.eye(envelopes.shape[1])]
        power = rate * np.exp(2 * (envelopes @ np.array(to_bins)).clip(-40, 40))
        f0 = np.where(f0 > 0, f0.clip(*F0_RANGE_HZ), 0)
        made: Doubles = pyworld.synthesize(
            f0.astype(np.float64), power, noise, rate, 1000 * hop / rate
        )
        return made

    return vocode(vocoder, rate, audio, sample_rate)
