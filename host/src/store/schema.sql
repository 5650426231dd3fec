-- Format version 1. docs/store-format.md describes each column.

CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    number INTEGER NOT NULL,
    hash BLOB NOT NULL,
    game TEXT,
    selector TEXT NOT NULL,
    first_run_ms INTEGER NOT NULL,
    recency INTEGER NOT NULL,
    UNIQUE (name, hash),
    UNIQUE (name, number)
) STRICT;

CREATE TABLE libraries (
    version INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    bytes BLOB NOT NULL
) STRICT;

CREATE TABLE tags (
    name TEXT NOT NULL,
    tag TEXT NOT NULL,
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    PRIMARY KEY (name, tag)
) STRICT;

CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    params TEXT NOT NULL,
    seed TEXT NOT NULL,
    time_limit_ns INTEGER NOT NULL,
    memory_limit INTEGER NOT NULL,
    sandbox TEXT NOT NULL,
    UNIQUE (version, params, seed, time_limit_ns, memory_limit, sandbox)
) STRICT;

CREATE TABLE boards (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    game TEXT NOT NULL,
    width INTEGER NOT NULL,
    numbers TEXT NOT NULL,
    cells TEXT NOT NULL
) STRICT;

CREATE TABLE setups (
    id INTEGER PRIMARY KEY,
    system TEXT NOT NULL,
    processor TEXT NOT NULL,
    build TEXT NOT NULL,
    UNIQUE (system, processor, build)
) STRICT;

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    board INTEGER NOT NULL REFERENCES boards,
    setup INTEGER NOT NULL REFERENCES setups,
    current INTEGER NOT NULL,
    board_name TEXT NOT NULL,
    board_set TEXT NOT NULL,
    ended_ms INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    score REAL,
    detail TEXT,
    time_ns INTEGER NOT NULL,
    cpu_ns INTEGER NOT NULL,
    peak_memory INTEGER NOT NULL,
    move_count INTEGER NOT NULL,
    moves TEXT NOT NULL,
    log TEXT NOT NULL
) STRICT;

CREATE UNIQUE INDEX current_games ON games (series, board) WHERE current;

CREATE TABLE listings (
    series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    board INTEGER NOT NULL,
    board_set TEXT NOT NULL,
    board_name TEXT NOT NULL,
    PRIMARY KEY (series, board, board_set)
) STRICT, WITHOUT ROWID;

CREATE TABLE plans (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    shard_count INTEGER NOT NULL
) STRICT;

CREATE TABLE plan_boards (
    plan INTEGER NOT NULL REFERENCES plans ON DELETE CASCADE,
    place INTEGER NOT NULL,
    shard INTEGER NOT NULL,
    name TEXT NOT NULL,
    hash BLOB NOT NULL,
    PRIMARY KEY (plan, place)
) STRICT, WITHOUT ROWID;

CREATE TABLE plan_series (
    plan INTEGER NOT NULL REFERENCES plans ON DELETE CASCADE,
    series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    PRIMARY KEY (plan, series)
) STRICT, WITHOUT ROWID;
