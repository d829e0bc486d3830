CREATE TABLE uploads (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    details TEXT NOT NULL,
    expires REAL NOT NULL
);
CREATE INDEX uploads_by_owner ON uploads (owner);
