import numpy as np
import pytest

import pyvt
from pyvt._native import warp_spectra
from pyvt.kernels import dfw

RATE, TOP = 16_000, 8000


def by_interp(spectra, from_hz, to_hz, grid):
    warped = []
    for spectrum, sources, targets in zip(spectra, from_hz, to_hz, strict=True):
        origins = np.interp(grid, [0, *targets, TOP, 1e6], [0, *sources, TOP, 1e6])
        warped.append(np.interp(origins, grid, spectrum))
    return warped


def random_knots(rng, frames, knots):
    return np.sort(rng.uniform(1, TOP - 1, (2, frames, knots)).astype(np.float32))


@pytest.mark.parametrize("bins", [2, 3, 16, 17, 32, 33, 34, 100, 513])
@pytest.mark.parametrize("knots", [0, 1, 8])
def test_matches_interp(bins, knots):
    rng = np.random.default_rng(bins)
    spectra = rng.normal(size=(20, bins))
    from_hz, to_hz = random_knots(rng, 20, knots)
    expected = by_interp(spectra, from_hz, to_hz, np.linspace(0, TOP, bins))
    np.testing.assert_allclose(dfw(spectra, from_hz, to_hz, RATE), expected, atol=1e-3)


@pytest.mark.parametrize("highest", [5000, 8000, 12_000])
def test_matches_interp_on_an_uneven_grid(highest):
    rng = np.random.default_rng(highest)
    spectra, grid = rng.normal(size=(20, 101)), np.geomspace(60, highest, 101, dtype=np.float32)
    from_hz, to_hz = random_knots(rng, 20, 4)
    warped = dfw(spectra, from_hz, to_hz, RATE, grid_hz=grid)
    np.testing.assert_allclose(warped, by_interp(spectra, from_hz, to_hz, grid), atol=1e-3)


def test_a_peak_moves_to_its_knot_and_back():
    hz = np.linspace(0, TOP, 801)
    spectrum = np.exp(-(((hz - 1000) / 300) ** 2))
    warped = dfw(spectrum, [1000, 3000], [1400, 2800], RATE)
    assert warped.dtype == np.float32
    assert hz[warped.argmax()] == 1400
    np.testing.assert_allclose(dfw(warped, [1400, 2800], [1000, 3000], RATE), spectrum, atol=1e-3)


def test_one_row_of_knots_serves_all_frames_in_any_layout():
    spectra = np.random.default_rng(0).normal(size=(65, 6)).T[::2]
    each = dfw(spectra.copy(), [[900]] * 3, [[1000]] * 3, RATE)
    np.testing.assert_array_equal(dfw(spectra, [900], [1000], RATE), each)
    assert dfw(spectra[:0], [900], [1000], RATE).shape == (0, 65)


@pytest.mark.parametrize("grid", [None, np.geomspace(50, 7000, 70, dtype=np.float32)])
def test_the_engines_routine_only_reads_the_spectrum_whatever_its_knots(grid):
    rng = np.random.default_rng(0)
    spectra = rng.uniform(1, 2, (500, 70)).astype(np.float32)
    values = np.float32([np.nan, np.inf, -1, 0, 1e-42, 500, 500.0001, 7999.9995, TOP, 1e30])
    warped, _ = warp_spectra(spectra, *rng.choice(values, (2, 500, 3)), TOP, grid)
    assert 1 <= warped.min() <= warped.max() <= 2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"log_spectra": np.zeros((2, 1))}, "2 to"),
        ({"log_spectra": np.zeros((2, 2, 9))}, "frames, bins"),
        ({"log_spectra": [[0] * 40, [0] * 39 + [-np.inf]]}, "first at frame 1"),
        ({"from_hz": [[1, 2], [2, 2]]}, "frame 1 has"),
        ({"from_hz": [0, 2]}, "leaving those ends out"),
        ({"to_hz": [1, TOP]}, "between 0 and 8000"),
        ({"to_hz": [1, np.nan]}, "increase strictly"),
        ({"to_hz": [1]}, "as many"),
        ({"to_hz": np.ones((3, 2))}, r"must be \(2, knots\)"),
        ({"sample_rate": 0}, "sample_rate"),
        ({"grid_hz": [1, 2]}, "9 increasing"),
        ({"grid_hz": np.ones(9)}, "9 increasing"),
    ],
)
def test_bad_arguments(changes, message):
    good = {"log_spectra": np.zeros((2, 9)), "from_hz": [1, 2], "to_hz": [1, 2]}
    with pytest.raises(pyvt.InvalidValueError, match=message):
        dfw(**good | {"sample_rate": RATE} | changes)
