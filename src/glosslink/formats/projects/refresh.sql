-- Derive the state of the entries in the JSON list :entries, and their place in the queue.
WITH due AS MATERIALIZED (SELECT DISTINCT value AS entry FROM json_each(:entries)),

-- An entry's candidates, and the links of its senses to those of other entries.
shown AS (
    SELECT entry, 1 AS candidate, relation IS NULL AS open, bulk, disputed,
        iif(relation IS NULL OR bulk, error, 0) AS error,
        coalesce(relation, proposed) AS relation, confidence,
        differs AND (relation IS NULL OR bulk) AS differs
    FROM due CROSS JOIN pairs USING (entry) LEFT JOIN standing USING (left_sense, right_sense)
    UNION ALL
    SELECT entry, 0, 0, 0, disputed, 0, relation, NULL, 0
    FROM due CROSS JOIN members USING (entry)
    CROSS JOIN standing AS s ON left_sense = sense OR right_sense = sense
    WHERE EXISTS (SELECT 1 FROM standing)  -- a new project has none to look up
    AND left_sense != 0 AND right_sense != 0 AND NOT EXISTS (
        SELECT 1 FROM pairs WHERE left_sense = s.left_sense AND right_sense = s.right_sense
    )
    UNION ALL
    SELECT entry, 0, 0, 0, 0, 0, 'none', NULL, 0 FROM due
),

totals AS (
    SELECT entry, max(candidate) AS shared, max(open) AS open, max(bulk) AS bulk,
        max(disputed) AS disputed, total(error) AS errors, max(differs) AS differs,
        -- Eleven bits for each relation: its links' tenths of confidence, then "not scored".
        -- The bit after those is for a link that was accepted in bulk.
        sum(DISTINCT 1 << coalesce(min(CAST(confidence * 10 AS INTEGER), 9), 10) + 11 * CASE relation
            WHEN 'exact' THEN 0 WHEN 'broader' THEN 1 WHEN 'narrower' THEN 2 WHEN 'related' THEN 3
        END) + (max(bulk) << 44) AS marks,
        (SELECT max(action) FROM open_changes WHERE entry = shown.entry) AS changed,
        (
            SELECT max(n) FROM actions WHERE entry = shown.entry AND kind = 'accept' AND undone IS NULL
        ) AS accepted,
        (
            SELECT max(n) FROM actions WHERE entry = shown.entry AND kind = 'skip' AND undone IS NULL
        ) AS skipped
    FROM shown GROUP BY entry
)

UPDATE entries SET
    state = CASE
        WHEN (open OR changed) AND skipped > max(coalesce(accepted, 0), coalesce(changed, 0))
            THEN 'skipped'
        WHEN changed THEN 'changed'
        WHEN open THEN 'open'
        WHEN bulk THEN 'bulk'
        WHEN senses AND (shared OR accepted OR totals.marks) THEN 'done'
        ELSE 'unshared'
    END,
    disputed = totals.disputed,
    errors = totals.errors,
    priority = totals.errors / max(senses, 1) + iif(changed, 1e6, 0) + iif(differs, 1e3, 0),
    marks = coalesce(totals.marks, 0)
FROM totals WHERE n = totals.entry
