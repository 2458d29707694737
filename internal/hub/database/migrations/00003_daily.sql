-- What the page compares instruments by. docs/hub.md describes the table daily.

-- +goose Up

CREATE TABLE daily (
    measure    TEXT NOT NULL,
    product    TEXT NOT NULL,
    model      TEXT NOT NULL,
    name       TEXT NOT NULL,
    day        TIMESTAMPTZ NOT NULL,
    station    TEXT NOT NULL,
    instrument TEXT NOT NULL,
    count      BIGINT NOT NULL,
    total      DOUBLE PRECISION NOT NULL,
    squares    DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (measure, product, model, name, day, station, instrument)
);

CREATE TABLE daily_series (
    measure TEXT NOT NULL,
    product TEXT NOT NULL,
    model   TEXT NOT NULL,
    name    TEXT NOT NULL,
    unit    TEXT NOT NULL,
    latest  TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (measure, product, model, name)
);

-- A store's results up to seq are in daily.
CREATE TABLE daily_cursors (
    station TEXT NOT NULL,
    store   TEXT NOT NULL,
    seq     BIGINT NOT NULL,
    PRIMARY KEY (station, store)
);
