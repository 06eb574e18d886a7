"""Who is in each frame of a video, without running the detector on frames in which nobody has come, gone or moved."""

import numpy as np
from PIL import Image

from core.media import detection

SMALLEST_SIDE = 432  # frames are detected at their own size, between this and the detector's usual one
STILL_LEVELS = 12  # a patch that has changed by no more grey levels than this is still
RECHECK_SECONDS = 2  # in case the detector missed someone who stands still, or someone is behind another


class Watch:
    def __init__(self) -> None:
        self.detections: list[detection.Detection] = []
        self._time = -np.inf
        self._patches: np.ndarray = np.empty(0)

    def look(self, time: float, image: Image.Image) -> bool:
        """Bring `detections` up to this frame. Says whether that took the detector."""
        side = max(8, min(image.size) // 100)  # about as wide as the smallest person that is found
        patches = np.asarray(image.reduce(side), np.int16)
        if time - self._time < RECHECK_SECONDS and self._still(patches, side):
            return False
        self._time, self._patches = time, patches
        self.detections = detection.detect(image, int(np.clip(min(image.size), SMALLEST_SIDE, detection.SHORT_SIDE)))
        return True

    def _still(self, patches: np.ndarray, side: int) -> bool:
        if patches.shape != self._patches.shape:
            return False
        changed = abs(patches - self._patches).max(2) > STILL_LEVELS
        for box, _ in self.detections:  # someone who stands may sway; a step or an exit changes most of their box
            inside = changed[max(box.top // side - 1, 0) : box.bottom // side + 2]
            inside = inside[:, max(box.left // side - 1, 0) : box.right // side + 2]
            if inside.mean() > 0.2:
                return False
            inside[:] = False
        return not changed.any()
