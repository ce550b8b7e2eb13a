import numpy as np
import pytest
from parselmouth import Sound

import pyvt
from pyvt.kernels import psola

RATE = 16_000


def by_definition(signal, frames, marks, new_marks):
    """Overlap-add of a function of continuous time."""
    times, out, periods = np.arange(frames), np.zeros(frames), np.diff(marks)
    for new in new_marks:
        near = np.abs(marks - new).argmin()
        rise, fall = periods[max(near - 1, 0)], periods[min(near, len(periods) - 1)]
        reach = np.where(times < new, rise, fall)
        window = np.cos(np.pi / 2 * np.clip((times - new) / reach, -1, 1)) ** 2
        out += window * signal(times - new + marks[near])
    return out


@pytest.mark.parametrize("seed", range(10))
def test_matches_the_definition_at_fractional_marks(seed):
    rng = np.random.default_rng(seed)
    turns, phases = rng.uniform(0, 0.2, 8), rng.uniform(0, 7, 8)

    def signal(times):
        return np.sin(2 * np.pi * np.outer(times, turns) + phases).mean(axis=1)

    marks = 200 + np.cumsum(rng.uniform(20, 150, 20))
    new_marks = rng.uniform(marks[0], marks[-1], 25)
    made = psola(signal(np.arange(3500)), marks, new_marks)
    np.testing.assert_allclose(made, by_definition(signal, 3500, marks, new_marks), atol=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_equal_marks_give_back_the_audio(seed):
    rng = np.random.default_rng(seed)
    audio, marks = rng.uniform(-1, 1, (4000, 2)), np.cumsum(rng.uniform(0.5, 190, 20))
    between = slice(int(marks[0]) + 1, int(marks[-1]))
    np.testing.assert_allclose(psola(audio, marks, marks)[between], audio[between], atol=1e-5)


@pytest.mark.parametrize("f0", [70, 133.3, 310])
def test_praat_hears_the_new_pitch(f0):
    since = np.arange(RATE) % 100
    audio = np.exp(-since / 15) * np.sin(since * 0.3)
    made = psola(audio, np.arange(0, RATE, 100), np.arange(0, RATE, RATE / f0))
    heard = Sound(made, RATE).to_pitch(pitch_floor=60).selected_array["frequency"]
    assert np.median(heard) == pytest.approx(f0, rel=0.002)


@pytest.mark.parametrize("frames", [0, 1, 300])
@pytest.mark.parametrize("marks", [[0, 1e-300], [-1e9, 1e9], [-5, 0.5, 299.5, 1e6]])
def test_any_marks_stay_within_the_audio(frames, marks):
    new_marks = [-1e9, -3.5, 0, 0, 1e-9, 150.25, 299.99, 1e9]
    made = psola(np.ones(frames), marks, new_marks)
    assert made.shape == (frames,)
    assert np.abs(made).max(initial=0) < 1.2 * len(new_marks)


@pytest.mark.parametrize(
    ("marks", "new_marks"),
    [([], [1]), ([1], [1]), ([2, 1], [1]), ([1, 1], [1]), ([1, np.nan], [1]), ([1, 2], [np.inf])],
)
def test_bad_marks_are_refused(marks, new_marks):
    with pytest.raises(pyvt.InvalidValueError, match="marks"):
        psola(np.ones(10), marks, new_marks)


def test_endless_work_is_refused():
    with pytest.raises(pyvt.InvalidValueError, match="fewer"):
        psola(np.ones(10**6), [0, 10**6], np.arange(10**5))
