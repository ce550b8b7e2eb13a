import numpy as np
import pysptk
import pytest
import scipy.linalg
import scipy.signal

import pyvt
from pyvt.kernels import lpc, lpc_to_lsp, lsp_to_lpc, stabilize_lpc, stabilize_lsp

ORDERS = [2, 3, 4, 11, 12, 16, 25, 40, 63, 64]


def vowel_frames(count=37, length=401):
    noise = np.random.default_rng(0).standard_normal((count, length))
    poles = 0.97 * np.exp(1j * np.array([0.2, 0.6, 1.0, 1.5]))
    return scipy.signal.lfilter([1], np.poly([*poles, *poles.conj()]), noise) * np.hamming(length)


def radius(a):
    return max(np.abs(np.roots(row)).max() for row in a)


def lsp_by_roots(a):
    padded = np.append(a, 0)
    angles = np.angle([*np.roots(padded + padded[::-1]), *np.roots(padded - padded[::-1])])
    return np.sort(angles[(angles > 1e-7) & (angles < np.pi - 1e-7)])


@pytest.mark.parametrize("order", [1, *ORDERS])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_lpc_solves_the_normal_equations(order, dtype):
    frames = vowel_frames().astype(dtype)
    for frame, a in zip(frames.astype("f8"), lpc(frames, order), strict=True):
        r = np.correlate(frame, frame, "full")[len(frame) - 1 :][: order + 1]
        np.testing.assert_allclose(a, [1, *scipy.linalg.solve_toeplitz(r[:-1], -r[1:])], atol=1e-4)


def test_agrees_with_sptk():
    frames = vowel_frames()
    a = lpc(frames, 16)
    np.testing.assert_allclose(a[:, 1:], pysptk.lpc(frames, 16)[:, 1:], atol=1e-4)
    np.testing.assert_allclose(lpc_to_lsp(a), pysptk.lpc2lsp(a, 512, 8)[:, 1:], atol=1e-4)


@pytest.mark.parametrize("order", ORDERS)
def test_lsp_are_the_roots_and_convert_back(order):
    a = lpc(vowel_frames(), order)
    lsp = lpc_to_lsp(a)
    np.testing.assert_allclose(lsp, [lsp_by_roots(row) for row in a], atol=1e-8)
    np.testing.assert_allclose(lsp_to_lpc(lsp), a, atol=1e-8)


@pytest.mark.parametrize("order", range(2, 65))
def test_random_lsp_survive_a_round_trip(order):
    jitter = np.random.default_rng(order).uniform(-0.499, 0.499, (20, order))
    lsp = (np.arange(1, order + 1) + jitter) * np.pi / (order + 1)
    np.testing.assert_allclose(lpc_to_lsp(lsp_to_lpc(lsp)), lsp, atol=1e-9)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("window", [np.ones, np.hanning, np.blackman])
def test_hard_frames_give_stable_filters(order, window):
    time = np.arange(1024)
    tones = [np.cos(step * time) for step in (0, 0.01, 0.3, np.pi / 2, np.pi)]
    frames = np.array([0 * time, time == 500, *tones, 1e200 * tones[2], 1e-160 * tones[2]])
    a = lpc(frames * window(1024), order)
    lsp = lpc_to_lsp(a)
    assert radius(a) < 1
    assert (np.diff(lsp, prepend=0, append=np.pi) > 0).all()
    np.testing.assert_array_equal(a[0], np.eye(order + 1)[0])
    np.testing.assert_allclose(lsp_to_lpc(lsp), a, atol=1e-4)


def test_a_frame_does_not_depend_on_its_neighbours():
    frames = vowel_frames()
    a = lpc(frames, 18)
    lsp = lpc_to_lsp(a)
    np.testing.assert_array_equal([lpc(frame, 18) for frame in frames], a)
    np.testing.assert_array_equal([lpc_to_lsp(row) for row in a], lsp)
    np.testing.assert_array_equal([lsp_to_lpc(row) for row in lsp], lsp_to_lpc(lsp))


@pytest.mark.parametrize("order", [1, *ORDERS])
def test_stabilize_lpc_reflects_roots(order):
    a = np.random.default_rng(order).standard_normal((20, order + 1))
    a[:, 0] = 1
    stable = stabilize_lpc(a)
    assert radius(stable) < 1
    gain = np.abs(np.fft.rfft(stable, 256) / np.fft.rfft(a, 256))
    np.testing.assert_allclose(gain / gain[:, :1], 1, atol=1e-6)
    np.testing.assert_array_equal(stabilize_lpc(stable), stable)


@pytest.mark.parametrize(
    "a", [[1, 0, 1], [1, -2, 1], np.poly([1.0] * 8), np.poly([2.0] * 6), [1, 1e300, -1e300, 0]]
)
def test_degenerate_filters_become_stable(a):
    stable = stabilize_lpc([a])
    assert radius(stable) < 1
    np.testing.assert_array_equal(lpc_to_lsp([a]), lpc_to_lsp(stable))


def test_stabilize_lsp_orders_and_spaces():
    lsp = stabilize_lsp(np.random.default_rng(0).uniform(-1, 4, (50, 12)), min_gap=0.05)
    assert np.diff(lsp, prepend=0, append=np.pi).min() > 0.05 - 1e-12
    assert radius(lsp_to_lpc(lsp)) < 1
    good = lpc_to_lsp(lpc(vowel_frames(), 16))
    np.testing.assert_array_equal(stabilize_lsp(good), good)


def test_any_layout_goes_in():
    frames = np.round(vowel_frames())
    expected = lpc(frames, 8)
    frames.flags.writeable = False
    for same in (frames, np.asfortranarray(frames), frames.astype("i4"), frames.astype(">f4")):
        np.testing.assert_array_equal(lpc(same, 8), expected)
    assert lsp_to_lpc(lpc_to_lsp(stabilize_lpc(lpc(frames[:0], 8)))).shape == (0, 9)
    assert radius(lpc(frames[:, 200:203], 8)) < 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lpc(np.ones((2, 99)), 65), "order"),
        (lambda: lpc(np.ones((2, 3, 4)), 2), "one frame a row"),
        (lambda: lpc([[1, 2], [1, np.nan]], 2), "frame 1"),
        (lambda: lpc_to_lsp([[2, 0, 0]]), "start with 1"),
        (lambda: lpc_to_lsp(np.ones((1, 66))), "order"),
        (lambda: lsp_to_lpc([[300, 900]]), "radians"),
        (lambda: stabilize_lpc([[1, np.inf]]), "infinity"),
        (lambda: stabilize_lsp([[1, 2]], min_gap=2), "min_gap"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(pyvt.InvalidValueError, match=message):
        call()
