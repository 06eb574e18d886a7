"""One file, picture or video -> the appearances of people in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from PIL import Image

from core.errors import UnreadableFile
from core.media import detection
from core.media.crops import Appearance, Framing, Modality
from core.media.files import MediaFile
from core.media.people import find_people, modality_of
from core.media.pictures import NotAPicture, load_picture
from core.media.tracking import Tracker
from core.media.video import Video, open_video
from core.times import clock

FRAMES_A_SECOND = 2
SMALLEST_SIDE = 432  # frames are detected at their own size, between this and the detector's usual one
STILL_LEVELS = 12  # a frame is still when no patch of it has changed by more grey levels than this
STILL_SECONDS = 5  # the detector looks again after this long, in case it missed someone who is not moving


@dataclass(frozen=True)
class Scan:
    kind: Literal["crop", "scene", "video"]
    modality: Modality
    recorded: float | None  # seconds since 1970
    appearances: list[Appearance]
    warning: str = ""


def scan(file: MediaFile, framing: Framing | None, modality: Modality | None, tick: Callable[[float], None]) -> Scan:
    """`tick` is called with the share of a video that has been read."""
    with file.open() as stream:
        try:
            picture = load_picture(stream)
        except NotAPicture:
            with open_video(stream) as video:
                return _scan_video(video, modality, tick)
    people = find_people(picture.image, framing=framing, modality=modality)
    return Scan(people.framing, people.modality, picture.recorded, [Appearance([crop]) for crop in people.crops])


def _scan_video(video: Video, modality: Modality | None, tick: Callable[[float], None]) -> Scan:
    tracker = Tracker(modality)
    looked_at, looked_when = None, 0.0
    detections: list[detection.Detection] = []
    seen: set[Modality] = set()
    for time, image in video.frames(FRAMES_A_SECOND):
        tick(min(time / video.duration, 1) if video.duration else 0)
        patches = _patches(image)
        moved = (
            looked_at is None
            or looked_at.shape != patches.shape
            or time - looked_when >= STILL_SECONDS
            or abs(patches - looked_at).max() > STILL_LEVELS
        )
        if moved:
            looked_at, looked_when = patches, time
            detections = detection.detect(image, int(np.clip(min(image.size), SMALLEST_SIDE, detection.SHORT_SIDE)))
            seen.add(modality or modality_of(image))
        tracker.step(time, image, detections, moved)
    if not seen:
        raise UnreadableFile("no frame of the video can be decoded")
    warning = ""
    if video.damaged or video.reached < 0.95 * video.duration - 2:
        warning = f"the video is damaged or cut short; what could be read, up to {clock(video.reached)}, was added"
    return Scan("video", "colour" if "colour" in seen else "infrared", video.recorded, tracker.finish(), warning)


def _patches(image: Image.Image) -> np.ndarray:
    """Mean colours of patches about as wide as the smallest person that is found."""
    return np.asarray(image.reduce(max(8, min(image.size) // 100)), np.int16)
