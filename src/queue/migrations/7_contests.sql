-- Times are milliseconds since 1970, and durations are milliseconds.
CREATE TABLE contests (
    id TEXT PRIMARY KEY,
    -- A `Contest`, as JSON. A reload replaces it, and keeps the columns below `path`.
    definition TEXT NOT NULL,
    -- The argument of `serve` in which it was found.
    path TEXT NOT NULL,
    -- A contest that has left the paths keeps its row, so that it is whole if it comes back.
    is_offered BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL,
    -- How much later than in the definition it ends for everyone, and how much later it freezes.
    -- The delay is negative if a reload has moved the end and kept a freeze that had begun.
    extension BIGINT NOT NULL DEFAULT 0,
    freeze_delay BIGINT NOT NULL DEFAULT 0,
    thawed_at BIGINT,
    -- It grows with every change that can affect the standings, except for a new submission and
    -- that submission's first result.
    revision BIGINT NOT NULL DEFAULT 0
);

-- Those who take part by name. contest.yaml may list a name before its account is made.
CREATE TABLE contest_participants (
    contest TEXT NOT NULL REFERENCES contests (id),
    name_key TEXT NOT NULL,
    name TEXT NOT NULL,
    -- One of file, admin and joined. A reload replaces only the first kind.
    origin TEXT NOT NULL,
    PRIMARY KEY (contest, name_key, origin)
);

-- The time that one user has beyond everyone else's.
CREATE TABLE contest_extensions (
    contest TEXT NOT NULL REFERENCES contests (id),
    user_id BIGINT NOT NULL REFERENCES users (id),
    extension BIGINT NOT NULL,
    PRIMARY KEY (contest, user_id)
);

-- It is null for a practice problem. Otherwise the problem's id is CONTEST/NAME.
ALTER TABLE problems ADD COLUMN contest TEXT;

-- Every version that has been offered under each id. Two problems that have had the same version
-- stay copies of each other when one of them is corrected.
CREATE TABLE offered_versions (
    problem TEXT NOT NULL,
    version TEXT NOT NULL,
    PRIMARY KEY (problem, version)
);
CREATE INDEX offered_versions_by_version ON offered_versions (version, problem);
INSERT INTO offered_versions (problem, version) SELECT id, version FROM problems;

-- Whether the author sees only the overall verdict and the samples, as in an ICPC contest.
ALTER TABLE submissions ADD COLUMN hides_tests BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX submissions_by_contest ON submissions (contest, id) WHERE contest IS NOT NULL;

-- A rejudge of a whole contest has no `problem`. This has the version of each problem by its id, as
-- JSON.
ALTER TABLE rejudges ADD COLUMN contest_versions TEXT;

-- It finds the few judge errors among many submissions.
CREATE INDEX judgings_by_verdict ON judgings (verdict) WHERE verdict IS NOT NULL;

-- Its one row says how the latest start or reload of any server went.
CREATE TABLE last_load (
    started_at BIGINT NOT NULL,
    -- It is null while the load goes on.
    finished_at BIGINT,
    -- A `LoadReport` as JSON, or else why the load failed as a whole.
    report TEXT,
    error TEXT
);
INSERT INTO last_load (started_at, finished_at) VALUES (0, 0);
