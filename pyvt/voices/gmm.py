"""The `gmm` method: a joint Gaussian mixture from the source's frames to the target's."""

import dataclasses
from dataclasses import dataclass

import numpy as np

from pyvt import _checks
from pyvt._checks import Doubles, Floats
from pyvt._native.mapping import GmmConversion
from pyvt._native.node import Parameters
from pyvt._native.transform import Transform
from pyvt.analysis import _grid
from pyvt.engine import Plan
from pyvt.kernels import Gmm
from pyvt.voices.corpus import Corpus
from pyvt.voices.equaliser import equaliser
from pyvt.voices.model import Model, Progress, Settings, Speakers, check_shape

import os
E = lambda k, d: type(d)(os.environ.get(k, d))
EXTRAS = 3  # after a description's envelope: voicing, log F0 and 1


@dataclass(frozen=True, eq=False)
class GmmModel(Model):
    """See csrc/mapping.pyx. `scatter` is the mean outer product of the source's descriptions."""

    kind = method = "gmm"

    speakers: Speakers
    scatter: Doubles
    encoder: Floats
    lag_hops: int
    gmm: Gmm
    decoder: Floats

    def __post_init__(self) -> None:
        width, dimensions = self.speakers.band + EXTRAS, self.gmm.means.shape[1]
        _checks.integer("lag_hops", self.lag_hops, 1, 16)
        check_shape("scatter", self.scatter, width, width)
        check_shape("encoder", self.encoder, range(1, 17), width, range(1, dimensions))
        outputs = dimensions - self.encoder.shape[2]
        check_shape("decoder", self.decoder, outputs + EXTRAS, self.speakers.band)

    def transform(self, plan: Plan, parameters: Parameters) -> Transform:
        points = len(plan.frequencies)
        regression = self.gmm.regression(self.encoder.shape[2])
        encoder = self.narrowed_encoder(_grid.usable_points(plan.sample_rate))
        return GmmConversion(
            parameters, self.speakers, points, encoder, self.lag_hops, regression, self.decoder
        )

    def narrowed_encoder(self, points: int) -> Floats:
        """For audio that lacks the top of the trained band, which is inferred from the rest."""
        band = self.speakers.band
        if points >= band:
            return self.encoder
        known = np.r_[:points, band : band + EXTRAS]
        ridge = 1e-3 * np.eye(len(known))
        infer = np.linalg.lstsq(self.scatter[np.ix_(known, known)] + ridge, self.scatter[known])[0]
        narrowed: Floats = (infer @ self.encoder).astype(np.float32)
        return narrowed


@dataclass(frozen=True, kw_only=True)
class GmmSettings(Settings):
    """Options of the `gmm` method.

    Parameters
    ----------
    components
        Of the mixture. By default, as many as the speech can support, up to 32.
    order
        Of the target's mel-cepstra.
    iterations
        Of expectation-maximisation.
    variance
        How much of the target's variance to restore, from 0 to 1 and beyond.
    """

    components: int | None = None
    order: int = E("ORDER", 39)
    iterations: int = E("ITER", 10)
    variance: float = E("GV", 1.0)

    def fit(self, corpus: Corpus, progress: Progress) -> Model:
        band = corpus.speakers.band
        lags, lag_hops = E("LAGS", 2), E("LAGHOPS", 2)
        order = min(self.order, band // 2 + 2)
        to_cepstra, from_cepstra = _grid.cepstral_basis(band, order)
        context, target = aligned_frames(corpus, lags, lag_hops)
        xo, do = E("XO", 24), E("DO", 12)
        encoder = np.zeros((lags, band + EXTRAS, xo + 1 + (lags - 1) * (do + 1) + 2), np.float32)
        encoder[0, :band, : xo + 1] = to_cepstra[:, : xo + 1]
        for lag in range(1, lags):
            at = xo + 1 + (lag - 1) * (do + 1)
            encoder[lag - 1, :band, at : at + do + 1] = to_cepstra[:, : do + 1]
            encoder[lag, :band, at : at + do + 1] = -to_cepstra[:, : do + 1]
        encoder[0, band, -2] = encoder[0, band + 1, -1] = 1
        if not E("VF", 1):
            encoder = encoder[:, :, :-2]
        x = context.reshape(len(context), -1) @ encoder.reshape(-1, encoder.shape[2])
        if E("VF", 1):
            x[:, -2] += np.random.default_rng(0).normal(0, 0.3, len(x))
        y = target[:, :band] @ to_cepstra.astype(np.float32)
        components = self.components or int(np.clip(len(x) // E("FPC", 600), 1, E("MAXC", 32)))
        progress("fitting", 0, 2)
        gmm = Gmm.fit(np.hstack([x, y]), components, iterations=self.iterations, prior_frames=E("PRIOR", 60))
        progress("fitting", 1, 2)
        predicted = gmm.regress(x)
        scale = (y.std(axis=0) / (predicted.std(axis=0) + 1e-6)).clip(1, E("GVMAX", 2.5)) ** self.variance
        scale[0] = scale[0] ** E("GV0", 0.0)
        decoder = np.zeros((order + 1 + EXTRAS, band), np.float32)
        decoder[:-EXTRAS] = scale[:, None] * from_cepstra
        decoder[-1] = (y.mean(axis=0) - scale * predicted.mean(axis=0)) @ from_cepstra
        scatter = context[:, 0].T.astype(np.float64) @ context[:, 0] / len(context)
        model = GmmModel(corpus.speakers, scatter, encoder, lag_hops, gmm, decoder)
        for _ in range(E("EQN", 1)):
            model = dataclasses.replace(model, decoder=model.decoder + np.pad(equaliser(model, corpus), [(order + 1, 0), (0, 0)]))
        progress("fitting", 2, 2)
        return model


def aligned_frames(corpus: Corpus, lags: int, lag_hops: int) -> tuple[Floats, Floats]:
    """The source's `(frames, lags, width)` descriptions, and the target's `(frames, width)`."""
    stride = 1 + sum(len(sentence.path) for sentence in corpus.sentences) // E("MOSTF", 40_000)
    contexts, targets = [], []
    for _, source, target, path in corpus.sentences:
        # Where one speaker lingers, the other's frame would be counted many times.
        steps = np.diff(path, axis=0, prepend=-1) > 0
        path = path[steps.all(axis=1) if E("DIAG", 0) else steps[:, 0]]
        pauses = [np.setdiff1d(np.arange(len(take.f0)), take.speech) for take in (source, target)]
        count = min(*map(len, pauses), len(path) // 10)
        quiet = [frames[np.linspace(0, len(frames) - 1, count).astype(int)] for frames in pauses]
        path = np.concatenate([path, np.stack(quiet, axis=1)])[::stride]
        contexts.append(source.rows[(path[:, :1] - lag_hops * np.arange(lags)).clip(0)])
        targets.append(target.rows[path[:, 1]])
    return np.concatenate(contexts), np.concatenate(targets)
