-- The number of the latest change to `server_values`. A writer locks this one row until it commits, so the numbers
-- become visible in their order, and a channel that reads on from the last number that it saw skips nothing.
CREATE TABLE server_stream (last_change BIGINT NOT NULL);
INSERT INTO server_stream (last_change) VALUES (0);

-- Plugins' state that belongs to the whole server. Keys and values are UTF-8. They are stored as bytes, because
-- PostgreSQL's text cannot hold a zero byte, and every channel must read back exactly what was written.
CREATE TABLE server_values (
    key BYTEA PRIMARY KEY,
    json BYTEA, -- NULL for a deleted key, whose row stays for a while so that other channels hear of it
    last_change BIGINT NOT NULL
);
CREATE INDEX server_values_by_change ON server_values (last_change);
CREATE INDEX server_values_deleted ON server_values (last_change) WHERE json IS NULL;
