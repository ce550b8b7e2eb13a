"""Optional packages."""

import importlib
import warnings
from types import ModuleType

from pyvt.errors import MissingExtraError

# Each extra, and the module that it brings.
EXTRAS = {"live": "sounddevice", "plot": "matplotlib", "praat": "parselmouth", "world": "pyworld"}


def how_to_install(extra: str) -> str:
    return f'run pip install ".[{extra}]" in a clone of pyvt'


def import_extra(module: str, extra: str) -> ModuleType:
    """Import `module`, or say how to install the extra that brings it."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "pkg_resources is deprecated")
            return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {module} ({error}): {how_to_install(extra)}"
        ) from error
