"""The report's pictures, each as a data URL."""

import io
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from pyvt import analysis
from pyvt._checks import Doubles, Floats
from pyvt._extras import import_extra
from pyvt.evaluation.pages import data_url

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH_INCHES, DOTS_PER_INCH = 11, 110
WINDOW_S = 0.02  # of a spectrogram: shows a woman's harmonics and still parts the syllables
RANGE_DB = 70  # of a spectrogram, below its loudest point
TOP_KHZ = 8
COLOURS = "#1f5fae", "#c2571a", "#2d7d46"


def sentence(takes: Mapping[str, tuple[Floats, int]]) -> str:
    """Each take's spectrogram above its pitch track."""
    from scipy.signal import spectrogram

    figure = _figure(4)
    above, below = figure.subplots(2, len(takes), sharex="col", sharey="row", height_ratios=[2, 1])
    for take, picture, track, colour in zip(takes.values(), above, below, COLOURS, strict=True):
        audio, sample_rate = take
        window = round(WINDOW_S * sample_rate)
        padded = np.pad(audio, window // 2)
        hz, _, power = spectrogram(padded, sample_rate, "hann", window, window * 3 // 4)
        db = 10 * np.log10(power + 1e-20)
        picture.imshow(
            db - db.max(),
            "magma",
            vmin=-RANGE_DB,
            origin="lower",
            aspect="auto",
            extent=(0, len(audio) / sample_rate, 0, hz[-1] / 1000),
        )
        pitch = analysis.pitch(audio, sample_rate)
        track.plot(pitch.times, np.where(pitch.f0 > 0, pitch.f0, np.nan), ".", c=colour, ms=2)
        track.set_xlabel("s")
        track.grid(alpha=0.3)
    for picture, name in zip(above, takes, strict=True):
        picture.set_title(name)
    above[0].set(ylabel="kHz", ylim=(0, TOP_KHZ))
    below[0].set(ylabel="F0, Hz", ylim=(0, None))
    return _url(figure, "jpeg")


def warp(source_hz: Doubles, target_hz: Doubles) -> str:
    """Aligned frames' `(frames, 4)` formants, and the warp through their medians."""
    figure = _figure(4.5)
    axes = figure.subplots()
    knots = np.median([source_hz, target_hz], axis=1)
    for k in range(source_hz.shape[1]):
        label = f"F{k + 1}: {knots[0, k]:.0f} to {knots[1, k]:.0f} Hz"
        axes.plot(source_hz[:, k], target_hz[:, k], ".", ms=2, alpha=0.25, label=label)
    axes.axline((0, 0), slope=1, c="grey", ls="--", lw=1, label="no warp")
    axes.plot(*np.insert(knots, 0, 0, axis=1), "o-", c="black", label="median warp")
    axes.set(xlabel="source, Hz", ylabel="target, Hz", xlim=(0, None), ylim=(0, None))
    for handle in axes.legend().get_lines()[: source_hz.shape[1]]:
        handle.set(alpha=1, markersize=10)
    return _url(figure, "png")


def complexity(maps: Mapping[str, Doubles]) -> str:
    """Maps side by side, on one scale of colour."""
    figure = _figure(4.5)
    panels = figure.subplots(1, len(maps), sharey=True)
    low, high = np.nanpercentile(list(maps.values()), [0, 100])
    for axes, (name, values) in zip(panels, maps.items(), strict=True):
        image = axes.imshow(values, vmin=low, vmax=high, origin="lower", extent=(0, 1, 0, 1))
        axes.set(title=f"{name}: mean {np.nanmean(values):.1f}", xlabel="first principal axis")
    panels[0].set_ylabel("second principal axis")
    figure.colorbar(image, ax=panels, label="log determinant")
    return _url(figure, "png")


def _figure(height_inches: float) -> "Figure":
    figure: Figure = import_extra("matplotlib.figure", "plot").Figure(
        (WIDTH_INCHES, height_inches), DOTS_PER_INCH, layout="constrained"
    )
    return figure


def _url(figure: "Figure", kind: str) -> str:
    file = io.BytesIO()
    figure.savefig(file, format=kind)
    return data_url(f"image/{kind}", file.getvalue())
