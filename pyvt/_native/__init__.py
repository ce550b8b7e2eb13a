"""The compiled core, from csrc/bindings/python/. It calls nothing else of pyvt."""

from pyvt._native.core import *  # noqa: F403
