"""The one picture loader: whatever a camera saved -> upright, 8-bit RGB."""

import io
import warnings
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import IO

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from core.errors import UnreadableFile

pillow_heif.register_heif_opener()

FORMATS = ("JPEG", "PNG", "BMP", "WEBP", "TIFF", "GIF", "AVIF", "HEIF", "PPM")
MAX_PIXELS = 120_000_000
warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # Pillow warns below our limit
GREY = (128, 128, 128)


class NotAPicture(UnreadableFile):
    """The file is in no picture format; it may still be a video."""


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    recorded: float | None  # seconds since 1970, where the file says


def load_picture(stream: IO[bytes]) -> Picture:
    try:
        image = Image.open(stream, formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        image.load()
        return Picture(to_rgb(image), _recorded(image))
    except UnidentifiedImageError:
        raise NotAPicture("not a picture in a known format") from None
    except Image.DecompressionBombError:
        raise UnreadableFile(f"larger than the limit of {MAX_PIXELS // 10**6} megapixels") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise UnreadableFile(f"damaged picture ({str(error).strip()})") from error


def to_rgb(image: Image.Image) -> Image.Image:
    """Turn a picture upright, stretch sensor counts or temperatures to 8 bits, and put grey behind transparency."""
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        image = _stretch(np.asarray(image, np.float32))
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, GREY), image.convert("RGBA"))
    image = image.convert("RGB")
    image.info = {}  # Pillow would carry comments and the like into the stored copies
    return image


def _stretch(values: np.ndarray) -> Image.Image:
    finite = values[np.isfinite(values)]
    if not finite.size:
        raise UnreadableFile("the picture holds no finite values")
    low, high = np.percentile(finite, [0.1, 99.9])  # a dead or hot pixel must not set the range
    scaled = (np.nan_to_num(values, nan=low).clip(low, high) - low) / ((high - low) or 1)
    return Image.fromarray((scaled * 255).round().astype(np.uint8))


def _recorded(image: Image.Image) -> float | None:
    exif = image.getexif().get_ifd(ExifTags.IFD.Exif)
    when = str(exif.get(ExifTags.Base.DateTimeOriginal, "")).strip("\0 ")
    zone = str(exif.get(ExifTags.Base.OffsetTimeOriginal, "")).strip("\0 :")
    with suppress(ValueError, OverflowError, OSError):  # cameras without a clock write zeros or blanks
        return datetime.strptime(when + zone, "%Y:%m:%d %H:%M:%S" + "%z" * bool(zone)).timestamp()
    return None


def pack(image: Image.Image, longest: int, quality: int = 95) -> bytes:
    """A JPEG no longer than `longest` pixels on either side."""
    if (scale := longest / max(image.size)) < 1:
        size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
        image = image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
    image.save(packed := io.BytesIO(), "JPEG", quality=quality, subsampling=0)
    return packed.getvalue()


def unpack(jpeg: bytes) -> Image.Image:
    return Image.open(io.BytesIO(jpeg)).convert("RGB")
