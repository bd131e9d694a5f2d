-- The tokens of the API. A revoked one stays, so that its user is told why it fails.
CREATE TABLE api_tokens (
    token_hash TEXT PRIMARY KEY,
    name TEXT NOT NULL, -- in lower case
    scopes TEXT NOT NULL, -- words with spaces between
    created BIGINT NOT NULL, -- seconds since 1970, as are the next two
    last_used BIGINT,
    revoked BIGINT
);
CREATE UNIQUE INDEX api_tokens_by_name ON api_tokens (name) WHERE revoked IS NULL;

-- Each delivery that the API has made, written in the transaction that pays it. The primary key is what makes a key pay
-- once. It has the token's name and not its hash, so that a token can be replaced without forgetting what it has paid.
CREATE TABLE api_deliveries (
    token TEXT NOT NULL,
    key TEXT NOT NULL,
    account BIGINT NOT NULL REFERENCES accounts,
    request TEXT NOT NULL, -- JSON, as is the answer
    answer TEXT NOT NULL,
    PRIMARY KEY (token, key)
);
