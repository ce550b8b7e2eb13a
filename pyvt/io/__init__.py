"""Files: reading and writing audio, replacing files safely, and listing folders."""

from pyvt.io.atomic import PathLike, atomic_write
from pyvt.io.audio import read, write

__all__ = ["PathLike", "atomic_write", "read", "write"]
