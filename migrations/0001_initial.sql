-- Each start of a channel, and each command that makes items, takes the next number. Ids are built from it.
CREATE TABLE runs (last BIGINT NOT NULL);
INSERT INTO runs (last) VALUES (0);

-- A checkpoint is accepted only from the channel's latest run, and only in order.
CREATE TABLE channels (
    id BIGINT PRIMARY KEY,
    run BIGINT NOT NULL,
    last_checkpoint BIGINT NOT NULL
);

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE, -- in lower case
    password_hash TEXT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('player', 'gm', 'admin')),
    banned BOOLEAN NOT NULL DEFAULT FALSE,
    vault_zen BIGINT NOT NULL DEFAULT 0 CHECK (vault_zen >= 0)
);

CREATE TABLE characters (
    id BIGINT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts,
    slot BIGINT NOT NULL,
    name TEXT NOT NULL,
    class BIGINT NOT NULL,
    level BIGINT NOT NULL,
    experience BIGINT NOT NULL,
    points BIGINT NOT NULL,
    strength BIGINT NOT NULL,
    agility BIGINT NOT NULL,
    vitality BIGINT NOT NULL,
    energy BIGINT NOT NULL,
    command BIGINT NOT NULL,
    zen BIGINT NOT NULL CHECK (zen >= 0),
    map BIGINT NOT NULL,
    x BIGINT NOT NULL,
    y BIGINT NOT NULL,
    facing BIGINT NOT NULL,
    health BIGINT NOT NULL,
    mana BIGINT NOT NULL,
    shield BIGINT NOT NULL,
    ability BIGINT NOT NULL,
    keys BLOB NOT NULL,
    -- These three are numbers with spaces between.
    skills TEXT NOT NULL,
    quests_done TEXT NOT NULL,
    quest_kills TEXT NOT NULL,
    quest_begun BIGINT,
    sentence_ms BIGINT NOT NULL,
    fruit_added BIGINT NOT NULL,
    fruit_removed BIGINT NOT NULL,
    best_level BIGINT NOT NULL,
    UNIQUE (account, slot)
);
CREATE UNIQUE INDEX characters_by_name ON characters (lower(name));

CREATE TABLE deliveries (
    id BIGINT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts,
    character_id BIGINT, -- no reference: a deleted character's deliveries go to the account's others
    key TEXT,
    note TEXT NOT NULL,
    zen BIGINT NOT NULL CHECK (zen >= 0),
    state TEXT NOT NULL CHECK (state IN ('escrow', 'due', 'closed')),
    channel BIGINT NOT NULL,
    UNIQUE (account, key)
);
CREATE INDEX deliveries_in_escrow ON deliveries (channel) WHERE state = 'escrow';

-- The primary key and the check are what keep an item in one place.
CREATE TABLE items (
    id BIGINT PRIMARY KEY,
    character_id BIGINT REFERENCES characters ON DELETE CASCADE,
    vault BIGINT REFERENCES accounts,
    delivery BIGINT REFERENCES deliveries,
    storage BIGINT NOT NULL,
    slot BIGINT NOT NULL,
    item_group BIGINT NOT NULL,
    item_number BIGINT NOT NULL,
    level BIGINT NOT NULL,
    durability BIGINT NOT NULL,
    skill BOOLEAN NOT NULL,
    luck BOOLEAN NOT NULL,
    option_level BIGINT NOT NULL,
    option_kind BIGINT NOT NULL,
    excellent BIGINT NOT NULL,
    CHECK ((character_id IS NOT NULL) + (vault IS NOT NULL) + (delivery IS NOT NULL) = 1),
    UNIQUE (character_id, storage, slot)
);
CREATE UNIQUE INDEX items_by_vault ON items (vault, slot) WHERE vault IS NOT NULL;
CREATE INDEX items_by_delivery ON items (delivery) WHERE delivery IS NOT NULL;

-- Owned by a channel, an account or a character; the columns that do not apply are 0.
CREATE TABLE plugin_states (
    account BIGINT NOT NULL,
    character_id BIGINT NOT NULL,
    channel BIGINT NOT NULL,
    key TEXT NOT NULL,
    version BIGINT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (account, character_id, channel, key)
);

-- Plugins' currencies. The owner is an account, a table, or for the house a channel. Empty purses have no row.
CREATE TABLE purses (
    kind TEXT NOT NULL CHECK (kind IN ('account', 'table', 'house')),
    owner BIGINT NOT NULL,
    currency TEXT NOT NULL,
    channel BIGINT NOT NULL, -- 0 for an account's
    amount BIGINT NOT NULL CHECK (amount > 0),
    PRIMARY KEY (kind, owner, currency)
);

-- Every movement between purses, or from or to the 'mint'.
CREATE TABLE ledger (
    id BIGINT PRIMARY KEY,
    at BIGINT NOT NULL, -- seconds since 1970
    currency TEXT NOT NULL,
    from_kind TEXT NOT NULL,
    from_owner BIGINT NOT NULL,
    to_kind TEXT NOT NULL,
    to_owner BIGINT NOT NULL,
    amount BIGINT NOT NULL CHECK (amount > 0),
    reason TEXT NOT NULL
);
CREATE INDEX ledger_from_accounts ON ledger (from_owner, id) WHERE from_kind = 'account';
CREATE INDEX ledger_to_accounts ON ledger (to_owner, id) WHERE to_kind = 'account';

CREATE TABLE scores (
    account BIGINT NOT NULL REFERENCES accounts,
    character_id BIGINT NOT NULL, -- 0 for the account's own
    ranking TEXT NOT NULL,
    name TEXT NOT NULL,
    value BIGINT NOT NULL,
    PRIMARY KEY (account, character_id, ranking)
);
CREATE INDEX scores_by_value ON scores (ranking, value);

CREATE TABLE web_sessions (
    token_hash TEXT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts,
    expires BIGINT NOT NULL -- seconds since 1970
);
CREATE INDEX web_sessions_by_account ON web_sessions (account, expires);
