"""Who is in each frame of a video, without running the detector on frames in which nobody has come, gone or moved."""

import numpy as np
from PIL import Image

from core.media import detection
from core.media.closer import CloserLook
from core.media.crops import Box

SMALLEST_SIDE = 432  # frames are detected at their own size, between this and the detector's usual one
STILL_LEVELS = 12  # a patch that has changed by no more grey levels than this is still
RECHECK_SECONDS = 2  # in case the detector missed someone who stands still, or someone is behind another


class Watch:
    def __init__(self) -> None:
        self.detections: list[detection.Detection] = []
        self._plain: list[detection.Detection] = []  # those that took no closer look
        self._closer = CloserLook()
        self._time = -np.inf
        self._patches: np.ndarray = np.empty(0)

    def look(self, time: float, image: Image.Image) -> bool:
        """Bring `detections` up to this frame. Says whether that took the detector."""
        side = max(8, min(image.size) // 100)  # about as wide as the smallest person that is found
        patches = np.asarray(image.reduce(side), np.int16)
        changed = abs(patches - self._patches).max(2) > STILL_LEVELS if patches.shape == self._patches.shape else None
        if changed is not None and time - self._time < RECHECK_SECONDS and self._still(changed.copy(), side):
            return False
        self._time, self._patches, before = time, patches, self._plain
        size = int(np.clip(min(image.size), SMALLEST_SIDE, detection.SHORT_SIDE))
        self.detections = self._plain = detection.detect(image, size)
        if changed is not None:
            for box, _ in before + self._plain:
                _around(changed, box, side)[:] = False
            self.detections = self._plain + self._closer.find(time, image, changed, self._plain)
        return True

    def _still(self, changed: np.ndarray, side: int) -> bool:
        for box, _ in self.detections:  # someone who stands may sway; a step or an exit changes most of their box
            if (inside := _around(changed, box, side)).mean() > 0.2:
                return False
            inside[:] = False
        return not changed.any()


def _around(patches: np.ndarray, box: Box, side: int) -> np.ndarray:
    rows = patches[max(box.top // side - 1, 0) : box.bottom // side + 2]
    return rows[:, max(box.left // side - 1, 0) : box.right // side + 2]
