"""ORIG and FREQ, the two systems of "Reducing one-to-many problem in Voice Conversion by
equalizing the formant locations using dynamic frequency warping", as published."""

from dataclasses import dataclass

import numpy as np

from pyvt import _checks, analysis
from pyvt._checks import Doubles, Floats
from pyvt._native import FORMANTS, line_shifts
from pyvt.analysis.grid import cepstral_basis
from pyvt.errors import TrainingError
from pyvt.kernels import Gmm
from pyvt.voices.corpus.formant_tracks import FormantOptions, in_order
from pyvt.voices.corpus.formant_warp import (
    aligned_envelopes,
    aligned_frames,
    equalise_as_published,
    warp,
)
from pyvt.voices.corpus.prepare import Corpus
from pyvt.voices.corpus.tasks import Progress
from pyvt.voices.model import Model, Speakers, check_shape
from pyvt.voices.papers.offline import amplitudes
from pyvt.voices.papers.world_vocoder import resynthesise
from pyvt.voices.settings import Settings

SAMPLE_RATE = 16_000
MOST_ORDER = 48
PRIOR_FRAMES = 1  # plain EM, but for just enough shrinkage to keep a small component invertible
FORMANT_UNIT_HZ = 1000  # brings formants to the scale of mel-cepstra


@dataclass(frozen=True, eq=False)
class GmmPaperModel(Model):
    """`gmm` is over the source's and the target's mel-cepstra, without the level."""

    kind, method = "gmm-paper", "gmm"

    speakers: Speakers
    order: int
    alpha: float
    gmm: Gmm

    def __post_init__(self) -> None:
        _checks.integer("order", self.order, 1, MOST_ORDER)
        _checks.number("alpha", self.alpha, 0, 0.6)
        check_shape("a mean of gmm", self.gmm.means[0], 2 * self.order)

    def render(self, audio: Floats, sample_rate: int, amount: float) -> Floats:
        speakers, band = self.speakers, self.speakers.band

        def convert(signal: Floats) -> tuple[Floats, Floats, Floats]:
            heard = analysis.envelope(
                signal, SAMPLE_RATE, min_hz=speakers.min_hz, max_hz=speakers.max_hz
            )
            envelopes = heard.log_amplitude[:, :band]
            wanted = self.predict(_cepstra(envelopes, self.order, self.alpha)).clip(-30, 30)
            wanted += np.log(amplitudes(envelopes) / amplitudes(wanted))[:, None]
            above = heard.log_amplitude.shape[1] - band
            change = np.pad(wanted - envelopes, [(0, 0), (0, above)], "edge")
            rise = line_shifts(speakers, np.log2(heard.f0.clip(1)))
            return heard.f0, heard.f0 * 2 ** (amount * rise), heard.log_amplitude + amount * change

        return resynthesise(convert, SAMPLE_RATE, audio, sample_rate)

    def predict(self, cepstra: Floats) -> Floats:
        """The target's envelopes, at no particular level."""
        basis = cepstral_basis(self.speakers.band, self.order, self.alpha)[1]
        envelopes: Floats = self.gmm.regress(cepstra) @ basis[1:].astype(np.float32)
        return envelopes


@dataclass(frozen=True, eq=False)
class DfwGmmPaperModel(GmmPaperModel):
    """`gmm` maps to the equalised target. `formant_gmm` maps to both speakers' formants."""

    kind, method = "dfw-gmm-paper", "dfw-gmm"

    formant_gmm: Gmm

    def __post_init__(self) -> None:
        super().__post_init__()
        check_shape("a mean of formant_gmm", self.formant_gmm.means[0], self.order + 4 * FORMANTS)

    def predict(self, cepstra: Floats) -> Floats:
        formants = self.formant_gmm.regress(cepstra).astype(np.float64) * FORMANT_UNIT_HZ
        source, target = formants.reshape(-1, 2, 2, FORMANTS).swapaxes(0, 1)
        return warp(super().predict(cepstra), in_order(source), in_order(target))


@dataclass(frozen=True, kw_only=True)
class GmmPaperSettings(Settings):
    """The paper's baseline ORIG, from `GmmSettings.paper()`. Offline only, through WORLD.

    Parameters
    ----------
    components
        Of the joint mixture.
    order, alpha
        Of the mel-cepstra.
    iterations
        Of expectation-maximisation.
    """

    components: int = 32
    order: int = 39
    alpha: float = 0.42
    iterations: int = 20

    def __post_init__(self) -> None:
        _checks.integer("components", self.components, 1, 256)
        _checks.integer("order", self.order, 1, MOST_ORDER)
        _checks.number("alpha", self.alpha, 0, 0.6)
        _checks.integer("iterations", self.iterations, 0, 1000)

    def fit(self, corpus: Corpus, progress: Progress) -> Model:
        progress("fitting", 0, 1)
        gmm = self._mixture(self.components, *map(self._cepstra, aligned_envelopes(corpus)))
        progress("fitting", 1, 1)
        return GmmPaperModel(corpus.speakers, int(self.order), float(self.alpha), gmm)

    def _cepstra(self, envelopes: Floats) -> Floats:
        return _cepstra(envelopes, int(self.order), self.alpha)

    def _mixture(self, components: int, x: Floats, y: Floats | Doubles) -> Gmm:
        joint = np.hstack([x, y])
        return Gmm.fit(joint, components, iterations=self.iterations, prior_frames=PRIOR_FRAMES)


@dataclass(frozen=True, kw_only=True)
class DfwGmmPaperSettings(FormantOptions, GmmPaperSettings):
    """The paper's system FREQ, from `DfwGmmSettings.paper()`. Offline only, through WORLD.

    It has the options of `GmmSettings.paper()`, and `formants` and `formant_components` as in
    `DfwGmmSettings`.
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_formant_options()

    def fit(self, corpus: Corpus, progress: Progress) -> Model:
        progress("fitting", 0, 1)
        frames = aligned_frames(corpus, self.formants)
        found = equalise_as_published(*frames)
        kept = found.kept
        if not kept.any():
            raise TrainingError(
                "warping brings no frame of the target closer to the source: "
                "check the formants, and that the two speakers differ"
            )
        x = self._cepstra(frames.source[kept])
        formants = np.hstack([found.source_formants, found.target_formants])[kept] / FORMANT_UNIT_HZ
        gmm = self._mixture(self.components, x, self._cepstra(found.target[kept]))
        formant_gmm = self._mixture(self.formant_components, x, formants.reshape(len(x), -1))
        progress("fitting", 1, 1)
        order, alpha = int(self.order), float(self.alpha)
        return DfwGmmPaperModel(corpus.speakers, order, alpha, gmm, formant_gmm)


def _cepstra(envelopes: Floats, order: int, alpha: float) -> Floats:
    basis = cepstral_basis(envelopes.shape[1], order, alpha)[0][:, 1:]
    cepstra: Floats = (envelopes - envelopes.mean(axis=1, keepdims=True)) @ basis.astype(np.float32)
    return cepstra
