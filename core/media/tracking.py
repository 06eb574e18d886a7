"""Following people from frame to frame, and keeping a few good crops of each stay.

Frames are half a second apart, too far for box overlap alone, so a person is followed by where they should be
by now and by the colours that they wear. Two appearances of one person cost a second hit, whereas one appearance of
two people can lose one of them: in doubt, a new track starts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image
from scipy.optimize import linear_sum_assignment

from core.media.crops import Appearance, Box, Crop, Frame, Modality
from core.media.detection import Detection
from core.media.people import modality_of

MAX_GAP = 2.0  # seconds that someone may be hidden and still be the same appearance
REACH = 0.5  # body heights from the expected place, plus...
SPEED = 1.0  # ...this many for each second unseen
MAX_UNLIKENESS = 0.45  # of the colours worn; 0 is the same and 1 has nothing in common
CROPS_KEPT = 4
CROP_SPACING = 1.0  # seconds; closer crops are much the same picture
LONE_SCORE = 0.95  # what the detector must give someone seen in one frame only
LEVELS = 6  # of each channel, in the colour histograms


@dataclass(frozen=True)
class Sighting:
    time: float
    box: Box
    sure: bool  # enough to go on without a second frame
    quality: float
    colours: np.ndarray  # (2, LEVELS ** 3): the upper and the lower body

    @property
    def centre(self) -> np.ndarray:
        return np.array([self.box.left + self.box.right, self.box.top + self.box.bottom]) / 2


class Track:
    def __init__(self, first: Sighting) -> None:
        self.first = self.last = first
        self.velocity = np.zeros(2)  # pixels a second
        self.kept: list[tuple[Sighting, Crop]] = []

    def cost(self, seen: Sighting) -> float:
        """How badly a sighting fits; infinite when it cannot be this person."""
        elapsed = seen.time - self.last.time
        expected = self.last.centre + self.velocity * elapsed
        height = max(self.last.box.height, seen.box.height)
        distance = float(np.linalg.norm(seen.centre - expected)) / height / (REACH + SPEED * elapsed)
        known = [self.last, *(sighting for sighting, _ in self.kept)]
        unlikeness = min(_unlikeness(seen.colours, sighting.colours) for sighting in known) / MAX_UNLIKENESS
        growth = abs(np.log(seen.box.height / self.last.box.height))
        return distance + unlikeness + growth / 2 if max(distance, unlikeness) <= 1 else np.inf

    def follow(self, seen: Sighting) -> None:
        velocity = (seen.centre - self.last.centre) / (seen.time - self.last.time)
        self.velocity = velocity if self.last is self.first else (self.velocity + velocity) / 2
        self.last = seen

    def consider(self, cut: Callable[[Box], Crop]) -> None:
        """Keep the latest sighting's crop if it beats its neighbour in time or, with no room left, the worst."""
        rivals = [pair for pair in self.kept if self.last.time - pair[0].time < CROP_SPACING]
        if rivals or len(self.kept) == CROPS_KEPT:
            weakest = min(rivals or self.kept, key=lambda pair: pair[0].quality)
            if self.last.quality <= weakest[0].quality:
                return
            self.kept = [pair for pair in self.kept if pair is not weakest]
        self.kept.append((self.last, cut(self.last.box)))

    def appearance(self) -> Appearance:
        ranked = sorted(self.kept, key=lambda pair: -pair[0].quality)
        good = [crop for sighting, crop in ranked if sighting.quality >= 0.6 * ranked[0][0].quality]
        return Appearance(good, self.first.time, self.last.time)


class Tracker:
    """Give it each frame's detections in order of time, then ask it to `finish`."""

    def __init__(self, modality: Modality | None = None) -> None:
        self._modality = modality  # None decides frame by frame, as a camera may switch to infrared at dusk
        self._live: list[Track] = []
        self._ended: list[Track] = []
        self._time = 0.0

    def step(self, time: float, image: Image.Image, detections: list[Detection], moved: bool = True) -> None:
        """A frame in which nothing `moved` prolongs the tracks, and offers no new crops."""
        # Someone in the previous frame was not hidden, however long ago that frame was.
        over = [track for track in self._live if track.last.time < min(time - MAX_GAP, self._time)]
        self._ended += over
        self._live = [track for track in self._live if track not in over]
        self._time = time

        @cache
        def setting() -> tuple[Modality, Frame]:
            return self._modality or modality_of(image), Frame.of(image, time)

        sightings = [_sight(time, image, found, detections) for found in detections]
        matches = self._match(sightings)
        for i, seen in enumerate(sightings):
            if track := matches.get(i):
                track.follow(seen)
            else:
                self._live.append(track := Track(seen))
            if moved or not track.kept:
                track.consider(lambda box: Crop.cut(image, box, *setting()))

    def _match(self, sightings: list[Sighting]) -> dict[int, Track]:
        if not sightings or not self._live:
            return {}
        costs = np.array([[track.cost(seen) for track in self._live] for seen in sightings])
        rows, columns = linear_sum_assignment(costs.clip(max=3))
        return {i: self._live[j] for i, j in zip(rows, columns, strict=True) if np.isfinite(costs[i, j])}

    def finish(self) -> list[Appearance]:
        tracks = sorted(self._ended + self._live, key=lambda track: track.first.time)
        return [t.appearance() for t in tracks if t.last is not t.first or t.first.sure]


def _sight(time: float, image: Image.Image, found: Detection, everyone: list[Detection]) -> Sighting:
    box = found.box
    # A good crop is large, whole, upright and has nobody else in it.
    margin = 0.01 * min(image.size)
    at_edge = min(box.left, box.top, image.width - box.right, image.height - box.bottom) < margin
    crowded = max((box.shared_area(other.box) for other in everyone if other is not found), default=0) / box.area
    upright = min(1, box.height / box.width / 2)
    quality = found.score * box.height**0.5 * upright * (0.7 if at_edge else 1) * (1 - crowded / 2)
    sliver = at_edge and box.width > box.height  # the top of a head coming into view
    return Sighting(time, box, found.score >= LONE_SCORE and not sliver, quality, _colours(image, box))


def _colours(image: Image.Image, box: Box) -> np.ndarray:
    """Colour histograms of the middle of the box. A pixel is shared between neighbouring bins, so light may drift."""
    middle = (box.left + box.width / 4, box.top, box.right - box.width / 4, box.bottom)
    pixels = np.asarray(image.resize((8, 32), Image.Resampling.BOX, middle)).reshape(2, -1, 3, 1)
    shares = (1 - abs(pixels / 255 * (LEVELS - 1) - np.arange(LEVELS))).clip(0)  # (2, pixels, 3, LEVELS)
    red, green, blue = shares.transpose(2, 0, 1, 3)
    return np.einsum("hpr,hpg,hpb->hrgb", red, green, blue).reshape(2, -1) / pixels.shape[1]


def _unlikeness(a: np.ndarray, b: np.ndarray) -> float:
    """The Hellinger distance, averaged over the two halves of the body."""
    return float(np.sqrt((1 - np.sqrt(a * b).sum(1)).clip(0)).mean())
