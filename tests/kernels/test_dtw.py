import librosa
import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.distance import cdist

import pyvt
from pyvt.kernels import dtw


def least_cost(x, y, band=np.inf):
    rows, columns = np.indices((len(x), len(y)))
    outside = np.abs(columns - rows * (len(y) - 1) / max(len(x) - 1, 1)) > band
    distances = np.where(outside & (len(x) > 1), np.inf, cdist(x, y))
    totals = np.full((len(x) + 1, len(y) + 1), np.inf)
    totals[0, 0] = 0
    for (i, j), distance in np.ndenumerate(distances):
        totals[i + 1, j + 1] = distance + min(totals[i, j], totals[i, j + 1], totals[i + 1, j])
    return totals[-1, -1]


def assert_valid(alignment, x, y):
    path, cost = alignment
    assert path[0].tolist() == [0, 0]
    assert path[-1].tolist() == [len(x) - 1, len(y) - 1]
    steps = np.diff(path, axis=0)
    assert np.isin(steps, (0, 1)).all()
    assert steps.any(axis=1).all()
    assert cost == pytest.approx(np.linalg.norm(x[path[:, 0]] - y[path[:, 1]], axis=1).sum(), 1e-5)


def two_takes(frames, dims, seed):
    """A smooth sequence, a noisy copy at a wandering speed, and where the copy's frames lay."""
    rng = np.random.default_rng(seed)
    x = gaussian_filter1d(rng.standard_normal((frames, dims), np.float32), 5, axis=0)
    times = np.cumsum(np.exp(4 * gaussian_filter1d(rng.normal(size=frames * 9 // 10), 40)))
    origins = np.round((times - times[0]) / np.ptp(times) * (frames - 1)).astype(int)
    return x, x[origins] + 0.05 * rng.standard_normal((len(origins), dims), np.float32), origins


@pytest.mark.parametrize("rows", [1, 2, 4, 7, 8, 15, 16, 17, 49])
def test_every_shape_has_the_least_cost(rows):
    rng = np.random.default_rng(rows)
    for columns in (1, 2, 8, 9, 16, 31, 60):
        dims = rng.integers(1, 42)
        x, y = rng.normal(size=(rows, dims)), rng.normal(size=(columns, dims))
        alignment = dtw(x, y)
        assert_valid(alignment, x, y)
        assert alignment.cost == pytest.approx(least_cost(x, y), 1e-5)


def test_path_is_librosas():
    x, y, _ = two_takes(400, 13, 0)
    totals, path = librosa.sequence.dtw(x.T, y.T)
    np.testing.assert_array_equal(dtw(x, y).path, path[::-1])
    assert dtw(x, y).cost == pytest.approx(totals[-1, -1], 1e-6)
    np.testing.assert_array_equal(dtw(y, x).path, path[::-1, ::-1])


def test_repeated_frames_cost_exactly_nothing_far_from_zero():
    rng = np.random.default_rng(0)
    x = 1000 + rng.normal(size=(100, 5))
    origins = np.repeat(np.arange(100), rng.integers(1, 4, 100))
    path, cost = dtw(x, x[origins])
    assert cost == 0
    np.testing.assert_array_equal(path[:, 0], origins)


def test_ties_follow_the_diagonal():
    assert dtw(np.zeros(40), np.zeros(40)).path.tolist() == [[i, i] for i in range(40)]


@pytest.mark.parametrize("seed", range(8))
def test_a_band_gives_its_least_cost_or_names_a_width_that_works(seed):
    rng = np.random.default_rng(seed)
    for band in (0, 0.5, 1, 2, 3.5, 9, 100):
        x, y = (rng.normal(size=(rng.integers(1, 60), 3)) for _ in range(2))
        if np.isinf(least_cost(x, y, band)):
            with pytest.raises(pyvt.InvalidValueError, match="widen it to") as refusal:
                dtw(x, y, band=band)
            band = int(str(refusal.value).split()[-1])
        alignment = dtw(x, y, band=band)
        assert_valid(alignment, x, y)
        assert alignment.cost == pytest.approx(least_cost(x, y, band), 1e-5)


@pytest.mark.parametrize("frames", [300, 701, 3000])
def test_multiscale_is_nearly_exact(frames):
    x, y, _ = two_takes(frames, 24, frames)
    alignment = dtw(x, y, multiscale=True)
    assert_valid(alignment, x, y)
    assert alignment.cost == pytest.approx(dtw(x, y).cost, 1e-3)


@pytest.mark.parametrize("lengths", [(1, 5000), (5000, 1), (70, 9001), (9001, 70), (515, 1021)])
def test_multiscale_gives_a_path_through_noise_of_any_shape(lengths):
    rng = np.random.default_rng(0)
    x, y = (rng.normal(size=(length, 2)) for length in lengths)
    assert_valid(dtw(x, y, multiscale=True), x, y)


def test_ten_minutes_align_by_multiscale_and_are_refused_whole():
    x, y, origins = two_takes(120_000, 24, 0)
    path = dtw(x, y, multiscale=True).path
    assert np.abs(path[:, 0] - origins[path[:, 1]]).max() < 8
    with pytest.raises(pyvt.InvalidValueError, match=r"limit is .* multiscale=True"):
        dtw(x, y)


def test_a_dear_start_leaves_the_precision_for_the_rest():
    x, y, _ = two_takes(300, 4, 0)
    start = np.full((32, 4), 1e4)
    anchor = np.full((64, 4), -5e4)
    path = dtw(np.vstack([start, anchor, x]), np.vstack([2 * start, anchor, y])).path
    np.testing.assert_array_equal(path[96:] - 96, dtw(x, y).path)


def test_layout_and_type_change_nothing():
    x = np.random.default_rng(0).integers(-99, 99, (50, 6)).astype(np.int16)
    y = np.asfortranarray(x[::-2], dtype=float)
    y.flags.writeable = False
    assert dtw(x, y).cost == dtw(x.astype(np.float32), y.tolist()).cost


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (np.zeros((0, 2)), {}, "need 1 to"),
        (np.zeros((2, 5)), {}, "transpose"),
        (np.zeros((5, 0)), {}, "frames, dimensions"),
        (np.zeros((5, 2, 2)), {}, "frames, dimensions"),
        ([[0, 0], [0, np.nan]], {}, "first at frame 1"),
        ([[0, -np.inf]], {}, "NaN or infinity"),
        ([[0, 1e300]], {}, "scale it down"),
        ([[1j, 0]], {}, "real numbers"),
        (np.zeros((5, 2)), {"band": -1}, "band must be"),
        (np.zeros((5, 2)), {"band": np.nan}, "band must be"),
        (np.zeros((5, 2)), {"band": 3, "multiscale": True}, "pass one"),
    ],
)
def test_bad_arguments(x, options, message):
    with pytest.raises(pyvt.InvalidValueError, match=message):
        dtw(x, np.zeros((5, 2)), **options)
