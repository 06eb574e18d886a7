"""Where the projection for picture queries starts: linear discriminant analysis."""

import numpy as np
import scipy.linalg

SHRINKAGE = 0.1


def class_means(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sums = np.zeros((labels.max() + 1, features.shape[1]), features.dtype)
    np.add.at(sums, labels, features)
    return sums / np.bincount(labels).clip(1).astype(features.dtype)[:, None]


def discriminants(features: np.ndarray, labels: np.ndarray, width: int, shrinkage: float = SHRINKAGE) -> np.ndarray:
    """(D, width): the directions along which people differ most, relative to how one person's pictures differ."""
    centres = class_means(features, labels)
    within, between = np.cov((features - centres[labels]).T), np.cov(centres.T)
    within += (shrinkage * np.trace(within) / len(within) + 1e-8) * np.eye(len(within))
    ratios, directions = (part[..., ::-1][..., :width] for part in scipy.linalg.eigh(between, within))
    directions = directions * np.sqrt(abs(ratios) / (1 + ratios))  # one that says little counts for little
    return directions / np.linalg.norm(directions, axis=0).mean()
