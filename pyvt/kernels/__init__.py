"""The native kernels, batched over frames."""

from pyvt.kernels._lpc import lpc, lpc_to_lsp, lsp_to_lpc, stabilize_lpc, stabilize_lsp

__all__ = [
    "lpc",
    "lpc_to_lsp",
    "lsp_to_lpc",
    "stabilize_lpc",
    "stabilize_lsp",
]
