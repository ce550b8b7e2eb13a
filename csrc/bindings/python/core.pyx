"""Python's hold on the core. It trusts its arguments, which the package has checked."""

include "memory.pxi"
include "kernels.pxi"
include "gmm.pxi"
include "analysis.pxi"
include "specs.pxi"
include "runner.pxi"
include "offline.pxi"
