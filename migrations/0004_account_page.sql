-- The name that an account has chosen to be known by. No other account's character may have it, which
-- `store/display_names.rs` sees to.
ALTER TABLE accounts ADD COLUMN display_name TEXT;
-- PostgreSQL only: ALTER TABLE accounts ALTER COLUMN display_name TYPE TEXT COLLATE "C";
CREATE UNIQUE INDEX accounts_by_display_name ON accounts (lower(display_name));

-- What lets a player tell one session from another. Older sessions have none of it.
ALTER TABLE web_sessions ADD COLUMN began BIGINT; -- seconds since 1970
ALTER TABLE web_sessions ADD COLUMN device TEXT;
ALTER TABLE web_sessions ADD COLUMN address TEXT;
