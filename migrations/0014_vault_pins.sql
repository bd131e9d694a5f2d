-- The vaults that have a PIN.
CREATE TABLE vault_pins (
    account BIGINT PRIMARY KEY REFERENCES accounts,
    pin_hash TEXT NOT NULL,
    -- How many wrong PINs were typed since the last right one, and when the latest was, in milliseconds.
    wrong BIGINT NOT NULL DEFAULT 0,
    latest_wrong BIGINT NOT NULL DEFAULT 0
);

-- Earlier imports kept the extensions of bags and vaults for later. A bag has at most four.
INSERT INTO plugin_states (account, character_id, channel, key, version, json)
SELECT account, coalesce(character_id, 0), 0, 'core.extensions', 1,
    CASE WHEN topic = 'vault extension' THEN '1' WHEN json IN ('1', '2', '3') THEN json ELSE '4' END
FROM import_leftovers
WHERE topic = 'vault extension' OR (topic = 'inventory extensions' AND character_id IN (SELECT id FROM characters));
DELETE FROM import_leftovers
WHERE topic = 'vault extension' OR (topic = 'inventory extensions' AND character_id IN (SELECT id FROM characters));
