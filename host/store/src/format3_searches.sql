-- The searches of `tune`. Their games are kept apart, so that no ranking shows their candidates.
CREATE TABLE searches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash BLOB NOT NULL UNIQUE,
    spent_ms INTEGER NOT NULL DEFAULT 0,
    result TEXT,
    result_ms INTEGER
) STRICT;

CREATE TABLE search_rounds (
    search INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    round INTEGER NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (search, round)
) STRICT;

CREATE TABLE search_games (
    search INTEGER NOT NULL,
    round INTEGER NOT NULL,
    board INTEGER NOT NULL,
    candidate INTEGER NOT NULL,
    board_name TEXT NOT NULL,
    params TEXT NOT NULL,
    score REAL,
    failure TEXT,
    PRIMARY KEY (search, round, board, candidate),
    FOREIGN KEY (search, round) REFERENCES search_rounds ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
