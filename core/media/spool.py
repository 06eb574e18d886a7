"""A video's finished appearances. They wait on disk until it ends, so that its length costs no memory."""

import pickle
import tempfile
import weakref
from bisect import insort
from collections.abc import Sequence
from typing import Any

from core.errors import UnreadableFile
from core.media.crops import Appearance
from core.media.files import cause

IN_MEMORY = 16 * 10**6  # bytes


class Spool(Sequence[Appearance]):
    """In order of their starts."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        self._places: list[tuple[float, int]] = []
        weakref.finalize(self, self._file.close)

    def add(self, start: float, appearance: Appearance) -> None:
        try:
            insort(self._places, (start, self._file.seek(0, 2)))
            pickle.dump(appearance, self._file)
            self._file.flush()
        except OSError as error:
            raise UnreadableFile(f"its crops cannot be kept in {tempfile.gettempdir()}: {cause(error)}") from error

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        self._file.seek(self._places[index][1])
        return pickle.load(self._file)
