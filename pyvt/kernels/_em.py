"""The steps that fit a Gaussian mixture. They use einsum, since BLAS's sums vary with threads."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyvt import _native
from pyvt._checks import Doubles, Floats

POWER_STEPS = 12  # toward a principal axis; where they aren't enough, other axes are as good
ROUNDING = 3e-5  # share of each second moment added to it: more than float32 sums can lose
VARIANCE_FLOOR = 1e-6  # share of a dimension's variance over all frames that a component keeps
LEAST_VARIANCE = 1e-12  # for a dimension that never varies
LEAST_FRAMES = 1e-9  # the count of a component that no frame chose
SEARCH_EVERY = 5  # iterations; those between score only the components near each frame
NEAR = 1e-12  # a posterior from which a component can still win a frame within those iterations
MOST_NEAR = 0.25  # share of all frames and components beyond which scoring them all is faster


def split(x: Floats, components: int) -> tuple[Floats, Floats]:
    """Shares of 0 or 1 and centres, from cutting the widest cluster across its principal axis."""
    clusters = [_Cluster(x, np.arange(len(x)), x[0])]
    while len(clusters) < components:
        widest = max(clusters, key=lambda cluster: cluster.spread)
        clusters.remove(widest)
        clusters += [_Cluster(x, half, widest.centre) for half in widest.halves()]
    shares = np.zeros((len(x), components), np.float32)
    for component, cluster in enumerate(clusters):
        shares[cluster.members, component] = 1
    return shares, np.array([cluster.centre for cluster in clusters])


def expect(
    x: Floats, scorer: Callable[[int], _native.Scorer], near: NDArray[np.uint8] | None, jobs: int
) -> Floats:
    """Each frame's posteriors. `scorer(dims)` makes one for each thread."""

    def score(part: slice) -> tuple[Floats, Floats]:
        return scorer(x.shape[1])(x[part], None if near is None else near[part])

    return _in_parts(score, len(x), jobs)[0]


def candidates(shares: Floats) -> NDArray[np.uint8] | None:
    """Which components to score for each frame until the next search, or None for all."""
    near = shares > NEAR
    return near.view(np.uint8) if np.count_nonzero(near) < MOST_NEAR * near.size else None


def maximize(
    x: Floats, shares: Floats, centres: Floats, prior_frames: float, jobs: int
) -> tuple[Doubles, Doubles, Doubles]:
    """The weights, means and covariances that fit frames shared out among components."""
    counts, sums, squares = _in_parts(
        lambda part: _native.moments(x, shares, centres, part), len(centres), jobs
    )
    counts = counts + LEAST_FRAMES
    weights = counts / counts.sum()
    shifts = sums / counts[:, None]
    means = centres + shifts
    scatters = squares - sums[:, :, None] * shifts[:, None, :]
    np.einsum("kii->ki", scatters)[:] += ROUNDING * np.einsum("kii->ki", squares)
    pooled = scatters.sum(axis=0) / counts.sum()
    scatters += prior_frames * pooled
    scatters /= (counts + prior_frames)[:, None, None]
    between = np.average((means - np.average(means, 0, weights)) ** 2, 0, weights)
    floor = VARIANCE_FLOOR * (pooled.diagonal() + between) + LEAST_VARIANCE
    np.einsum("kii->ki", scatters)[:] += floor
    return weights, means, scatters


def _in_parts(
    work: Callable[[slice], tuple[NDArray[Any], ...]], count: int, jobs: int
) -> tuple[NDArray[Any], ...]:
    """`work(slice(count))` on threads. No sum crosses a cut, so the cuts change no bit."""
    if (jobs := min(jobs, count)) == 1:
        return work(slice(count))
    from concurrent.futures import ThreadPoolExecutor

    parts = [slice(*ends) for ends in pairwise(i * count // jobs for i in range(jobs + 1))]
    with ThreadPoolExecutor(jobs) as threads:
        return tuple(map(np.concatenate, zip(*threads.map(work, parts), strict=True)))


class _Cluster:
    def __init__(self, x: Floats, members: NDArray[np.intp], near: Floats) -> None:
        self.members, self.frames = members, x.take(members, axis=0)
        everyone = np.ones((len(members), 1), np.float32)
        _, (total,), (squares,) = _native.moments(self.frames, everyone, near[None], slice(1))
        shift = total / max(len(members), 1)
        self.centre: Floats = (near + shift).astype(np.float32)
        self.scatter = squares - np.outer(total, shift)
        self.spread = float(self.scatter.trace()) if len(members) > 1 else -np.inf

    def halves(self) -> list[NDArray[np.intp]]:
        axis = self.scatter[self.scatter.diagonal().argmax()]
        for _ in range(POWER_STEPS):
            axis = np.einsum("ij,j", self.scatter, axis)
            axis /= np.abs(axis).max() or 1
        along = np.einsum("nd,d", self.frames, axis.astype(np.float32))
        beyond = along > (axis * self.centre).sum()
        return [self.members[beyond], self.members[~beyond]]
