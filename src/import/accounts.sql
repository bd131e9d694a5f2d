-- One JSON document for each of the OpenMU accounts in $1, with all that it has. `rows.rs` reads them.
-- Whole rows are taken with to_jsonb, so a column that an older OpenMU lacks is just absent.
-- A name in OpenMU's configuration may be followed by its translations, after two bars.
WITH storages AS NOT MATERIALIZED (
    SELECT storage."Id", jsonb_build_object('Money', storage."Money", 'Items', ARRAY(
        SELECT jsonb_build_object(
            'Slot', item."ItemSlot", 'Level', item."Level", 'HasSkill', item."HasSkill",
            'Durability', floor(greatest(0, least(item."Durability", 255)))::int,
            'SocketCount', item."SocketCount", 'PetExperience', item."PetExperience", 'StorePrice', item."StorePrice",
            'Group', kind."Group", 'Number', kind."Number", 'Name', split_part(kind."Name", '||', 1),
            'Stacks', coalesce(kind."ItemSlotId" IS NULL AND kind."Durability" > 1, false),
            'Options', ARRAY(
                SELECT jsonb_build_object('Type', option."OptionTypeId", 'Number', option."Number",
                    'SubType', option."SubOptionType", 'Level', link."Level", 'Index', link."Index")
                FROM data."ItemOptionLink" link
                JOIN config."IncreasableItemOption" option ON option."Id" = link."ItemOptionId"
                WHERE link."ItemId" = item."Id" ORDER BY link."Index", option."Number"),
            'AncientSets', ARRAY(
                SELECT member."AncientSetDiscriminator" FROM data."ItemItemOfItemSet" link
                JOIN config."ItemOfItemSet" member ON member."Id" = link."ItemOfItemSetId"
                WHERE link."ItemId" = item."Id" AND member."AncientSetDiscriminator" <> 0))
        FROM data."Item" item LEFT JOIN config."ItemDefinition" kind ON kind."Id" = item."DefinitionId"
        WHERE item."ItemStorageId" = storage."Id" ORDER BY item."ItemSlot", item."Id")) AS contents
    FROM data."ItemStorage" storage
), attributes AS NOT MATERIALIZED (
    SELECT stat."AccountId", stat."CharacterId",
        jsonb_build_object('Id', kind."Id", 'Name', kind."Designation",
            -- JSON has no NaN and no infinity.
            'Value', CASE WHEN abs(stat."Value") < 'Infinity' THEN stat."Value"::float8 END) AS attribute
    FROM data."StatAttribute" stat JOIN config."AttributeDefinition" kind ON kind."Id" = stat."DefinitionId"
)
SELECT (to_jsonb(account) || jsonb_build_object(
    'Vault', (SELECT contents FROM storages WHERE "Id" = account."VaultId"),
    'Attributes', ARRAY(SELECT attribute FROM attributes WHERE "AccountId" = account."Id"),
    'UnlockedClasses', ARRAY(
        SELECT class."Number" FROM data."AccountCharacterClass" unlocked
        JOIN config."CharacterClass" class ON class."Id" = unlocked."CharacterClassId"
        WHERE unlocked."AccountId" = account."Id" ORDER BY 1),
    'Characters', ARRAY(
        SELECT to_jsonb(hero) || jsonb_build_object(
            'Class', (SELECT "Number" FROM config."CharacterClass" WHERE "Id" = hero."CharacterClassId"),
            'Map', (SELECT "Number" FROM config."GameMapDefinition" WHERE "Id" = hero."CurrentMapId"),
            'KeyConfiguration', encode(hero."KeyConfiguration", 'hex'),
            'MuHelperConfiguration', substr(to_jsonb(hero) ->> 'MuHelperConfiguration', 3),
            'Inventory', (SELECT contents FROM storages WHERE "Id" = hero."InventoryId"),
            'Attributes', ARRAY(SELECT attribute FROM attributes WHERE "CharacterId" = hero."Id"),
            'Skills', ARRAY(
                SELECT jsonb_build_object('Number', skill."Number", 'Name', split_part(skill."Name", '||', 1),
                    'Level', entry."Level", 'IsMaster', skill."MasterDefinitionId" IS NOT NULL)
                FROM data."SkillEntry" entry JOIN config."Skill" skill ON skill."Id" = entry."SkillId"
                WHERE entry."CharacterId" = hero."Id" ORDER BY skill."Number"),
            'Quests', ARRAY(
                SELECT jsonb_build_object('Group', state."Group",
                    'Finished', (SELECT "Number" FROM config."QuestDefinition" WHERE "Id" = state."LastFinishedQuestId"),
                    'Active', (SELECT "Number" FROM config."QuestDefinition" WHERE "Id" = state."ActiveQuestId"),
                    'Kills', ARRAY(
                        SELECT jsonb_build_object('Monster', monster."Number", 'Count', kills."KillCount")
                        FROM data."QuestMonsterKillRequirementState" kills
                        JOIN config."QuestMonsterKillRequirement" wanted ON wanted."Id" = kills."RequirementId"
                        JOIN config."MonsterDefinition" monster ON monster."Id" = wanted."MonsterId"
                        WHERE kills."CharacterQuestStateId" = state."Id"))
                FROM data."CharacterQuestState" state WHERE state."CharacterId" = hero."Id" ORDER BY state."Group"),
            -- A guild's member has the id of its character.
            'Guild', (
                SELECT to_jsonb(guild) || jsonb_build_object('MemberStatus', member."Status")
                FROM guild."GuildMember" member JOIN guild."Guild" guild ON guild."Id" = member."GuildId"
                WHERE member."Id" = hero."Id"),
            'Friends', ARRAY(SELECT to_jsonb(friend) FROM friend."Friend" friend WHERE friend."CharacterId" = hero."Id"),
            'Letters', ARRAY(
                SELECT to_jsonb(letter) || jsonb_build_object('Message', body."Message",
                    'SenderId', (SELECT "Id" FROM data."Character" WHERE "Name" = letter."SenderName" LIMIT 1))
                FROM data."LetterHeader" letter LEFT JOIN data."LetterBody" body ON body."HeaderId" = letter."Id"
                WHERE letter."ReceiverId" = hero."Id"))
        FROM data."Character" hero WHERE hero."AccountId" = account."Id" ORDER BY hero."CharacterSlot", hero."Id")
))::text
FROM unnest($1::text[]::uuid[]) WITH ORDINALITY AS wanted (id, position)
JOIN data."Account" account ON account."Id" = wanted.id
ORDER BY wanted.position
