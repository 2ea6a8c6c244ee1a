-- The submissions of the Judge0 API. Their files are in the task of their judging, and their
-- results are in its outcome.
CREATE TABLE judge0_submissions (
    id {id},
    token TEXT NOT NULL UNIQUE,
    judging_id BIGINT NOT NULL UNIQUE REFERENCES judgings (id),
    -- It is null if the submission came without a user's token.
    user_id BIGINT REFERENCES users (id),
    -- Judge0's id of the language, and the name that the language had then.
    language_id BIGINT NOT NULL,
    language_name TEXT NOT NULL,
    -- The other fields of the request, as JSON.
    settings TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    -- It is set once the submission has finished and has been added to judge0_counts.
    counted_status_id BIGINT
);
CREATE INDEX judge0_submissions_by_age ON judge0_submissions (created_at);
CREATE INDEX uncounted_judge0_submissions ON judge0_submissions (id) WHERE counted_status_id IS NULL;

-- How many submissions ended with each status. It lets the server give totals without a scan.
CREATE TABLE judge0_counts (
    -- The number of days from 1970 to the submission, in UTC.
    day BIGINT NOT NULL,
    language_id BIGINT NOT NULL,
    status_id BIGINT NOT NULL,
    total BIGINT NOT NULL,
    -- How many of them have been deleted since.
    deleted BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (day, language_id, status_id)
);

-- Before a judging is deleted, the database looks for rows that refer to it. Without these, that
-- would scan both tables.
CREATE INDEX submissions_by_judging ON submissions (judging);
CREATE INDEX judgings_by_comparison ON submission_judgings (compared_with)
    WHERE compared_with IS NOT NULL;
