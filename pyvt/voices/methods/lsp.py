"""The `lsp` method: a vocal-tract ratio, then a line for each line spectral pair.

Two speakers have different numbers of formants in the band, so LSP number k is not the same
resonance in both, and lines alone move formants the wrong way. After the warp it is.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from pyvt import _blocks, _checks
from pyvt._checks import Doubles, Floats
from pyvt._native import MAX_LSP_ORDER, measure_lsps
from pyvt.analysis.grid import cepstral_basis
from pyvt.voices.corpus.prepare import Corpus
from pyvt.voices.corpus.scaling import warp_matrix
from pyvt.voices.corpus.tasks import Progress
from pyvt.voices.methods.tract import tract_ratio, voiced_envelopes
from pyvt.voices.model import Model, StreamingModel, check_shape
from pyvt.voices.settings import Settings

if TYPE_CHECKING:
    from pyvt.voices.papers.lsp_paper import LspPaperSettings

ORDERS = range(2, MAX_LSP_ORDER + 1)
DOWNWARD_REACH = 1.35  # a high voice's sparse harmonics hide its formants, so a filter falls short
TILT_ORDER = 4  # of the mel-cepstra that one sentence's mean spectrum can be trusted for
MOST_TILT = 3  # nepers, 26 dB
SHARPENED = 4, 18  # mel-cepstra over which sharpening sets in, as the blur does
LINE_PRIOR_FRAMES = 1000  # about three sentences' voicing, for which the lines change nothing


@dataclass(frozen=True, eq=False)
class LspModel(StreamingModel):
    """See csrc/transforms/lsp_mapping.pyx."""

    kind = method = "lsp"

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

    def block(self) -> bytes:
        reach = DOWNWARD_REACH if self.ratio < 1 else 1
        warp = _sharpened(warp_matrix(self.ratio**reach, self.speakers.band), self.sharpening)
        return b"".join(
            [
                super().block(),
                _blocks.ints(self.lines.shape[1]),
                _blocks.floats(warp),
                _blocks.doubles(self.lines),
                _blocks.floats(self.tilt),
            ]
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
        from pyvt.voices.papers.lsp_paper import LspPaperSettings

        return LspPaperSettings(**variants)

    def fit(self, corpus: Corpus, progress: Progress) -> Model:
        progress("fitting", 0, 1)
        band = corpus.speakers.band
        source, target = voiced_envelopes(corpus)
        ratio = tract_ratio(source, target, corpus.speakers)
        warped = source @ warp_matrix(ratio, band)
        to_cepstra, from_cepstra = cepstral_basis(band, TILT_ORDER)
        gap = (target - warped).mean(axis=0) @ to_cepstra[:, 1:] @ from_cepstra[1:]
        tilt = gap.clip(-MOST_TILT, MOST_TILT).astype(np.float32)
        lines = _lines(*(measure_lsps(rows, int(self.order)) for rows in (warped, target - tilt)))
        progress("fitting", 1, 1)
        return LspModel(corpus.speakers, ratio, float(self.sharpening), lines, tilt)


def _sharpened(warp: Floats, amount: float) -> Floats:
    """`warp`, moving the formants as sharp as they really are, and leaving them sharper."""
    to_cepstra, from_cepstra = cepstral_basis(len(warp), len(warp) // 2)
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
