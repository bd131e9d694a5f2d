-- What an admin has asked a plugin to do to an account. The channel that holds the account carries it out, and sets
-- `done` in the checkpoint that saves the effect. The row stays, so that its key is never used again.
CREATE TABLE account_orders (
    account BIGINT NOT NULL REFERENCES accounts,
    key TEXT NOT NULL,
    number BIGINT NOT NULL, -- rises with each of the account's orders
    topic TEXT NOT NULL,
    details TEXT NOT NULL,
    done BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (account, key)
);
CREATE INDEX account_orders_waiting ON account_orders (account) WHERE done = 0;
