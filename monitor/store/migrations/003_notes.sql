-- What the lead did, and when. Unlike ratings, notes cannot be loaded again from a source.
CREATE TABLE notes (
    id        INTEGER PRIMARY KEY,
    kind      VARCHAR NOT NULL,
    time      TIMESTAMPTZ NOT NULL,
    raters    VARCHAR[] NOT NULL,  -- empty is everyone
    text      VARCHAR NOT NULL,
    positions STRUCT(question VARCHAR, ratings BIGINT)[] NOT NULL
);
