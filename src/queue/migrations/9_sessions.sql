-- A disabled user cannot sign in and has no working token. They stay only in the contests that had
-- ended by this time.
ALTER TABLE users ADD COLUMN disabled_at BIGINT;
-- Whether the user made their own account. Such a user takes part in no closed contest by default.
ALTER TABLE users ADD COLUMN has_signed_up BOOLEAN NOT NULL DEFAULT FALSE;
-- The id of the sheet that the password is from, if it is from one.
ALTER TABLE users ADD COLUMN password_sheet TEXT;

-- Those who are signed in to the pages.
CREATE TABLE sessions (
    id {id},
    -- BLAKE3 of the cookie, in hexadecimal.
    hash TEXT NOT NULL UNIQUE,
    user_id BIGINT NOT NULL REFERENCES users (id),
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_of_user ON sessions (user_id, id);

-- Each is one request of an admin to make or reset accounts. No password can be found from it.
CREATE TABLE password_sheets (id TEXT PRIMARY KEY, created_at BIGINT NOT NULL);
