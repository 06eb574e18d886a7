"""Following people from frame to frame, and keeping a few good crops of each stay.

Frames are half a second apart, too far for box overlap alone, so a person is followed by where they should be
by now and by the colours that they wear. Two appearances of one person cost a second hit, whereas one appearance of
two people can lose one of them: in doubt, a new track starts.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image

from core.media.crops import Appearance, Box, Crop, Frame, Modality
from core.media.detection import Detection
from core.media.spool import Spool

MAX_GAP = 2.0  # seconds that someone may be hidden and still be the same appearance
EDGE_GAP = 1.0  # the same at the frame's edge, where one leaves and the next comes in
REACH = 0.5  # body heights from the expected place, plus...
SPEED = 1.0  # ...this many for each second unseen
MAX_UNLIKENESS = 0.45  # of the colours worn; 0 is the same and 1 has nothing in common
MAX_GROWTH = 1.8  # of a box from one sighting to the next
NO_MATCH = 3.0  # the cost at which starting a new track is better
CROPS_KEPT = 4
CROP_SPACING = 1.0  # seconds; closer crops are much the same picture
SURE_SCORE = 0.97  # what the detector must give someone at least once...
LONG_TRACK = 8  # ...unless it finds them in this many frames
BANDS = 4  # of the body, top to bottom, each with a colour histogram
LEVELS = 6  # of each channel, in the colour histograms


@dataclass(frozen=True)
class Sighting:
    time: float
    box: Box
    score: float
    cut_off: bool  # by the frame's edge
    crowded: float  # the largest share of the box that is also someone else's
    colours: np.ndarray  # (BANDS, LEVELS ** 3)

    @property
    def centre(self) -> np.ndarray:
        return np.array([self.box.left + self.box.right, self.box.top + self.box.bottom]) / 2

    @property
    def quality(self) -> float:
        """A good crop is large, whole, upright and has nobody else in it."""
        upright = min(1, self.box.height / self.box.width / 2.5)
        return self.score * self.box.height**0.5 * upright * (0.7 if self.cut_off else 1) * (1 - self.crowded / 2)

    @property
    def convincing(self) -> bool:
        """Not a traffic cone, a piece of someone else, or the top of a head coming into view."""
        sliver = self.cut_off and self.box.width > self.box.height
        return self.score >= SURE_SCORE and self.crowded < 0.8 and not sliver


class Track:
    def __init__(self, first: Sighting, near_another: bool) -> None:
        self.first = self.last = first
        self.velocity = np.zeros(2)  # pixels a second
        self.colours = first.colours
        self.convincing = first.convincing and not near_another  # once only, it may be that one's leg
        self.entering = first.cut_off  # has not been seen whole yet
        self.sightings = 1
        self.kept: list[tuple[Sighting, Crop]] = []

    def distance(self, seen: Sighting) -> float:
        """From where this person should be by now; 1 is as far as they can have strayed."""
        elapsed = seen.time - self.last.time
        expected = self.last.centre + self.velocity * min(elapsed, 1)
        height = max(self.last.box.height, seen.box.height)
        return float(np.linalg.norm(seen.centre - expected)) / height / (REACH + SPEED * elapsed)

    def cost(self, seen: Sighting) -> float:
        """How badly a sighting fits, from 0 to NO_MATCH."""
        elapsed, distance = seen.time - self.last.time, self.distance(seen)
        unlikeness = _unlikeness(seen.colours, self.colours) / MAX_UNLIKENESS
        growth: float = abs(np.log(seen.box.height / self.last.box.height)) / np.log(MAX_GROWTH)
        if seen.cut_off or self.last.cut_off:
            growth = min(growth, 0.3)
        if self.entering:  # bands do not line up yet, and the less that was in view, the less its colours say
            overall = _unlikeness(seen.colours.mean(0), self.colours.mean(0)) / MAX_UNLIKENESS
            unlikeness = overall * np.clip(self.last.box.area / seen.box.area, 0.5, 1)
        if max(distance, unlikeness, growth) > 1:
            return NO_MATCH
        doubt = elapsed / MAX_GAP + 1 / self.sightings  # a track that is recent and long has the first claim
        return distance + 2 * unlikeness + growth / 2 + doubt / 4

    def follow(self, seen: Sighting) -> None:
        velocity = (seen.centre - self.last.centre) / (seen.time - self.last.time)
        self.velocity = velocity if self.sightings == 1 else (self.velocity + velocity) / 2
        self.sightings += 1
        share = 0.8 if self.entering else max(0.2, 1 / self.sightings) * (1 - seen.crowded)
        self.colours = (1 - share) * self.colours + share * seen.colours
        self.convincing |= seen.convincing
        self.entering &= seen.cut_off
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

    def __init__(self) -> None:
        self._live: list[Track] = []
        self._ended = Spool()
        self._time = 0.0

    def step(
        self,
        time: float,
        image: Image.Image,
        detections: list[Detection],
        moved: bool = True,
        modality: Modality = "colour",
    ) -> None:
        """A frame in which nothing `moved` prolongs the tracks, and offers no new crops."""
        # Someone missing from the previous frame is gone after a gap; a slow camera alone ends no track.
        missing = [track for track in self._live if track.last.time < self._time]
        over = [track for track in missing if time - track.last.time > (EDGE_GAP if track.last.cut_off else MAX_GAP)]
        self._end(over)
        self._time = time

        @cache
        def setting() -> tuple[Modality, Frame]:
            return modality, Frame.of(image, time)

        sightings = [_sight(time, image, found, detections) for found in detections]
        matches = self._match(sightings)
        near = [any(track.distance(seen) < 0.75 for track in self._live) for seen in sightings]
        for i, seen in enumerate(sightings):
            if track := matches.get(i):
                track.follow(seen)
            else:
                self._live.append(track := Track(seen, near[i]))
            if moved or not track.kept:
                track.consider(lambda box: Crop.cut(image, box, *setting()))

    def _match(self, sightings: list[Sighting]) -> dict[int, Track]:
        from scipy.optimize import linear_sum_assignment  # slow, and only video needs it

        if not sightings or not self._live:
            return {}
        costs = np.array([[track.cost(seen) for track in self._live] for seen in sightings])
        rows, columns = linear_sum_assignment(costs)
        return {i: self._live[j] for i, j in zip(rows, columns, strict=True) if costs[i, j] < NO_MATCH}

    def _end(self, tracks: list[Track]) -> None:
        for track in tracks:
            if track.convincing or track.sightings >= LONG_TRACK:
                self._ended.add(track.first.time, track.appearance())
        self._live = [track for track in self._live if track not in tracks]

    def finish(self) -> Sequence[Appearance]:
        """In the order in which they began."""
        self._end(self._live)
        return self._ended


def _sight(time: float, image: Image.Image, found: Detection, everyone: list[Detection]) -> Sighting:
    box = found.box
    cut_off = min(box.left, box.top, image.width - box.right, image.height - box.bottom) < 0.01 * min(image.size)
    crowded = max((box.shared_area(other.box) for other in everyone if other is not found), default=0) / box.area
    return Sighting(time, box, found.score, cut_off, crowded, _colours(image, box))


def _colours(image: Image.Image, box: Box) -> np.ndarray:
    """Colour histograms of the middle of the box. A pixel is shared between neighbouring bins, so light may drift."""
    middle = (box.left + box.width / 4, box.top, box.right - box.width / 4, box.bottom)
    pixels = np.asarray(image.resize((8, 32), Image.Resampling.BOX, middle)).reshape(BANDS, -1, 3, 1)
    shares = (1 - abs(pixels / 255 * (LEVELS - 1) - np.arange(LEVELS))).clip(0)  # (BANDS, pixels, 3, LEVELS)
    red, green, blue = shares.transpose(2, 0, 1, 3)
    return np.einsum("hpr,hpg,hpb->hrgb", red, green, blue).reshape(BANDS, -1) / pixels.shape[1]


def _unlikeness(a: np.ndarray, b: np.ndarray) -> float:
    """The Hellinger distance, averaged over the bands of the body."""
    return float(np.sqrt((1 - np.sqrt(a * b).sum(-1)).clip(0)).mean())
