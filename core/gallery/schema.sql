-- Format 1, described in docs/formats.md. AUTOINCREMENT keeps a removed row's id from naming another later.
CREATE TABLE IF NOT EXISTS sources (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    path     BLOB NOT NULL,         -- the file system's bytes; relative when the file is in the gallery's folder
    member   TEXT NOT NULL,         -- the path inside a zip, or ''
    digest   TEXT NOT NULL UNIQUE,  -- SHA-256 of the content
    size     INTEGER NOT NULL,
    kind     TEXT NOT NULL,         -- crop, scene or video
    modality TEXT NOT NULL,         -- colour, infrared, or black-hot for infrared that was inverted
    recorded REAL,                  -- seconds since 1970
    UNIQUE (path, member)
);
CREATE TABLE IF NOT EXISTS appearances (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    start  REAL,                    -- seconds into a video
    end    REAL
);
CREATE TABLE IF NOT EXISTS frames (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    time   REAL,
    width  INTEGER NOT NULL,        -- of the original; the JPEG may be smaller
    height INTEGER NOT NULL,
    jpeg   BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS crops (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    appearance INTEGER NOT NULL REFERENCES appearances ON DELETE CASCADE,
    frame      INTEGER REFERENCES frames ON DELETE CASCADE,  -- NULL when the crop is the whole picture
    box        TEXT NOT NULL,       -- JSON: [left, top, right, bottom]
    sensor     TEXT NOT NULL,       -- colour, near-infrared, thermal or infrared
    identity   TEXT,
    jpeg       BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS vectors (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    crop        INTEGER NOT NULL REFERENCES crops ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    space       TEXT NOT NULL,
    vector      BLOB NOT NULL,      -- little-endian float16
    UNIQUE (crop, fingerprint, space)
);
CREATE INDEX IF NOT EXISTS appearances_by_source ON appearances (source);
CREATE INDEX IF NOT EXISTS frames_by_source ON frames (source);
CREATE INDEX IF NOT EXISTS crops_by_appearance ON crops (appearance, sensor);
CREATE INDEX IF NOT EXISTS crops_by_frame ON crops (frame);
