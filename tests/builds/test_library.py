"""The C library as hosts get it: from `make lib`, and from the installed wheel."""

import re
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyvt
from tests.processors.cases import NATIVE
from tests.processors.signals import speech

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="uses GNU binutils"),
]


@pytest.fixture(scope="module")
def alone(run, checkout):
    """What `make lib` builds in a fresh tree, where nothing but Cython is installed."""
    run("make", "lib", f"PYTHON={sys.executable}", cwd=checkout)
    assert not list(checkout.glob("pyvt/**/*.so"))
    return checkout / "build/lib/libpyvt.so"


def test_it_needs_libc_and_libm_and_shows_only_its_interface(run, alone):
    needed = re.findall(r"NEEDED.*\[(\w+)", run("readelf", "--dynamic", alone))
    assert sorted(needed) == ["libc", "libm"]
    assert "Py" not in run("nm", "--dynamic", "--undefined-only", alone)
    shown = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", alone).split()
    assert shown == ["pyvt_close", "pyvt_error_text", "pyvt_open", "pyvt_open_memory"]


def test_a_c_program_gives_python_s_bits(c_host, alone, make, tmp_path):
    host = c_host(pyvt.get_include(), alone)
    for name in NATIVE:
        for sample_rate, channels in (16_000, 1), (48_000, 2):
            processor, audio = make(name), speech(sample_rate, channels)
            pyvt.export(processor, tmp_path / "chain.pyvtx")
            made = host(tmp_path / "chain.pyvtx", audio, sample_rate)
            assert_array_equal(made, processor(audio, sample_rate, latency_ms=40), name)


def test_the_program_sets_parameters_and_names_errors(c_host, alone, voice, voice_file, capfd):
    host, audio = c_host(pyvt.get_include(), alone), speech(16_000)
    expected = pyvt.Convert(voice, 0.5)(audio, 16_000, latency_ms=40)
    assert_array_equal(host(voice_file, audio, 16_000, "amount=0.5"), expected)
    with pytest.raises(subprocess.CalledProcessError):
        host(voice_file, np.zeros(0, np.float32), 16_000, "amount=2")
    assert "out of range" in capfd.readouterr().err
