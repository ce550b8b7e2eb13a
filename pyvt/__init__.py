"""Fast voice conversion and pitch, formant and gender effects, offline and live."""

from pyvt.errors import Error, FileError, InvalidValueError, MissingExtraError, TrainingError
from pyvt.io import read, write

__version__ = "0.1.0"

__all__ = [
    "Error",
    "FileError",
    "InvalidValueError",
    "MissingExtraError",
    "TrainingError",
    "read",
    "write",
]
