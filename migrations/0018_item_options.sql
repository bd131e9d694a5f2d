-- Ancient sets, harmony, the level-380 option and sockets. In each column, 0 means that the item has none.
--   ancient:  the variant, plus 16 times the level of the bonus
--   harmony:  the option's level, plus 16 times its number
--   guardian: 1 for the level-380 option
--   sockets:  from the lowest byte: their count, the bonus plus 1, and then each socket as packets have it
ALTER TABLE items ADD COLUMN ancient BIGINT NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN harmony BIGINT NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN guardian BIGINT NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN sockets BIGINT NOT NULL DEFAULT 0;
ALTER TABLE item_ledger ADD COLUMN ancient BIGINT NOT NULL DEFAULT 0;
ALTER TABLE item_ledger ADD COLUMN harmony BIGINT NOT NULL DEFAULT 0;
ALTER TABLE item_ledger ADD COLUMN guardian BIGINT NOT NULL DEFAULT 0;
ALTER TABLE item_ledger ADD COLUMN sockets BIGINT NOT NULL DEFAULT 0;

-- What a Dark Horse or a Dark Raven has earned. A line of the ledger has what the pet had at that step.
ALTER TABLE items ADD COLUMN pet_experience BIGINT NOT NULL DEFAULT 0;
ALTER TABLE item_ledger ADD COLUMN pet_experience BIGINT NOT NULL DEFAULT 0;

-- The search for past prices filters by these too.
DROP INDEX item_ledger_of_stores;
CREATE INDEX item_ledger_of_stores
    ON item_ledger (item_group, item_number, at, item, level, option_level, luck, skill, excellent, ancient, guardian, sockets)
    WHERE reason = 'store';
