-- +goose Up

-- A revised summary is a new result. The view does not depend on the order in which the two arrive. After a station's
-- store was replaced, the revision names a seq of the earlier store.
ALTER TABLE lots RENAME TO lot_summaries;
CREATE INDEX lot_revisions ON lot_summaries (station, replaces) WHERE replaces IS NOT NULL;
CREATE VIEW lots AS
SELECT * FROM lot_summaries l
WHERE NOT EXISTS (
    SELECT 1 FROM lot_summaries r
    WHERE r.station = l.station AND r.replaces = l.seq
        AND coalesce(r.instrument, '') = coalesce(l.instrument, '') AND coalesce(r.lot, '') = coalesce(l.lot, '')
        AND ((r.store = l.store AND r.seq > l.seq) OR (r.store <> l.store AND r.time > l.time))
);

-- The pooled result of a further spot replaces one of its own store.
CREATE INDEX pooled_results ON results (station, store, replaces) WHERE replaces IS NOT NULL;
CREATE VIEW current_results AS
SELECT * FROM results r
WHERE NOT EXISTS (SELECT 1 FROM results p WHERE p.station = r.station AND p.store = r.store AND p.replaces = r.seq AND p.kind IS NULL)
    AND (coalesce(r.kind, '') <> 'lot' OR EXISTS (SELECT 1 FROM lots l WHERE l.station = r.station AND l.store = r.store AND l.seq = r.seq));

-- That of the key with which orders are signed.
ALTER TABLE archive ADD COLUMN key_fingerprint TEXT;

CREATE TABLE models (
    model       TEXT NOT NULL,
    product_key TEXT NOT NULL,
    product     TEXT NOT NULL,
    name        TEXT NOT NULL,
    version     TEXT NOT NULL,
    bytes       BIGINT NOT NULL,
    added       TIMESTAMPTZ NOT NULL,
    added_by    TEXT NOT NULL,
    PRIMARY KEY (model, product_key)
);

-- Models and recordings, in base 64. A piece runs from the byte first_byte to before end_byte.
CREATE TABLE pieces (
    file       TEXT NOT NULL,
    first_byte BIGINT NOT NULL,
    end_byte   BIGINT NOT NULL,
    data       TEXT NOT NULL,
    PRIMARY KEY (file, first_byte)
);

CREATE TABLE group_members (
    name       TEXT NOT NULL,
    station    TEXT NOT NULL,
    instrument TEXT NOT NULL,
    PRIMARY KEY (name, station, instrument)
);

CREATE TABLE orders (
    station     TEXT NOT NULL,
    number      BIGINT NOT NULL,
    id          TEXT NOT NULL,
    given       TIMESTAMPTZ NOT NULL,
    action      TEXT NOT NULL,
    instrument  TEXT NOT NULL,
    product_key TEXT NOT NULL,
    model       TEXT NOT NULL,
    signed      TEXT NOT NULL,
    signature   TEXT NOT NULL,
    -- Set once a hub has published it unasked.
    announced   BOOLEAN NOT NULL,
    state       TEXT NOT NULL,
    code        TEXT,
    problem     TEXT,
    -- A recording's name among the pieces.
    file        TEXT,
    PRIMARY KEY (station, number)
);
CREATE INDEX orders_waiting ON orders (station, number) WHERE state = 'waiting';
CREATE INDEX orders_with_files ON orders (given) WHERE file IS NOT NULL;

-- The latest report of each station that takes orders. slots is JSON.
CREATE TABLE reports (
    station  TEXT PRIMARY KEY,
    time     TIMESTAMPTZ NOT NULL,
    received TIMESTAMPTZ NOT NULL,
    number   BIGINT NOT NULL,
    slots    TEXT NOT NULL
);
