-- Follows players.sql. Player n is in guild n % {guilds} + 1, whose master is its first member. All get equally many letters.
INSERT INTO guilds (id, name, name_in_lower_case, emblem, notice, score, founded_at)
SELECT n + 1, 'G' || n, 'g' || n, CAST('0123456789abcdef0123456789abcdef' AS {bytes}), 'Meet in Devias at eight.', n, 0
FROM numbers WHERE n < {guilds};
UPDATE guild_counter SET last_guild = {guilds};

INSERT INTO guild_members (character_id, guild, rank, joined_at)
SELECT 1000000000000000 + n, n % {guilds} + 1, CASE WHEN n < {guilds} THEN 'master' ELSE 'member' END, 0
FROM numbers WHERE n < {players};

INSERT INTO letters (id, receiver, number, sender, sender_account, sender_name, sent_at, is_read, title, portrait, body)
SELECT 2000000000000000 + n, 1000000000000000 + n % {players}, n / {players} + 1, 1000000000000000 + (n + 1) % {players},
    1000 + (n + 1) % {players}, 'P' || ((n + 1) % {players}), {now}, n % 2, 'Letter ' || n, '{}', '{body}'
FROM numbers;
