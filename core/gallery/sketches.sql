-- Derived from `vectors`, and described in docs/formats.md. A gallery is whole without it.
CREATE TABLE IF NOT EXISTS sketches (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint TEXT NOT NULL,
    space       TEXT NOT NULL,
    first       INTEGER NOT NULL,   -- it holds every crop from this id...
    last        INTEGER NOT NULL,   -- ...to this one
    crops       INTEGER NOT NULL,
    crc32       INTEGER NOT NULL,
    arrays      BLOB NOT NULL       -- safetensors
);
CREATE TRIGGER IF NOT EXISTS erase_sketches AFTER DELETE ON crops BEGIN
    DELETE FROM sketches WHERE old.id BETWEEN first AND last;
END;
