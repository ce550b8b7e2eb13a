"""The programs in examples/ that work on files. The others are in cli/test_live.py and builds/."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pyvt

EXAMPLES = Path(__file__).parents[1] / "examples"

pytestmark = pytest.mark.slow


@pytest.fixture(params=[1, 2])
def example(request, sentence, tmp_path):
    """Runs an example on a sentence, and gives its input, its output and their rate."""
    source, result = tmp_path / "in.wav", tmp_path / "out.wav"
    pyvt.write(source, np.outer(sentence.alice, [1, 0.5][: request.param]), sentence.sample_rate)

    def run(name):
        subprocess.run([sys.executable, EXAMPLES / name, source, result], check=True, timeout=120)
        return pyvt.read(source)[0], *pyvt.read(result)

    return run


def test_the_pedalboard_example_adds_a_quieter_layer_to_the_aligned_voice(example):
    audio, result, _ = example("with_pedalboard.py")
    assert result.shape == audio.shape
    assert 0.01 < np.std(result - audio) / np.std(audio) < 1


def test_augmentation_is_random_and_the_same_on_any_number_of_workers(sentence, tmp_path):
    (tmp_path / "in").mkdir()
    for name in "a.wav", "a.flac":
        pyvt.write(tmp_path / "in" / name, sentence.alice, sentence.sample_rate)
    runs = []
    for workers in "12":
        command = [sys.executable, EXAMPLES / "augment.py", "in", workers, "--workers", workers]
        subprocess.run([*command, "--copies", "3"], cwd=tmp_path, check=True, timeout=120)
        runs.append([pyvt.read(path)[0] for path in sorted((tmp_path / workers).iterdir())])
    np.testing.assert_array_equal(*runs)
    assert np.shape(runs[0]) == (6, len(sentence.alice))
    pitches = [pyvt.analysis.pitch(audio, sentence.sample_rate).f0 for audio in runs[0]]
    assert np.ptp([np.median(f0[f0 > 0]) for f0 in pitches]) > 20
