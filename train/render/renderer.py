"""Takes pictures of people."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageFilter

from train.render import makehuman
from train.render.chance import stream
from train.render.faults import add_faults
from train.render.figure import dress
from train.render.person import Person
from train.render.pipeline import Pipeline
from train.render.scene import Scene, set_scene
from train.render.sensors import COLOUR, NEAR_INFRARED, PICTURE_SIZE, SENSORS
from train.render.wide.faults import add_wide_faults
from train.render.wide.scene import set_wide_scene
from train.render.wide.shot import plan_shot

SUPERSAMPLING = 2


class Renderer:
    """Raises `RenderError` if the body data or OpenGL is missing."""

    def __init__(self) -> None:
        makehuman.base_mesh()  # fail now rather than at the first picture
        width, height = PICTURE_SIZE
        self._pipeline = Pipeline((width * SUPERSAMPLING, height * SUPERSAMPLING))
        self._dress = lru_cache(maxsize=4)(dress)  # dressing takes longer than a picture does

    def shoot(self, person: Person, sensor: str, n: int, faults: bool = True) -> Image.Image:
        """Picture number `n` of a person, in mode RGB for colour and L for infrared.

        It depends on nothing but the arguments. Without `faults` it is the same shot through a clean camera. Colour
        pictures 0 to 3 show the front, the back, a side and three quarters. `basic` pictures are 128x256.
        """
        scene = self._set_scene(person, sensor, n)
        picture = self._pipeline.draw(scene).reduce(SUPERSAMPLING)
        rng = stream(person.number, f"{sensor} camera", n)
        if sensor != COLOUR:
            softness = 0.5 if sensor == NEAR_INFRARED else rng.uniform(0.6, 1.3)  # longer waves focus less sharply
            picture = picture.convert("L").filter(ImageFilter.GaussianBlur(softness))
        if person.style == "basic":
            return add_faults(picture, rng) if faults else picture
        picture = picture.resize((round(picture.height * scene.camera.aspect), picture.height))
        night = plan_shot(person.number, sensor, n).night
        return add_wide_faults(picture, sensor, night, person.unseen, rng) if faults else picture

    def label(self, person: Person, sensor: str, n: int) -> np.ndarray:
        """The `materials.Surface` at each pixel (row, column) of the same shot, at 128x256 whatever its shape."""
        self._pipeline.draw(self._set_scene(person, sensor, n))
        return self._pipeline.last_surfaces()[::SUPERSAMPLING, ::SUPERSAMPLING]

    def _set_scene(self, person: Person, sensor: str, n: int) -> Scene:
        if sensor not in SENSORS:
            raise ValueError(f"unknown sensor {sensor!r}; choose from {', '.join(SENSORS)}")
        if n < 0:
            raise ValueError(f"pictures are numbered from 0, not {n}")
        return (set_scene if person.style == "basic" else set_wide_scene)(self._dress(person), sensor, n)
