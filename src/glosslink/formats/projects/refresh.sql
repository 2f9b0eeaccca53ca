-- The state of the entries in the JSON list :entries, and their place in the queue.
WITH due AS MATERIALIZED (SELECT DISTINCT value AS entry FROM json_each(:entries)),

-- An entry's candidates, and the links of its senses to those of other entries.
shown AS (
    SELECT entry, 1 AS candidate, relation IS NULL AS open, bulk, disputed, bulk IS 0 AS by_hand,
        CASE
            WHEN bulk AND relation != proposed THEN 1 - error  -- learning has turned against it
            WHEN bulk IS NOT 0 THEN error
        END AS error,
        coalesce(relation, proposed) AS relation, confidence, differs AND bulk IS NOT 0 AS differs
    FROM due CROSS JOIN pairs USING (entry) LEFT JOIN standing USING (left_sense, right_sense)
    UNION ALL
    SELECT entry, 0, 0, 0, disputed, 0, 0, relation, NULL, 0
    FROM due CROSS JOIN members USING (entry)
    CROSS JOIN standing AS s ON left_sense = sense OR right_sense = sense
    WHERE EXISTS (SELECT 1 FROM decisions)  -- a new project has none to look up
    AND left_sense != 0 AND right_sense != 0 AND NOT EXISTS (
        SELECT 1 FROM pairs WHERE left_sense = s.left_sense AND right_sense = s.right_sense
    )
    UNION ALL
    SELECT entry, 0, 0, 0, 0, 0, 0, 'none', NULL, 0 FROM due
),

totals AS (
    SELECT entry, max(candidate) AS shared, max(bulk) AS bulk, max(disputed) AS disputed,
        total(error) AS errors, max(differs) AS differs,
        -- Some pair is undecided, or a sense that only this entry has is neither linked nor marked.
        iif(max(open), 1, EXISTS (
            SELECT 1 FROM members AS m WHERE m.entry = shown.entry
            AND NOT EXISTS (SELECT 1 FROM members WHERE sense = m.sense AND entry != m.entry)
            AND NOT EXISTS (
                SELECT 1 FROM standing WHERE (left_sense = m.sense OR right_sense = m.sense)
                AND (relation != 'none' OR 0 IN (left_sense, right_sense))
            )
        )) AS unfinished,
        max(by_hand) OR EXISTS (
            SELECT 1 FROM actions
            WHERE entry = shown.entry AND kind IN ('accept', 'decide') AND undone IS NULL
        ) AS begun,
        -- Eleven bits for each relation: its links' tenths of confidence, then "not scored".
        sum(DISTINCT 1 << coalesce(min(CAST(confidence * 10 AS INTEGER), 9), 10) + 11 * CASE relation
            WHEN 'exact' THEN 0 WHEN 'broader' THEN 1 WHEN 'narrower' THEN 2 WHEN 'related' THEN 3
        END) AS links,
        (SELECT max(action) FROM open_changes WHERE entry = shown.entry) AS changed,
        (
            SELECT max(n) FROM actions WHERE entry = shown.entry AND kind = 'accept' AND undone IS NULL
        ) AS accepted,
        (
            SELECT max(n) FROM actions WHERE entry = shown.entry AND kind = 'skip' AND undone IS NULL
        ) AS skipped
    FROM shown GROUP BY entry
)

SELECT entry,
    CASE
        WHEN (shared AND unfinished OR changed)
            AND skipped > max(coalesce(accepted, 0), coalesce(changed, 0)) THEN 'skipped'
        WHEN changed THEN 'changed'
        WHEN shared AND unfinished THEN 'open'
        WHEN bulk THEN 'bulk'
        WHEN senses AND (NOT unfinished OR accepted OR links OR totals.disputed) THEN 'done'
        ELSE 'unshared'
    END AS state,
    totals.disputed, totals.begun, totals.errors,
    totals.errors / max(senses, 1) + iif(changed, 1e6, 0) + iif(differs, 1e3, 0) AS priority,
    coalesce(links, 0) + (bulk << 44) + (differs << 45) AS marks
FROM totals CROSS JOIN main.entries ON n = entry
