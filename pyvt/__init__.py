"""Fast voice conversion and pitch, formant and gender effects, offline and live."""

from pyvt.errors import Error, FileError, InvalidValueError, MissingExtraError, TrainingError
from pyvt.io import read, write
from pyvt.processors.base import Processor
from pyvt.processors.containers import Chain, Mix
from pyvt.processors.effects import Gain, HighPass, Limiter, NoiseGate
from pyvt.processors.function import Function
from pyvt.processors.parameters import Parameter
from pyvt.processors.presets import load_preset, save_preset
from pyvt.processors.stream import Stream, get_include

__version__ = "0.1.0"

__all__ = [
    "Chain",
    "Error",
    "FileError",
    "Function",
    "Gain",
    "HighPass",
    "InvalidValueError",
    "Limiter",
    "MissingExtraError",
    "Mix",
    "NoiseGate",
    "Parameter",
    "Processor",
    "Stream",
    "TrainingError",
    "get_include",
    "load_preset",
    "read",
    "save_preset",
    "write",
]
