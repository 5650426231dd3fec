-- The tables of format 2, which format3.sql then changes. docs/reference/store-format.md describes each column.
-- The migration from format 1 runs this too, to make the tables that it has set aside.

CREATE TABLE IF NOT EXISTS versions (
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

CREATE TABLE IF NOT EXISTS libraries (
    version INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    bytes BLOB NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS tags (
    name TEXT NOT NULL,
    tag TEXT NOT NULL,
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    PRIMARY KEY (name, tag)
) STRICT;

CREATE TABLE IF NOT EXISTS series (
    id INTEGER PRIMARY KEY,
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    params TEXT NOT NULL,
    seed TEXT NOT NULL,
    time_limit_ns INTEGER NOT NULL,
    memory_limit INTEGER NOT NULL,
    sandbox TEXT NOT NULL,
    UNIQUE (version, params, seed, time_limit_ns, memory_limit, sandbox)
) STRICT;

CREATE TABLE IF NOT EXISTS game_versions (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    hash BLOB NOT NULL,
    goal TEXT NOT NULL,
    measure TEXT NOT NULL,
    UNIQUE (name, hash)
) STRICT;

CREATE TABLE IF NOT EXISTS boards (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    game_version INTEGER NOT NULL REFERENCES game_versions,
    bytes BLOB NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS setups (
    id INTEGER PRIMARY KEY,
    system TEXT NOT NULL,
    processor TEXT NOT NULL,
    build TEXT NOT NULL,
    UNIQUE (system, processor, build)
) STRICT;

CREATE TABLE IF NOT EXISTS games (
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
    words TEXT,
    advice TEXT,
    time_ns INTEGER NOT NULL,
    cpu_ns INTEGER NOT NULL,
    waited_ns INTEGER NOT NULL DEFAULT 0,
    peak_memory INTEGER NOT NULL,
    move_count INTEGER NOT NULL,
    answer BLOB NOT NULL,
    replies BLOB NOT NULL,
    log TEXT NOT NULL
) STRICT;

CREATE UNIQUE INDEX current_games ON games (series, board) WHERE current;
CREATE INDEX IF NOT EXISTS replaced_games ON games (series, board) WHERE NOT current;

CREATE TABLE IF NOT EXISTS listings (
    series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    board INTEGER NOT NULL,
    board_set TEXT NOT NULL,
    board_name TEXT NOT NULL,
    PRIMARY KEY (series, board, board_set)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS plans (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    shard_count INTEGER NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS plan_boards (
    plan INTEGER NOT NULL REFERENCES plans ON DELETE CASCADE,
    place INTEGER NOT NULL,
    shard INTEGER NOT NULL,
    name TEXT NOT NULL,
    hash BLOB NOT NULL,
    PRIMARY KEY (plan, place)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS plan_seeds (
    plan INTEGER NOT NULL REFERENCES plans ON DELETE CASCADE,
    place INTEGER NOT NULL,
    game_hash BLOB,
    prefix TEXT NOT NULL,
    first TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (plan, place)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS board_names (
    board INTEGER NOT NULL REFERENCES boards ON DELETE CASCADE,
    name TEXT NOT NULL,
    PRIMARY KEY (board, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS plan_series (
    plan INTEGER NOT NULL REFERENCES plans ON DELETE CASCADE,
    series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    PRIMARY KEY (plan, series)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS features (
    board INTEGER PRIMARY KEY REFERENCES boards ON DELETE CASCADE,
    numbers TEXT NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS counters (
    game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    numbers TEXT NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS bests (
    board INTEGER PRIMARY KEY REFERENCES boards,
    score REAL NOT NULL,
    game INTEGER,
    board_name TEXT NOT NULL,
    board_set TEXT NOT NULL,
    solver TEXT NOT NULL,
    solver_hash BLOB NOT NULL,
    params TEXT NOT NULL,
    time_ns INTEGER NOT NULL,
    move_count INTEGER NOT NULL,
    ended_ms INTEGER NOT NULL,
    first_ms INTEGER NOT NULL,
    answer BLOB
) STRICT;

CREATE TABLE IF NOT EXISTS notes (
    version INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    note TEXT NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS archives (
    version INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    launch TEXT NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS contents (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    bytes BLOB NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS files (
    version INTEGER NOT NULL REFERENCES archives ON DELETE CASCADE,
    path TEXT NOT NULL,
    content INTEGER NOT NULL,
    is_built INTEGER NOT NULL,
    is_executable INTEGER NOT NULL,
    PRIMARY KEY (version, path)
) STRICT, WITHOUT ROWID;
