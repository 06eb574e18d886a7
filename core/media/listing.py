"""From the paths that a user names to the files in them: folders are walked and zips are opened."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from core.limits import OWN_COMPUTER, Limits, gigabytes
from core.media.files import READ_ERRORS, MediaFile, PathLike, cause, hidden, member_name, open_zip
from core.media.pictures import starts_like_a_picture

# In a folder or zip, files with these endings are tried, and any other that starts like a picture.
PICTURES = ".avif .bmp .gif .heic .heif .jfif .jpe .jpeg .jpg .pgm .png .ppm .tif .tiff .webp"
VIDEOS = ".3gp .asf .avi .flv .m2ts .m4v .mkv .mov .mp4 .mpeg .mpg .mts .ts .webm .wmv"
ENDINGS = {"", ".zip", *PICTURES.split(), *VIDEOS.split()}
NEVER = (".dng", ".cr2", ".nef", ".arw", ".thm")  # raw files and thumbnails, which come beside the picture itself


def is_picture(file: MediaFile) -> bool:
    ending = Path(file.name).suffix.lower()
    return ending in PICTURES.split() or (
        ending not in NEVER and file.path.is_file() and starts_like_a_picture(file.head())
    )


def _is_zip(file: MediaFile) -> bool:
    head = file.head()
    return head.startswith(b"PK") or (file.name.lower().endswith(".zip") and not starts_like_a_picture(head))


@dataclass
class Listing:
    files: list[MediaFile] = field(default_factory=list)
    unreadable: list[tuple[MediaFile, str]] = field(default_factory=list)  # with the cause
    others: list[MediaFile] = field(default_factory=list)  # found beside the media, and of another kind


@contextmanager
def list_files(paths: Iterable[PathLike], limits: Limits = OWN_COMPUTER) -> Iterator[Listing]:
    """Every file under these paths, in order of name. Hidden files and macOS's resource forks are left out."""
    listing = Listing()
    walked: set[Path] = set()  # links can lead in circles
    with ExitStack() as archives:

        def take(file: MediaFile, named: bool) -> None:
            ending = Path(file.name).suffix.lower()
            if not named and ending not in ENDINGS and not is_picture(file):
                listing.others.append(file)
            elif not file.path.is_file():
                listing.unreadable.append((file, "no such file or folder"))
            elif not _is_zip(file):
                listing.files.append(file)
            elif file.member:
                listing.unreadable.append((file, "a zip inside a zip; unpack the outer one first"))
            else:
                take_zip(file)

        def take_zip(file: MediaFile) -> None:
            try:
                archive = archives.enter_context(open_zip(file.path))
            except READ_ERRORS as error:
                listing.unreadable.append((file, f"a zip that is damaged or cut short ({cause(error)})"))
                return
            if sum(info.file_size for info in archive.infolist()) > limits.unpacked:  # no more than this is ever read
                listing.unreadable.append((file, f"unpacks to more than the limit of {gigabytes(limits.unpacked)}"))
                return
            for name in sorted(set(map(member_name, archive.infolist()))):
                if not name.endswith("/") and not any(map(hidden, PurePosixPath(name).parts)):
                    take(MediaFile(file.path, name, archive), named=False)

        def refused(error: OSError) -> None:
            listing.unreadable.append((MediaFile(Path(error.filename)), cause(error)))

        for file in map(MediaFile.named, paths):
            if not file.path.is_dir():
                take(file, named=True)
                continue
            for folder, folders, names in os.walk(file.path, onerror=refused, followlinks=True):
                walked.add(Path(folder).resolve())
                folders[:] = sorted(n for n in folders if not hidden(n) and Path(folder, n).resolve() not in walked)
                for name in sorted(name for name in names if not hidden(name)):
                    take(MediaFile(Path(folder, name)), named=False)
        yield listing
