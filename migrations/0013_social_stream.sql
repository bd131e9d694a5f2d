-- The number of the latest change to guilds, friends and letters. A writer locks this one row until it commits, so
-- requests are decided one after the other, and the numbers become visible in their order.
CREATE TABLE social_stream (last_change BIGINT NOT NULL);
INSERT INTO social_stream (last_change) VALUES (0);

-- What has changed last at which number. A row stays after its subject is gone, so that every channel hears of that.
CREATE TABLE social_changes (
    kind TEXT NOT NULL,
    subject BIGINT NOT NULL,
    last_change BIGINT NOT NULL,
    PRIMARY KEY (kind, subject)
);
CREATE INDEX social_changes_in_order ON social_changes (last_change);

-- The answers to each channel's latest requests, for a checkpoint that is written again because its reply was lost.
-- Only the run that wrote a row reads it.
CREATE TABLE social_answers (
    channel BIGINT PRIMARY KEY,
    answers BYTEA NOT NULL
);
