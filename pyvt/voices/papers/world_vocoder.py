"""The WORLD vocoder (Morise, 2016), on the engine's frames."""

from collections.abc import Callable

import numpy as np

from pyvt._checks import Doubles, Floats
from pyvt._extras import import_extra
from pyvt._native import hop_length
from pyvt.analysis.grid import frequencies
from pyvt.voices.papers.offline import vocode

F0_RANGE_HZ = 50, 2000  # that WORLD can synthesise


def resynthesise(
    convert: Callable[[Floats], tuple[Floats, Floats, Floats]],
    rate: int,
    audio: Floats,
    sample_rate: int,
) -> Floats:
    """`convert` maps a signal at `rate` to its frames' F0, their new F0 and their new envelopes."""
    pyworld = import_extra("pyworld", "world")
    hop, size = hop_length(rate), pyworld.get_cheaptrick_fft_size(rate, F0_RANGE_HZ[0])

    def vocoder(samples: Doubles) -> Doubles:
        samples = np.pad(samples, (0, 2 * hop))  # WORLD needs two frames
        heard_f0, f0, envelopes = convert(samples.astype(np.float32))
        times = np.arange(len(f0)) * hop / rate
        # The pitch tracker has decided on voicing, so WORLD's own threshold is off.
        noise = pyworld.d4c(
            samples, heard_f0.astype(np.float64), times, rate, threshold=0, fft_size=size
        )
        hz = np.fft.rfftfreq(size, 1 / rate)
        to_bins = [np.interp(hz, frequencies(rate), row) for row in np.eye(envelopes.shape[1])]
        power = rate * np.exp(2 * (envelopes @ np.array(to_bins)).clip(-40, 40))
        f0 = np.where(f0 > 0, f0.clip(*F0_RANGE_HZ), 0)
        made: Doubles = pyworld.synthesize(
            f0.astype(np.float64), power, noise, rate, 1000 * hop / rate
        )
        return made

    return vocode(vocoder, rate, audio, sample_rate)
