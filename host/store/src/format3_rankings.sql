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
ALTER TABLE games ADD COLUMN is_repeatable INTEGER NOT NULL DEFAULT 0;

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
