-- While a row is here and has not expired, channels give the account up and do not load it, so that an admin can change
-- it. Nothing's safety rests on this table: the change itself checks `holds`.
CREATE TABLE recalls (
    account BIGINT PRIMARY KEY REFERENCES accounts,
    expires BIGINT NOT NULL -- milliseconds since 1970
);

-- Characters that can still be brought back. The ledgers have ended their items and their Zen.
CREATE TABLE deleted_characters (
    id BIGINT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts,
    name TEXT NOT NULL,
    name_in_lower_case TEXT NOT NULL,
    deleted_at BIGINT NOT NULL, -- seconds since 1970
    kept_until BIGINT NOT NULL,
    -- If an account has deleted too many, these two decide which are kept.
    best_level BIGINT NOT NULL,
    item_count BIGINT NOT NULL,
    json TEXT NOT NULL -- the character with its items, saved states and scores
);
CREATE INDEX deleted_characters_by_name ON deleted_characters (name_in_lower_case);
CREATE INDEX deleted_characters_by_account ON deleted_characters (account);

-- These items come back with their character, and so in no other way.
CREATE TABLE items_of_deleted_characters (
    character_id BIGINT NOT NULL REFERENCES deleted_characters ON DELETE CASCADE,
    item BIGINT NOT NULL,
    PRIMARY KEY (character_id, item)
);
CREATE INDEX items_of_deleted_characters_by_item ON items_of_deleted_characters (item);

-- One row for each correction that an admin has made. Unlike the admins' log it is kept for good, so that no form is
-- carried out twice, and no trade is reversed twice.
CREATE TABLE corrections (
    key TEXT PRIMARY KEY,
    at BIGINT NOT NULL, -- seconds since 1970
    trade BIGINT UNIQUE
);
