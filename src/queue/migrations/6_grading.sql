-- The judgings of `grade --database`. Each is deleted once its result is in the results folder, so
-- this table stays small.
CREATE TABLE grading_jobs (
    judging_id BIGINT PRIMARY KEY REFERENCES judgings (id) ON DELETE CASCADE,
    -- It stands for the results folder, and is also the owner of the judging.
    owner TEXT NOT NULL,
    -- A digest of the student, the problem and the attempt.
    submission TEXT NOT NULL,
    task_digest TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    UNIQUE (owner, submission)
);
