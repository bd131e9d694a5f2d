-- The code of the language that an account has chosen, such as `pt`.
ALTER TABLE accounts ADD COLUMN language TEXT;
