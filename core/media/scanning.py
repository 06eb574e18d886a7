"""One file, picture or video -> the appearances of people in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from core.errors import UnreadableFile
from core.limits import HOUR, OWN_COMPUTER, Limits
from core.media.crops import Appearance, Framing, Modality
from core.media.files import MediaFile
from core.media.infrared import Camera, as_seen
from core.media.people import people_in
from core.media.pictures import NotAPicture, starts_like_a_picture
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
    appearances: Sequence[Appearance]
    warning: str = ""
    black_hot: bool = False  # so it was inverted


def scan(
    file: MediaFile,
    framing: Framing | None,
    camera: Camera | None,
    tick: Callable[[float], None],
    limits: Limits = OWN_COMPUTER,
) -> Scan:
    """`tick` is called with the share of a video that has been read."""
    try:
        picture = file.picture()
    except NotAPicture as not_a_picture:
        if starts_like_a_picture(head := file.head()) and b"ftyp" not in head:  # HEIC and MP4 start alike
            raise not_a_picture from None
        with file.open() as stream, open_video(stream) as video:
            return _scan_video(video, camera, tick, limits.video)
    people = people_in(picture.image, framing, camera)
    stays = [Appearance([crop]) for crop in people.crops]
    return Scan(people.framing, people.modality, picture.recorded, stays, black_hot=camera == "black-hot")


def _scan_video(video: Video, camera: Camera | None, tick: Callable[[float], None], longest: int) -> Scan:
    tracker, watch = Tracker(), Watch()
    seen: set[Modality] = set()
    for looked_at, (time, frame) in enumerate(video.frames(FRAMES_A_SECOND)):
        if max(video.duration, looked_at / FRAMES_A_SECOND) > longest:  # a stream may state no length
            raise UnreadableFile(f"longer than the limit of {longest // HOUR} hours for a video")
        tick(min(time / video.duration, 1) if video.duration else 0)
        image, modality = as_seen(frame, camera)  # frame by frame, as a camera may switch to infrared at dusk
        if moved := watch.look(time, image):
            seen.add(modality)
        tracker.step(time, image, watch.detections, moved, modality)
    if not seen:
        raise UnreadableFile("no frame of the video can be decoded")
    warning = ""
    if video.damaged or video.reached < 0.95 * video.duration - 2:
        warning = f"the video is damaged or cut short; what could be read, up to {clock(video.reached)}, was added"
    modality = "colour" if "colour" in seen else "infrared"
    return Scan("video", modality, video.recorded, tracker.finish(), warning, camera == "black-hot")
