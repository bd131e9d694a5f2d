-- Clients remember a guild's name and emblem by its id, so no id is given out twice.
CREATE TABLE guild_counter (last_guild BIGINT NOT NULL);
INSERT INTO guild_counter (last_guild) VALUES (0);

CREATE TABLE guilds (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL CHECK (length(name) BETWEEN 1 AND 8),
    name_in_lower_case TEXT NOT NULL UNIQUE,
    emblem BYTEA NOT NULL CHECK (length(emblem) = 32), -- 8 by 8 pixels, two to a byte
    notice TEXT NOT NULL,
    score BIGINT NOT NULL CHECK (score BETWEEN 0 AND 2147483647),
    founded_at BIGINT NOT NULL -- seconds since 1970
);
CREATE INDEX guilds_by_score ON guilds (score);

-- The primary key is what keeps a character in one guild.
CREATE TABLE guild_members (
    character_id BIGINT PRIMARY KEY REFERENCES characters,
    guild BIGINT NOT NULL REFERENCES guilds,
    rank TEXT NOT NULL CHECK (rank IN ('member', 'battle_master', 'assistant', 'master')),
    joined_at BIGINT NOT NULL -- seconds since 1970
);
CREATE INDEX guild_members_by_guild ON guild_members (guild);
CREATE UNIQUE INDEX guild_masters ON guild_members (guild) WHERE rank = 'master';

-- One row for each guild of an alliance, and so one for its leader too.
CREATE TABLE guild_allies (
    guild BIGINT PRIMARY KEY REFERENCES guilds,
    leader BIGINT NOT NULL REFERENCES guilds
);
CREATE INDEX guild_allies_by_leader ON guild_allies (leader);

-- Two rows for each rivalry, one from each side.
CREATE TABLE guild_rivals (
    guild BIGINT PRIMARY KEY REFERENCES guilds,
    rival BIGINT NOT NULL UNIQUE REFERENCES guilds,
    CHECK (guild <> rival)
);
