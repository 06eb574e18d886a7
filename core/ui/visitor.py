"""What all visitors share, and what each has to themselves. Handlers reach galleries only through a `Visitor`."""

import os
import re
import shutil
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Literal

from gradio.utils import get_upload_folder

from core.errors import PasserbyError
from core.gallery.gallery import Gallery
from core.gallery.uploads import is_copy
from core.hub import Lazy
from core.limits import OWN_COMPUTER, VISITOR, Limits
from core.media.files import MediaFile
from core.models.base import Model
from core.paths import ASSETS

SHARED, OWN = "shared", "own"
SCRATCH = "passerby-visitor-"
PICTURES = "pictures"  # the queue of the handlers that decode an upload, one at a time, since it may take a gigabyte


@dataclass(frozen=True)
class Site:
    models: dict[str, Model]
    shared: Lazy[Gallery]  # nobody changes it: the demo, or the gallery that a host offers
    shares_demo: bool
    own: Lazy[Gallery] | None  # the one user's gallery; None when others can reach the app

    @property
    def private(self) -> bool:
        return self.own is not None

    @property
    def limits(self) -> Limits:
        return OWN_COMPUTER if self.private else VISITOR

    def answering(self, kind: Literal["text", "picture"]) -> list[str]:
        """The names of the models that take such a query; the first is the default."""
        return [name for name, model in self.models.items() if getattr(model, f"{kind}_space")]


class Visitor:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.cancel = threading.Event()
        self.busy_at = 0.0  # when a long job last made progress
        self._opened = ExitStack()
        self._own = site.own or Lazy(self._temporary_gallery)

    def _temporary_gallery(self) -> Gallery:
        gallery = self._opened.enter_context(Gallery(self.scratch / "gallery"))
        gallery.hides_folders = True
        return gallery

    def __deepcopy__(self, _: object) -> "Visitor":
        """Gradio copies a state's first value for each page that is opened."""
        return Visitor(self.site)

    @cached_property
    def scratch(self) -> Path:
        """A folder that goes when the visitor does."""
        return Path(self._opened.enter_context(TemporaryDirectory(prefix=SCRATCH, ignore_cleanup_errors=True)))

    def show_life(self) -> None:
        """A scratch folder that nobody touches is from a server that was killed."""
        if "scratch" in vars(self):
            with suppress(OSError):
                os.utime(self.scratch)

    def take(self, upload: str) -> Path:
        """Move an upload from where Gradio put it, so that it is this visitor's alone. Refuses any other path."""
        folder, path = Path(get_upload_folder()).resolve(), Path(os.path.realpath(str(upload).replace("\0", "")))
        if not (path.is_relative_to(folder) and re.fullmatch("[0-9a-f]{64}", path.parent.name) and path.is_file()):
            raise PasserbyError("The upload is no longer there. Choose the file again.")
        taken = Path(shutil.move(path, mkdtemp(dir=self.scratch)))
        for emptied in path.parents[: len(path.relative_to(folder).parents) - 1]:
            with suppress(OSError):
                emptied.rmdir()
        return taken

    def drop(self, taken: Path | None) -> None:
        if taken:
            shutil.rmtree(taken.parent, ignore_errors=True)

    def gallery(self, which: str) -> Gallery:
        return self._own() if which == OWN else self.site.shared()

    def sees_demo(self, which: str) -> bool:
        return which != OWN and self.site.shares_demo

    def name(self, file: MediaFile) -> str:
        """A file's full path only where that means something to the visitor, and tells nothing of a server."""
        theirs = self.site.private and not is_copy(file.path) and not file.path.is_relative_to(ASSETS)
        return str(file if theirs else file.without_folders())

    def leave(self) -> None:
        self.cancel.set()
        self._opened.close()
