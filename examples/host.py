"""Hands a stream to the C host in host.c, which slides a recording's pitch up by a fifth.

Usage: python host.py INPUT OUTPUT
"""

import ctypes
import subprocess
import sys
import tempfile
from pathlib import Path

import pyvt

source, destination = sys.argv[1:]

with tempfile.TemporaryDirectory() as folder:
    library = Path(folder) / "host.so"
    flags = ["-shared", "-fPIC", "-pthread", "-I", pyvt.get_include()]
    subprocess.run(["cc", *flags, Path(__file__).with_suffix(".c"), "-o", library], check=True)
    host = ctypes.PyDLL(library)  # unlike CDLL it keeps the GIL, which the host never needs

audio, sample_rate = pyvt.read(source)
chain = pyvt.Chain([pyvt.PitchShift(), pyvt.Limiter()])
handle = chain.stream(sample_rate, channels=audio.size // len(audio)).native()

status = host.sweep(
    ctypes.c_void_p(handle.address),
    ctypes.c_void_p(audio.ctypes.data),
    ctypes.c_size_t(len(audio)),
    b"0.semitones",
    ctypes.c_double(0),
    ctypes.c_double(7),
)
if status != 0:
    sys.exit(f"the host failed with status {status}")
print(f"The host left {chain[0]}")
pyvt.write(destination, audio, sample_rate)
