"""The numerical kernels, batched over frames. Each releases the GIL.

`SIMD_LEVELS` names the instruction sets that this CPU has, lowest first. `SIMD_LEVEL` is the one in
use: the highest, unless the environment variable `PYVT_SIMD` names another at import.
"""

from pyvt._native import SIMD_LEVEL, SIMD_LEVELS
from pyvt.kernels._dfw import dfw
from pyvt.kernels._dtw import Alignment, dtw
from pyvt.kernels._gmm import Gmm
from pyvt.kernels._lpc import lpc, lpc_to_lsp, lsp_to_lpc, stabilize_lpc, stabilize_lsp
from pyvt.kernels._psola import psola

__all__ = [
    "SIMD_LEVEL",
    "SIMD_LEVELS",
    "Alignment",
    "Gmm",
    "dfw",
    "dtw",
    "lpc",
    "lpc_to_lsp",
    "lsp_to_lpc",
    "psola",
    "stabilize_lpc",
    "stabilize_lsp",
]
