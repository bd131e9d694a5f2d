-- For SQLite and PostgreSQL alike: every column is BIGINT, TEXT or BYTEA, and yes and no are 1 and 0.
-- A table comes after those that it refers to, which is the order in which backups are copied.

-- Each start of a channel, and each command that makes items, takes the next run. Ids are built from it.
CREATE TABLE counters (last_run BIGINT NOT NULL, last_account BIGINT NOT NULL);
INSERT INTO counters (last_run, last_account) VALUES (0, 0);

-- Leases. The run is the fencing number: a write is accepted only from that run, and checkpoints only in order.
CREATE TABLE channels (
    id BIGINT PRIMARY KEY,
    run BIGINT NOT NULL, -- 0 while nobody runs it
    last_checkpoint BIGINT NOT NULL,
    expires BIGINT NOT NULL, -- milliseconds, by the database's clock
    patient_until BIGINT NOT NULL, -- it has just missed renewals itself, and so ends no other channel's lease
    players BIGINT NOT NULL,
    max_players BIGINT NOT NULL,
    host TEXT,
    port BIGINT NOT NULL,
    site TEXT
);

CREATE TABLE accounts (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE, -- in lower case
    password_hash TEXT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('player', 'gm', 'admin')),
    banned BIGINT NOT NULL DEFAULT 0,
    vault_zen BIGINT NOT NULL DEFAULT 0 CHECK (vault_zen >= 0)
);

-- The primary key is what keeps an account on one channel.
CREATE TABLE holds (
    account BIGINT PRIMARY KEY REFERENCES accounts,
    channel BIGINT NOT NULL REFERENCES channels,
    wanted BIGINT NOT NULL DEFAULT 0 -- another channel has asked for it
);
CREATE INDEX holds_by_channel ON holds (channel);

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
    keys BYTEA NOT NULL,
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
CREATE INDEX deliveries_due ON deliveries (account) WHERE state = 'due';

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
    skill BIGINT NOT NULL,
    luck BIGINT NOT NULL,
    option_level BIGINT NOT NULL,
    option_kind BIGINT NOT NULL,
    excellent BIGINT NOT NULL,
    CHECK (CAST(character_id IS NOT NULL AS INTEGER) + CAST(vault IS NOT NULL AS INTEGER)
        + CAST(delivery IS NOT NULL AS INTEGER) = 1),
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

-- Every movement of a currency between purses, and of Zen between characters, vaults and deliveries. What is made
-- comes from the 'mint', and what is spent goes there.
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
CREATE INDEX ledger_from_accounts ON ledger (from_owner, at, id) WHERE from_kind = 'account';
CREATE INDEX ledger_to_accounts ON ledger (to_owner, at, id) WHERE to_kind = 'account';
CREATE INDEX ledger_by_age ON ledger (at);

-- What the lines that were rolled up came to, where that is not zero.
CREATE TABLE ledger_totals (
    kind TEXT NOT NULL,
    owner BIGINT NOT NULL,
    currency TEXT NOT NULL,
    amount BIGINT NOT NULL,
    PRIMARY KEY (kind, owner, currency)
);

-- Each item's way from the 'mint' to the 'mint' or the 'ground', and what it was like after each step.
CREATE TABLE item_ledger (
    item BIGINT NOT NULL,
    step BIGINT NOT NULL,
    at BIGINT NOT NULL,
    from_kind TEXT NOT NULL,
    from_owner BIGINT NOT NULL,
    to_kind TEXT NOT NULL,
    to_owner BIGINT NOT NULL,
    item_group BIGINT NOT NULL,
    item_number BIGINT NOT NULL,
    level BIGINT NOT NULL,
    option_level BIGINT NOT NULL,
    excellent BIGINT NOT NULL,
    rolled_up BIGINT NOT NULL DEFAULT 0, -- it is old, and stands for all that came before it
    PRIMARY KEY (item, step)
);
CREATE INDEX item_ledger_by_age ON item_ledger (at) WHERE rolled_up = 0;

-- Ordinary items that ended with their first owner are counted here, and have no lines.
CREATE TABLE items_used_up (
    channel BIGINT NOT NULL,
    item_group BIGINT NOT NULL,
    item_number BIGINT NOT NULL,
    amount BIGINT NOT NULL,
    PRIMARY KEY (channel, item_group, item_number)
);

-- What one account on the whole server can have.
CREATE TABLE claims (
    key TEXT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts,
    name TEXT NOT NULL
);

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

-- The latest code that /web gave each account.
CREATE TABLE sign_in_codes (
    account BIGINT PRIMARY KEY REFERENCES accounts,
    code_hash TEXT NOT NULL,
    expires BIGINT NOT NULL
);

-- What admins and game masters have done, for a year.
CREATE TABLE admin_actions (
    at BIGINT NOT NULL, -- in microseconds
    actor TEXT NOT NULL,
    action TEXT NOT NULL
);
CREATE INDEX admin_actions_by_time ON admin_actions (at);
