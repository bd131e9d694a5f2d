-- The personal stores that are open now. These two tables are only a copy for the site, the console and the API: the
-- stock is in `items` (storage 4), and the prices are a saved state of the character. A channel's rows end with its run.
CREATE TABLE open_stores (
    keeper BIGINT PRIMARY KEY REFERENCES characters ON DELETE CASCADE,
    channel BIGINT NOT NULL,
    title TEXT NOT NULL,
    offline_until BIGINT -- seconds since 1970; NULL while the keeper is online
);
CREATE INDEX open_stores_by_channel ON open_stores (channel);

CREATE TABLE store_offers (
    keeper BIGINT NOT NULL REFERENCES open_stores ON DELETE CASCADE,
    item BIGINT NOT NULL,
    price BIGINT NOT NULL CHECK (price > 0),
    kind BIGINT NOT NULL, -- 512 * group + number, so that a search can name many kinds in one list
    PRIMARY KEY (keeper, item)
);
CREATE INDEX store_offers_by_price ON store_offers (price, item);
CREATE INDEX store_offers_by_kind ON store_offers (kind, price, item);

-- Past prices. The columns after `item` let a filter pass over sales without reading them.
CREATE INDEX item_ledger_of_stores
    ON item_ledger (item_group, item_number, at, item, level, option_level, luck, skill, excellent)
    WHERE reason = 'store';
