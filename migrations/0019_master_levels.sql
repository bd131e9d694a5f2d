ALTER TABLE characters ADD COLUMN master_level BIGINT NOT NULL DEFAULT 0;
ALTER TABLE characters ADD COLUMN master_experience BIGINT NOT NULL DEFAULT 0;
ALTER TABLE characters ADD COLUMN master_points BIGINT NOT NULL DEFAULT 0;
-- Each skill's number and level, with spaces between the skills: `325:20 326:4`.
ALTER TABLE characters ADD COLUMN master_skills TEXT NOT NULL DEFAULT '';

-- `store/mastery.rs` runs after the last migration, and moves master levels here from `import_leftovers`.
