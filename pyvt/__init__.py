"""Fast voice conversion and pitch, formant and gender effects, offline and live."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from pyvt import analysis, kernels
from pyvt._version import VERSION as _VERSION
from pyvt.embedding import get_include, get_library
from pyvt.errors import Error, FileError, InvalidValueError, MissingExtraError, TrainingError
from pyvt.io import read, write
from pyvt.processors.base import Processor
from pyvt.processors.containers import Chain, Mix
from pyvt.processors.curve import Curve
from pyvt.processors.effects import Gain, HighPass, Limiter, NoiseGate
from pyvt.processors.function import Function
from pyvt.processors.parameters import Parameter
from pyvt.processors.pitch import Harmony, PitchCorrect, Roughness, SetPitch, Vibrato
from pyvt.processors.speaker import Speaker
from pyvt.processors.stream import Stream
from pyvt.processors.stretch import TimeStretch
from pyvt.processors.voice import FormantShift, FrequencyWarp, GenderShift, PitchShift, Whisper

# These load on first use, which halves the time of `import pyvt`.
if TYPE_CHECKING:
    from pyvt.batch import process_files
    from pyvt.processors.calibration import calibrate
    from pyvt.processors.characters import characters
    from pyvt.processors.convert import Convert
    from pyvt.processors.export import export
    from pyvt.processors.presets import load_preset, save_preset
    from pyvt.voices.learning import learn
    from pyvt.voices.methods.dfw_gmm import DfwGmmSettings
    from pyvt.voices.methods.gmm import GmmSettings
    from pyvt.voices.methods.lsp import LspSettings
    from pyvt.voices.training import train
    from pyvt.voices.voice import Voice
    from pyvt.voices.world import render_world
else:
    _LAZY = {
        "process_files": "pyvt.batch",
        "calibrate": "pyvt.processors.calibration",
        "characters": "pyvt.processors.characters",
        "Convert": "pyvt.processors.convert",
        "export": "pyvt.processors.export",
        "load_preset": "pyvt.processors.presets",
        "save_preset": "pyvt.processors.presets",
        "learn": "pyvt.voices.learning",
        "DfwGmmSettings": "pyvt.voices.methods.dfw_gmm",
        "GmmSettings": "pyvt.voices.methods.gmm",
        "LspSettings": "pyvt.voices.methods.lsp",
        "render_world": "pyvt.voices.world",
        "train": "pyvt.voices.training",
        "Voice": "pyvt.voices.voice",
    }

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module 'pyvt' has no attribute {name!r}")
        return getattr(_import_module(_LAZY[name]), name)

    def __dir__():
        return [*globals(), *_LAZY]


__version__ = _VERSION

__all__ = [
    "Chain",
    "Convert",
    "Curve",
    "DfwGmmSettings",
    "Error",
    "FileError",
    "FormantShift",
    "FrequencyWarp",
    "Function",
    "Gain",
    "GenderShift",
    "GmmSettings",
    "Harmony",
    "HighPass",
    "InvalidValueError",
    "Limiter",
    "LspSettings",
    "MissingExtraError",
    "Mix",
    "NoiseGate",
    "Parameter",
    "PitchCorrect",
    "PitchShift",
    "Processor",
    "Roughness",
    "SetPitch",
    "Speaker",
    "Stream",
    "TimeStretch",
    "TrainingError",
    "Vibrato",
    "Voice",
    "Whisper",
    "analysis",
    "calibrate",
    "characters",
    "export",
    "get_include",
    "get_library",
    "kernels",
    "learn",
    "load_preset",
    "process_files",
    "read",
    "render_world",
    "save_preset",
    "train",
    "write",
]
