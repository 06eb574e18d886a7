"""What reading a file yields: appearances of people, each with a few crops."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from PIL import Image

from core.media.pictures import pack

Modality = Literal["colour", "infrared"]
Sensor = Literal["colour", "near-infrared", "thermal", "infrared"]  # the last is infrared of unknown kind
Framing = Literal["crop", "scene"]

CROP_SIDE = 512  # longest stored side; more than any model looks at
FRAME_SIDE = 960


class Box(NamedTuple):
    """Pixels of the upright picture; right and bottom are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return self.width * self.height

    def shared_area(self, other: "Box") -> int:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0) * max(height, 0)


@dataclass(frozen=True, eq=False)
class Frame:
    """A reduced copy of a whole picture, shared by the crops cut from it."""

    jpeg: bytes
    size: tuple[int, int]  # of the original, which boxes refer to
    time: float | None = None  # seconds into a video

    @classmethod
    def of(cls, picture: Image.Image, time: float | None = None) -> "Frame":
        return cls(pack(picture, FRAME_SIDE, quality=80), picture.size, time)


@dataclass(frozen=True)
class Crop:
    """One person, once. Queries and galleries both hold the JPEG, so one picture gets one vector either way."""

    jpeg: bytes
    box: Box
    sensor: Sensor
    frame: Frame | None = None  # None when the crop is the whole picture
    identity: str | None = None

    @classmethod
    def cut(cls, picture: Image.Image, box: Box, sensor: Sensor, frame: Frame | None = None) -> "Crop":
        person = picture if box == (0, 0, *picture.size) else picture.crop(box)
        return cls(pack(person if sensor == "colour" else person.convert("L"), CROP_SIDE), box, sensor, frame)

    @classmethod
    def whole(cls, picture: Image.Image, sensor: Sensor) -> "Crop":
        return cls.cut(picture, Box(0, 0, *picture.size), sensor)

    @property
    def modality(self) -> Modality:
        return "colour" if self.sensor == "colour" else "infrared"


@dataclass(frozen=True)
class Appearance:
    """One person's stay in a video, or in a picture. The best crop comes first."""

    crops: list[Crop]
    start: float | None = None
    end: float | None = None
