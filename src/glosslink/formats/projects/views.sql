-- The views, and what else a project of an earlier format may lack.

CREATE INDEX IF NOT EXISTS sense_ids ON senses (id);

-- The dictionaries, in their order. A further one's `side` is its place, counted from 1. With more
-- than two, reviewers know a sense by its id after the `prefix`.
CREATE TABLE sides (side TEXT PRIMARY KEY, place INTEGER, name TEXT, prefix TEXT);
INSERT INTO sides VALUES ('left', 0, NULL, ''), ('right', 1, NULL, '');

-- With more than two dictionaries: the senses that share a concept, each with the first of them,
-- and what follows from each reviewer's decisions. See inferring.py.
CREATE TABLE synonyms (sense INTEGER PRIMARY KEY, first INTEGER);
CREATE INDEX IF NOT EXISTS concepts ON synonyms (first);
CREATE TABLE inferences (
    left_sense INTEGER, right_sense INTEGER, reviewer TEXT, action INTEGER, relation TEXT,
    PRIMARY KEY (left_sense, right_sense, reviewer)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS inferences_right ON inferences (right_sense);

-- The inventory that was last exported, and every id retired so far, as Parquet. It has one row.
CREATE TABLE published (edition INTEGER, senses BLOB, retired BLOB);

-- The view `last_words` for the current senses, and the `inferences`.
CREATE TABLE verdicts (
    left_sense INTEGER, right_sense INTEGER, reviewer TEXT,
    action INTEGER, relation TEXT, implied INTEGER, mark INTEGER, bulk INTEGER,
    PRIMARY KEY (left_sense, right_sense, reviewer)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS verdicts_right ON verdicts (right_sense);

-- The derived columns of `entries` again, by one reviewer's work alone: see blind.sql. An entry has
-- a row for each who has touched it, and then one under the name '' for all the rest.
CREATE TABLE own_entries (
    n INTEGER, reviewer TEXT, version INTEGER NOT NULL DEFAULT 0,
    state TEXT, disputed INTEGER, errors REAL, priority REAL, marks INTEGER, begun INTEGER,
    PRIMARY KEY (n, reviewer)
) WITHOUT ROWID;

-- What outlasts an edition, since a later one may bring its senses back: the proposals of begun
-- entries, and each sense that has taken a changed one's place.
CREATE TABLE kept_proposals (
    left_sense INTEGER, right_sense INTEGER,
    proposed TEXT, confidence REAL, relation_confidence REAL, error REAL,
    PRIMARY KEY (left_sense, right_sense)
) WITHOUT ROWID;
CREATE TABLE heirs (old INTEGER, new INTEGER, kind TEXT, PRIMARY KEY (old, new)) WITHOUT ROWID;

-- The random check compares decisions with what would stand if nobody had read their entries: the
-- proposals of a learning that did not see them, and the links that bulk accepts would have taken.
CREATE TABLE held_out (
    left_sense INTEGER, right_sense INTEGER,
    proposed TEXT, confidence REAL, relation_confidence REAL, error REAL,
    PRIMARY KEY (left_sense, right_sense)
) WITHOUT ROWID;
CREATE TABLE unread_bulk (
    left_sense INTEGER, right_sense INTEGER, action INTEGER, relation TEXT,
    PRIMARY KEY (left_sense, right_sense, action)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS random_order ON entries (draw, state) WHERE draw IS NOT NULL;

-- What reviewers have said and not undone. A mark's rejections last until its reviewer lifts it.
CREATE VIEW said AS
SELECT d.*, reviewer, blind, kind = 'bulk' AS bulk, kind = 'close' AS closes
FROM decisions AS d CROSS JOIN actions AS a ON a.n = d.action
WHERE a.undone IS NULL AND (d.mark IS NULL OR NOT EXISTS (
    SELECT 1 FROM decisions AS lift CROSS JOIN actions AS b ON b.n = lift.action
    WHERE lift.left_sense IN (d.mark, 0) AND lift.right_sense IN (d.mark, 0)
    AND lift.action > d.action AND lift.relation IS NULL
    AND b.reviewer = a.reviewer AND b.undone IS NULL
));

-- Each reviewer's last word on each pair, unless that took the one before back.
CREATE VIEW last_words AS
SELECT left_sense, right_sense, reviewer, action, relation, implied, mark, bulk FROM said AS s
WHERE relation IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM said WHERE left_sense = s.left_sense AND right_sense = s.right_sense
    AND action > s.action AND reviewer = s.reviewer
);
CREATE INDEX IF NOT EXISTS marked_decisions ON decisions (mark) WHERE mark IS NOT NULL;
CREATE UNIQUE INDEX IF NOT EXISTS requests ON actions (request) WHERE request IS NOT NULL;

-- A change may show in several entries, and accepting any of them settles it. A blind reviewer is
-- shown it, and so settles it, only if they had decided its sense.
CREATE VIEW open_changes AS
SELECT * FROM changes AS c WHERE NOT EXISTS (
    SELECT 1 FROM changes AS shown CROSS JOIN actions AS a USING (entry)
    WHERE shown.old = c.old AND a.kind = 'accept' AND undone IS NULL AND n > shown.action
    AND (NOT blind OR EXISTS (
        SELECT 1 FROM last_words
        WHERE (left_sense = c.old OR right_sense = c.old) AND reviewer = a.reviewer
    ))
);
CREATE INDEX IF NOT EXISTS changed_senses ON changes (old);

-- Proposed links that nobody has ruled on.
CREATE VIEW open_proposals AS
SELECT * FROM pairs AS p WHERE proposed != 'none' AND NOT EXISTS (
    SELECT 1 FROM standing WHERE left_sense = p.left_sense AND right_sense = p.right_sense
);
CREATE INDEX IF NOT EXISTS proposals_right ON pairs (right_sense) WHERE proposed != 'none';

-- A mark of "no counterpart" gives way to a link, and to a proposal that it did not rule out, such
-- as one with a sense that was added later.
CREATE VIEW in_force AS
SELECT * FROM standing AS s WHERE CASE
    WHEN 0 IN (left_sense, right_sense) THEN NOT EXISTS (
        SELECT 1 FROM standing WHERE relation != 'none'
        AND (left_sense = s.left_sense + s.right_sense OR right_sense = s.left_sense + s.right_sense)
    ) AND NOT EXISTS (SELECT 1 FROM open_proposals WHERE left_sense = s.left_sense + s.right_sense)
    AND NOT EXISTS (SELECT 1 FROM open_proposals WHERE right_sense = s.right_sense)
    ELSE 1
END;
