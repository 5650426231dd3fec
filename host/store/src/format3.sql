-- Turns format 2 into format 3, in a new store and in an old one alike.

-- The kind of solver that a version is, as `SolverKind` spells it.
ALTER TABLE versions ADD COLUMN kind TEXT NOT NULL DEFAULT 'file';
UPDATE versions SET kind = 'entry' WHERE selector GLOB 'entry:*';
UPDATE versions SET kind = 'command' WHERE selector GLOB 'exec:*';

-- The seed that the solver got, in a game of programs. `migrate::note_solver_seeds` fills it in.
ALTER TABLE games ADD COLUMN solver_seed TEXT;

-- What solvers can read outside their copies becomes a part of a series' key. SQLite changes a key
-- only by making the table anew, for which foreign keys must be off.
CREATE TABLE new_series (
    id INTEGER PRIMARY KEY,
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    params TEXT NOT NULL,
    seed TEXT NOT NULL,
    time_limit_ns INTEGER NOT NULL,
    memory_limit INTEGER NOT NULL,
    sandbox TEXT NOT NULL,
    passed TEXT NOT NULL DEFAULT '[]',
    outside BLOB NOT NULL DEFAULT x'',
    UNIQUE (version, params, seed, time_limit_ns, memory_limit, sandbox, passed, outside)
) STRICT;
INSERT INTO new_series SELECT *, '[]', x'' FROM series;
DROP TABLE series;
ALTER TABLE new_series RENAME TO series;

-- A failure's `Cause` and its list of `FailureNote`s, as JSON. Earlier formats have only the sentence in
-- `detail`. Failed builds get their causes here, since the command that repeats one depends on it.
ALTER TABLE games ADD COLUMN cause TEXT;
ALTER TABLE games ADD COLUMN notes TEXT;
UPDATE games SET notes = '[]', cause = CASE
    WHEN detail = 'it does not compile:' THEN json_quote('not-compiled')
    WHEN detail GLOB 'it cannot be built: *'
        THEN json_object('not-built', json_object('reason', substr(detail, 21)))
    WHEN detail GLOB 'its build took over *'
        THEN json_object('build-over-time', json_object('limit', substr(detail, 21)))
END WHERE verdict = 'load-error';

-- What a failure costs in each game, and which version of a game is the present one.
ALTER TABLE game_versions ADD COLUMN failure TEXT NOT NULL DEFAULT 'eliminate';
ALTER TABLE game_versions ADD COLUMN counts_negative_as_zero INTEGER NOT NULL DEFAULT 0;
ALTER TABLE game_versions ADD COLUMN noted_ms INTEGER NOT NULL DEFAULT 0;
UPDATE game_versions SET failure = 'zero' WHERE measure != 'mean';
UPDATE game_versions SET counts_negative_as_zero = 1 WHERE name = 'crystal' AND hash = x'';
UPDATE game_versions SET noted_ms = latest.ended_ms
FROM (SELECT game_version, max(ended_ms) AS ended_ms FROM games JOIN boards ON boards.id = board
      GROUP BY game_version) AS latest
WHERE latest.game_version = game_versions.id;

-- Which games were played side by side, and which do not depend on the machine's speed.
ALTER TABLE games ADD COLUMN run INTEGER;
ALTER TABLE games ADD COLUMN repeated_within REAL;

-- The boards that each set has now.
CREATE TABLE sets (
    game TEXT NOT NULL,
    name TEXT NOT NULL,
    own_boards TEXT,
    failure TEXT,
    noted_ms INTEGER NOT NULL,
    PRIMARY KEY (game, name)
) STRICT;

CREATE TABLE set_boards (
    game TEXT NOT NULL,
    board_set TEXT NOT NULL,
    board_name TEXT NOT NULL,
    hash BLOB NOT NULL,
    has_left INTEGER NOT NULL,
    noted_ms INTEGER NOT NULL,
    PRIMARY KEY (game, board_set, board_name)
) STRICT, WITHOUT ROWID;

CREATE INDEX set_boards_by_name ON set_boards (game, board_name);

-- In an old store, a name means the content that was last played under it.
INSERT INTO set_boards
WITH played AS (
    SELECT game_versions.name AS game, board_set, boards.hash, ended_ms,
           iif(board_name GLOB './*', substr(board_name, 3), board_name) AS board_name
    FROM (SELECT board, board_set, board_name, ended_ms FROM games
          UNION ALL
          SELECT board, listings.board_set, listings.board_name, ended_ms
          FROM games JOIN listings USING (series, board) WHERE current)
    JOIN boards ON boards.id = board JOIN game_versions ON game_versions.id = game_version
)
SELECT game, board_set, board_name, hash, 0, ended_ms
FROM (SELECT DISTINCT game, board_set, board_name FROM played)
JOIN (SELECT game, board_name, hash, max(ended_ms) AS ended_ms FROM played
      GROUP BY game, board_name) USING (game, board_name);

-- What runs have asked of each set: the conditions of a board's first run, and the number of runs.
CREATE TABLE set_runs (
    game TEXT NOT NULL,
    board_set TEXT NOT NULL,
    seed TEXT NOT NULL,
    time_limit_ns INTEGER NOT NULL,
    memory_limit INTEGER NOT NULL,
    sandbox TEXT NOT NULL,
    passed TEXT NOT NULL,
    outside BLOB NOT NULL,
    runs INTEGER NOT NULL,
    noted_ms INTEGER NOT NULL,
    UNIQUE (game, board_set, seed, time_limit_ns, memory_limit, sandbox, passed, outside, runs)
) STRICT;

-- What each game's `best_known` file held when the game was last played.
CREATE TABLE published (
    game TEXT PRIMARY KEY,
    scores TEXT NOT NULL,
    noted_ms INTEGER NOT NULL
) STRICT;

-- The whole logs of the latest games whose logs were written to files.
CREATE TABLE long_logs (
    game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    running_size INTEGER NOT NULL UNIQUE,
    bytes BLOB NOT NULL
) STRICT;

-- The file beside a board that only its judge reads. It is a part of the board's hash.
ALTER TABLE boards ADD COLUMN reference BLOB;
