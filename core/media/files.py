"""A file on disk or in a zip: opening it, and reading it as a picture."""

import hashlib
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import IO

from core import limits
from core.errors import PasserbyError, UnreadableFile
from core.media.pictures import NotAPicture, Picture, load_picture

PathLike = str | os.PathLike[str]

READ_ERRORS = (OSError, EOFError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, NotImplementedError, UnicodeError)
UTF8_NAME = 0x800  # a zip member's flag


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
        cuts = ((text[: mark.start()], text[mark.end() :]) for mark in re.finditer("!/", text))
        zips = (cut for cut in cuts if cut[0].lower().endswith(".zip") or os.path.isfile(cut[0]))  # noqa: PTH113
        path, member = next(zips, (text, ""))
        place = Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser fails on a file named ~something)
        # A link to a file keeps its own name, as it does when its folder is walked.
        return cls(place.resolve() if place.is_dir() else place.parent.resolve() / place.name, member)

    def __str__(self) -> str:
        return f"{self.path}!/{self.member}" if self.member else str(self.path)

    @property
    def name(self) -> str:
        return PurePosixPath(self.member).name or self.path.name

    def without_folders(self) -> "MediaFile":
        return MediaFile(Path(self.path.name), self.member)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with ExitStack() as stack:
                if not self.member:
                    yield stack.enter_context(self.path.open("rb"))
                    return
                archive = self.archive or stack.enter_context(open_zip(self.path))
                if self.member not in archive.NameToInfo:
                    raise UnreadableFile("no such file in the zip")
                if archive.getinfo(self.member).flag_bits & 1:
                    raise UnreadableFile("the zip needs a password; unpack it first")
                yield stack.enter_context(archive.open(self.member))
        except READ_ERRORS as error:
            raise UnreadableFile(cause(error)) from error

    def head(self) -> bytes:
        """The first bytes, which tell its kind; none if it cannot be read."""
        with suppress(UnreadableFile), self.open() as stream:
            return stream.read(16)
        return b""

    def picture(self) -> Picture:
        if (self.size() or 0) > limits.PICTURE_BYTES:
            raise NotAPicture(f"larger than the limit of {limits.gigabytes(limits.PICTURE_BYTES)} for a picture")
        with self.open() as stream:
            return load_picture(stream)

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
                return (self.archive or stack.enter_context(open_zip(self.path))).getinfo(self.member).file_size
        except (*READ_ERRORS, KeyError):
            return None

    def modified(self) -> float | None:
        if not self.archive:
            return self.path.stat().st_mtime
        try:
            return datetime(*self.archive.getinfo(self.member).date_time).timestamp()
        except ValueError:  # some tools write no date
            return None


def read_picture(file: MediaFile, name: str) -> Picture:
    """For a picture that cannot be done without: a failure is an error that gives its `name`."""
    try:
        return file.picture()
    except UnreadableFile as error:
        raise PasserbyError(f"{name}: {error}") from error


def open_zip(path: Path) -> zipfile.ZipFile:
    """Its members also open by their `member_name`."""
    archive = zipfile.ZipFile(path)
    for info in archive.infolist():
        archive.NameToInfo.setdefault(member_name(info), info)
    return archive


def member_name(info: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 names without the flag that says so, and PowerShell writes backslashes."""
    name = info.filename
    if not info.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def cause(error: Exception) -> str:
    said = getattr(error, "strerror", None) or str(error)
    return said[:1].lower() + said[1:]


def hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name == "__MACOSX"


def printable(text: str) -> str:
    """A file's name may hold control characters, or bytes that are not text."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", text)
