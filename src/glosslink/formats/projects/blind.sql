-- The project as one :reviewer would have it if nobody else had worked in it. SQLite looks among
-- temporary views first, so these take the place of the tables in every query.

CREATE TEMP VIEW actions AS
SELECT * FROM main.actions WHERE +reviewer = :reviewer OR kind = 'update';

CREATE TEMP VIEW verdicts AS SELECT * FROM main.verdicts WHERE reviewer = :reviewer;

CREATE TEMP VIEW standing AS
SELECT left_sense, right_sense, action, relation, implied, bulk, 0 AS disputed FROM verdicts;

-- A change also shows with the senses that it was linked to, which would tell of others' links.
CREATE TEMP VIEW changes AS
SELECT * FROM main.changes AS c
WHERE EXISTS (SELECT 1 FROM last_words WHERE left_sense = old OR right_sense = old) AND (
    EXISTS (SELECT 1 FROM members WHERE entry = c.entry AND sense = new)
    OR EXISTS (SELECT 1 FROM actions WHERE entry = c.entry)
);

CREATE TEMP VIEW entries AS
SELECT n, key, pos, headword, spelling, senses,
    max(own.version, (
        SELECT coalesce(max(n), 0) FROM main.actions WHERE entry IS NULL AND kind = 'update'
    )) AS version,
    own.state, own.disputed, own.errors, own.priority, own.marks, own.begun, draw
FROM own_entries AS own CROSS JOIN main.entries USING (n)
WHERE reviewer = :reviewer
OR reviewer = '' AND NOT EXISTS (SELECT 1 FROM own_entries WHERE n = own.n AND reviewer = :reviewer)
UNION ALL
SELECT * FROM main.entries AS e WHERE NOT EXISTS (SELECT 1 FROM own_entries WHERE n = e.n);
