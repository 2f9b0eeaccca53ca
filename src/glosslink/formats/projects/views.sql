-- The views, and what else a project of format 1 lacks.

CREATE INDEX sense_ids ON senses (id);

-- What reviewers have said and not undone. A mark's rejections last until its reviewer lifts it.
CREATE VIEW said AS
SELECT d.*, reviewer, blind, kind = 'bulk' AS bulk
FROM decisions AS d CROSS JOIN actions AS a ON a.n = d.action
WHERE a.undone IS NULL AND (d.mark IS NULL OR NOT EXISTS (
    SELECT 1 FROM decisions AS lift CROSS JOIN actions AS b ON b.n = lift.action
    WHERE lift.left_sense = iif(d.mark = d.left_sense, d.mark, 0)
    AND lift.right_sense = iif(d.mark = d.right_sense, d.mark, 0)
    AND lift.action > d.action AND lift.relation IS NULL
    AND b.reviewer = a.reviewer AND b.undone IS NULL
));
CREATE INDEX marked_decisions ON decisions (mark) WHERE mark IS NOT NULL;
CREATE UNIQUE INDEX requests ON actions (request) WHERE request IS NOT NULL;

-- A change may show in several entries, and accepting any of them settles it.
CREATE VIEW open_changes AS
SELECT * FROM changes AS c WHERE NOT EXISTS (
    SELECT 1 FROM changes AS shown CROSS JOIN actions AS a USING (entry)
    WHERE shown.old = c.old AND a.kind = 'accept' AND undone IS NULL AND n > shown.action
);
CREATE INDEX changed_senses ON changes (old);

-- Proposed links that nobody has ruled on.
CREATE VIEW open_proposals AS
SELECT * FROM pairs AS p WHERE proposed != 'none' AND NOT EXISTS (
    SELECT 1 FROM standing WHERE left_sense = p.left_sense AND right_sense = p.right_sense
);
CREATE INDEX proposals_right ON pairs (right_sense) WHERE proposed != 'none';

-- A mark of "no counterpart" gives way to a link, and to a proposal that it did not rule out, such
-- as one with a sense that was added later.
CREATE VIEW in_force AS
SELECT * FROM standing AS s WHERE CASE
    WHEN right_sense = 0 THEN NOT EXISTS (
        SELECT 1 FROM standing WHERE left_sense = s.left_sense AND relation != 'none'
    ) AND NOT EXISTS (SELECT 1 FROM open_proposals WHERE left_sense = s.left_sense)
    WHEN left_sense = 0 THEN NOT EXISTS (
        SELECT 1 FROM standing WHERE right_sense = s.right_sense AND relation != 'none'
    ) AND NOT EXISTS (SELECT 1 FROM open_proposals WHERE right_sense = s.right_sense)
    ELSE 1
END;
