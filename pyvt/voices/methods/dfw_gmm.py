"""The `dfw-gmm` method: `gmm`, learnt on a target whose formants were moved to the source's.

Measured formants train a second mixture. The target is then equalised by that mixture's
predictions, not by the measurements, so that the reverse warp undoes it exactly.
"""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from pyvt import _blocks, _checks
from pyvt._checks import Floats
from pyvt._native import FORMANTS, PredictedWarp
from pyvt.analysis.grid import band_hz, cepstral_basis
from pyvt.kernels import Gmm
from pyvt.voices.corpus import formant_warp
from pyvt.voices.corpus.formant_tracks import FormantOptions
from pyvt.voices.corpus.prepare import Corpus
from pyvt.voices.methods.gmm import Detour, GmmModel, GmmSettings
from pyvt.voices.model import check_shape

if TYPE_CHECKING:
    from pyvt.voices.papers.gmm_paper import DfwGmmPaperSettings

FORMANT_INPUTS = 13  # leading mel-cepstra that predict formants: more make the warp jitter
FRAMES_PER_COMPONENT = 1000  # of the formant mixture: five seconds
MOST_FRAMES = 20_000  # that it is fitted to
SOFTENING = 3.0  # widens its components, so that the warp glides from one to the next
WARP_LOSS = 0.1  # more variance to restore: a moving warp's detail is smoothed away again
OVERSAMPLING = 2  # of the envelope while it is warped: interpolation blurs the formants


@dataclass(frozen=True, eq=False)
class FormantWarp:
    """`gmm` maps the source's first mel-cepstra to its formants and the target's, in kHz. `mean` is
    the mean of the main mixture's outputs, which no warp moves."""

    gmm: Gmm
    mean: Floats

    def __post_init__(self) -> None:
        check_shape(
            "a mean of the formant mixture", self.gmm.means[0], FORMANT_INPUTS + 2 * FORMANTS
        )

    def block(self, band: int) -> bytes:
        grid = band_hz(band, OVERSAMPLING)
        basis = cepstral_basis(band, len(self.mean) - 1, oversampling=OVERSAMPLING)
        return b"".join(
            [
                self.gmm.regression_block(FORMANT_INPUTS),
                _blocks.ints(len(grid), len(self.mean)),
                _blocks.doubles(formant_warp.PEAK_WIDTH_HZ),
                _blocks.floats(grid, self.mean, *basis),
            ]
        )


@dataclass(frozen=True, eq=False)
class DfwGmmModel(GmmModel):
    """See csrc/transforms/predicted_warp.pyx."""

    kind = method = "dfw-gmm"

    warp: FormantWarp

    def __post_init__(self) -> None:
        super().__post_init__()
        inputs, band = self.encoder.shape[2], self.speakers.band
        _checks.integer("the number of inputs", inputs, FORMANT_INPUTS, self.gmm.means.shape[1])
        outputs = _checks.integer(
            "the number of outputs", self.gmm.means.shape[1] - inputs, 1, band
        )
        check_shape("the mean mel-cepstrum", self.warp.mean, outputs)

    def block(self) -> bytes:
        return super().block() + self.warp.block(self.speakers.band)


@dataclass(frozen=True, kw_only=True)
class DfwGmmSettings(FormantOptions, GmmSettings):
    """Options of the `dfw-gmm` method: those of `GmmSettings`, and these.

    Parameters
    ----------
    formants
        Where training gets formants: "native", "praat" (with the extra `praat`), or a function.
        That is given each recording, with its `.name` and `.load()`, and returns a
        `pyvt.analysis.Formants` at any times, with 0 or NaN for what is unknown.
    formant_components
        The most components of the mixture that predicts formants.

    Examples
    --------
    >>> voice = pyvt.train("alice/", "bob/", method=pyvt.DfwGmmSettings(formants="praat"))
    """

    variance: float = GmmSettings.variance + WARP_LOSS

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_formant_options()

    @staticmethod
    def paper(**options: Any) -> "DfwGmmPaperSettings":
        """The paper's system FREQ. `DfwGmmPaperSettings` lists the options."""
        from pyvt.voices.papers.gmm_paper import DfwGmmPaperSettings

        return DfwGmmPaperSettings(**options)

    def _detour(self, corpus: Corpus, to_inputs: Floats, outputs: Floats) -> Detour:
        frames = formant_warp.aligned_frames(corpus, self.formants, MOST_FRAMES)
        found = formant_warp.equalise(*frames)
        khz = np.hstack([found.source_formants[:, 0], found.target_formants[:, 0]]) / 1000
        joint = np.hstack([frames.source @ to_inputs[:, :FORMANT_INPUTS], khz])
        if found.kept.any():  # None is kept if both speakers are the same.
            joint = joint[found.kept]
        components = min(self.formant_components, 1 + len(joint) // FRAMES_PER_COMPONENT)
        gmm = Gmm.fit(joint, components, prior_frames=FRAMES_PER_COMPONENT, jobs=corpus.jobs)
        softened = Gmm(gmm.weights, gmm.means, SOFTENING * gmm.covariances)
        warp = FormantWarp(softened, outputs.mean(axis=0))
        move = PredictedWarp(warp.block(corpus.speakers.band)).move
        there, back = partial(move, to_target=False), partial(move, to_target=True)
        return Detour(1, there, back, partial(DfwGmmModel, warp=warp))
