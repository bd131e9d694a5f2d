-- A friendship has a row in each direction.
CREATE TABLE friends (
    character_id BIGINT NOT NULL REFERENCES characters ON DELETE CASCADE,
    friend BIGINT NOT NULL REFERENCES characters ON DELETE CASCADE,
    PRIMARY KEY (character_id, friend),
    CHECK (character_id <> friend)
);
CREATE INDEX friends_by_friend ON friends (friend);

-- The requests that wait for an answer.
CREATE TABLE friend_requests (
    asker BIGINT NOT NULL REFERENCES characters ON DELETE CASCADE,
    asked BIGINT NOT NULL REFERENCES characters ON DELETE CASCADE,
    PRIMARY KEY (asker, asked),
    CHECK (asker <> asked)
);
CREATE INDEX friend_requests_by_asked ON friend_requests (asked);

-- The requests that were declined or taken back. They are kept by account, so that a new character cannot ask at once.
CREATE TABLE failed_friend_requests (
    account BIGINT NOT NULL REFERENCES accounts,
    asked BIGINT NOT NULL, -- no reference: the row is deleted at the account's first request after its time is over
    at BIGINT NOT NULL, -- seconds since 1970
    PRIMARY KEY (account, asked)
);

CREATE TABLE letters (
    id BIGINT PRIMARY KEY,
    receiver BIGINT NOT NULL REFERENCES characters ON DELETE CASCADE,
    number BIGINT NOT NULL, -- what the receiver's client calls the letter
    sender BIGINT REFERENCES characters ON DELETE SET NULL,
    sender_account BIGINT REFERENCES accounts, -- NULL for a plugin's letter. It outlives the sender, for moderation
    sender_name TEXT NOT NULL,
    sent_at BIGINT NOT NULL, -- seconds since 1970
    is_read BIGINT NOT NULL,
    title TEXT NOT NULL,
    portrait TEXT NOT NULL, -- JSON
    body TEXT NOT NULL, -- last, so that SQLite need not read it for a list
    UNIQUE (receiver, number)
);
CREATE INDEX letters_by_sender ON letters (sender);
CREATE INDEX letters_by_sender_account ON letters (sender_account, sent_at);

-- `store/social/messenger/importing.rs` runs after this file, and moves friends and letters here from `import_leftovers`.
