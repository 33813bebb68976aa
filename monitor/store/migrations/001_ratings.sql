CREATE TABLE memos (name VARCHAR NOT NULL, value VARCHAR NOT NULL);

CREATE TABLE sources (
    id INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    family INTEGER NOT NULL,  -- shared by files without times that are copies of one another
    has_records BOOLEAN NOT NULL,
    position VARCHAR NOT NULL,
    item_key VARCHAR NOT NULL,
    inferred VARCHAR NOT NULL
);

-- Questions, raters, task types and labels, spelt as in the log. Term 0 is a blank.
CREATE TABLE terms (id INTEGER NOT NULL, text VARCHAR);
INSERT INTO terms VALUES (0, NULL);

CREATE TABLE items (id INTEGER NOT NULL, name VARCHAR, attributes VARCHAR);

-- No key or index: either would make a large load ten times slower.
CREATE TABLE answers (
    source INTEGER,
    line INTEGER,
    record VARCHAR,
    question INTEGER,
    rater INTEGER,
    item INTEGER,
    task_type INTEGER,
    label INTEGER,
    gold INTEGER,
    time TIMESTAMP,
    duration FLOAT,
    clip_length FLOAT,
    anchor BOOLEAN,
    moment BIGINT,  -- the time in microseconds; without one, the order of arrival, before all times
    tie UINTEGER,  -- orders answers of one moment by their content, so that arrival does not
    superseded BOOLEAN
);

-- How many answers have each combination of terms, and how many of them fill each column.
CREATE TABLE census (
    question INTEGER, rater INTEGER, task_type INTEGER, label INTEGER, gold INTEGER,
    superseded BOOLEAN,
    answers BIGINT, time BIGINT, duration BIGINT, clip_length BIGINT, anchor BIGINT
);

-- Answers that were corrected or deleted at their source, or did not come back on a rereading.
CREATE TABLE withdrawn AS SELECT *, NULL::VARCHAR AS reason FROM answers;

CREATE TABLE rejects (source INTEGER, line INTEGER, record VARCHAR, reason VARCHAR);

-- The rules' state over a question's answers before `moment`. Always safe to delete.
CREATE TABLE checkpoints (
    question VARCHAR NOT NULL,
    meaning VARCHAR NOT NULL,
    moment BIGINT NOT NULL,
    answers BIGINT NOT NULL,
    raters VARCHAR NOT NULL,
    task_types VARCHAR NOT NULL,
    state BLOB NOT NULL
);
