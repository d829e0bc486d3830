CREATE TABLE models (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    status TEXT NOT NULL,
    recipe TEXT,
    fingerprint TEXT,
    task TEXT,
    kind TEXT,
    language TEXT,
    error TEXT,
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX models_by_owner ON models (owner);
CREATE TABLE jobs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    model TEXT NOT NULL UNIQUE REFERENCES models ON DELETE CASCADE,
    work TEXT NOT NULL,
    launched REAL NOT NULL DEFAULT 0,
    running INTEGER NOT NULL DEFAULT 0,
    progress REAL NOT NULL DEFAULT 0
);
CREATE TABLE links (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    view TEXT NOT NULL,
    payload BLOB NOT NULL,
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    model TEXT NOT NULL,
    text TEXT NOT NULL,
    payload TEXT NOT NULL,
    UNIQUE (owner, model, text)
);
CREATE TABLE actions (client TEXT NOT NULL, action TEXT NOT NULL, time REAL NOT NULL);
