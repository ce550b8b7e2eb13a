import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

import pyvt
from pyvt.kernels import Gmm


def mixture(components, dims, frames=200, spread=0.5, offset=0):
    """A random mixture, and frames drawn from it."""
    rng = np.random.default_rng([components, dims])
    weights = rng.dirichlet(np.full(components, 20))
    means = offset + spread * rng.normal(size=(components, dims))
    factors = np.eye(dims) + 0.3 * rng.normal(size=(components, dims, dims)) / np.sqrt(dims)
    chosen = rng.choice(components, frames, p=weights)
    x = means[chosen] + np.einsum("nij,nj->ni", factors[chosen], rng.normal(size=(frames, dims)))
    return Gmm(weights, means, factors @ factors.transpose(0, 2, 1)), x.astype(np.float32)


def log_joint(gmm, x):
    n = x.shape[1]
    pairs = zip(gmm.means[:, :n], gmm.covariances[:, :n, :n], strict=True)
    return np.log(gmm.weights) + np.column_stack([multivariate_normal(*p).logpdf(x) for p in pairs])


@pytest.mark.parametrize(
    ("components", "dims", "frames"),
    [(1, 1, 1), (2, 3, 95), (5, 4, 96), (17, 13, 97), (32, 39, 300), (3, 81, 20)],
)
@pytest.mark.parametrize("offset", [0, 10_000])
def test_posteriors_and_density_match_scipy(components, dims, frames, offset):
    gmm, x = mixture(components, dims, frames, offset=offset)
    for given in (x, x[:, : dims // 2 + 1]):
        joint = log_joint(gmm, given)
        np.testing.assert_allclose(gmm.posteriors(given), softmax(joint, axis=1), atol=2e-5)
        np.testing.assert_allclose(gmm.log_density(given), logsumexp(joint, axis=1), atol=1e-4)


@pytest.mark.parametrize(
    ("components", "inputs", "outputs"),
    [(1, 1, 1), (3, 5, 2), (16, 4, 16), (17, 7, 17), (32, 40, 40)],
)
def test_regress_is_the_conditional_mean(components, inputs, outputs):
    gmm, x = mixture(components, inputs + outputs)
    x = x[:, :inputs]
    slopes = np.linalg.solve(
        gmm.covariances[:, :inputs, :inputs], gmm.covariances[:, :inputs, inputs:]
    )
    each = gmm.means[:, None, inputs:] + (x - gmm.means[:, None, :inputs]) @ slopes
    expected = np.einsum("nk,kno->no", softmax(log_joint(gmm, x), axis=1), each)
    np.testing.assert_allclose(gmm.regress(x), expected, atol=1e-4)


def test_far_frames_and_unused_components_give_finite_answers():
    gmm = Gmm([0, 1, 3], [[0, 5], [-1, 1], [1, 2]], [1e-20 * np.eye(2)] * 3)
    x = [[0.01], [-1], [1.001], [1e15]]
    np.testing.assert_allclose(gmm.posteriors(x), [[0, 0, 1], [0, 1, 0], [0, 0, 1], [0, 0.5, 0.5]])
    np.testing.assert_allclose(gmm.regress(x)[:, 0], [2, 1, 2, 1.5])


def test_no_frames_give_no_rows():
    gmm, x = mixture(3, 4)
    assert gmm.posteriors(x[:0]).shape == (0, 3)
    assert gmm.regress(x[:0, :3]).shape == (0, 1)


def test_it_is_immutable_pickles_and_serves_threads():
    gmm, x = mixture(8, 10, 5000)
    expected = gmm.regress(x[:, :4])
    assert gmm.regression(4) is gmm.regression(4)
    with pytest.raises(ValueError, match="read-only"):
        gmm.means[0] = 0
    with ThreadPoolExecutor(3) as pool:
        for result in pool.map(pickle.loads(pickle.dumps(gmm)).regress, [x[:, :4]] * 6):
            np.testing.assert_array_equal(result, expected)


@pytest.mark.filterwarnings("ignore:Best performing initialization did not converge")
@pytest.mark.parametrize(("components", "dims", "spread"), [(3, 2, 1), (4, 16, 0.5), (24, 15, 2.5)])
def test_em_matches_scikit_learn(components, dims, spread):
    truth, x = mixture(components, dims, 4000, spread)
    start = Gmm(truth.weights, truth.means + 0.2, truth.covariances)
    oracle = GaussianMixture(
        components,
        max_iter=7,
        tol=0,
        init_params="random",
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=np.linalg.inv(start.covariances),
    ).fit(x.astype(float))
    gmm = Gmm.fit(x, components, iterations=7, prior_frames=0, start=start)
    np.testing.assert_allclose(gmm.weights, oracle.weights_, atol=1e-3)
    np.testing.assert_allclose(gmm.means, oracle.means_, atol=2e-3)
    np.testing.assert_allclose(gmm.covariances, oracle.covariances_, atol=5e-3)


def test_fit_finds_separate_clusters_unaided():
    truth, x = mixture(6, 10, 3000, spread=4)
    assert Gmm.fit(x, 6).log_density(x).mean() > truth.log_density(x).mean()


def test_each_iteration_raises_the_likelihood():
    _, x = mixture(20, 12, 3000, spread=2)
    fits = [Gmm.fit(x, 16, iterations=count, prior_frames=0) for count in range(8)]
    assert (np.diff([gmm.log_density(x).mean() for gmm in fits]) > 0).all()


def test_the_prior_pulls_toward_the_pooled_covariance():
    narrow, wide = np.tile([-1, 1], 10), 1000 + np.tile([-3, 3], 30)
    gmm = Gmm.fit(np.r_[narrow, wide], 2, prior_frames=20)
    pooled, floor = (20 * 1 + 60 * 9) / 80, 1e-6 * np.var(np.r_[narrow, wide])
    expected = np.array([(20 * 1 + 20 * pooled) / 40, (60 * 9 + 20 * pooled) / 80]) + floor
    np.testing.assert_allclose(np.sort(gmm.covariances.ravel()), expected, rtol=1e-3)


@pytest.mark.parametrize("prior_frames", [0, 60])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda x: x[:1],
        lambda x: x[:5],
        lambda x: 0 * x,
        lambda x: np.repeat(x[:3], 100, axis=0),
        lambda x: x[:, :1] * np.arange(30),
        lambda x: x * np.logspace(-12, 12, 30),
        lambda x: np.vstack([x, 1e9 + x[:1]]),
        lambda x: 1e15 * np.sign(x),
    ],
)
def test_few_or_degenerate_frames_fit(spoil, prior_frames):
    x = spoil(mixture(2, 30)[1].astype(float))
    gmm = Gmm.fit(x, 8, prior_frames=prior_frames)
    np.testing.assert_allclose(gmm.posteriors(x).sum(axis=1), 1, atol=1e-5)
    assert np.abs(gmm.regress(x[:, :15]) - x[:, 15:]).mean() <= x[:, 15:].std() + 1e-6


def test_fit_gives_the_same_bits_on_any_threads():
    _, x = mixture(8, 76, 1500)
    with threadpool_limits(1):
        one = pickle.dumps(Gmm.fit(x, 8))
    with threadpool_limits(2):
        for jobs in 1, 3, 20:
            assert pickle.dumps(Gmm.fit(x, 8, jobs=jobs)) == one


UNIT = Gmm([1], [[0, 0]], [np.eye(2)])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Gmm([1, 1], [[0]], [[[1]]]), "must be .components,"),
        (lambda: Gmm([1], [[0, 0]], [[1, 1]]), "must be .components,"),
        (lambda: Gmm([], np.zeros((0, 1)), np.zeros((0, 1, 1))), "must be .components,"),
        (lambda: Gmm([-1], [[0]], [[[1]]]), "negative"),
        (lambda: Gmm([0], [[0]], [[[1]]]), "all 0"),
        (lambda: Gmm([1], [[np.nan]], [[[1]]]), "means must be finite"),
        (lambda: Gmm([1], [[0, 0]], [[[1, 2], [2, 1]]]), "positive definite"),
        (lambda: Gmm([1], [[0]], [[[1e-300]]]), "positive definite"),
        (lambda: Gmm([1], [[0, 0]], [[[1, 0], [0.5, 1]]]), "symmetric"),
        (lambda: UNIT.posteriors(np.zeros((2, 3))), "at most 2 dimensions"),
        (lambda: UNIT.posteriors([0, 0]), "frames, dimensions"),
        (lambda: UNIT.posteriors([[0, np.inf]]), "NaN or infinity"),
        (lambda: UNIT.regress([[0, 0]]), "given dimensions"),
        (lambda: Gmm.fit(np.zeros((0, 2)), 1), "no frames"),
        (lambda: Gmm.fit([1, 2], 0), "components must be"),
        (lambda: Gmm.fit([1, 2], 1, prior_frames=-1), "prior_frames"),
        (lambda: Gmm.fit([1, 2], 1, start=UNIT), "start must be"),
        (lambda: Gmm.fit(np.zeros((2, 48_000)), 2), "the limits are"),
        (lambda: Gmm.fit(np.zeros(10**6), 4096), "pass at most"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(pyvt.InvalidValueError, match=message):
        call()
