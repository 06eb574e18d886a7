"""How much input is taken. docs/files.md states these."""

from dataclasses import dataclass

GB, HOUR = 10**9, 3600

PICTURE_PIXELS = 210_000_000  # the largest phone cameras have 200 million
PICTURE_BYTES = GB  # some decoders read the whole file into memory
FRAME_PIXELS = 40_000_000  # 8K video has 35 million
DESCRIPTION_CHARACTERS = 5000
QUEUE = 100  # requests waiting in the app


@dataclass(frozen=True)
class Limits:
    upload: int  # bytes in one go
    unpacked: int  # bytes in one zip
    video: int  # seconds
    stored: int | None  # bytes in the gallery's folder


OWN_COMPUTER = Limits(upload=50 * GB, unpacked=200 * GB, video=72 * HOUR, stored=None)
VISITOR = Limits(upload=2 * GB, unpacked=4 * GB, video=2 * HOUR, stored=4 * GB)


def gigabytes(size: float) -> str:
    return f"{size / GB:g} GB"
