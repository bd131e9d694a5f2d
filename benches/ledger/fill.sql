-- Ninety days of play by 2,000 characters, of whom Player0 has a tenth of all lines. It runs on both databases once
-- {lines} and {now} are replaced. The lines are for reading only, and do not pass the audit.
CREATE TEMPORARY TABLE numbers AS
WITH RECURSIVE counted(n) AS (SELECT CAST(0 AS BIGINT) UNION ALL SELECT n + 1 FROM counted WHERE n < {lines} / 2 + 20000)
SELECT n FROM counted;

INSERT INTO accounts (id, name, password_hash, role)
SELECT 1000 + n, 'player' || n, (SELECT password_hash FROM accounts WHERE name = 'boss'), 'player' FROM numbers WHERE n < 2000;

INSERT INTO characters (id, account, slot, name, class, level, experience, points, strength, agility, vitality, energy,
    command, zen, map, x, y, facing, health, mana, shield, ability, keys, skills, quests_done, quest_kills, sentence_ms,
    fruit_added, fruit_removed, best_level)
SELECT 1000000000000000 + n, 1000 + n, 0, 'Player' || n, 4, 1, 0, 0, 28, 20, 25, 10, 0, 0, 0, 140, 120, 0, 100, 20, 0, 0,
    CAST('' AS {bytes}), '', '', '', 0, 0, 0, 0
FROM numbers WHERE n < 2000;

-- Each item has two lines. A third of the items are jewels, and the rest are of 240 kinds.
CREATE TEMPORARY TABLE things AS
SELECT 2000000000000000 + n AS item, {now} - 7600000 + n * 7600000 / ({lines} * 85 / 200) AS at,
    1000000000000000 + CASE WHEN n % 10 = 0 THEN 0 ELSE n * 7919 % 1999 + 1 END AS owner,
    1000000000000000 + n * 104729 % 1999 + 1 AS partner,
    CASE WHEN n % 3 = 0 THEN 14 ELSE n / 7 % 12 END AS item_group,
    CASE WHEN n % 3 = 0 THEN 13 + n / 30 % 2 ELSE n / 97 % 20 END AS item_number,
    CASE WHEN n % 3 = 0 THEN 0 ELSE n / 11 % 10 END AS level,
    CASE WHEN n % 13 = 0 THEN 'trade' WHEN n % 101 = 0 THEN 'drop' ELSE 'sale' END AS fate
FROM numbers WHERE n < {lines} * 85 / 200;

INSERT INTO item_ledger (item, step, at, from_kind, from_owner, to_kind, to_owner, item_group, item_number, level,
    option_level, excellent, reason, durability, durability_now, skill, luck, option_kind, deal, price, map, x, y)
SELECT item, step, at,
    CASE step WHEN 1 THEN 'mint' ELSE 'character' END,
    CASE step WHEN 1 THEN 0 ELSE owner END,
    CASE WHEN step = 1 OR fate = 'trade' THEN 'character' WHEN fate = 'drop' THEN 'delivery' ELSE 'mint' END,
    CASE WHEN step = 1 THEN owner WHEN fate = 'trade' THEN partner WHEN fate = 'drop' THEN item ELSE 0 END,
    item_group, item_number, level, 0, 0, CASE step WHEN 1 THEN 'loot' ELSE fate END, 1, 1, 0, 0, 0,
    CASE WHEN step = 2 AND fate = 'trade' THEN item + 1000000000000000 END,
    CASE WHEN step = 2 AND fate = 'sale' THEN 1500 END, 0, 140, 120
FROM things CROSS JOIN (SELECT 1 AS step UNION ALL SELECT 2) AS steps;

INSERT INTO ledger (id, at, currency, from_kind, from_owner, to_kind, to_owner, amount, reason)
SELECT 4000000000000000 + n, {now} - 7600000 + n * 7600000 / ({lines} * 15 / 100), 'Zen',
    CASE WHEN n % 3 = 0 THEN 'character' ELSE 'mint' END, CASE WHEN n % 3 = 0 THEN owner ELSE 0 END,
    CASE WHEN n % 3 = 0 THEN 'mint' ELSE 'character' END, CASE WHEN n % 3 = 0 THEN 0 ELSE owner END,
    1000 + n % 90000, CASE n % 3 WHEN 0 THEN 'fees' WHEN 1 THEN 'loot' ELSE 'shop' END
FROM (
    SELECT n, 1000000000000000 + CASE WHEN n % 10 = 0 THEN 0 ELSE n * 7919 % 1999 + 1 END AS owner
    FROM numbers WHERE n < {lines} * 15 / 100
) AS payments;

-- Each hour has sums for Zen and for three jewels, for five reasons.
INSERT INTO economy (goods, hour, channel, reason, gained, lost)
SELECT goods, {now} / 3600 - n, 1, reason, gains * size * (20 + n * 7 % 13 + n / 24 % 7 * 3), losses * size * (20 + n * 5 % 17 + n / 24 % 5 * 4)
FROM numbers
CROSS JOIN (SELECT 'Zen' AS goods, 9000 AS size UNION ALL SELECT '14 13', 1 UNION ALL SELECT '14 14', 1 UNION ALL SELECT '12 15', 1) AS wares
CROSS JOIN (
    SELECT 'loot' AS reason, 9 AS gains, 0 AS losses UNION ALL SELECT 'shop', 4, 3 UNION ALL SELECT 'mix', 0, 6
    UNION ALL SELECT 'delivery', 2, 0 UNION ALL SELECT 'fees', 0, 1
) AS reasons
WHERE n < 2160;
