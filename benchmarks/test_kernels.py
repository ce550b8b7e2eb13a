"""Each kernel against its peers, through the public call."""

from functools import cache

import librosa
import numpy as np
import parselmouth
import pysptk
import pytest
import scipy.fft
from dtaidistance import dtw_ndim
from harness import RATE, against, f0_hz, speech, wide
from parselmouth.praat import call
from sklearn.mixture import GaussianMixture

from pyvt import analysis, kernels
from pyvt._native import Fft

FRAMES = 1500


def close(tolerance):
    return lambda ours, theirs: np.allclose(ours, theirs, rtol=0, atol=tolerance)


@cache
def cepstra(frames, dims):
    """Mel-cepstra and then their deltas. Noise keeps a repeated sentence from being exact."""
    rows = analysis.mel_cepstra(speech(frames / 200), RATE, order=48).coefficients[:, 1:]
    rows = np.hstack([rows[:, :39], np.gradient(rows, axis=0)])[:, :dims]
    return rows + 0.01 * np.random.default_rng(0).standard_normal(rows.shape, np.float32)


def windowed(length):
    frames = librosa.util.frame(speech(10), frame_length=length, hop_length=80, axis=0)[:FRAMES]
    return (frames + np.random.default_rng(0).normal(0, 1e-3, frames.shape)) * np.hamming(length)


@against("dtaidistance", "librosa")
@pytest.mark.parametrize(
    ("rows", "columns", "dims"), [(700, 700, 39), wide(131, 97, 13), wide(2001, 1503, 3)]
)
def test_dtw(race, rows, columns, dims):
    x, y = np.split(cepstra(rows + columns, dims).astype(float), [rows])

    def cost(path, power):
        i, j = np.transpose(path)
        return (np.linalg.norm(x[i] - y[j], axis=1) ** power).sum()

    def each_is_cheapest(ours, theirs):  # by its own measure: dtaidistance sums squares
        return max(cost(ours, 1) / cost(theirs, 1), cost(theirs, 2) / cost(ours, 2)) < 1.0001

    race(
        f"dtw, {rows} x {columns} x {dims}",
        each_is_cheapest,
        multiply_adds=rows * columns * dims,
        pyvt=lambda: kernels.dtw(x, y).path,
        dtaidistance=lambda: dtw_ndim.warping_path(x, y, use_c=True),
        librosa=lambda: librosa.sequence.dtw(x.T, y.T)[1],
    )


@against("numpy")
@pytest.mark.parametrize(("bins", "knots"), [(513, 4), wide(101, 9)])
def test_dfw(race, bins, knots):
    spectra = np.log(np.abs(np.fft.rfft(windowed(2 * bins - 2)))).astype(np.float32)
    rng, hz = np.random.default_rng(0), np.linspace(0, RATE / 2, bins)
    sources, targets = 500 * (np.arange(knots + 2) + rng.uniform(-0.2, 0.2, (2, FRAMES, knots + 2)))
    sources[:, [0, -1]] = targets[:, [0, -1]] = 0, RATE / 2
    race(
        f"dfw, {FRAMES} x {bins}",
        close(1e-3),
        pyvt=lambda: kernels.dfw(spectra, sources[:, 1:-1], targets[:, 1:-1], RATE),
        numpy=lambda: [
            np.interp(np.interp(hz, target, source), hz, spectrum)
            for spectrum, source, target in zip(spectra, sources, targets, strict=True)
        ],
    )


def batched_lpc(frames, order):
    """Levinson's recursion in NumPy, on all frames at once."""
    length = frames.shape[1]
    r = np.array([np.vecdot(frames[:, k:], frames[:, : length - k]) for k in range(order + 1)])
    a, error = np.zeros_like(r), r[0].copy()
    a[0] = 1
    for m in range(1, order + 1):
        reflection = -np.einsum("kn,kn->n", a[:m], r[m:0:-1]) / error
        a[1 : m + 1] += reflection * a[m - 1 :: -1]
        error *= 1 - reflection**2
    return a.T


@pytest.mark.parametrize(("length", "order"), [(400, 16), wide(255, 11), wide(1103, 41)])
class TestLpc:
    @against("librosa", "pysptk")
    def test_lpc(self, race, length, order):
        frames = windowed(length)
        race(
            f"lpc, {FRAMES} x {length}, order {order}",
            # librosa uses Burg's method, and SPTK puts the gain first.
            lambda ours, theirs: np.median(np.abs(ours - theirs)[:, 1:]) < 0.02,
            pyvt=lambda: kernels.lpc(frames, order),
            librosa=lambda: librosa.lpc(frames, order=order),
            pysptk=lambda: pysptk.lpc(frames, order),
        )

    @against("numpy")
    def test_batched_lpc(self, race, length, order):
        frames = windowed(length)
        race(
            f"lpc, {FRAMES} x {length}, order {order}, against a batch",
            close(1e-2),
            pyvt=lambda: kernels.lpc(frames, order),
            numpy=lambda: batched_lpc(frames, order),
        )

    @against("pysptk")
    def test_lpc_to_lsp(self, race, length, order):
        a = kernels.lpc(windowed(length), order)
        race(
            f"lpc_to_lsp, {FRAMES} frames, order {order}",
            # SPTK's grid misses some close roots.
            lambda ours, theirs: np.mean(np.abs(ours - theirs) < 1e-3) > 0.9,
            pyvt=lambda: kernels.lpc_to_lsp(a),
            pysptk=lambda: pysptk.lpc2lsp(a)[:, 1:],
        )

    @against("pysptk")
    def test_lsp_to_lpc(self, race, length, order):
        lsp = kernels.lpc_to_lsp(kernels.lpc(windowed(length), order))
        with_gain = np.insert(lsp, 0, 1, axis=1)
        race(
            f"lsp_to_lpc, {FRAMES} frames, order {order}",
            close(1e-4),
            pyvt=lambda: kernels.lsp_to_lpc(lsp),
            pysptk=lambda: pysptk.lsp2lpc(with_gain),
        )


def scikit_learn_from(gmm, iterations):
    return GaussianMixture(
        len(gmm.weights),
        max_iter=iterations,
        tol=0,
        init_params="random_from_data",
        weights_init=gmm.weights.astype(np.float32),
        means_init=gmm.means.astype(np.float32),
        precisions_init=np.linalg.inv(gmm.covariances).astype(np.float32),
    )


@against("sklearn")
@pytest.mark.parametrize(
    ("frames", "dims", "components"), [(20_000, 39, 32), wide(3001, 13, 5), wide(5003, 77, 50)]
)
def test_gmm_posteriors(race, frames, dims, components):
    x = cepstra(frames, dims)
    peer = scikit_learn_from(kernels.Gmm.fit(x, components, iterations=2), 1).fit(x)
    gmm = kernels.Gmm(peer.weights_, peer.means_, peer.covariances_)
    assert peer.predict_proba(x).dtype == np.float32
    race(
        f"GMM posteriors, {frames} x {dims}, {components} components",
        close(1e-2),
        multiply_adds=frames * components * dims * (dims + 1) // 2,
        pyvt=lambda: gmm.posteriors(x),
        sklearn=lambda: peer.predict_proba(x),
    )


@against("sklearn")
def test_gmm_fit(race):
    x = cepstra(20_000, 78)
    start = kernels.Gmm.fit(x, 32, iterations=0)
    race(
        "GMM fit, 20000 x 78, 32 components, 10 steps",
        lambda ours, theirs: np.mean(np.abs(ours - theirs)) < 2e-3,
        pyvt=lambda: kernels.Gmm.fit(x, 32, iterations=10, prior_frames=0, start=start).means,
        sklearn=lambda: scikit_learn_from(start, 10).fit(x).means_,
    )


@against("scipy")
@pytest.mark.parametrize("size", [1024, wide(256), wide(4096)])
def test_fft(race, size):
    frames, fft = windowed(size)[:200].astype(np.float32), Fft(size)

    def as_complex(parts):
        return parts if parts.ndim == 2 else parts[:, 0] + 1j * parts[:, 1]

    race(
        f"the engine's real FFT, 200 x {size}",
        lambda ours, theirs: close(1e-3)(as_complex(ours), as_complex(theirs)),
        multiply_adds=frames.size * np.log2(size) * 1.25,  # half of the customary 2.5 n log2 n
        pyvt=lambda: fft.spectra(frames),
        scipy=lambda: scipy.fft.rfft(frames),
    )


@against("praat")
def test_psola(race):
    audio, ratio = speech(10), 1.25
    manipulation = call(parselmouth.Sound(audio, RATE), "To Manipulation", 0.01, 75, 600)
    tier = call(manipulation, "Extract pitch tier")
    call(tier, "Multiply frequencies", 0, 10, ratio)
    call([tier, manipulation], "Replace pitch tier")
    pulses = call(call(manipulation, "Extract pulses"), "To Matrix").values[0] * RATE
    # Like Praat, go through unvoiced stretches in steps of about 10 ms.
    ends = np.r_[0, pulses, len(audio)]
    counts = np.r_[0, np.cumsum(np.maximum(np.diff(ends) // 160, 1))]
    marks, new_marks = (
        np.interp(np.arange(0, counts[-1], s), counts, ends) for s in (1, 1 / ratio)
    )
    race(
        "psola, 10 s at 16 kHz",
        lambda ours, theirs: f0_hz(ours) == pytest.approx(f0_hz(theirs), 0.03),
        pyvt=lambda: kernels.psola(audio, marks, new_marks),
        praat=lambda: call(manipulation, "Get resynthesis (overlap-add)").values,
    )
