"""Where C hosts find the header and the library."""

import sys
from pathlib import Path

_PACKAGE = Path(__file__).parent


def get_include() -> str:
    """The folder that holds pyvt.h, for a C compiler's `-I`.

    Examples
    --------
    >>> subprocess.run(["cc", "-c", "-I", pyvt.get_include(), "host.c"])
    """
    return str(_PACKAGE / "include")


def get_library() -> str:
    """The path of the shared C library, which needs no Python.

    Examples
    --------
    >>> subprocess.run(["cc", "host.o", pyvt.get_library(), "-o", "host"])
    """
    return str(_PACKAGE / "lib" / ("libpyvt.dylib" if sys.platform == "darwin" else "libpyvt.so"))
