-- One piece of work for a worker. Times are milliseconds since 1970.
CREATE TABLE judgings (
    id {id},
    -- Whose backlog it counts towards, and the number of its `Class`.
    owner TEXT NOT NULL,
    class BIGINT NOT NULL,
    -- Within a class, lower rounds go first, and an owner has one judging in each.
    round BIGINT NOT NULL DEFAULT 0,
    -- One of queued, running, done and cancelled.
    state TEXT NOT NULL,
    -- The number of the latest attempt, and who made it. Only its outcome may be stored.
    attempt BIGINT NOT NULL DEFAULT 0,
    worker TEXT,
    -- How many attempts do not count, because the database or the worker's machine was at fault.
    excused_attempts BIGINT NOT NULL DEFAULT 0,
    -- Why the latest attempt failed, if its worker lived to say so.
    failure TEXT,
    created_at BIGINT NOT NULL,
    started_at BIGINT,
    finished_at BIGINT,
    -- The verdict and the score in a submission's outcome, so that they can be compared without it.
    verdict TEXT,
    score DOUBLE PRECISION,
    -- A `Task`, as JSON.
    task TEXT NOT NULL,
    -- An `Outcome`, as JSON. It is set exactly if the state is done.
    outcome TEXT
);
CREATE INDEX unfinished_judgings ON judgings (owner, class) WHERE state IN ('queued', 'running');
CREATE INDEX judgings_by_state ON judgings (state, class, round);
CREATE INDEX judgings_by_owner ON judgings (owner, class, round) WHERE state <> 'cancelled';

-- The tests that running judgings have finished so far.
CREATE TABLE progress (
    judging BIGINT NOT NULL,
    attempt BIGINT NOT NULL,
    -- The index of the test, and its `TestResult` as JSON.
    test BIGINT NOT NULL,
    result TEXT NOT NULL,
    PRIMARY KEY (judging, attempt, test)
);

-- The languages that submissions may be in. Every worker has all of them.
CREATE TABLE offered_languages (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    -- The keys of languages.yaml on the server that made the offer, as JSON.
    definition TEXT NOT NULL,
    -- A digest of the whole offer, which is the same in every row.
    offer TEXT NOT NULL
);

-- What each worker says about itself. Whether it is alive is in the tables of apalis.
CREATE TABLE worker_details (
    name TEXT PRIMARY KEY,
    -- The name under which apalis knows it now.
    session TEXT NOT NULL,
    slots BIGINT NOT NULL,
    version TEXT NOT NULL,
    -- On PostgreSQL, the digest of each of its toolchains by name, as JSON.
    toolchains TEXT,
    -- Why it takes no judgings, if that is so.
    paused TEXT
);
