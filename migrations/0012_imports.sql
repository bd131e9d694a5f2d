-- Which account or character of another server became which of ours. It keeps a database from being imported twice.
CREATE TABLE imported (
    source_id TEXT PRIMARY KEY, -- OpenMU's UUID
    account BIGINT NOT NULL REFERENCES accounts,
    character_id BIGINT -- NULL for the account itself. No reference: the row outlives the character
);

-- What an import could not carry, so that a later release can.
CREATE TABLE import_leftovers (
    id BIGINT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts,
    character_id BIGINT,
    item BIGINT, -- the item that lacks these options; it keeps its id from owner to owner
    topic TEXT NOT NULL,
    json TEXT NOT NULL
);
CREATE INDEX import_leftovers_by_account ON import_leftovers (account);
