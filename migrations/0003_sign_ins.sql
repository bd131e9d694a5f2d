-- A new password or a ban starts an account's next generation. A session or a code holds only in the generation in
-- which its password was checked, so even one that is being made at that moment is void.
ALTER TABLE accounts ADD COLUMN generation BIGINT NOT NULL DEFAULT 0;
ALTER TABLE web_sessions ADD COLUMN generation BIGINT NOT NULL DEFAULT 0;
ALTER TABLE sign_in_codes ADD COLUMN generation BIGINT NOT NULL DEFAULT 0;
UPDATE accounts SET generation = 1 WHERE banned <> 0;

-- With one of these, a site passes one request of a session on to the site of another process.
CREATE TABLE relay_passes (
    request_hash TEXT PRIMARY KEY, -- of the pass together with the request that it is for
    token_hash TEXT NOT NULL,
    expires BIGINT NOT NULL -- milliseconds, by the database's clock
);

-- A line with a key is stored once, as a delivery with a key is.
ALTER TABLE admin_actions ADD COLUMN key TEXT;
CREATE UNIQUE INDEX admin_actions_by_key ON admin_actions (key);

-- `store/login_names.rs` runs after this file, and takes login names out of scores, claims and plugins' states.
