"""The people in one picture: is it a crop or a scene, colour or infrared, and who is where."""

from dataclasses import dataclass
from typing import get_args

from PIL import Image

from core.errors import PasserbyError, check_choice
from core.media import detection
from core.media.crops import Box, Crop, Frame, Framing, Modality
from core.media.files import MediaFile, PathLike, read_picture
from core.media.infrared import Camera, as_seen
from core.media.pictures import to_rgb
from core.progress import counted


@dataclass(frozen=True)
class People:
    framing: Framing
    modality: Modality
    crops: list[Crop]  # the largest person first

    def __str__(self) -> str:
        found = f" with {counted(len(self.crops), 'person', 'people')}" * (self.framing == "scene")
        return f"{'a' if self.modality == 'colour' else 'an'} {self.modality} {self.framing}{found}"

    def largest(self) -> Crop:
        if not self.crops:
            raise PasserbyError("No person was found in the picture. If it shows just one, say that it is a crop.")
        return self.crops[0]


def check_choices(framing: Framing | None, modality: Camera | None) -> None:
    check_choice("framing", framing, get_args(Framing))
    check_choice("modality", modality, get_args(Camera))


def find_people(
    picture: PathLike | Image.Image, *, framing: Framing | None = None, modality: Camera | None = None
) -> People:
    """The people in a picture file or a Pillow image. What is left as None is worked out from the picture."""
    check_choices(framing, modality)
    if isinstance(picture, Image.Image):
        return people_in(to_rgb(picture), framing, modality)
    file = MediaFile.named(picture)
    return people_in(read_picture(file, file.name).image, framing, modality)


def people_in(image: Image.Image, framing: Framing | None, camera: Camera | None) -> People:
    """Of an upright RGB picture."""
    image, modality = as_seen(image, camera)
    if framing != "crop" and (framing == "scene" or not _shaped_like_a_crop(image)):
        boxes = sorted((found.box for found in detection.detect(image)), key=lambda box: -box.area)
        if framing == "scene" or not (boxes and _fills(boxes[0], image)):
            frame = Frame.of(image)
            return People("scene", modality, [Crop.cut(image, box, modality, frame) for box in boxes])
    return People("crop", modality, [Crop.whole(image, modality)])


def _shaped_like_a_crop(image: Image.Image) -> bool:
    """Upright and smaller or narrower than what cameras save; these need no detector."""
    width, height = image.size
    return (height >= 1.4 * width and height <= 400) or (height >= 1.9 * width and width <= 400)


def _fills(box: Box, image: Image.Image) -> bool:
    return box.height >= 0.85 * image.height and box.width >= 0.6 * image.width
