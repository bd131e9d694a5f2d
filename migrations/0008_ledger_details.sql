-- Why each line was written. An empty reason is an unknown one.
ALTER TABLE item_ledger ADD COLUMN reason TEXT NOT NULL DEFAULT '';
-- The rest of the item's state after the step. Older lines do not have it.
ALTER TABLE item_ledger ADD COLUMN durability BIGINT;
ALTER TABLE item_ledger ADD COLUMN skill BIGINT;
ALTER TABLE item_ledger ADD COLUMN luck BIGINT;
ALTER TABLE item_ledger ADD COLUMN option_kind BIGINT;
-- Wear and drinking add no lines. They change this column of the item's last line, against which the audit checks.
ALTER TABLE item_ledger ADD COLUMN durability_now BIGINT;
ALTER TABLE item_ledger ADD COLUMN growth BIGINT NOT NULL DEFAULT 0; -- the pieces that a stack gained where it lay
ALTER TABLE item_ledger ADD COLUMN deal BIGINT; -- shared by all lines of one trade, mix or undo, in both ledgers
ALTER TABLE item_ledger ADD COLUMN dropped_by BIGINT; -- a character
ALTER TABLE item_ledger ADD COLUMN merged_into BIGINT; -- the stack that took the item's pieces
ALTER TABLE item_ledger ADD COLUMN price BIGINT;
ALTER TABLE item_ledger ADD COLUMN map BIGINT;
ALTER TABLE item_ledger ADD COLUMN x BIGINT;
ALTER TABLE item_ledger ADD COLUMN y BIGINT;
ALTER TABLE item_ledger ADD COLUMN detail TEXT;
ALTER TABLE item_ledger ADD COLUMN reverses BIGINT; -- the step of the same item that this line takes back
ALTER TABLE item_ledger ADD COLUMN brief BIGINT NOT NULL DEFAULT 0; -- it ends junk, whose lines are kept for days only

ALTER TABLE ledger ADD COLUMN deal BIGINT;
ALTER TABLE ledger ADD COLUMN detail TEXT;
ALTER TABLE ledger ADD COLUMN reverses BIGINT; -- the id of the line that this one takes back

-- The audit covers the whole state from here on.
UPDATE item_ledger
SET durability = items.durability, durability_now = items.durability, skill = items.skill, luck = items.luck,
    option_kind = items.option_kind
FROM items
WHERE items.id = item_ledger.item
    AND item_ledger.step = (SELECT max(step) FROM item_ledger AS line WHERE line.item = items.id);

-- Some reasons of older lines can be told from their ends. A drop was two lines then: onto the ground, and from there
-- into the delivery that held the item.
UPDATE item_ledger SET reason = 'delivery' WHERE to_kind = 'character' AND from_kind = 'delivery';
UPDATE item_ledger SET reason = 'vault'
WHERE (from_kind = 'vault' AND to_kind = 'character') OR (from_kind = 'character' AND to_kind = 'vault');
UPDATE item_ledger SET reason = 'trade' WHERE from_kind = 'character' AND to_kind = 'character' AND from_owner <> to_owner;
UPDATE item_ledger SET reason = 'drop' WHERE to_kind = 'ground';
UPDATE item_ledger SET reason = 'pick-up', dropped_by = dropped.from_owner
FROM item_ledger AS dropped
WHERE dropped.to_kind = 'ground' AND dropped.from_kind = 'character' AND dropped.item = item_ledger.item
    AND item_ledger.to_kind = 'character'
    AND item_ledger.step = dropped.step + CASE item_ledger.from_kind WHEN 'delivery' THEN 2 WHEN 'mint' THEN 1 END;

-- Timelines and searches. The columns after `at` let a filter pass over a busy owner's lines without reading them.
CREATE INDEX item_ledger_from_owners ON item_ledger (from_owner, at, reason, item_group, item_number, level)
    WHERE from_kind IN ('character', 'vault');
CREATE INDEX item_ledger_to_owners ON item_ledger (to_owner, at, reason, item_group, item_number, level)
    WHERE to_kind IN ('character', 'vault');
CREATE INDEX item_ledger_by_kind ON item_ledger (item_group, item_number, at, reason, level);
CREATE INDEX item_ledger_by_reason ON item_ledger (reason, at);
CREATE INDEX item_ledger_by_deal ON item_ledger (deal) WHERE deal IS NOT NULL;
CREATE INDEX item_ledger_of_junk ON item_ledger (at) WHERE brief = 1;
CREATE INDEX ledger_from_owners ON ledger (from_owner, at, reason) WHERE from_kind IN ('character', 'vault');
CREATE INDEX ledger_to_owners ON ledger (to_owner, at, reason) WHERE to_kind IN ('character', 'vault');
CREATE INDEX ledger_by_reason ON ledger (reason, at) WHERE currency = 'Zen';
CREATE INDEX ledger_by_deal ON ledger (deal) WHERE deal IS NOT NULL;

-- Who a deleted character was, so that the lines that name it can still be read and found.
CREATE TABLE deleted_names (
    id BIGINT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts,
    name TEXT NOT NULL
);
-- PostgreSQL only: ALTER TABLE deleted_names ALTER COLUMN name TYPE TEXT COLLATE "C";
CREATE INDEX deleted_names_by_name ON deleted_names (lower(name));
CREATE INDEX deleted_names_by_account ON deleted_names (account);

-- What all characters and vaults together gained and lost of Zen and of precious items. Each channel has its own rows,
-- so that no checkpoint waits for another.
CREATE TABLE economy (
    goods TEXT NOT NULL, -- 'Zen', or an item's group and number, as in '14 13'
    hour BIGINT NOT NULL, -- since 1970
    channel BIGINT NOT NULL, -- 0 for what no channel did
    reason TEXT NOT NULL,
    gained BIGINT NOT NULL,
    lost BIGINT NOT NULL,
    PRIMARY KEY (goods, hour, channel, reason)
);
CREATE INDEX economy_by_age ON economy (hour);

INSERT INTO economy (goods, hour, channel, reason, gained, lost)
SELECT goods, at / 3600, 0, reason,
    sum(CASE WHEN to_kind IN ('character', 'vault') THEN amount ELSE 0 END),
    sum(CASE WHEN to_kind IN ('character', 'vault') THEN 0 ELSE amount END)
FROM (
    SELECT currency AS goods, at, from_kind, to_kind, reason, amount FROM ledger WHERE currency = 'Zen'
    UNION ALL
    -- The jewels are in these two groups.
    SELECT item_group || ' ' || item_number, at, from_kind, to_kind, reason, 1 FROM item_ledger
    WHERE item_group IN (12, 14) AND rolled_up = 0
) AS lines
WHERE (from_kind IN ('character', 'vault')) <> (to_kind IN ('character', 'vault'))
GROUP BY goods, at / 3600, reason;
