-- A ban or a mute holds while its flag is set and its end has not come. Ends are milliseconds since 1970, and NULL means
-- that it lasts until somebody lifts it, as all earlier bans do.
ALTER TABLE accounts ADD COLUMN banned_until BIGINT;
ALTER TABLE accounts ADD COLUMN banned_reason TEXT NOT NULL DEFAULT '';
ALTER TABLE accounts ADD COLUMN muted BIGINT NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN muted_until BIGINT;
ALTER TABLE accounts ADD COLUMN muted_reason TEXT NOT NULL DEFAULT '';

CREATE TABLE address_bans (
    addresses TEXT PRIMARY KEY, -- one address, or a range such as 203.0.113.0/24
    banned_until BIGINT,
    banned_reason TEXT NOT NULL
);

-- A row is deleted after `address_days`.
CREATE TABLE logins (
    account BIGINT NOT NULL REFERENCES accounts,
    at BIGINT NOT NULL, -- seconds since 1970
    place TEXT NOT NULL, -- 'game', 'site' or 'console'
    address TEXT NOT NULL,
    address_key BYTEA NOT NULL -- the byte 4 or 6 and then the address's bytes, so that a range is one stretch of the index
);
CREATE INDEX logins_by_account ON logins (account, at);
CREATE INDEX logins_by_address ON logins (address_key, at);
CREATE INDEX logins_by_age ON logins (at);
-- A client that logs in again and again leaves one row a minute.
CREATE UNIQUE INDEX logins_by_minute ON logins (account, (at / 60), address_key, place);

-- `store/sanctions.rs` runs after this file, and moves mutes here from the accounts' saved states.
