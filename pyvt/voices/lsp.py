"""The `lsp` method: a vocal-tract ratio, then a line for each line spectral pair."""

import dataclasses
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
from pyvt.kernels import dfw
from pyvt.voices.corpus import Corpus
from pyvt.voices.equaliser import equaliser
from pyvt.voices.model import Model, Progress, Settings, Speakers, check_shape

if TYPE_CHECKING:
    from pyvt.voices.lsp_paper import LspPaperSettings
import os

E = lambda k, d: type(d)(os.environ.get(k, d))
RATIOS = np.geomspace(1 / 1.35, 1.35, 61)
KNEE = 0.75


@dataclass(frozen=True, eq=False)
class LspModel(Model):
    kind = method = "lsp"

    speakers: Speakers
    ratio: float
    lines: Doubles
    equaliser: Floats

    def transform(self, plan: Plan, parameters: Parameters) -> Transform:
        grid = _grid.frequencies(16_000)[: self.speakers.band]
        band = min(len(grid), _grid.usable_points(plan.sample_rate))
        return LspConversion(
            parameters,
            self.speakers,
            len(plan.frequencies),
            band,
            grid,
            _knots(self.ratio, grid),
            self.lines,
            self.equaliser,
        )


@dataclass(frozen=True, kw_only=True)
class LspSettings(Settings):
    order: int = 18

    @staticmethod
    def paper(**variants: Any) -> "LspPaperSettings":
        from pyvt.voices.lsp_paper import LspPaperSettings

        return LspPaperSettings(**variants)

    def fit(self, corpus: Corpus, progress: Progress) -> Model:
        sp = corpus.speakers
        band = sp.band
        grid = _grid.frequencies(16_000)[:band]
        x = np.concatenate([s.source.rows[s.path[:, 0]] for s in corpus.sentences])
        y = np.concatenate([s.target.rows[s.path[:, 1]] for s in corpus.sentences])
        v = x[:, band] * y[:, band] > 0
        x, y = x[v, :band], y[v, :band]
        basis = _grid.cepstral_basis(band, 24)[0][:, E("C0", 3) :]

        def miss(r):
            d = (_warp(x, r, grid) - y) @ basis
            return np.linalg.norm(d - E("MR", 1.0) * d.mean(0), axis=1).mean()

        found = RATIOS[np.argmin([miss(r) for r in RATIOS])]
        prior = np.exp(E("PE", 0.3) * (sp.target_log_f0 - sp.source_log_f0))
        w = E("PW", 0.0)
        ratio = float(found ** (1 - w) * prior**w)
        print(
            f"[{found:.2f} {prior:.2f} {np.exp(sp.source_log_f0):.0f}>{np.exp(sp.target_log_f0):.0f} {sp.spread:.2f}]",
            end="",
        ) if E("V", 0) else 0
        meter = LspMeter(grid, E("LO", 18))
        a, b = meter.track(_warp(x, ratio, grid)), meter.track(np.ascontiguousarray(y))
        slopes = (b.std(0) / a.std(0)) ** E("SL", 1.0)
        lines = np.array(
            [a.mean(0) + E("IC", 1.0) * (b.mean(0) - a.mean(0)) - slopes * a.mean(0), slopes]
        )
        model = LspModel(sp, ratio, lines, np.zeros((2, band), np.float32))
        if E("LE", 1.0):
            e = equaliser(model, corpus) * E("LE", 1.0)
            model = dataclasses.replace(
                model, equaliser=np.array([e[2] * E("LEU", 1.0), e[2] + e[0]])
            )
        return model


def _knots(ratio: float, grid: Doubles) -> Floats:
    knee = KNEE * grid[-1] / max(1, ratio)
    return np.array([[knee], [knee * ratio]], np.float32)


def _warp(envelopes: Floats, ratio: float, grid: Doubles) -> Floats:
    return dfw(envelopes, *_knots(ratio, grid), 16000, grid_hz=grid)
