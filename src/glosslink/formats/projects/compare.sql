-- More bits for the `marks` of the entries in the JSON list :entries, with more than two
-- dictionaries. Bit 46 is for a conflict. From 47 on, there is one for each dictionary's gaps.
WITH due AS MATERIALIZED (SELECT DISTINCT value AS entry FROM json_each(:entries)),

links AS MATERIALIZED (
    SELECT entry, left_sense, right_sense, proposed AS relation
    FROM due CROSS JOIN open_proposals USING (entry)
    UNION SELECT entry, left_sense, right_sense, relation FROM due CROSS JOIN members USING (entry)
    CROSS JOIN standing ON left_sense = sense OR right_sense = sense
    WHERE EXISTS (SELECT 1 FROM decisions) AND relation != 'none'
),

partners AS MATERIALIZED (
    SELECT entry, sense, partner, relation, side, key FROM (
        SELECT entry, left_sense AS sense, right_sense AS partner, relation FROM links
        UNION ALL SELECT entry, right_sense, left_sense, relation FROM links
    ) CROSS JOIN senses ON n = partner
),

-- A sense is the same as two others, which are not the same as each other.
conflicts AS (
    SELECT a.entry FROM partners AS a CROSS JOIN partners AS b USING (entry, sense, relation)
    WHERE relation = 'exact' AND a.partner < b.partner AND iif(
        a.side = b.side, a.key = b.key, 'exact' != coalesce(
            (SELECT relation FROM standing WHERE left_sense = a.partner AND right_sense = b.partner),
            (SELECT relation FROM standing WHERE left_sense = b.partner AND right_sense = a.partner),
            (SELECT proposed FROM pairs WHERE left_sense = a.partner AND right_sense = b.partner),
            (SELECT proposed FROM pairs WHERE left_sense = b.partner AND right_sense = a.partner)
        )
    )
),

reached AS MATERIALIZED (
    SELECT entry, sense, sum(DISTINCT 1 << place) AS places
    FROM partners CROSS JOIN sides USING (side) GROUP BY entry, sense
)

-- A dictionary has a gap where another one's sense has no link to it.
SELECT entry, ((entry IN (SELECT entry FROM conflicts)) << 46) + sum(DISTINCT iif(
    lacking.side = senses.side OR places >> lacking.place & 1, 0, 1 << (47 + lacking.place)
)) AS bits
FROM due CROSS JOIN members USING (entry) LEFT JOIN reached USING (entry, sense)
CROSS JOIN senses ON n = sense CROSS JOIN sides AS lacking
GROUP BY entry
