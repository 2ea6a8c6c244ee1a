-- Questions to the judges. An announcement is an answer that has no asker and no question.
CREATE TABLE questions (
    id {id},
    contest TEXT NOT NULL REFERENCES contests (id),
    -- The problem's name within the contest. It is null for a general question.
    problem TEXT,
    asker BIGINT REFERENCES users (id),
    question TEXT,
    created_at BIGINT NOT NULL,
    answer TEXT,
    answered_by BIGINT REFERENCES users (id),
    answered_at BIGINT,
    -- Whether every participant sees it. That is never so before it has an answer.
    is_public BOOLEAN NOT NULL DEFAULT FALSE,
    -- How many answers it has had. Each after the first is a correction.
    revision BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX questions_by_contest ON questions (contest, asker);

-- It grows with every change to the contest's questions.
ALTER TABLE contests ADD COLUMN questions_revision BIGINT NOT NULL DEFAULT 0;
