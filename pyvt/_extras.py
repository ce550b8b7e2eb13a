"""Optional packages."""

import importlib
import warnings
from types import ModuleType

from pyvt.errors import MissingExtraError


def import_extra(module: str, extra: str) -> ModuleType:
    """Import `module`, or say how to install the extra that brings it."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "pkg_resources is deprecated")
            return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'this needs {module} ({error}): run pip install ".[{extra}]" in a clone of pyvt'
        ) from error
