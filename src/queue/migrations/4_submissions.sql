-- Times are milliseconds since 1970.
CREATE TABLE submissions (
    id {id},
    user_id BIGINT NOT NULL REFERENCES users (id),
    problem TEXT NOT NULL,
    contest TEXT,
    -- The judging whose outcome is the current result.
    judging BIGINT NOT NULL REFERENCES judgings (id),
    language TEXT NOT NULL,
    samples_only BOOLEAN NOT NULL,
    submitted_at BIGINT NOT NULL,
    -- Who made the request. An admin can submit for another user.
    sender BIGINT NOT NULL REFERENCES users (id),
    -- The request's Idempotency-Key, and a digest of what it asked for.
    idempotency_key TEXT,
    request_digest TEXT NOT NULL,
    -- A list of `StoredFile`, as JSON.
    files TEXT NOT NULL
);
CREATE INDEX submissions_by_user ON submissions (user_id, id);
CREATE INDEX submissions_by_problem ON submissions (problem, id);
CREATE INDEX submissions_by_user_and_problem ON submissions (user_id, problem, id);
CREATE UNIQUE INDEX submissions_by_key ON submissions (sender, idempotency_key)
    WHERE idempotency_key IS NOT NULL;

CREATE TABLE rejudges (
    id {id},
    created_by BIGINT NOT NULL REFERENCES users (id),
    created_at BIGINT NOT NULL,
    -- What it covers. A rejudge of one submission also names that submission's problem.
    submission BIGINT REFERENCES submissions (id),
    problem TEXT,
    contest TEXT,
    problem_version TEXT,
    -- Submissions with a higher id arrived later, and are not covered.
    last_submission BIGINT NOT NULL,
    -- One of queueing, open, applying, applied, cancelling and cancelled.
    state TEXT NOT NULL,
    -- Queueing, applying and cancelling go through the submissions in order. This is the last id
    -- that has been dealt with.
    reached BIGINT NOT NULL
);
CREATE INDEX busy_rejudges ON rejudges (id) WHERE state IN ('queueing', 'applying', 'cancelling');

-- Every judging that a submission has had.
CREATE TABLE submission_judgings (
    judging BIGINT PRIMARY KEY REFERENCES judgings (id),
    submission BIGINT NOT NULL REFERENCES submissions (id),
    problem_version TEXT NOT NULL,
    -- It is null for a submission's first judging.
    rejudge BIGINT REFERENCES rejudges (id),
    -- Once the rejudge is applied, the judging that was current until then.
    compared_with BIGINT REFERENCES judgings (id),
    -- If that one stayed current, the reason: judge_error or later_rejudge.
    kept TEXT,
    -- It is null if this judging has never been the current one.
    became_current_at BIGINT
);
CREATE INDEX judgings_by_submission ON submission_judgings (submission, judging);
CREATE UNIQUE INDEX judgings_by_rejudge ON submission_judgings (rejudge, submission)
    WHERE rejudge IS NOT NULL;
