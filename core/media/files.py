"""From the paths that a user names to the files in them: folders are walked and zips are opened."""

import hashlib
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import IO

from core.errors import UnreadableFile

PathLike = str | os.PathLike[str]

# In a folder or zip, these endings are tried. What a file holds is then told from its content.
PICTURES = ".avif .bmp .gif .heic .heif .jfif .jpe .jpeg .jpg .pgm .png .ppm .tif .tiff .webp"
VIDEOS = ".3gp .asf .avi .flv .m2ts .m4v .mkv .mov .mp4 .mpeg .mpg .mts .ts .webm .wmv"
ENDINGS = {"", ".zip", *PICTURES.split(), *VIDEOS.split()}
READ_ERRORS = (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError, UnicodeDecodeError)


@dataclass(frozen=True)
class MediaFile:
    """A file on disk, or a member of a zip."""

    path: Path
    member: str = ""
    archive: zipfile.ZipFile | None = field(default=None, compare=False)  # kept open while a zip's members are read

    @classmethod
    def named(cls, name: PathLike) -> "MediaFile":
        """From a path, or from `a.zip!/member`."""
        text = os.fspath(name)
        at = text.lower().find(".zip!/")
        path, member = (text, "") if at < 0 else (text[: at + 4], text[at + 6 :])
        place = Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser fails on a file named ~something)
        # A link to a file keeps its own name, as it does when its folder is walked.
        return cls(place.resolve() if place.is_dir() else place.parent.resolve() / place.name, member)

    def __str__(self) -> str:
        return f"{self.path}!/{self.member}" if self.member else str(self.path)

    @property
    def name(self) -> str:
        return PurePosixPath(self.member).name or self.path.name

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with ExitStack() as stack:
                if not self.member:
                    yield stack.enter_context(self.path.open("rb"))
                    return
                archive = self.archive or stack.enter_context(zipfile.ZipFile(self.path))
                if self.member not in archive.NameToInfo:
                    raise UnreadableFile("no such file in the zip")
                if archive.getinfo(self.member).flag_bits & 1:
                    raise UnreadableFile("the zip needs a password; unpack it first")
                yield stack.enter_context(archive.open(self.member))
        except READ_ERRORS as error:
            raise UnreadableFile(cause(error)) from error

    def digest(self) -> tuple[str, int]:
        """The content's SHA-256 and its size."""
        digest = hashlib.sha256()
        with self.open() as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
            return digest.hexdigest(), stream.tell()

    def size(self) -> int | None:
        """None when the file is gone."""
        try:
            if not self.member:
                return self.path.stat().st_size
            with ExitStack() as stack:
                return (self.archive or stack.enter_context(zipfile.ZipFile(self.path))).getinfo(self.member).file_size
        except (*READ_ERRORS, KeyError):
            return None

    def modified(self) -> float | None:
        if not self.archive:
            return self.path.stat().st_mtime
        try:
            return datetime(*self.archive.getinfo(self.member).date_time).timestamp()
        except ValueError:  # some tools write no date
            return None


def cause(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()


@dataclass
class Listing:
    files: list[MediaFile] = field(default_factory=list)
    unreadable: list[tuple[MediaFile, str]] = field(default_factory=list)  # with the cause
    others: list[MediaFile] = field(default_factory=list)  # found beside the media, and of another kind


@contextmanager
def list_files(paths: Iterable[PathLike]) -> Iterator[Listing]:
    """Every file under these paths, in order of name. Hidden files and macOS's resource forks are left out."""
    listing = Listing()
    walked: set[Path] = set()  # links can lead in circles
    with ExitStack() as archives:

        def take(file: MediaFile, named: bool) -> None:
            ending = Path(file.name).suffix.lower()
            if not named and ending not in ENDINGS:
                listing.others.append(file)
            elif not file.path.is_file():
                listing.unreadable.append((file, "no such file or folder"))
            elif ending != ".zip":
                listing.files.append(file)
            elif file.member:
                listing.unreadable.append((file, "a zip inside a zip; unpack the outer one first"))
            else:
                take_zip(file)

        def take_zip(file: MediaFile) -> None:
            try:
                archive = archives.enter_context(zipfile.ZipFile(file.path))
            except READ_ERRORS as error:
                listing.unreadable.append((file, cause(error)))
                return
            for name in sorted(set(archive.namelist())):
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


def hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name == "__MACOSX"


def printable(text: str) -> str:
    """A file's name may hold control characters, or bytes that are not text."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", text)
