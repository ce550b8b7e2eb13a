import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def run():
    """Runs a program that can't import this checkout, and returns its output."""

    def run(*command, cwd=None, **variables):
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        result = subprocess.run(
            command,
            cwd=cwd,
            env=inherited | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert result.returncode == 0, result.stdout[-20_000:]
        return result.stdout

    return run


@pytest.fixture(scope="module")
def checkout(run, tmp_path_factory):
    """A copy of the source tree, with its uncommitted changes and without anything built."""
    copy = tmp_path_factory.mktemp("checkout")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    return copy


@pytest.fixture
def c_host(run, tmp_path):
    """Builds examples/host.c against a header's folder and a library, as a function of audio."""

    def build(include, library):
        program, flags = (
            tmp_path / "host",
            ["-std=c99", "-Wall", "-Wextra", "-Werror", "-I", include],
        )
        links = [library, f"-Wl,-rpath,{Path(library).parent},--no-undefined"]
        run("cc", *flags, ROOT / "examples/host.c", *links, "-o", program)

        def host(file, audio, sample_rate, *settings):
            command = [program, file, str(sample_rate), str(np.prod(audio.shape[1:], dtype=int))]
            made = subprocess.check_output([*command, *settings], input=audio.tobytes())
            return np.frombuffer(made, np.float32).reshape(audio.shape)

        return host

    return build
