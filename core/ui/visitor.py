"""What all visitors share, and what each has to themselves. Handlers reach galleries only through a `Visitor`."""

import tempfile
import threading
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from core.gallery.gallery import Gallery
from core.gallery.uploads import is_copy
from core.hub import Lazy
from core.media.files import MediaFile
from core.models.base import Model
from core.paths import ASSETS

SHARED, OWN = "shared", "own"


@dataclass(frozen=True)
class Site:
    models: dict[str, Model]
    shared: Lazy[Gallery]  # nobody changes it: the demo, or the gallery that a host offers
    shares_demo: bool
    own: Lazy[Gallery] | None  # the one user's gallery; None when others can reach the app

    @property
    def private(self) -> bool:
        return self.own is not None

    def answering(self, kind: Literal["text", "picture"]) -> list[str]:
        """The names of the models that take such a query; the first is the default."""
        return [name for name, model in self.models.items() if getattr(model, f"{kind}_space")]


class Visitor:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.cancel = threading.Event()
        self._own = site.own or Lazy(lambda: Gallery(self.scratch / "gallery"))

    def __deepcopy__(self, _: object) -> "Visitor":
        """Gradio copies a state's first value for each page that is opened."""
        return Visitor(self.site)

    @cached_property
    def _temporary(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="passerby-", ignore_cleanup_errors=True)

    @property
    def scratch(self) -> Path:
        """A folder that goes when the visitor does."""
        return Path(self._temporary.name)

    def gallery(self, which: str) -> Gallery:
        return self._own() if which == OWN else self.site.shared()

    def sees_demo(self, which: str) -> bool:
        return which != OWN and self.site.shares_demo

    def name(self, file: MediaFile) -> str:
        """A file's full path only where that means something to the visitor, and tells nothing of a server."""
        theirs = self.site.private and not is_copy(file.path) and not file.path.is_relative_to(ASSETS)
        return str(file if theirs else MediaFile(Path(file.path.name), file.member))

    def leave(self) -> None:
        self.cancel.set()
        if "_temporary" in vars(self):
            self._temporary.cleanup()
