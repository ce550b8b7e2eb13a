"""The `gmm` method: a joint Gaussian mixture from the source's frames to the target's."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from pyvt import _blocks, _checks
from pyvt._checks import Doubles, Floats
from pyvt._native import EXTRAS, MAX_LAGS
from pyvt.analysis.grid import cepstral_basis
from pyvt.kernels import Gmm
from pyvt.voices.corpus.prepare import Corpus
from pyvt.voices.corpus.scaling import warp_matrix
from pyvt.voices.corpus.take import Indices
from pyvt.voices.corpus.tasks import Progress
from pyvt.voices.methods.equaliser import equaliser
from pyvt.voices.methods.tract import tract_ratio, voiced_envelopes
from pyvt.voices.model import Model, StreamingModel, check_shape
from pyvt.voices.settings import Settings

if TYPE_CHECKING:
    from pyvt.voices.papers.gmm_paper import GmmPaperSettings

M = TypeVar("M", bound="GmmModel")

LAG_HOPS = 3  # back to the frame from which change is measured; the mapping never looks ahead
DELTA_ORDER = 12  # of the mel-cepstra whose change is an input
# Scales matter only to the first division into components, which should follow the target's sounds.
TARGET_WEIGHT, LEVEL_WEIGHT = 2.0, 0.4
VOICING_BLUR = 0.3
PAUSE_SHARE = 0.1  # of the frames: enough to learn the target's silence
MOST_FRAMES = 60_000  # five minutes of speech: it bounds time and memory
FRAMES_PER_COMPONENT, MOST_COMPONENTS = 200, 96
POOLED_FRAMES = 300  # the weight of the pooled covariance in each component's
WARP_PRIOR = 1.2  # the weight of the warp against one sentence's own statistics
MOST_STRETCH = 2.5  # of a coefficient: beyond it, the mapping predicts only noise


@dataclass(frozen=True, eq=False)
class GmmModel(StreamingModel):
    """See csrc/transforms/gmm_mapping.pyx."""

    kind = method = "gmm"

    scatter: Doubles
    encoder: Floats
    lag_hops: int
    gmm: Gmm
    decoder: Floats
    contrast: float

    def __post_init__(self) -> None:
        width, dimensions = self.speakers.band + EXTRAS, self.gmm.means.shape[1]
        _checks.integer("lag_hops", self.lag_hops, 1, MAX_LAGS)
        _checks.number("contrast", self.contrast, 0, 2)
        check_shape("scatter", self.scatter, width, width)
        check_shape("encoder", self.encoder, range(1, MAX_LAGS + 1), width, range(1, dimensions))
        outputs = dimensions - self.encoder.shape[2]
        check_shape("decoder", self.decoder, outputs + EXTRAS, self.speakers.band)

    def block(self) -> bytes:
        lags, _, inputs = self.encoder.shape
        return b"".join(
            [
                super().block(),
                _blocks.ints(lags, self.lag_hops),
                _blocks.doubles(self.contrast),
                self.gmm.regression_block(inputs),
                _blocks.floats(self.encoder, self.decoder),
                _blocks.doubles(self.scatter),
            ]
        )


class Detour(NamedTuple):
    """The form in which the mixture learns the target, where its formants are `ratio` times the
    source's. `there` and `back` map `(inputs, outputs)`, and `model` makes a model that goes back.
    """

    ratio: float
    there: Callable[[Floats, Floats], Floats] = lambda inputs, outputs: outputs
    back: Callable[[Floats, Floats], Floats] = lambda inputs, outputs: outputs
    model: Callable[..., GmmModel] = GmmModel


@dataclass(frozen=True, kw_only=True)
class GmmSettings(Settings):
    """Options of the `gmm` method.

    Parameters
    ----------
    components
        Of the mixture. By default, as many as the speech can support, up to 96.
    order
        Of the mel-cepstra, from 12 to 39.
    iterations
        Of expectation-maximisation.
    variance
        From 0 to 2: how much of the target's variance to restore.
    contrast
        From 0 to 2: how much to deepen the valleys between formants.

    Examples
    --------
    >>> voice = pyvt.train("alice/", "bob/", method=pyvt.GmmSettings(components=16))
    """

    components: int | None = None
    order: int = 39
    iterations: int = 6
    variance: float = 1.0
    contrast: float = 1.3

    def __post_init__(self) -> None:
        if self.components is not None:
            _checks.integer("components", self.components, 1, 256)
        _checks.integer("order", self.order, DELTA_ORDER, 39)
        _checks.integer("iterations", self.iterations, 0, 1000)
        _checks.number("variance", self.variance, 0, 2)
        _checks.number("contrast", self.contrast, 0, 2)

    @staticmethod
    def paper(**options: Any) -> "GmmPaperSettings":
        """The paper's baseline ORIG. `GmmPaperSettings` lists the options."""
        from pyvt.voices.papers.gmm_paper import GmmPaperSettings

        return GmmPaperSettings(**options)

    def fit(self, corpus: Corpus, progress: Progress) -> Model:
        progress("fitting", 0, 2)
        model = self.mapping(corpus, *aligned_frames(corpus, training_paths(corpus)))
        progress("fitting", 1, 2)
        model = equalised(model, corpus)
        progress("fitting", 2, 2)
        return model

    def mapping(self, corpus: Corpus, context: Floats, target: Floats) -> GmmModel:
        """The model that leads from `aligned_frames`'s first result to its second."""
        band = corpus.speakers.band
        order = min(int(self.order), band // 2 + 2)
        to_cepstra, from_cepstra = cepstral_basis(band, order)
        scales = np.append(LEVEL_WEIGHT, np.ones(order)) * TARGET_WEIGHT
        to_target, from_target = to_cepstra * scales, from_cepstra / scales[:, None]
        encoder = _encoder(to_cepstra)
        x = context.reshape(len(context), -1) @ encoder.reshape(-1, encoder.shape[2])
        # Voicing is 0 or 1, and would otherwise split every component in two.
        x[:, -2] += VOICING_BLUR * (-1) ** np.arange(len(x))
        y = target[:, :band] @ to_target.astype(np.float32)
        components = self.components or min(1 + len(x) // FRAMES_PER_COMPONENT, MOST_COMPONENTS)
        detour = self._detour(corpus, encoder[0, :band], y)
        gmm = Gmm.fit(
            np.hstack([x, detour.there(x, y)]),
            components,
            iterations=self.iterations,
            prior_frames=POOLED_FRAMES,
            jobs=corpus.jobs,
        )
        warp = warp_matrix(detour.ratio, band)
        gmm = _with_prior(gmm, x, encoder[0, :band, : order + 1], warp @ to_target, corpus.scarcity)

        # A conditional mean varies less than the target does, which sounds muffled.
        sample = x[::3].copy()
        predicted = detour.back(sample, gmm.regress(sample))
        stretch = (y.std(axis=0) / (predicted.std(axis=0) + 1e-6)).clip(1, MOST_STRETCH)
        stretch **= self.variance
        decoder = np.zeros((order + 1 + EXTRAS, band), np.float32)
        decoder[:-EXTRAS] = stretch[:, None] * from_target
        decoder[-1] = (y.mean(axis=0) - stretch * predicted.mean(axis=0)) @ from_target
        newest = context[::3, 0].astype(np.float64)
        scatter = newest.T @ newest / len(newest)
        contrast = float(self.contrast)
        return detour.model(corpus.speakers, scatter, encoder, LAG_HOPS, gmm, decoder, contrast)

    def _detour(self, corpus: Corpus, to_inputs: Floats, outputs: Floats) -> Detour:
        """`to_inputs` maps an envelope to the mixture's inputs, its mel-cepstra first."""
        return Detour(tract_ratio(*voiced_envelopes(corpus), corpus.speakers))


def training_paths(corpus: Corpus) -> list[Indices]:
    """For each sentence, the `(steps, 2)` frames to train on: its speech, and some pauses."""
    paths = []
    for _, source, target, path in corpus.sentences:
        # Where the target lingers, the source's frame would be counted many times.
        speech = path[np.diff(path[:, 0], prepend=-1) > 0]
        count = min(len(source.pauses), len(target.pauses), int(PAUSE_SHARE * len(speech)))
        pauses = [t.pauses[np.arange(count) * len(t.pauses) // count] for t in (source, target)]
        paths.append(np.concatenate([speech, np.stack(pauses, axis=1)]))
    stride = 1 + sum(map(len, paths)) // MOST_FRAMES
    return [path[::stride] for path in paths]


def aligned_frames(corpus: Corpus, paths: list[Indices]) -> tuple[Floats, Floats]:
    """The source's descriptions now and earlier, `(frames, 2, width)`, and the target's."""
    pairs = list(zip(corpus.sentences, paths, strict=True))
    return (
        np.concatenate([s.source.rows[(path[:, :1] - [0, LAG_HOPS]).clip(0)] for s, path in pairs]),
        np.concatenate([s.target.rows[path[:, 1]] for s, path in pairs]),
    )


def equalised(model: M, corpus: Corpus) -> M:
    """The model with the target's long-term spectrum, as measured on the engine's own output."""
    voiced, unvoiced = equaliser(model, corpus)
    decoder = model.decoder.copy()
    decoder[-EXTRAS] += voiced - unvoiced
    decoder[-1] += unvoiced
    return dataclasses.replace(model, decoder=decoder)


def _encoder(to_cepstra: Doubles) -> Floats:
    """From two descriptions to mel-cepstra, the change of the low ones, voicing and log F0."""
    band, count = to_cepstra.shape
    encoder = np.zeros((2, band + EXTRAS, count + DELTA_ORDER + 3), np.float32)
    encoder[0, :band, :count] = to_cepstra
    encoder[0, :band, count:-2] = to_cepstra[:, : DELTA_ORDER + 1]
    encoder[1, :band, count:-2] = -to_cepstra[:, : DELTA_ORDER + 1]
    encoder[0, band, -2] = encoder[0, band + 1, -1] = 1
    encoder[:, :, [0, count]] *= LEVEL_WEIGHT
    return encoder


def _with_prior(gmm: Gmm, x: Floats, to_source: Floats, to_target: Doubles, scarcity: float) -> Gmm:
    """Draw each component's regression towards the vocal-tract warp.

    This is what frames would add whose inputs vary independently and whose targets are the warped
    inputs. It matters only with a sentence or two, which can't fill a full covariance.
    """
    inputs = x.shape[1]
    guess = np.zeros((inputs, to_target.shape[1]))
    guess[: to_source.shape[1]] = np.linalg.pinv(to_source) @ to_target
    frames = np.hstack([np.eye(inputs), guess]) * x.std(axis=0)[:, None]
    share = WARP_PRIOR * scarcity
    return Gmm(gmm.weights, gmm.means, gmm.covariances + share * frames.T @ frames)
