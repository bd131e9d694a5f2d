-- One account with one character for each player. It runs on both databases once the words in braces are replaced.
CREATE TEMPORARY TABLE numbers AS
WITH RECURSIVE counted(n) AS (SELECT CAST(0 AS BIGINT) UNION ALL SELECT n + 1 FROM counted WHERE n + 1 < {letters})
SELECT n FROM counted;

INSERT INTO accounts (id, name, password_hash, role)
SELECT 1000 + n, 'p' || n, (SELECT password_hash FROM accounts WHERE name = 'boss'), 'player' FROM numbers WHERE n < {players};

INSERT INTO characters (id, account, slot, name, class, level, experience, points, strength, agility, vitality, energy,
    command, zen, map, x, y, facing, health, mana, shield, ability, keys, skills, quests_done, quest_kills, sentence_ms,
    fruit_added, fruit_removed, best_level)
SELECT 1000000000000000 + n, 1000 + n, 0, 'P' || n, 4, 1, 0, 0, 28, 20, 25, 10, 0, 0, 0, 140, 120, 0, 100, 20, 0, 0,
    CAST('' AS {bytes}), '', '', '', 0, 0, 0, 0
FROM numbers WHERE n < {players};
