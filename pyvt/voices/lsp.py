"""The `lsp` method: a vocal-tract ratio, then a line for each line spectral pair.

Two speakers have different numbers of formants in the band, so LSP number k is not the same
resonance in both, and lines alone move formants the wrong way. After the warp it is.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from pyvt import _checks
from pyvt._checks import Doubles, Floats
from pyvt._native.lsp_mapping import LspConversion, LspMeter
from pyvt._native.node import Parameters
from pyvt._native.transform import Transform
from pyvt.analysis import _grid
from pyvt.engine import Plan
from pyvt.voices.corpus import Corpus
from pyvt.voices.model import Model, Progress, Settings, Speakers, check_shape
from pyvt.voices.tract import tract_ratio, voiced_envelopes, warp_matrix

if TYPE_CHECKING:
    from pyvt.voices.lsp_paper import LspPaperSettings

ORDERS = range(2, 25)  # the envelope's grid resolves no more
DOWNWARD_REACH = 1.35  # a high voice's sparse harmonics hide its formants, so a filter falls short
TILT_ORDER = 4  # of the mel-cepstra that one sentence's mean spectrum can be trusted for
MOST_TILT = 3  # nepers, 26 dB
SHARPENED = 4, 18  # mel-cepstra over which sharpening sets in, as the blur does
LINE_PRIOR_FRAMES = 1000  # about three sentences' voicing, for which the lines change nothing


@dataclass(frozen=True, eq=False)
class LspModel(Model):
    """See csrc/lsp_mapping.pyx."""

    kind = method = "lsp"

    speakers: Speakers
    ratio: float
    sharpening: float
    lines: Doubles
    tilt: Floats

    def __post_init__(self) -> None:
        _checks.number("ratio", self.ratio, 0.5, 2)
        _checks.number("sharpening", self.sharpening, 0, 1)
        check_shape("lines", self.lines, 2, ORDERS)
        check_shape("tilt", self.tilt, self.speakers.band)
        _checks.number("tilt", np.abs(self.tilt).max(), 0, MOST_TILT)

    def transform(self, plan: Plan, parameters: Parameters) -> Transform:
        grid = _grid.frequencies(16_000)[: self.speakers.band]
        points, band = len(plan.frequencies), min(len(grid), _grid.usable_points(plan.sample_rate))
        reach = DOWNWARD_REACH if self.ratio < 1 else 1
        warp = _sharpened(warp_matrix(self.ratio**reach, grid), self.sharpening)
        return LspConversion(
            parameters, self.speakers, points, band, grid, warp, self.lines, self.tilt
        )


@dataclass(frozen=True, kw_only=True)
class LspSettings(Settings):
    """Options of the `lsp` method, which changes gender from as little as one sentence pair.

    Parameters
    ----------
    order
        Of linear prediction, from 2 to 24.
    sharpening
        From 0 to 1: how much to deepen the formants, which measuring and warping blur.

    Examples
    --------
    >>> voice = pyvt.train("alice/", "bob/", method=pyvt.LspSettings(sharpening=0.3))
    """

    order: int = 18
    sharpening: float = 0.5

    def __post_init__(self) -> None:
        _checks.integer("order", self.order, ORDERS[0], ORDERS[-1])
        _checks.number("sharpening", self.sharpening, 0, 1)

    @staticmethod
    def paper(**variants: Any) -> "LspPaperSettings":
        """The method as published. `LspPaperSettings` lists the variants."""
        from pyvt.voices.lsp_paper import LspPaperSettings

        return LspPaperSettings(**variants)

    def fit(self, corpus: Corpus, progress: Progress) -> Model:
        progress("fitting", 0, 1)
        band = corpus.speakers.band
        grid = _grid.frequencies(16_000)[:band]
        source, target = voiced_envelopes(corpus)
        ratio = tract_ratio(source, target, corpus.speakers)
        warped = source @ warp_matrix(ratio, grid)
        to_cepstra, from_cepstra = _grid.cepstral_basis(band, TILT_ORDER)
        gap = (target - warped).mean(axis=0) @ to_cepstra[:, 1:] @ from_cepstra[1:]
        tilt = gap.clip(-MOST_TILT, MOST_TILT).astype(np.float32)
        meter = LspMeter(grid, int(self.order))
        lines = _lines(meter.track(warped), meter.track(target - tilt))
        progress("fitting", 1, 1)
        return LspModel(corpus.speakers, ratio, float(self.sharpening), lines, tilt)


def _sharpened(warp: Floats, amount: float) -> Floats:
    """`warp`, moving the formants as sharp as they really are, and leaving them sharper."""
    to_cepstra, from_cepstra = _grid.cepstral_basis(len(warp), len(warp) // 2)
    shares = np.interp(np.arange(len(from_cepstra)), SHARPENED, [0, amount])
    detail = (to_cepstra * shares) @ from_cepstra
    moved_detail = detail @ warp - detail
    sharpened: Floats = (warp + moved_detail + warp @ detail).astype(np.float32)
    return sharpened


def _lines(x: Doubles, y: Doubles) -> Doubles:
    """Lines that match each LSP's mean and variance. Least squares would flatten the vowels."""
    trust = len(x) / (len(x) + LINE_PRIOR_FRAMES)
    slopes = ((y.std(axis=0) + 1e-3) / (x.std(axis=0) + 1e-3)) ** trust
    means = x.mean(axis=0) + trust * (y - x).mean(axis=0)
    return np.array([means - slopes * x.mean(axis=0), slopes])
