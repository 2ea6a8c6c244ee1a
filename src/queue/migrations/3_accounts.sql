CREATE TABLE users (
    id {id},
    -- The name as it is shown, and the form of it in which names are compared.
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    -- One of admin, judge and contestant.
    role TEXT NOT NULL,
    -- Argon2id, in the PHC string format.
    password_hash TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    last_login_at BIGINT
);

CREATE TABLE tokens (
    id {id},
    -- BLAKE3, in hexadecimal.
    hash TEXT NOT NULL UNIQUE,
    user_id BIGINT NOT NULL REFERENCES users (id),
    -- One of issued and login.
    origin TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX tokens_of_user ON tokens (user_id, id);

-- The health check writes to its one row, to find out whether the database takes writes.
CREATE TABLE health (checked_at BIGINT NOT NULL);
INSERT INTO health (checked_at) VALUES (0);
