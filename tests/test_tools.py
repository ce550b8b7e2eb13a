"""The scripts that train the shipped networks, for a few steps. They need PyTorch."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pyvt
from pyvt import _native, demo
from pyvt.analysis.encoder import profile_of

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.slow


@pytest.fixture
def speakers(tmp_path):
    """A folder for each of two speakers, and a file that isn't audio."""
    for source in demo.ALICE, demo.BOB:
        (tmp_path / "speech" / source.name).mkdir(parents=True)
        for path in sorted(source.iterdir())[:5]:
            (tmp_path / "speech" / source.name / path.name).symlink_to(path)
    (tmp_path / "speech/README.txt").write_text("notes")
    return tmp_path / "speech"


def test_the_core_runs_the_encoder_that_pytorch_trains(speakers, sentence, tmp_path):
    import torch

    main = runpy.run_path(ROOT / "tools/train_content.py")["main"]
    network = main([str(tmp_path / "content.bin"), str(speakers), "--steps=12"])
    core = _native.Encoder((tmp_path / "content.bin").read_bytes())
    found = pyvt.analysis.envelope(sentence.alice, sentence.sample_rate, hop_ms=10)
    profiles = np.tile(profile_of(found.log_amplitude, found.f0), (len(found.f0), 1))
    inputs = _native.content_inputs(found.log_amplitude, found.f0, profiles)
    expected = network(torch.from_numpy(inputs)[None])[0].detach().numpy()
    assert core.looks == [0, 4]
    for head in range(2):
        error = core.run(inputs, head) - expected[:, head]
        assert (error.std(axis=0) < 0.03 * expected[:, head].std(axis=0)).all()  # from bytes


def test_the_timbre_network_trains_to_the_shipped_size(speakers, tmp_path):
    script, weights = ROOT / "tools/train_timbre.py", tmp_path / "timbre.f32"
    subprocess.run([sys.executable, script, weights, speakers, "--steps=30"], check=True)
    made = np.fromfile(weights, "<f4")
    assert made.shape == np.fromfile(ROOT / "csrc/analysis/timbre.f32", "<f4").shape
    assert np.isfinite(made).all()
