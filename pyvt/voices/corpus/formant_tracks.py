"""Formants for training, from our tracker, from Praat or from the user."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pyvt import _checks, analysis
from pyvt._checks import Doubles
from pyvt._extras import import_extra
from pyvt._native import FORMANTS, SPEECH_BAND_HZ
from pyvt.analysis import Formants
from pyvt.analysis.frames import frame_centres, mono
from pyvt.errors import InvalidValueError
from pyvt.kernels import stabilize_lsp
from pyvt.voices.corpus.recordings import Recording

Tracker = Callable[[Recording], Formants]

LEAST_GAP_HZ = 50  # between formants: closer ones would make the warp a cliff
BANDWIDTHS_HZ = 10, 2000  # the narrowest and widest that a warp uses


def native(recording: Recording) -> Formants:
    return analysis.formants(*recording.load())


def praat(recording: Recording) -> Formants:
    """Praat's Burg analysis, with its default settings."""
    parselmouth = import_extra("parselmouth", "praat")
    sound = parselmouth.Sound(mono(*recording.load()), recording.sample_rate)
    call = parselmouth.praat.call
    # Columns: the time, then each formant's frequency and bandwidth.
    table = call(sound.to_formant_burg(), "Down to Table", False, True, 6, False, 3, False, 3, True)
    values = call(table, "Down to Matrix").values
    return Formants(values[:, 0], values[:, 1::2][:, :FORMANTS], values[:, 2::2][:, :FORMANTS])


TRACKERS = {"native": native, "praat": praat}


@dataclass(frozen=True, kw_only=True)
class FormantOptions:
    """What both forms of `dfw-gmm` add to the options of `gmm`."""

    formants: str | Tracker = "native"
    formant_components: int = 8

    def check_formant_options(self) -> None:
        if not callable(self.formants):
            _checks.choice("formants, unless it is a function,", self.formants, TRACKERS)
        _checks.integer("formant_components", self.formant_components, 1, 256)


def frame_formants(recording: Recording, tracker: str | Tracker = "native") -> Doubles:
    """`(frames, 2, 4)`: frequencies and bandwidths at the engine's frames, with gaps bridged."""
    found = (tracker if callable(tracker) else TRACKERS[tracker])(recording)
    name = f"the formants of {recording.name}"
    if not isinstance(found, Formants):
        raise InvalidValueError(f"{name} must be a pyvt.analysis.Formants, not {type(found)}")
    tracks = found.times, found.frequencies, found.bandwidths
    times, *parts = (_checks.real_array(name, values) for values in tracks)
    if times.ndim != 1 or any(part.shape != (len(times), FORMANTS) for part in parts):
        raise InvalidValueError(f"{name} must have four frequencies and bandwidths at each time")
    if not (np.isfinite(times).all() and (np.diff(times) > 0).all()):
        raise InvalidValueError(f"{name} must have increasing times")
    audio, sample_rate = recording.load()
    wanted = frame_centres(len(audio), sample_rate, None) / sample_rate
    columns = []
    for column in np.hstack(parts).T:
        known = np.isfinite(column) & (column > 0)
        if not known.any():
            raise InvalidValueError(f"{name} lack one of F1 to F4 throughout: give it some values")
        columns.append(np.interp(wanted, times[known], column[known]))
    return in_order(np.transpose(columns).reshape(-1, 2, FORMANTS))


def in_order(formants: Doubles) -> Doubles:
    """`(frames, 2, 4)` formants made fit for a warp: rising, apart and inside the band."""
    per_hz = np.pi / SPEECH_BAND_HZ
    angles = stabilize_lsp(formants[:, 0] * per_hz, min_gap=LEAST_GAP_HZ * per_hz)
    return np.stack([angles / per_hz, formants[:, 1].clip(*BANDWIDTHS_HZ)], axis=1)
