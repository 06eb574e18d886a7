"""Coloured blocks that stand for people, and files made of them or of the demo's rendered people."""

import io
from fractions import Fraction

import av
import numpy as np
from PIL import Image, ImageColor
from scipy import ndimage

from core.gallery import demo
from core.media.pictures import unpack
from core.models.base import Model, unit

BACKGROUND = (245, 245, 230)


class ToyModel(Model):
    """A crop's vector is its mean colour, and a description is the name of a colour."""

    text_space = picture_space = "colour"

    def load(self):
        pass

    warm_up = load

    def encode_image(self, crops):
        means = [np.asarray(unpack(crop.jpeg)).mean((0, 1)) for crop in crops]
        return {"colour": unit(np.array(means, np.float32))}

    def encode_text(self, texts):
        return unit(np.array([ImageColor.getrgb(text) for text in texts], np.float32))


def predict_blocks(pixels):
    """In place of DETR: whatever is much darker than the background in some channel is a person."""
    height, width, _ = pixels.shape
    found = ndimage.find_objects(ndimage.label(pixels.min(2) < 160)[0])
    boxes = [[(x.start + x.stop) / 2, (y.start + y.stop) / 2, x.stop - x.start, y.stop - y.start] for y, x in found]
    return np.ones(len(boxes)), np.reshape(boxes, (-1, 4)) / [width, height, width, height]


def block(path, colour, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (40, 100), colour).save(path, **options)
    return path


def scene(*people, size=(320, 240)):
    """Each person is (colour, left)."""
    image = Image.new("RGB", size, BACKGROUND)
    for colour, left in people:
        image.paste(colour, (left, 60, left + 40, 180))
    return image


def write_video(path, frames, rate=10, codec="libx264", rotation=0, pixels="yuv420p", **metadata):
    with av.open(str(path), "w") as container:
        container.metadata.update(metadata)
        stream = container.add_stream(codec, Fraction(rate), pix_fmt=pixels)
        stream.codec_context.width, stream.codec_context.height = frames[0].size
        if rotation:
            stream.set_display_rotation(rotation)
        for image in frames:
            container.mux(stream.encode(av.VideoFrame.from_image(image)))
        container.mux(stream.encode())
    return path


def walk(path, **options):
    """Red crosses in seconds 0 to 4, and blue in seconds 7 to 11."""
    frames = [scene(("red", 20 + 6 * i)) for i in range(40)] + [scene()] * 30
    return write_video(path, frames + [scene(("blue", 260 - 6 * i)) for i in range(40)], **options)


def rendered(identity, sensor="colour", n=0):
    with demo.picture(identity, sensor, n).open() as stream:
        return Image.open(io.BytesIO(stream.read())).convert("RGB")


def street(*people):
    """Rendered people side by side. Each is (picture, left)."""
    image = Image.new("RGB", (640, 360), (70, 70, 70))
    for picture, left in people:
        image.paste(picture, (left, 60))
    return image
