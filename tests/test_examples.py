"""The programs in examples/ that work on files. The live one is in cli/test_live.py."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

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


def test_a_c_thread_processes_and_moves_a_parameter_while_python_holds_the_gil(example):
    audio, result, sample_rate = example("host.py")
    shift = pyvt.PitchShift()
    stream = pyvt.Chain([shift, pyvt.Limiter()]).stream(sample_rate, audio[0].size)
    expected = []
    for start in range(0, len(audio), 128):
        shift.semitones = 7 * start / len(audio)
        expected.append(stream.process(audio[start : start + 128]))
    assert_allclose(result, np.concatenate(expected), atol=2**-15, rtol=0)


def test_the_pedalboard_example_adds_a_quieter_layer_to_the_aligned_voice(example):
    audio, result, _ = example("with_pedalboard.py")
    assert result.shape == audio.shape
    assert 0.01 < np.std(result - audio) / np.std(audio) < 1
