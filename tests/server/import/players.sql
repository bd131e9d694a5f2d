-- A made-up server. Python's bcrypt made the hashes: testgm's password is its name, and the others' is in mod.rs.
CREATE FUNCTION id(label text) RETURNS uuid LANGUAGE sql AS 'SELECT md5(label)::uuid';
ALTER TABLE data."Account" ADD "IsBot" boolean DEFAULT false, ADD "IsTemplate" boolean DEFAULT false;

INSERT INTO config."AttributeDefinition" VALUES
    ('560931ad-0901-4342-b7f4-fd2e2fcc0563', 'level'), ('89a891a7-f9f9-4ab5-af36-12056e53a5f7', 'resets'),
    ('123282fe-fead-448e-ad2c-baece939b4b1', 'strength'), ('01b0ef28-f7a0-46b5-97ba-2b624a54cd75', 'energy'),
    ('20686ffd-7a96-4be2-9889-2a4dd9ff5a25', 'life'), ('70cd8c10-391a-4c51-9aa4-a854600e3a9f', 'master level'),
    (id('coins'), 'coins');
INSERT INTO config."CharacterClass" SELECT id('class ' || n), n FROM unnest('{0, 6, 16, 30}'::int[]) n;
INSERT INTO config."GameMapDefinition" SELECT id('map ' || n), n FROM unnest('{0, 200}'::int[]) n;
INSERT INTO config."QuestDefinition" SELECT id('quest ' || n), n FROM generate_series(0, 6) n;
INSERT INTO config."MonsterDefinition" VALUES (id('death spirit'), 410);
INSERT INTO config."QuestMonsterKillRequirement" VALUES (id('kill spirits'), id('death spirit'));
INSERT INTO config."Skill" VALUES (id('slash'), 41, 'Twisting Slash', NULL), (id('mastery'), 300, 'Mastery', id('tree'));
INSERT INTO config."ItemDefinition" VALUES
    (id('sword'), 0, 26, 'Flamberge', 90, id('worn')), (id('armor'), 8, 5, 'Leather Armor', 30, id('worn')),
    (id('wings'), 12, 36, 'Wing of Storm', 220, id('worn')), (id('dinorant'), 13, 3, 'Dinorant', 255, id('worn')),
    (id('potion'), 14, 3, 'Potion', 255, NULL), (id('bless'), 14, 13, 'Bless', 255, NULL),
    (id('custom'), 14, 500, 'Owner''s Coin||de=Taler', 1, NULL);
INSERT INTO config."IncreasableItemOption" VALUES
    (id('luck'), '3e3e9be8-4e16-4f27-a7cf-986d48454d76', 0), (id('harmony'), '0ca234f0-4a0f-4fa1-8e07-cfb89c1ec94f', 3),
    (id('excellent 1'), '6487c498-58e0-48e5-b409-35d7598313fc', 1), (id('excellent 6'), '6487c498-58e0-48e5-b409-35d7598313fc', 6),
    (id('wing 4'), '55cb57a7-4fc6-47bb-9fee-84e6c4ebce95', 4);
INSERT INTO config."IncreasableItemOption"
    SELECT id('option ' || n), 'f193f91e-86d7-4456-add8-a3667e731303', n FROM generate_series(0, 4) n;
-- The second sphere is of water, which fits no weapon.
INSERT INTO config."IncreasableItemOption" VALUES
    (id('ancient bonus'), '5e2c10ef-e580-48d5-a48b-0ffcd0678966', 0, 0), (id('380'), '4aa95715-1ed3-453d-8d1d-093b281416ca', 7, 0),
    (id('critical rate'), 'aab309d3-cd97-4f77-ae1b-e9f904102502', 3, 4), (id('water'), 'aab309d3-cd97-4f77-ae1b-e9f904102502', 1, 1),
    (id('socket bonus'), '43da2c68-d6e1-4b94-adb1-8864d92f8fb9', 1, 0);
INSERT INTO config."ItemOfItemSet" VALUES (id('ancient'), 1), (id('plain set'), 0);

INSERT INTO data."Account" ("Id", "LoginName", "State", "VaultId", "PasswordHash")
    SELECT id(name), name, state, id('vault of ' || name), '$2a$04$16n6FDeAgSIzStgZR8VkxedhCsnigbw.0cuQbvFfX6.pc5rp5pLji'
    FROM (VALUES ('Hero', 0), ('HERO', 0), ('cheat', 4), ('staff', 0), ('slow', 0), ('test1', 0), ('testgm', 2), ('bot1', 0))
        AS accounts (name, state);
UPDATE data."Account" SET "PasswordHash" = '$2a$04$SaEbkKUe.Pa1YJXe/jjFAebUt45dyphxEhCJ2UQ5dXFWK3Q4MxlsS'
    WHERE "LoginName" = 'testgm';
UPDATE data."Account" SET "PasswordHash" = replace("PasswordHash", '$04$', '$31$') WHERE "LoginName" = 'slow';
UPDATE data."Account" SET "IsBot" = true WHERE "LoginName" = 'bot1';
UPDATE data."Account" SET "EMail" = 'hero@example.org', "VaultPassword" = '9731', "LanguageIsoCode" = 'pt'
    WHERE "LoginName" = 'Hero';
UPDATE data."Account" SET "VaultPassword" = 'words', "IsVaultExtended" = true WHERE "LoginName" = 'HERO';
UPDATE data."Account" SET "ChatBanUntil" = '2999-01-01 00:00Z' WHERE "LoginName" = 'test1';
INSERT INTO data."AccountCharacterClass" VALUES (id('HERO'), id('class 16'));

INSERT INTO data."Character" ("Id", "AccountId", "Name", "CharacterClassId", "CharacterSlot", "CharacterStatus", "CurrentMapId")
    SELECT id('character ' || name), id(account), name, id('class ' || class), slot, status, id('map ' || map)
    FROM (VALUES ('Hero', 'Hero', 6, 2, 0, 0), ('hero', 'HERO', 0, 0, 0, 200), ('=Odd', 'HERO', 30, 1, 0, 0),
        ('Jailed', 'HERO', 0, 2, 1, 0), ('Keeper', 'staff', 0, 0, 32, 0), ('testgmDw', 'testgm', 0, 0, 32, 0),
        ('Stray', NULL, 0, 0, 0, 0)) AS characters (name, account, class, slot, status, map);
UPDATE data."Character" SET "InventoryId" = id('bag'), "Experience" = 3822148080, "LevelUpPoints" = 77, "PositionX" = 140,
    "PositionY" = 125, "State" = 5, "StateRemainingSeconds" = 600, "KeyConfiguration" = '\x0102ff', "UsedFruitPoints" = 9,
    "InventoryExtensions" = 1, "MuHelperConfiguration" = '\x0048860a000000'
    WHERE "Name" = 'Hero';
INSERT INTO data."StatAttribute" ("CharacterId", "DefinitionId", "Value")
    SELECT id('character ' || name), "Id", value::real
    FROM (VALUES ('Hero', 'level', '400'), ('Hero', 'resets', '12'), ('Hero', 'strength', '2500'), ('Hero', 'life', 'NaN'),
        ('Hero', 'master level', '35'), ('Hero', 'coins', '40'), ('hero', 'level', '10'), ('hero', 'energy', '70000'),
        ('Keeper', 'level', '1'), ('testgmDw', 'level', '1')) AS stats (name, stat, value)
    JOIN config."AttributeDefinition" ON "Designation" = stat;
INSERT INTO data."SkillEntry" VALUES (id('character Hero'), id('slash'), 0), (id('character Hero'), id('mastery'), 7);
INSERT INTO data."CharacterQuestState" VALUES (id('log'), id('character Hero'), 0, id('quest 4'), id('quest 5'));
INSERT INTO data."QuestMonsterKillRequirementState" VALUES (id('log'), id('kill spirits'), 13);
INSERT INTO config."MonsterDefinition" VALUES (id('giant'), 7);
INSERT INTO config."QuestMonsterKillRequirement" VALUES (id('kill giants'), id('giant'));
INSERT INTO data."CharacterQuestState" VALUES (id('hunts'), id('character Hero'), 18, id('quest 1'), id('quest 4'));
INSERT INTO data."QuestMonsterKillRequirementState" VALUES (id('hunts'), id('kill giants'), 9);
INSERT INTO friend."Friend" VALUES (id('character Hero'), id('character hero'), true, false),
    (id('character hero'), id('character Hero'), true, false);
INSERT INTO data."LetterHeader" VALUES (id('letter'), id('character Hero'), 'hero', 'Soon', '2026-05-01 10:00+00', true);
INSERT INTO guild."Guild" VALUES
    (id('ravens'), 'Ravens', decode(repeat('4c', 32), 'hex'), 7, 'At nine', id('ravens'), id('crows')),
    (id('owls'), 'Совы', NULL, -1, NULL, id('ravens'), id('bots')),
    (id('crows'), 'Crows', decode(repeat('00', 32), 'hex'), 0, '', NULL, id('ravens'));
INSERT INTO guild."GuildMember" VALUES (id('character Hero'), id('ravens'), 2), (id('character hero'), id('owls'), 3),
    (id('character Jailed'), id('owls'), 2), (id('character Keeper'), id('crows'), 2);
INSERT INTO data."LetterBody" VALUES (id('letter'), 'See you in Devias');

-- Slots from 76 on are the inventory's extensions, and from 204 on the personal store. The vault's second page starts at 120.
INSERT INTO data."ItemStorage" VALUES (id('bag'), 2000000000), (id('vault of Hero'), 1234567);
INSERT INTO data."Item" VALUES
    (id('a sword'), id('bag'), 0, id('sword'), 13, 80.9, true, 3), (id('an armor'), id('bag'), 3, id('armor'), 9, 44, false, 0),
    (id('some wings'), id('bag'), 7, id('wings'), 11, 200, false, 0), (id('a pet'), id('bag'), 8, id('dinorant'), 0, 255, true, 0),
    (id('potions'), id('bag'), 12, id('potion'), 0, 200, false, 0), (id('a coin'), id('bag'), 14, id('custom'), 0, 1, false, 0),
    (id('jewels'), id('bag'), 76, id('bless'), 0, 2, false, 0), (id('for sale'), id('bag'), 204, id('armor'), 1, 31, false, 0);
INSERT INTO data."Item"
    SELECT id('jewel ' || slot), id('vault of Hero'), slot, id('bless'), 0, 1 FROM generate_series(0, 120) slot;
UPDATE data."Item" SET "StorePrice" = 25000 WHERE "Id" IN (id('for sale'), id('potions'));
INSERT INTO data."ItemOptionLink" VALUES
    (id('a sword'), id('luck'), 0), (id('a sword'), id('option 0'), 4), (id('a sword'), id('excellent 1'), 0),
    (id('a sword'), id('excellent 6'), 0), (id('an armor'), id('harmony'), 5), (id('an armor'), id('option 0'), 7),
    (id('some wings'), id('option 3'), 2), (id('some wings'), id('wing 4'), 0), (id('a pet'), id('option 4'), 1),
    (id('a pet'), id('option 4'), 4), (id('an armor'), id('ancient bonus'), 2), (id('an armor'), id('380'), 0),
    (id('a sword'), id('socket bonus'), 0);
INSERT INTO data."ItemOptionLink" VALUES (id('a sword'), id('critical rate'), 3, 2), (id('a sword'), id('water'), 1, 0);
INSERT INTO data."ItemItemOfItemSet" VALUES (id('an armor'), id('ancient')), (id('for sale'), id('plain set'));
