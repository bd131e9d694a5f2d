-- A write locks its channel's row here until it ends. The lease stays in `channels`, where another connection can
-- renew it for as long as that write has to wait.
CREATE TABLE fences (
    channel BIGINT PRIMARY KEY REFERENCES channels,
    run BIGINT NOT NULL, -- as in `channels`: the run with which the lease was taken, or 0
    last_checkpoint BIGINT NOT NULL
);
ALTER TABLE channels DROP COLUMN last_checkpoint;

-- Channels that run together must agree on what day it is.
ALTER TABLE channels ADD COLUMN zone_name TEXT NOT NULL DEFAULT '';
ALTER TABLE channels ADD COLUMN zone_offsets TEXT NOT NULL DEFAULT '';
ALTER TABLE channels ADD COLUMN started BIGINT NOT NULL DEFAULT 0;
ALTER TABLE channels ADD COLUMN is_rehearsal BIGINT NOT NULL DEFAULT 0;

-- PostgreSQL's lower() follows the column's locale, and in Turkish the lower case of I is not i.
DROP INDEX IF EXISTS characters_by_name;
-- PostgreSQL only: ALTER TABLE characters ALTER COLUMN name TYPE TEXT COLLATE "C";

-- Such a database may have both IVAN and ivan by now. They keep their names, and all but the oldest are marked with
-- their id. Every new character has 0 here, and so cannot become another namesake.
ALTER TABLE characters ADD COLUMN namesake BIGINT NOT NULL DEFAULT 0;
UPDATE characters SET namesake = id WHERE id IN (
    SELECT id FROM (SELECT id, min(id) OVER (PARTITION BY lower(name)) AS oldest FROM characters) AS named
    WHERE id <> oldest
);
CREATE UNIQUE INDEX characters_by_name ON characters (lower(name), namesake);

-- A character's scores are deleted with it.
DELETE FROM scores
WHERE character_id <> 0 AND NOT EXISTS (SELECT 1 FROM characters WHERE characters.id = scores.character_id);
