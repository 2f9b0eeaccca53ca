-- The tables that format 1 had. views.sql has the rest.

-- What the project was made from.
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);  -- values are JSON
CREATE TABLE dictionaries (
    side TEXT PRIMARY KEY, name TEXT, format TEXT, entries INTEGER,
    senses BLOB, relations BLOB  -- the Lexicon's tables, as Parquet
);

-- A pair's `left_sense` is that of the earlier dictionary: see `sides` in views.sql.
-- Decisions name a sense by `n`, which stands for its content: a sense that changes gets a new
-- one. Its `id` may change freely. Senses of earlier editions stay, with no `position`.
CREATE TABLE senses (
    n INTEGER PRIMARY KEY, side TEXT, position INTEGER,
    id TEXT, headword TEXT, pos TEXT, definition TEXT, example TEXT, labels TEXT, language TEXT,
    parent TEXT, key TEXT, context TEXT  -- the parent's definition
);
CREATE TABLE spellings (
    side TEXT, spelling TEXT, sense INTEGER, PRIMARY KEY (side, spelling, sense)
) WITHOUT ROWID;

-- The columns from `state` to `begun` are derived: see refresh.sql.
CREATE TABLE entries (
    n INTEGER PRIMARY KEY, key TEXT, pos TEXT, headword TEXT, spelling TEXT, senses INTEGER,
    version INTEGER NOT NULL DEFAULT 0,  -- the last action that bore on its decisions
    state TEXT NOT NULL DEFAULT 'unshared',
    disputed INTEGER NOT NULL DEFAULT 0,
    errors REAL NOT NULL DEFAULT 0,
    priority REAL NOT NULL DEFAULT 0,
    marks INTEGER NOT NULL DEFAULT 0,  -- bits for the filters: see refresh.sql and compare.sql
    begun INTEGER NOT NULL DEFAULT 0,  -- by hand, after which its proposals stay as they are
    draw INTEGER,  -- its place in the random order, if it has candidates
    UNIQUE (key, pos)
);
CREATE INDEX queue ON entries (priority DESC, spelling, pos, state, marks, disputed)
    WHERE state != 'unshared';
CREATE INDEX progress ON entries (state, errors, disputed, pos, marks, senses)
    WHERE state != 'unshared';
CREATE INDEX entry_spellings ON entries (spelling, pos, state, marks, disputed, senses);
CREATE TABLE members (entry INTEGER, sense INTEGER, PRIMARY KEY (entry, sense)) WITHOUT ROWID;
CREATE INDEX memberships ON members (sense);
CREATE TABLE aliases (  -- the other spellings of an entry's senses
    spelling TEXT, entry INTEGER, PRIMARY KEY (spelling, entry)
) WITHOUT ROWID;

-- The candidates. Learning changes the proposal, and leaves the model's own scores.
CREATE TABLE pairs (
    left_sense INTEGER, right_sense INTEGER, entry INTEGER,
    proposed TEXT, confidence REAL, relation_confidence REAL,
    error REAL,  -- the probability that `proposed` is wrong
    score REAL, exact REAL, broader REAL, narrower REAL, related REAL,
    -- Only format 1 filled these five. Nothing reads them.
    shared TEXT, left_cover REAL, right_cover REAL, left_labels TEXT, right_labels TEXT,
    moves BLOB,  -- thousandths of log-odds for each of the settings' `grounds`, as 16-bit integers
    agreement REAL,
    opinion TEXT, judge TEXT,  -- a language model's label, and its name
    differs INTEGER,  -- from the scorer
    scorer TEXT,  -- the label that it would have without the judge. Format 2 did not keep it
    PRIMARY KEY (left_sense, right_sense)
) WITHOUT ROWID;
CREATE INDEX entry_pairs ON pairs (entry);
CREATE INDEX proposals ON pairs (confidence, relation_confidence, entry) WHERE proposed != 'none';

-- The log. No row is ever deleted, and only `undone` is ever changed.
CREATE TABLE actions (
    n INTEGER PRIMARY KEY, time TEXT NOT NULL, reviewer TEXT NOT NULL,
    kind TEXT NOT NULL,  -- decide, accept, close, bulk, comment, skip; undo, redo, update
    entry INTEGER, text TEXT NOT NULL,
    target INTEGER,  -- the action that this one undoes or redoes
    undone INTEGER,  -- the action that undid this one
    blind INTEGER NOT NULL DEFAULT 0,  -- the reviewer could not see the others' decisions
    request TEXT,  -- the page's name for it, so that one sent twice is saved once
    claim TEXT  -- what the random check showed of the links that it accepted in bulk
);
CREATE INDEX entry_actions ON actions (entry, kind);
CREATE INDEX reviewer_actions ON actions (reviewer);
CREATE INDEX undone_actions ON actions (reviewer, undone) WHERE undone IS NOT NULL;
CREATE TABLE decisions (
    -- With a 0, the other sense has no counterpart. It is on the left only in the first dictionary.
    left_sense INTEGER, right_sense INTEGER,
    action INTEGER,
    relation TEXT,  -- null takes the reviewer's own decision back
    implied INTEGER NOT NULL,  -- a pair that an accepted entry left unlinked
    mark INTEGER,  -- the sense whose "no counterpart" ruled this pair out
    PRIMARY KEY (left_sense, right_sense, action)
) WITHOUT ROWID;
CREATE INDEX action_decisions ON decisions (action);
CREATE INDEX decisions_right ON decisions (right_sense);

-- Derived from the log: the decision that prevails on each pair of current senses.
CREATE TABLE standing (
    left_sense INTEGER, right_sense INTEGER, action INTEGER,
    relation TEXT, implied INTEGER, bulk INTEGER, disputed INTEGER,
    PRIMARY KEY (left_sense, right_sense)
) WITHOUT ROWID;
CREATE INDEX standing_right ON standing (right_sense, relation);

-- A decided sense that an edition took away, and what may have come in its place (0: nothing).
CREATE TABLE changes (
    entry INTEGER, old INTEGER, new INTEGER, action INTEGER, kind TEXT,
    PRIMARY KEY (entry, old, new)
) WITHOUT ROWID;
