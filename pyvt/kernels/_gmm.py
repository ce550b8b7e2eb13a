"""Gaussian mixtures with full covariances."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyvt import _blocks, _checks, _native
from pyvt._checks import Doubles, Floats
from pyvt._native import MAX_COMPONENTS, MAX_DIMENSIONS
from pyvt.errors import InvalidValueError
from pyvt.kernels import _em
from pyvt.kernels._features import LARGEST, features

MAX_COVARIANCE_VALUES = 2**25  # 256 MB, of which fitting holds several copies
MAX_POSTERIORS = 2**30  # 4 GB
ASYMMETRY = 1e-3  # as a correlation: far more than rounding leaves in a float32 covariance
NEVER = -1e35  # the log of a weight of 0: finite, and below any other log density


class Gmm:
    """A Gaussian mixture with full covariances. It is immutable, and pickles.

    Parameters
    ----------
    weights : array_like
        `(components,)`, not negative. Only their ratios matter.
    means : array_like
        `(components, dimensions)`.
    covariances : array_like
        `(components, dimensions, dimensions)`, symmetric and positive definite.

    Examples
    --------
    >>> gmm = Gmm([1], [[0, 10]], [[[1, 0.5], [0.5, 1]]])
    >>> gmm.regress([[2]]).tolist()
    [[11.0]]
    """

    def __init__(self, weights: ArrayLike, means: ArrayLike, covariances: ArrayLike) -> None:
        self._weights = _frozen("weights", weights)
        self._means = _frozen("means", means)
        self._covariances = _frozen("covariances", covariances)
        _check_parameters(self._weights, self._means, self._covariances)
        factors = _native.cholesky(self._covariances)
        if factors is None or not np.abs(factors[1]).max() <= LARGEST:
            raise InvalidValueError(
                "covariances must be positive definite: add a little to their diagonals"
            )
        self._uppers, self._whiteners = factors
        self._centre: Floats = np.average(self._means, 0, self._weights).astype(np.float32)
        self._regressions: dict[int, _native.Regression] = {}

    @property
    def weights(self) -> Doubles:
        return self._weights

    @property
    def means(self) -> Doubles:
        return self._means

    @property
    def covariances(self) -> Doubles:
        return self._covariances

    def __reduce__(self) -> tuple[type[Self], tuple[Doubles, Doubles, Doubles]]:
        return type(self), (self.weights, self.means, self.covariances)

    def __repr__(self) -> str:
        return f"<Gmm of {len(self.means)} components in {self.means.shape[1]} dimensions>"

    @classmethod
    def fit(
        cls,
        x: ArrayLike,
        components: int,
        *,
        iterations: int = 15,
        prior_frames: float = 60,
        start: "Gmm | None" = None,
        jobs: int = 1,
    ) -> Self:
        """Fit a mixture by expectation-maximisation. Nothing in it is random.

        Parameters
        ----------
        x : array_like
            `(frames, dimensions)`.
        components : int
            Those that no frame needs get a weight near 0.
        iterations : int
            Steps of EM.
        prior_frames : float
            Each covariance is shrunk toward the pooled one, as if by this many more frames.
        start : Gmm, optional
            The mixture to go on from. By default, the frames are split along principal axes.
        jobs : int
            Threads to use. The result doesn't depend on it.

        Examples
        --------
        >>> Gmm.fit([0, 1, 10, 11], 2).means.round(1).tolist()
        [[10.5], [0.5]]
        """
        x = features("x", x)
        components = _checks.integer("components", components, 1, MAX_COMPONENTS)
        iterations = _checks.integer("iterations", iterations, 0, 10_000)
        prior_frames = _checks.number("prior_frames", prior_frames, 0, 1e12)
        jobs = _checks.integer("jobs", jobs, 1, 1024)
        _check_size(components, x.shape[1], len(x))
        if not len(x):
            raise InvalidValueError("x has no frames to fit")
        if start is None:
            gmm = cls(*_em.maximize(x, *_em.split(x, components), prior_frames, jobs))
        elif isinstance(start, Gmm) and start.means.shape == (components, x.shape[1]):
            gmm = cls(start.weights, start.means, start.covariances)
        else:
            raise InvalidValueError(
                f"start must be a Gmm of {components} components in {x.shape[1]} dimensions, "
                f"not {_checks.shown(start)}"
            )
        near = None
        for iteration in range(iterations):
            search = iteration % _em.SEARCH_EVERY == 0
            shares = _em.expect(x, gmm._scorer, None if search else near, jobs)
            if search:
                near = _em.candidates(shares)
            gmm = cls(*_em.maximize(x, shares, gmm.means.astype(np.float32), prior_frames, jobs))
        return gmm

    def posteriors(self, x: ArrayLike) -> Floats:
        """Each component's probability, `(frames, components)`, given all or leading dimensions."""
        x = self._leading(x)
        return self._scorer(x.shape[1])(x)[0]

    def log_density(self, x: ArrayLike) -> Floats:
        """The natural log of the density, `(frames,)`, of all or leading dimensions."""
        x = self._leading(x)
        return self._scorer(x.shape[1])(x)[1]

    def regress(self, x: ArrayLike) -> Floats:
        """The mean of the other dimensions, given `(frames, inputs)` of the leading ones."""
        x = self._leading(x)
        return self.regression(x.shape[1])(x)

    def regression(self, inputs: int) -> _native.Regression:
        """What `regress` runs."""
        if inputs not in self._regressions:
            self._regressions[inputs] = _native.Regression(self.regression_block(inputs))
        return self._regressions[inputs]

    def regression_block(self, inputs: int) -> bytes:
        """The same as the core reads it, to run one frame at a time."""
        inputs = _checks.integer("the number of given dimensions", inputs, 1, len(self._centre) - 1)
        # With covariance L L', the other dimensions are their mean + L[inputs:, :inputs] z.
        constants, whiteners = self._marginal(inputs)
        maps = np.einsum("kji,kio->kjo", whiteners, self._uppers[:, :inputs, inputs:])
        maps[:, 0] += self.means[:, inputs:]
        order = _neighbourly(
            np.einsum("kj,jo->ko", self.means[:, :inputs], whiteners[:, 1:].mean(0))
        )
        return _blocks.ints(len(order), inputs, maps.shape[2]) + _blocks.floats(
            self._centre[:inputs], constants[order], whiteners[order], maps[order]
        )

    def _leading(self, x: ArrayLike) -> Floats:
        given = _checks.real_array("x", x)
        # A vector could be one frame, or one value for each frame.
        if given.ndim != 2 or given.shape[1] > len(self._centre):
            raise InvalidValueError(
                f"x must be (frames, dimensions) with at most {len(self._centre)} dimensions, "
                f"not {given.shape}"
            )
        _check_size(len(self.means), given.shape[1], len(given))
        return features("x", given)

    def _scorer(self, dims: int) -> _native.Scorer:
        return _native.Scorer(self._centre[:dims], *self._marginal(dims))

    def _marginal(self, dims: int) -> tuple[Doubles, Doubles]:
        """Log densities at the means, and the maps from (1, x - centre) to white noise z."""
        whiteners = self._whiteners[:, :dims, :dims]
        with np.errstate(divide="ignore"):
            constants = np.log(self.weights / self.weights.sum()).clip(NEVER)
        constants += np.log(np.einsum("kii->ki", whiteners) / np.sqrt(2 * np.pi)).sum(axis=1)
        offsets = np.einsum("kij,kj->ki", whiteners, (self._centre - self.means)[:, :dims])
        return constants, np.concatenate([offsets[:, None], whiteners.transpose(0, 2, 1)], axis=1)


def _neighbourly(points: Doubles) -> NDArray[np.intp]:
    """An order in which each run of 16 points, which native code scores together, lies close."""
    if len(points) <= 16:
        return np.arange(len(points))
    centred = points - points.mean(axis=0)
    axis = centred[np.abs(centred).sum(axis=1).argmax()]
    for _ in range(4):  # towards the principal axis
        along = np.einsum("kd,d", centred, axis / (np.abs(axis).max() or 1))
        axis = np.einsum("kd,k", centred, along)
    halves = np.split(along.argsort(kind="stable"), [(len(points) + 31) // 32 * 16])
    return np.concatenate([half[_neighbourly(points[half])] for half in halves])


def _frozen(name: str, values: ArrayLike) -> Doubles:
    array = _checks.real_array(name, values).astype(np.float64)
    largest = LARGEST if name == "means" else 10 * LARGEST**2
    if not np.abs(array).max(initial=0) <= largest:
        raise InvalidValueError(f"{name} must be finite and within +-{largest:g}")
    array.flags.writeable = False
    return array


def _check_parameters(weights: Doubles, means: Doubles, covariances: Doubles) -> None:
    if (
        means.ndim != 2
        or not means.size
        or weights.shape != means.shape[:1]
        or covariances.shape != (*means.shape, means.shape[1])
    ):
        raise InvalidValueError(
            "weights, means and covariances must be (components,), (components, dimensions) and "
            f"(components, dimensions, dimensions), not {weights.shape}, {means.shape} and "
            f"{covariances.shape}"
        )
    _check_size(len(means), means.shape[1], 0)
    if weights.min() < 0 or not weights.any():
        raise InvalidValueError("weights must not be negative, nor all 0")
    scales = np.sqrt(ASYMMETRY * np.abs(np.einsum("kii->ki", covariances)))
    if (covariances - covariances.transpose(0, 2, 1) > scales[:, None] * scales[:, :, None]).any():
        raise InvalidValueError("covariances must be symmetric: pass them, not their factors")


def _check_size(components: int, dims: int, frames: int) -> None:
    if (
        components > MAX_COMPONENTS
        or dims > MAX_DIMENSIONS
        or components * dims**2 > MAX_COVARIANCE_VALUES
    ):
        raise InvalidValueError(
            f"{components} components in {dims} dimensions are too many: the limits are "
            f"{MAX_COMPONENTS}, {MAX_DIMENSIONS} and {MAX_COVARIANCE_VALUES:,} covariance values"
        )
    if frames * components > MAX_POSTERIORS:
        raise InvalidValueError(
            f"{frames} frames are too many for {components} components: "
            f"pass at most {MAX_POSTERIORS // components} at a time"
        )
