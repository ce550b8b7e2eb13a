"""The loader under the sanitisers. `make fuzz` searches on from the same corpus."""

import subprocess
import tarfile
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT, STORED = HERE.parents[1], HERE.parent / "voices/version-2"

pytestmark = pytest.mark.slow


def built(name):
    subprocess.run(["make", f"build/fuzz/{name}"], cwd=ROOT, check=True)
    return ROOT / "build/fuzz" / name


def test_the_corpus_replays_cleanly(tmp_path):
    with tarfile.open(HERE / "corpus.tar.xz") as corpus:
        corpus.extractall(tmp_path, filter="data")
    inputs = list(tmp_path.glob("corpus/*"))
    run = subprocess.run([built("fuzz"), *inputs], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr[-5000:]
    assert run.stderr.count("Executed") == len(inputs) > 100


def test_any_allocation_may_fail():
    files = [STORED / name for name in ("chain.pyvtx", "dfw-gmm.pyvt", "lsp.pyvt", "nearest.pyvt")]
    failures = subprocess.check_output([built("starve"), *files]).split()
    assert [int(count) > 30 for count in failures] == [True] * len(files)
