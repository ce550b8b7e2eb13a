"""The `lsp` method as published: Mark Tse, "Voice Transformation", 2003."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.ndimage import median_filter

from pyvt import _checks
from pyvt._checks import Doubles, Floats
from pyvt._native import hop_length
from pyvt.analysis.frames import mono
from pyvt.errors import TrainingError
from pyvt.kernels import lpc_to_lsp, lsp_to_lpc, stabilize_lpc, stabilize_lsp
from pyvt.voices.corpus.prepare import Corpus
from pyvt.voices.corpus.take import Indices, Take
from pyvt.voices.corpus.tasks import Progress
from pyvt.voices.model import Model, check_shape
from pyvt.voices.papers.lpc_vocoder import FRAME, PITCH_POWERS, SAMPLE_RATE, SHORTEST_PERIOD, Speech
from pyvt.voices.papers.offline import resample, vocode
from pyvt.voices.settings import Settings

EXCITATIONS = "pulses", "psola"
MEDIAN_FRAMES = 3  # of the mapped filters; the paper gives no length
LEAST_GAP = 0.01  # radians, 13 Hz: reflected roots may lie almost on the circle
PERIODS = SHORTEST_PERIOD // 2, 2 * FRAME  # samples: where a mapped period is held


@dataclass(frozen=True, eq=False)
class LspPaperModel(Model):
    """Each line is an intercept and a slope: `lsp_lines` in radians, `period_line` in samples."""

    kind, method = "lsp-paper", "lsp"

    lsp_lines: Doubles
    period_line: Doubles
    pitch_tracker: str
    excitation: str

    def __post_init__(self) -> None:
        check_shape("lsp_lines", self.lsp_lines, 2, range(2, 33))
        check_shape("period_line", self.period_line, 2)
        _checks.choice("pitch_tracker", self.pitch_tracker, PITCH_POWERS)
        _checks.choice("excitation", self.excitation, EXCITATIONS)

    def render(self, audio: Floats, sample_rate: int, amount: float) -> Floats:
        return vocode(
            lambda samples: self._convert(samples, amount), SAMPLE_RATE, audio, sample_rate
        )

    def _convert(self, samples: Doubles, amount: float) -> Doubles:
        speech = Speech.analyse(samples, self.lsp_lines.shape[1], self.pitch_tracker)
        lsp = _follow(self.lsp_lines, lpc_to_lsp(speech.predictors), amount).clip(0, np.pi)
        lsp = median_filter(lpc_to_lsp(stabilize_lpc(lsp_to_lpc(lsp))), (MEDIAN_FRAMES, 1))
        predictors = lsp_to_lpc(stabilize_lsp(lsp, min_gap=LEAST_GAP))
        periods = _follow(self.period_line, speech.periods, amount).clip(*PERIODS)
        return speech.synthesise(predictors, periods * (speech.periods > 0), self.excitation)


@dataclass(frozen=True, kw_only=True)
class LspPaperSettings(Settings):
    """The paper's `lsp` method and its variants, from `LspSettings.paper()`. Offline only.

    Parameters
    ----------
    order
        Of linear prediction, from 2 to 32.
    maps
        "filter", "pitch" or "both".
    excitation
        "pulses" and noise, or "psola" of the residual and noise.
    pitch_tracker
        "cepstrum" or "autocorrelation".
    pitch_mapping
        A line through the periods by "regression", or the "ratio" of their means.
    unit_slope, bias, least_period
        The author's remedies for a target with a lower pitch than the source: each LSP's slope is
        1, its intercept is lowered by `bias` radians, and the mean period is at least
        `least_period` samples at 8 kHz. `False`, 0 and 0 turn them off.
    """

    order: int = 12
    maps: Literal["filter", "pitch", "both"] = "both"
    excitation: Literal["pulses", "psola"] = "pulses"
    pitch_tracker: Literal["cepstrum", "autocorrelation"] = "cepstrum"
    pitch_mapping: Literal["regression", "ratio"] = "regression"
    unit_slope: bool = True
    bias: float = 0.01
    least_period: float = 75

    def __post_init__(self) -> None:
        _checks.integer("order", self.order, 2, 32)
        _checks.choice("maps", self.maps, ("filter", "pitch", "both"))
        _checks.choice("excitation", self.excitation, EXCITATIONS)
        _checks.choice("pitch_tracker", self.pitch_tracker, PITCH_POWERS)
        _checks.choice("pitch_mapping", self.pitch_mapping, ("regression", "ratio"))
        _checks.number("bias", self.bias, -0.5, 0.5)
        _checks.number("least_period", self.least_period, 0, FRAME)

    def fit(self, corpus: Corpus, progress: Progress) -> Model:
        aligned = []
        for done, (_, source, target, path) in enumerate(corpus.sentences, 1):
            aligned.append([self._frames(source, path[:, 0]), self._frames(target, path[:, 1])])
            progress("fitting", done, len(corpus.sentences))
        x, y = np.concatenate(aligned, axis=1)
        downward = corpus.speakers.target_log_f0 < corpus.speakers.source_log_f0
        return LspPaperModel(
            self._lsp_lines(x[:, 1:], y[:, 1:], downward),
            self._period_line(x[:, 0], y[:, 0], downward),
            self.pitch_tracker,
            self.excitation,
        )

    def _frames(self, take: Take, hops: Indices) -> Doubles:
        """The period, then the LSPs, of the vocoder's frame at each of the take's `hops`."""
        audio, rate = take.recording.load()
        samples = resample(mono(audio, rate), rate, SAMPLE_RATE)
        frames = hops * hop_length(rate) * SAMPLE_RATE // (rate * FRAME)
        speech = Speech.analyse(samples, int(self.order), self.pitch_tracker)
        return np.column_stack([speech.periods, lpc_to_lsp(speech.predictors)])[frames]

    def _lsp_lines(self, x: Doubles, y: Doubles, downward: bool) -> Doubles:
        if self.maps == "pitch":
            return np.outer([0, 1], np.ones(x.shape[1]))
        lines = _least_squares(x, y)
        if downward and self.unit_slope:
            lines[0], lines[1] = (y - x).mean(axis=0), 1
        lines[0] -= self.bias * downward
        return lines

    def _period_line(self, x: Doubles, y: Doubles, downward: bool) -> Doubles:
        if self.maps == "filter":
            return np.array([0.0, 1.0])
        voiced = (x > 0) & (y > 0)
        if not voiced.any():
            raise TrainingError(
                "the paper's voicing rules find no frame that both speakers voice: "
                'give more speech, or use method="lsp"'
            )
        x, y = x[voiced], y[voiced]
        by_ratio = self.pitch_mapping == "ratio"
        line = np.array([0, y.mean() / x.mean()]) if by_ratio else _least_squares(x, y)
        return line * max(1, self.least_period * downward / y.mean())


def _least_squares(x: Doubles, y: Doubles) -> Doubles:
    centred = x - x.mean(axis=0)
    slopes = (centred * y).sum(axis=0) / ((centred**2).sum(axis=0) + 1e-6)
    return np.array([y.mean(axis=0) - slopes * x.mean(axis=0), slopes])


def _follow(line: Doubles, x: Doubles, amount: float) -> Doubles:
    moved: Doubles = x + amount * (line[0] + line[1] * x - x)
    return moved
