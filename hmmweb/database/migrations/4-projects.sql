CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    task TEXT NOT NULL,
    language TEXT NOT NULL,
    base TEXT,
    -- The base again, if corrections of it are kept here.
    corrects TEXT,
    labels TEXT NOT NULL DEFAULT '{}',
    numbered INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 1,
    learned INTEGER NOT NULL DEFAULT 0,
    -- When a page of it last woke the learner, and when the learner last took it up.
    watched REAL NOT NULL DEFAULT 0,
    attempted REAL NOT NULL DEFAULT 0,
    wanted INTEGER,
    model TEXT REFERENCES models ON DELETE SET NULL,
    finished INTEGER NOT NULL DEFAULT 0,
    trainings INTEGER NOT NULL DEFAULT 0,
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (owner, corrects)
);
CREATE INDEX projects_by_watched ON projects (watched);
CREATE TABLE sentences (
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    number INTEGER NOT NULL,
    text TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'open',
    marks TEXT NOT NULL DEFAULT '[]',
    suggested TEXT,
    turn INTEGER NOT NULL DEFAULT 0,
    version INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (project, number)
);
CREATE INDEX sentences_by_status ON sentences (project, status, turn, number);
-- A sentence as it was before each change, for undoing it.
CREATE TABLE steps (
    project TEXT NOT NULL,
    revision INTEGER NOT NULL,
    number INTEGER NOT NULL,
    status TEXT NOT NULL,
    marks TEXT NOT NULL,
    suggested TEXT,
    turn INTEGER NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (project, revision),
    FOREIGN KEY (project, number) REFERENCES sentences ON DELETE CASCADE
);
CREATE TABLE terms (
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    term TEXT NOT NULL,
    label TEXT NOT NULL,
    PRIMARY KEY (project, term)
) WITHOUT ROWID;
CREATE TABLE advice (
    project TEXT PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
    payload TEXT NOT NULL
);

-- Each set of corrections becomes a project that starts from the corrected model.
INSERT INTO projects (id, owner, name, task, language, base, corrects, numbered, labels)
SELECT lower(hex(randomblob(12))), owner,
    json_extract(payload, '$.model') || ' ✎',
    json_extract(payload, '$.task'),
    coalesce(
        (SELECT language FROM models WHERE models.id = kept.model),
        CASE WHEN model GLOB 'zh-*' OR model GLOB 'en-news*' THEN substr(model, 1, 2) END,
        CASE WHEN json_extract(payload, '$.task') = 'words' OR has_chinese THEN 'zh' ELSE 'en' END
    ),
    model, model, size,
    (
        SELECT json_group_object(label, label) FROM (
            SELECT DISTINCT json_extract(span.value, '$.label') AS label
            FROM corrections AS own, json_each(own.payload, '$.spans') AS span
            WHERE own.owner = kept.owner AND own.model = kept.model AND label IS NOT NULL
            ORDER BY label
        )
    )
FROM (
    SELECT owner, model, payload, max(id) AS newest, count(*) AS size,
        total(text GLOB '*[一-鿿]*') > count(*) / 2 AS has_chinese
    FROM corrections GROUP BY owner, model
) AS kept ORDER BY newest;

INSERT INTO sentences (project, number, text, status, marks, turn, version)
SELECT projects.id, row_number() OVER (PARTITION BY projects.id ORDER BY corrections.id),
    text, 'accepted',
    (
        SELECT json_group_array(json_array(
            json_extract(value, '$.start'), json_extract(value, '$.end'),
            json_extract(value, '$.label')
        ))
        FROM json_each(payload, '$.spans')
    ),
    1, 1
FROM corrections JOIN projects ON projects.owner = corrections.owner AND corrects = corrections.model;

DROP TABLE corrections;
