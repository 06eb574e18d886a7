"""The one picture loader: whatever a camera saved -> upright, 8-bit sRGB."""

import io
import math
import warnings
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import IO, Any

import av
import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageOps, TiffImagePlugin, UnidentifiedImageError

from core import limits
from core.errors import PasserbyError, UnreadableFile

pillow_heif.register_heif_opener()
for _order, _raw in ((TiffImagePlugin.II, "F;64F"), (TiffImagePlugin.MM, "F;64BF")):  # NumPy's default temperatures
    TiffImagePlugin.OPEN_INFO.setdefault((_order, 1, (3,), 1, (64,), ()), ("F", _raw))
# Pillow warns from this size and refuses twice it, both below our limit.
Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS and max(Image.MAX_IMAGE_PIXELS, limits.PICTURE_PIXELS // 2)
warnings.simplefilter("ignore", Image.DecompressionBombWarning)

FORMATS = ("JPEG", "PNG", "BMP", "WEBP", "TIFF", "GIF", "AVIF", "HEIF", "PPM")
GREY = (128, 128, 128)


class NotAPicture(UnreadableFile):
    """The file is in no picture format; it may still be a video."""


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    recorded: float | None  # seconds since 1970, where the file says


def starts_like_a_picture(head: bytes) -> bool:
    """Of the formats whose first 16 bytes no text file has."""
    Image.init()
    return any(accept and accept(head) for _, accept in (Image.OPEN[kind] for kind in set(FORMATS) - {"BMP", "PPM"}))


def load_picture(stream: IO[bytes]) -> Picture:
    try:
        image: Any = Image.open(stream, formats=FORMATS)
        if image.width * image.height > limits.PICTURE_PIXELS:
            raise Image.DecompressionBombError
        deep = image.mode in ("RGB", "RGBA") and any(";16" in str(tile.args) for tile in image.tile)
        image.load()
        recorded, kind = _recorded(image), image.format
        if deep and kind in ("PNG", "TIFF") and (counts := _counts_in_three_channels(stream, kind)):
            image = counts
        ImageOps.exif_transpose(image, in_place=True)
        return Picture(_rgb(image), recorded)
    except UnidentifiedImageError:
        raise NotAPicture("not a picture in a known format") from None
    except Image.DecompressionBombError:
        raise UnreadableFile(f"larger than the limit of {limits.PICTURE_PIXELS // 10**6} megapixels") from None
    except MemoryError:
        raise UnreadableFile("too large for the memory that is free") from None
    except (OSError, ValueError, TypeError, SyntaxError, EOFError, RuntimeError, av.FFmpegError) as error:
        raise UnreadableFile(f"damaged picture ({' '.join(str(error).split())})") from error


def _counts_in_three_channels(stream: IO[bytes], kind: str) -> Image.Image | None:
    """Pillow keeps only the high byte of 16-bit colour, which leaves next to nothing of a sensor's counts."""
    stream.seek(0)
    with av.open(stream, "r", format=f"{kind.lower()}_pipe") as container:
        values = next(container.decode(video=0)).to_ndarray(format="rgb48le")
    return None if np.ptp(values, axis=2).any() else Image.fromarray(values[..., 0])


def to_rgb(image: Image.Image) -> Image.Image:
    """A copy that is upright, with sensor counts or temperatures stretched to 8 bits and grey behind transparency."""
    return _rgb(ImageOps.exif_transpose(image))


def _rgb(image: Image.Image) -> Image.Image:
    """May change the picture that it is given, since a copy of a large one takes most of a gigabyte."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        image = stretched(np.asarray(image))
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, GREY), image.convert("RGBA")).convert("RGB")
    if profile and image.mode in ("RGB", "CMYK") and (transform := _to_srgb(profile, image.mode)):
        image = transform.apply(image, image if image.mode == "RGB" else None)
    image = image.convert("RGB")
    image.info = {}  # Pillow would carry comments and the like into the stored copies
    return image


@lru_cache(maxsize=8)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for sRGB itself, and for a profile that is damaged or of another mode, which viewers ignore too."""
    with suppress(ImageCms.PyCMSError, OSError):
        own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if not (own.profile.profile_description or "").startswith("sRGB"):
            return ImageCms.buildTransform(own, ImageCms.createProfile("sRGB"), mode, "RGB")
    return None


def stretched(values: np.ndarray, blank_ok: bool = False) -> Image.Image:
    """(H, W) counts or temperatures -> 8 bits. Dead and hot pixels, and single such rows, do not set the range."""
    from scipy.ndimage import median_filter

    step = math.ceil((values.size / 400_000) ** 0.5)
    sample = values[::step, ::step].astype(np.float32)
    if not (finite := np.isfinite(sample)).any():
        raise UnreadableFile("the picture holds no finite values")
    smooth = median_filter(np.where(finite, sample, np.median(sample[finite])), 3, mode="mirror")
    slack = np.ptp(smooth) / 4
    sound = sample[(sample >= smooth.min() - slack) & (sample <= smooth.max() + slack)]
    low, high = map(float, np.percentile(sound, [0.1, 99.9]))
    if low == high and not blank_ok:
        raise UnreadableFile("the picture is blank: nearly all its pixels have one value")
    levels = np.empty(values.shape, np.uint8)
    for at in range(0, len(values), 256):  # in strips, so that a large picture is not held in floats
        strip = np.nan_to_num(values[at : at + 256].astype(np.float32), nan=low).clip(low, high)
        levels[at : at + 256] = ((strip - low) * (255 / (high - low or 1))).round()
    return Image.fromarray(levels)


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
    try:
        return Image.open(io.BytesIO(jpeg), formats=["JPEG"]).convert("RGB")
    except (OSError, Image.DecompressionBombError) as error:
        raise PasserbyError("A picture stored in the gallery is damaged. Remove its file and add it again.") from error
