"""The people in one picture: is it a crop or a scene, colour or infrared, and who is where."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
from PIL import Image

from core.errors import PasserbyError, UnreadableFile, check_choice
from core.media import detection
from core.media.crops import Box, Crop, Frame, Framing, Modality
from core.media.files import MediaFile, PathLike
from core.media.pictures import load_picture, to_rgb
from core.progress import counted

GREY_CHROMA = 6  # levels between a pixel's highest and lowest channel that compression alone can cause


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


def check_choices(framing: Framing | None, modality: Modality | None) -> None:
    check_choice("framing", framing, get_args(Framing))
    check_choice("modality", modality, get_args(Modality))


def find_people(
    picture: PathLike | Image.Image, *, framing: Framing | None = None, modality: Modality | None = None
) -> People:
    """The people in a picture file or a Pillow image. What is left as None is worked out from the picture."""
    check_choices(framing, modality)
    image = to_rgb(picture) if isinstance(picture, Image.Image) else _read(MediaFile.named(picture))
    modality = modality or modality_of(image)
    if framing != "crop" and (framing == "scene" or not _shaped_like_a_crop(image)):
        boxes = sorted((found.box for found in detection.detect(image)), key=lambda box: -box.area)
        if framing == "scene" or not (boxes and _fills(boxes[0], image)):
            frame = Frame.of(image)
            return People("scene", modality, [Crop.cut(image, box, modality, frame) for box in boxes])
    return People("crop", modality, [Crop.whole(image, modality)])


def modality_of(image: Image.Image) -> Modality:
    """Infrared cameras save grey pictures. Even a dim colour scene has some coloured pixels."""
    pixels = np.asarray(image.resize((64, 64), Image.Resampling.BOX))
    return "infrared" if np.percentile(np.ptp(pixels, axis=2), 99) <= GREY_CHROMA else "colour"


def _read(file: MediaFile) -> Image.Image:
    try:
        with file.open() as stream:
            return load_picture(stream).image
    except UnreadableFile as error:
        raise PasserbyError(f"{file.name}: {error}") from error


def _shaped_like_a_crop(image: Image.Image) -> bool:
    """Upright and smaller or narrower than what cameras save; these need no detector."""
    width, height = image.size
    return (height >= 1.4 * width and height <= 400) or (height >= 1.9 * width and width <= 400)


def _fills(box: Box, image: Image.Image) -> bool:
    return box.height >= 0.85 * image.height and box.width >= 0.6 * image.width
