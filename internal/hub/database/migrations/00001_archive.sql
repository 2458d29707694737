-- The same text serves SQLite and PostgreSQL. docs/hub.md describes the tables.

-- +goose Up

-- One row. Every writing transaction updates it first, so hubs take turns.
CREATE TABLE archive (
    writes  BIGINT NOT NULL,
    retired TIMESTAMPTZ
);
INSERT INTO archive (writes) VALUES (0);

CREATE TABLE hubs (
    hub     TEXT PRIMARY KEY,
    host    TEXT NOT NULL,
    version TEXT NOT NULL,
    heard   TIMESTAMPTZ NOT NULL,
    problem TEXT
);

CREATE TABLE results (
    station     TEXT NOT NULL,
    store       TEXT NOT NULL,
    seq         BIGINT NOT NULL,
    time        TIMESTAMPTZ NOT NULL,
    instrument  TEXT,
    kind        TEXT,
    sample      TEXT,
    product     TEXT,
    model       TEXT,
    status      TEXT,
    code        TEXT,
    label       TEXT,
    declared    TEXT,
    verdict     TEXT,
    conformity  TEXT,
    consignment TEXT,
    lot         TEXT,
    operator    TEXT,
    replaces    BIGINT,
    -- For searching: the folded name of the sample, all folded names, and those of the model and the operator.
    sample_key  TEXT,
    words       TEXT NOT NULL,
    makers      TEXT,
    checksum    BIGINT NOT NULL,
    published   TEXT NOT NULL,
    PRIMARY KEY (station, store, seq)
);
CREATE INDEX results_by_time ON results (time);
CREATE INDEX results_by_sample ON results (sample_key, time);

CREATE TABLE result_values (
    station    TEXT NOT NULL,
    store      TEXT NOT NULL,
    seq        BIGINT NOT NULL,
    name       TEXT NOT NULL,
    status     TEXT,
    value      DOUBLE PRECISION,
    estimate   DOUBLE PRECISION,
    low        DOUBLE PRECISION,
    high       DOUBLE PRECISION,
    unit       TEXT,
    conformity TEXT,
    PRIMARY KEY (station, store, seq, name)
);

CREATE TABLE result_fields (
    station TEXT NOT NULL,
    store   TEXT NOT NULL,
    seq     BIGINT NOT NULL,
    name    TEXT NOT NULL,
    value   TEXT,
    PRIMARY KEY (station, store, seq, name)
);

CREATE TABLE lots (
    station      TEXT NOT NULL,
    store        TEXT NOT NULL,
    seq          BIGINT NOT NULL,
    time         TIMESTAMPTZ NOT NULL,
    instrument   TEXT,
    lot          TEXT,
    declared     TEXT,
    verdict      TEXT,
    kernels      BIGINT,
    purity_limit DOUBLE PRECISION,
    purity       DOUBLE PRECISION,
    purity_low   DOUBLE PRECISION,
    purity_high  DOUBLE PRECISION,
    mean         DOUBLE PRECISION,
    mean_low     DOUBLE PRECISION,
    mean_high    DOUBLE PRECISION,
    replaces     BIGINT,
    PRIMARY KEY (station, store, seq)
);

CREATE TABLE stations (
    station         TEXT PRIMARY KEY,
    online          BOOLEAN,
    heard           TIMESTAMPTZ,
    -- When the connection that online speaks of was begun, by the station's clock, and when the hub last had word of it.
    connected_at    TIMESTAMPTZ,
    online_received TIMESTAMPTZ,
    -- NULL until the station has asked for a receipt.
    has_hub         BOOLEAN,
    retired         TIMESTAMPTZ,
    version         TEXT,
    store           TEXT,
    status_time     TIMESTAMPTZ,
    status_received TIMESTAMPTZ,
    status          TEXT
);

CREATE TABLE instruments (
    station     TEXT NOT NULL,
    instrument  TEXT NOT NULL,
    driver      TEXT,
    serial      TEXT,
    state       TEXT,
    model       TEXT,
    trial_model TEXT,
    white_taken TIMESTAMPTZ,
    lamp        DOUBLE PRECISION,
    noise_rise  DOUBLE PRECISION,
    PRIMARY KEY (station, instrument)
);

CREATE TABLE controls (
    station    TEXT NOT NULL,
    instrument TEXT NOT NULL,
    time       TIMESTAMPTZ NOT NULL,
    name       TEXT,
    deviation  DOUBLE PRECISION,
    shift      DOUBLE PRECISION,
    problem    TEXT,
    PRIMARY KEY (station, instrument, time)
);

CREATE TABLE alarms (
    station    TEXT NOT NULL,
    instrument TEXT NOT NULL,
    alarm      TEXT NOT NULL,
    since      TIMESTAMPTZ NOT NULL,
    cleared    TIMESTAMPTZ,
    code       TEXT,
    message    TEXT,
    PRIMARY KEY (station, instrument, alarm, since)
);
CREATE INDEX alarms_raised ON alarms (station) WHERE cleared IS NULL;

-- Every seq up to latest is in results, in misnamed_results or in gaps.
CREATE TABLE stores (
    station TEXT NOT NULL,
    store   TEXT NOT NULL,
    latest  BIGINT NOT NULL,
    PRIMARY KEY (station, store)
);

CREATE TABLE gaps (
    station   TEXT NOT NULL,
    store     TEXT NOT NULL,
    first_seq BIGINT NOT NULL,
    last_seq  BIGINT NOT NULL,
    lost      BOOLEAN NOT NULL,
    PRIMARY KEY (station, store, first_seq)
);

-- Results that name another station than their topic, as those do that a station made before it was renamed.
CREATE TABLE misnamed_results (
    station   TEXT NOT NULL,
    store     TEXT NOT NULL,
    seq       BIGINT NOT NULL,
    checksum  BIGINT NOT NULL,
    published TEXT NOT NULL,
    PRIMARY KEY (station, store, seq)
);

-- The pieces, in base 64, of results that were too large for the broker, until all have come.
CREATE TABLE parts (
    station  TEXT NOT NULL,
    store    TEXT NOT NULL,
    seq      BIGINT NOT NULL,
    parts    BIGINT NOT NULL,
    part     BIGINT NOT NULL,
    received TIMESTAMPTZ NOT NULL,
    data     TEXT NOT NULL,
    PRIMARY KEY (station, store, seq, parts, part)
);
CREATE INDEX parts_by_age ON parts (received);

CREATE TABLE set_aside (
    digest    TEXT PRIMARY KEY,
    number    BIGINT NOT NULL UNIQUE,
    received  TIMESTAMPTZ NOT NULL,
    topic     TEXT NOT NULL,
    code      TEXT NOT NULL,
    problem   TEXT NOT NULL,
    bytes     BIGINT NOT NULL,
    beginning TEXT NOT NULL
);

CREATE TABLE set_aside_counts (
    code     TEXT PRIMARY KEY,
    messages BIGINT NOT NULL
);
