"""One file, picture or video -> the appearances of people in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from core.errors import UnreadableFile
from core.media.crops import Appearance, Framing, Modality
from core.media.files import MediaFile
from core.media.people import find_people, modality_of
from core.media.pictures import NotAPicture, load_picture
from core.media.tracking import Tracker
from core.media.video import Video, open_video
from core.media.watch import Watch
from core.times import clock

FRAMES_A_SECOND = 2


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
    tracker, watch = Tracker(modality), Watch()
    seen: set[Modality] = set()
    for time, image in video.frames(FRAMES_A_SECOND):
        tick(min(time / video.duration, 1) if video.duration else 0)
        if moved := watch.look(time, image):
            seen.add(modality or modality_of(image))
        tracker.step(time, image, watch.detections, moved)
    if not seen:
        raise UnreadableFile("no frame of the video can be decoded")
    warning = ""
    if video.damaged or video.reached < 0.95 * video.duration - 2:
        warning = f"the video is damaged or cut short; what could be read, up to {clock(video.reached)}, was added"
    return Scan("video", "colour" if "colour" in seen else "infrared", video.recorded, tracker.finish(), warning)
