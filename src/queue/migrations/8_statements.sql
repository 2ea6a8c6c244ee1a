-- A problem's statement. `problems.statement` holds the digest of one of these. If there is no such
-- row, it is the digest of a text in `blobs`, as an earlier release stored it.
CREATE TABLE statements (
    digest TEXT PRIMARY KEY,
    -- A `StoredStatement`, as JSON. Its text and its files are in `blobs`.
    document TEXT NOT NULL
);
