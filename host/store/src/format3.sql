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
