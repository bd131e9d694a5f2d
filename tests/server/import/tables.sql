-- The tables of an OpenMU database that the import reads, with only the columns that it needs. It has no column IsBot or
-- IsTemplate here, as in an older OpenMU; players.sql adds them.
CREATE SCHEMA config;
CREATE SCHEMA data;
CREATE SCHEMA guild;
CREATE SCHEMA friend;

CREATE TABLE config."AttributeDefinition" ("Id" uuid, "Designation" text);
CREATE TABLE config."CharacterClass" ("Id" uuid, "Number" smallint);
CREATE TABLE config."GameMapDefinition" ("Id" uuid, "Number" smallint);
CREATE TABLE config."MonsterDefinition" ("Id" uuid, "Number" smallint);
CREATE TABLE config."QuestDefinition" ("Id" uuid, "Number" smallint);
CREATE TABLE config."QuestMonsterKillRequirement" ("Id" uuid, "MonsterId" uuid);
CREATE TABLE config."Skill" ("Id" uuid, "Number" smallint, "Name" text, "MasterDefinitionId" uuid);
CREATE TABLE config."ItemDefinition" (
    "Id" uuid, "Group" smallint, "Number" smallint, "Name" text, "Durability" smallint, "ItemSlotId" uuid
);
CREATE TABLE config."IncreasableItemOption" ("Id" uuid, "OptionTypeId" uuid, "Number" int, "SubOptionType" int DEFAULT 0);
CREATE TABLE config."ItemOfItemSet" ("Id" uuid, "AncientSetDiscriminator" int);

CREATE TABLE data."Account" (
    "Id" uuid, "LoginName" varchar(10), "PasswordHash" text, "State" int DEFAULT 0, "VaultId" uuid,
    "RegistrationDate" timestamptz DEFAULT clock_timestamp(), "EMail" text DEFAULT '', "SecurityCode" text DEFAULT '',
    "VaultPassword" text DEFAULT '', "IsVaultExtended" boolean DEFAULT false, "ChatBanUntil" timestamptz,
    "LanguageIsoCode" varchar(3) DEFAULT 'en'
);
CREATE TABLE data."AccountCharacterClass" ("AccountId" uuid, "CharacterClassId" uuid);
CREATE TABLE data."Character" (
    "Id" uuid, "AccountId" uuid, "Name" varchar(10), "CharacterClassId" uuid, "CharacterSlot" smallint DEFAULT 0,
    "CreateDate" timestamptz DEFAULT clock_timestamp(), "CharacterStatus" int DEFAULT 0, "InventoryId" uuid,
    "Experience" bigint DEFAULT 0, "LevelUpPoints" int DEFAULT 0, "MasterExperience" bigint DEFAULT 0,
    "MasterLevelUpPoints" int DEFAULT 0, "CurrentMapId" uuid, "PositionX" smallint DEFAULT 0, "PositionY" smallint DEFAULT 0,
    "State" int DEFAULT 0, "StateRemainingSeconds" int DEFAULT 0, "PlayerKillCount" int DEFAULT 0,
    "UsedFruitPoints" int DEFAULT 0, "UsedNegFruitPoints" int DEFAULT 0, "InventoryExtensions" int DEFAULT 0,
    "KeyConfiguration" bytea, "MuHelperConfiguration" bytea
);
CREATE TABLE data."StatAttribute" ("AccountId" uuid, "CharacterId" uuid, "DefinitionId" uuid, "Value" real);
CREATE TABLE data."SkillEntry" ("CharacterId" uuid, "SkillId" uuid, "Level" int);
CREATE TABLE data."CharacterQuestState" (
    "Id" uuid, "CharacterId" uuid, "Group" smallint, "LastFinishedQuestId" uuid, "ActiveQuestId" uuid
);
CREATE TABLE data."QuestMonsterKillRequirementState" ("CharacterQuestStateId" uuid, "RequirementId" uuid, "KillCount" int);
CREATE TABLE data."ItemStorage" ("Id" uuid, "Money" int);
CREATE TABLE data."Item" (
    "Id" uuid, "ItemStorageId" uuid, "ItemSlot" smallint, "DefinitionId" uuid, "Level" smallint, "Durability" float8,
    "HasSkill" boolean DEFAULT false, "SocketCount" int DEFAULT 0, "PetExperience" int DEFAULT 0, "StorePrice" int
);
CREATE TABLE data."ItemOptionLink" ("ItemId" uuid, "ItemOptionId" uuid, "Level" int, "Index" int DEFAULT 0);
CREATE TABLE data."ItemItemOfItemSet" ("ItemId" uuid, "ItemOfItemSetId" uuid);
CREATE TABLE data."LetterHeader" ("Id" uuid, "ReceiverId" uuid, "SenderName" text, "Subject" text,
    "LetterDate" timestamptz, "ReadFlag" boolean);
CREATE TABLE data."LetterBody" ("HeaderId" uuid, "Message" text);

CREATE TABLE guild."Guild" (
    "Id" uuid, "Name" varchar(8), "Logo" bytea, "Score" int, "Notice" text, "AllianceGuildId" uuid, "HostilityId" uuid);
CREATE TABLE guild."GuildMember" ("Id" uuid, "GuildId" uuid, "Status" smallint);
CREATE TABLE friend."Friend" ("CharacterId" uuid, "FriendId" uuid, "Accepted" boolean, "RequestOpen" boolean);
