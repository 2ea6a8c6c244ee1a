-- The contents of files, by digest and in parts. Part 0 is written last, so a content is whole
-- exactly if it has that part.
CREATE TABLE blobs (
    digest TEXT NOT NULL,
    part BIGINT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (digest, part)
);

-- A prepared problem. A row is added once all of its files are in `blobs`, and never changes.
CREATE TABLE problem_versions (
    -- The digest of its `Manifest`, which is in `blobs`.
    version TEXT PRIMARY KEY,
    -- The release that stored it, and the `problem_digest` that this release computed for it.
    release TEXT NOT NULL,
    problem_digest TEXT NOT NULL,
    -- A `Summary` and a list of `Sample`, as JSON.
    summary TEXT NOT NULL,
    samples TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

-- The version that was made from a problem's files, so that the same files are prepared only once.
CREATE TABLE problem_sources (
    source_digest TEXT PRIMARY KEY,
    version TEXT NOT NULL REFERENCES problem_versions (version)
);

-- The problems that take submissions.
CREATE TABLE problems (
    id TEXT PRIMARY KEY,
    version TEXT NOT NULL REFERENCES problem_versions (version),
    -- The digest of the statement, which is in `blobs`.
    statement TEXT,
    -- The argument of `serve` in which it was found.
    path TEXT NOT NULL
);
