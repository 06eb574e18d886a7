"""A gallery's SQLite file: creating it, checking its version, and sharing one connection between threads."""

import os
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from core.errors import PasserbyError

FILE = "gallery.sqlite"
FORMAT = 1
APPLICATION = 0x50534259  # "PSBY"
SCHEMA, SKETCHES = Path(__file__).with_name("schema.sql"), Path(__file__).with_name("sketches.sql")


class Database:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.RLock()
        self._copy: tempfile.TemporaryDirectory[str] | None = None
        with self._using():
            folder.mkdir(parents=True, exist_ok=True)
            if (folder / FILE).is_file() and not _writable(folder):
                # Even to be read, a file with a write-ahead log needs room beside it. So do a new model's vectors.
                self._copy = tempfile.TemporaryDirectory(prefix="passerby-", ignore_cleanup_errors=True)
                for file in (folder / FILE, *folder.glob(f"{FILE}-wal")):
                    shutil.copyfile(file, Path(self._copy.name, file.name))
            self._file = Path(self._copy.name if self._copy else folder, FILE)
            self._connection = sqlite3.connect(self._file, timeout=60, isolation_level=None, check_same_thread=False)
            self._connection.row_factory = sqlite3.Row
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    @property
    def is_copy(self) -> bool:
        return self._copy is not None

    def size(self) -> int:
        """In bytes."""
        return self._file.stat().st_size

    def _prepare(self) -> None:
        if not self.rows("SELECT 1 FROM sqlite_master"):
            self._connection.executescript(
                "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; BEGIN IMMEDIATE;"
                f"{SCHEMA.read_text()} PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}; COMMIT;"
            )
        if self.value("PRAGMA application_id") != APPLICATION:
            raise PasserbyError(f"{self._folder / FILE} is not a Passerby gallery.")
        if self.value("PRAGMA user_version") > FORMAT:
            raise PasserbyError(f"The gallery {self._folder} is from a newer version of Passerby. Upgrade to open it.")
        if not self.rows("SELECT 1 FROM sqlite_master WHERE name = 'sketches'"):
            self._connection.executescript(f"BEGIN IMMEDIATE; {SKETCHES.read_text()} COMMIT;")
        self._connection.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;"
        )

    @contextmanager
    def _using(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (ValueError, TypeError, LookupError) as error:  # SQLite does not check what a row holds
                raise PasserbyError(f"The gallery {self._folder} is damaged ({error}).") from error
            except (sqlite3.Error, OSError) as error:
                raise PasserbyError(f"Cannot use the gallery {self._folder}: {error}.") from error

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing, on one state of the gallery. Inside another transaction it joins that one."""
        with self._using():
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with self._connection:
                yield self._connection

    def rows(self, sql: str, values: Sequence[Any] = ()) -> list[sqlite3.Row]:
        with self._using():
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, values: Sequence[Any] = ()) -> Any:
        return self.rows(sql, values)[0][0]

    def revision(self) -> tuple[int, int]:
        """Changes whenever this or another process writes."""
        return self.value("PRAGMA data_version"), self._connection.total_changes

    def scrub(self) -> None:
        """Empty the write-ahead log, which still holds copies of deleted rows."""
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._connection.close()
            if self._copy:
                self._copy.cleanup()


def _writable(folder: Path) -> bool:
    return os.access(folder, os.W_OK) and os.access(folder / FILE, os.W_OK) and shutil.disk_usage(folder).free > 65536
