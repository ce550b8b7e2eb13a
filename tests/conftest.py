import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import pyvt
import pyvt.cli
from pyvt import demo

pytest.register_assert_rewrite("tests.processors.conformance")


@pytest.fixture(scope="session")
def data():
    """The folder of real recordings."""
    if not os.environ.get("PYVT_DATA"):
        pytest.skip("needs real recordings: set PYVT_DATA to their folder")
    return Path(os.environ["PYVT_DATA"]).resolve()


@pytest.fixture(scope="session")
def alice():
    """The folder of the demo corpus's source speaker, a woman: 24 sentences at 16 kHz."""
    return demo.ALICE


@pytest.fixture(scope="session")
def bob():
    """The folder of the demo corpus's target speaker, a man."""
    return demo.BOB


@pytest.fixture(scope="session")
def sentence():
    """A sentence that is in neither folder: read-only `.alice` and `.bob`, and `.sample_rate`."""
    source, sample_rate = pyvt.read(demo.HELD_OUT_ALICE / demo.SENTENCE)
    target, _ = pyvt.read(demo.HELD_OUT_BOB / demo.SENTENCE)
    source.flags.writeable = target.flags.writeable = False
    return SimpleNamespace(alice=source, bob=target, sample_rate=sample_rate)


@pytest.fixture(scope="session")
def voice(alice, bob):
    """Alice to Bob, with the default settings."""
    return pyvt.train(alice, bob)


@pytest.fixture(scope="session")
def learned(bob):
    """Anyone to Bob."""
    return pyvt.learn(bob)


@pytest.fixture(scope="session")
def voice_file(voice, tmp_path_factory):
    path = tmp_path_factory.mktemp("voice") / "bob.pyvt"
    voice.save(path)
    return path


@pytest.fixture
def spoken(tmp_path, monkeypatch, sentence):
    """Works in tmp_path, where s.wav holds the three seconds of speech that it gives."""
    monkeypatch.chdir(tmp_path)
    pyvt.write(
        "s.wav", np.resize(sentence.alice, 3 * sentence.sample_rate) / 2, sentence.sample_rate
    )
    return pyvt.read("s.wav")[0]


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs `pyvt ARGS...` in tmp_path, in this process. Gives `.status`, `.out` and `.err`."""
    monkeypatch.chdir(tmp_path)

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            pyvt.cli.main([str(arg) for arg in args])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run


@pytest.fixture
def peak_memory():
    """Runs `pyvt ARGS...` in a new process. Gives its peak resident memory in bytes."""
    if sys.platform != "linux":
        pytest.skip("reads the peak memory from /proc")
    code = (
        "import atexit, pyvt.cli\n"
        "atexit.register(lambda: print(open('/proc/self/status').read()))\n"
        "pyvt.cli.main()"
    )

    def run(*args):
        status = subprocess.check_output([sys.executable, "-c", code, *args], text=True)
        return 1024 * int(status.partition("VmHWM:")[2].split()[0])

    return run


@cache
def trained(source, target, method):
    return pyvt.train(sorted(source.iterdir())[:4], sorted(target.iterdir())[:4], method=method)


@pytest.fixture
def make(request, alice, bob):
    """Builds the processor of that name in cases.py. A voice is trained only if it needs one."""
    from tests.processors.cases import ALL

    def voice(method=None):
        if method == "learn":
            return request.getfixturevalue("learned")
        return trained(alice, bob, method) if method else request.getfixturevalue("voice")

    return lambda name: ALL[name](voice)
