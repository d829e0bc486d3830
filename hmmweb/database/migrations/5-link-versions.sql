-- A link says which shape its payload has, and what to call it in its owner's list.
ALTER TABLE links ADD COLUMN version INTEGER NOT NULL DEFAULT 1;
ALTER TABLE links ADD COLUMN title TEXT NOT NULL DEFAULT '';
CREATE INDEX links_by_owner ON links (owner);
-- A link says which edition's models gave its result.
ALTER TABLE links ADD COLUMN edition TEXT NOT NULL DEFAULT 'research';
-- So does a trained model, as its file does, and a project of the edition that it began under.
ALTER TABLE models ADD COLUMN edition TEXT NOT NULL DEFAULT 'research';
ALTER TABLE projects ADD COLUMN edition TEXT NOT NULL DEFAULT 'research';

-- An open table is now stored as a document is. One of the old form held no work of its owner's.
UPDATE uploads SET expires = 0 WHERE kind = 'table';
