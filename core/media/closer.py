"""A closer look at movement that nobody in the frame accounts for, which finds people too small for the first look."""

import numpy as np
from PIL import Image

from core.media import detection
from core.media.crops import Box

EVERY = 1.0  # seconds, at most
WINDOW, SIDE = 1 / 3, 384  # its share of the frame's shorter side, and the size at which the detector sees it
QUIET_SECONDS = 10  # for which movement that proved to be nobody, such as a flag's, is passed over


class CloserLook:
    def __init__(self) -> None:
        self._time = -np.inf
        self._quiet_until: np.ndarray = np.empty(0)

    def find(
        self, time: float, image: Image.Image, stray: np.ndarray, known: list[detection.Detection]
    ) -> list[detection.Detection]:
        """People who are not `known`, where most patches of the frame have changed for no known reason."""
        from scipy.ndimage import gaussian_filter

        if self._quiet_until.shape != stray.shape:
            self._quiet_until = np.full(stray.shape, -np.inf)
        stray = stray & (self._quiet_until <= time)
        if time - self._time < EVERY or not stray.any():
            return []
        self._time, side, patch = time, max(1, int(WINDOW * min(image.size))), image.width / stray.shape[1]
        centre = patch * (np.array(divmod(gaussian_filter(1.0 * stray, 2).argmax(), stray.shape[1]))[::-1] + 0.5)
        left, top = (centre - side / 2).clip(0, np.subtract(image.size, side)).astype(int).tolist()
        window, found = Box(left, top, left + side, top + side), []
        rows, columns = patch * (np.indices(stray.shape) + 0.5)

        def moved(box: Box) -> np.ndarray:
            return stray & (box.top <= rows) & (rows < box.bottom) & (box.left <= columns) & (columns < box.right)

        for inner, score in detection.detect(image.crop(window), SIDE):
            box = Box(*np.add(inner, (left, top) * 2).tolist())
            cut = any(abs(a - b) < 3 and b != c for a, b, c in zip(box, window, (0, 0, *image.size), strict=True))
            if not cut and moved(box).any() and all(box.shared_area(other.box) < 0.3 * box.area for other in known):
                found.append(detection.Detection(box, score))
        if not found:
            self._quiet_until[moved(window)] = time + QUIET_SECONDS
        return found
