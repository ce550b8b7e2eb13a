"""Maps of how one-to-many a conversion is: equations 5 and 6 of the formant equalisation paper.

Around a point x' of the source's space, frames are weighted by w = exp(-|x - x'|^2 / (2 sigma^2)).
The complexity there is the log determinant of the weighted covariance of the vectors y - x.
"""

import numpy as np

from pyvt._checks import Doubles, Floats

SIGMA = 0.1  # the paper's, on a plane where the source's frames span 0 to 1 each way
AXES = 12  # principal axes on which y - x is taken: more would need far more speech
LEAST_WEIGHT = 2 * AXES  # frames' worth near a point, below which a determinant is only noise
POINTS = 40  # on each side of a map
LEAST_VARIANCE = 1e-12  # keeps the logarithm finite where y - x never varies


def complexity_map(x: Floats, y: Floats) -> Doubles:
    """`(POINTS, POINTS)` over the first two principal axes of x; NaN where it has few frames."""
    centred = x - x.mean(axis=0, dtype=np.float64)
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1][:, :AXES]
    plane = centred @ axes[:, :2]
    low, high = np.percentile(plane, [1, 99], axis=0)
    plane = (plane - low) / np.maximum(high - low, LEAST_VARIANCE)
    moves = (y - x) @ axes

    # The weights are a product of one factor for each of the plane's axes.
    offsets = np.linspace(0, 1, POINTS)[:, None] - plane.T[:, None]
    across, up = np.exp(-(offsets**2) / (2 * SIGMA**2))
    products = (moves[:, :, None] * moves[:, None]).reshape(len(x), -1)
    result = np.full((POINTS, POINTS), np.nan)
    for row, factor in zip(result, up, strict=True):
        weights = factor * across
        enough = weights.sum(axis=1) >= LEAST_WEIGHT
        weights = weights[enough] / weights[enough].sum(axis=1, keepdims=True)
        means = weights @ moves
        covariances = (weights @ products).reshape(-1, AXES, AXES) - means[:, None] * means[
            ..., None
        ]
        row[enough] = np.linalg.slogdet(covariances + LEAST_VARIANCE * np.eye(AXES)).logabsdet
    return result
