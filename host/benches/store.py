"""What a one-board command costs in a large store. docs/performance.md has the method.

boardbench must be on the PATH.
"""

import argparse
import os
import shlex
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

SOLVER = "crystal-greedy"
# The solver plays until its time is up, so the limit is short.
LIMIT = "--time-limit 40ms"
COMMANDS = {
    "run": f"run 'exec:echo 0' --boards crystal:7 --fresh {LIMIT}",
    "compare": f"compare 'exec:echo 0' {SOLVER} --boards crystal:7 {LIMIT}",
    "replay": f"replay {SOLVER} crystal:7",
}
# For each way to fill a store: the tables whose first row is copied for the new series ?1, and the
# values that differ in the copy.
CHANGED_COLUMNS = {
    "versions": {
        "versions": {"id": "?1", "number": "?1", "hash": "randomblob(32)", "recency": "-?1"},
        "series": {"id": "?1", "version": "?1"},
    },
    "parameters": {"series": {"id": "?1", "params": "json_object('a', '' || ?1)"}},
}


def cost(command: str, out: Path) -> tuple[float, float]:
    """Runs a command, and returns its seconds and its peak memory in MiB."""
    words = ["boardbench", *shlex.split(command), "--out", str(out)]
    started = time.perf_counter()
    child = subprocess.Popen(
        words, cwd=out.parent, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def copy_rows(store: sqlite3.Connection, table: str, changed: dict[str, str], rows: str) -> str:
    """A statement that copies a table's `rows`, with new values in the `changed` columns."""
    columns = [row[1] for row in store.execute(f"PRAGMA table_info({table})")]
    values = ", ".join(changed.get(column, f'"{column}"') for column in columns)
    return f"INSERT INTO {table} SELECT {values} FROM {table} WHERE {rows}"


def fill(out: Path, varied: str, count: int) -> None:
    """Copies the one series of a store, with its games, until there are `count`."""
    with closing(sqlite3.connect(out / "results.sqlite")) as store, store:
        tables = CHANGED_COLUMNS[varied]
        statements = [copy_rows(store, table, tables[table], "id = 1") for table in tables]
        games = {"id": "NULL", "series": "?1"}
        statements.append(copy_rows(store, "games", games, "series = 1 AND current"))
        for series in range(2, count + 1):
            for statement in statements:
                store.execute(statement, [series])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=1000)
    parser.add_argument("--copies", type=int, nargs="+", default=[4, 40, 200])
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        first, out = Path(name) / "first", Path(name) / "filled"
        cost(f"run {SOLVER} --boards crystal:1-{args.boards} {LIMIT}", first)
        for varied in CHANGED_COLUMNS:
            for count in args.copies:
                shutil.rmtree(out, ignore_errors=True)
                shutil.copytree(first, out)
                fill(out, varied, count)
                os.sync()
                size = (out / "results.sqlite").stat().st_size / (count * args.boards)
                line = f"{count * args.boards:7} games by {varied:10} {size:5.0f} B a game"
                for label, command in COMMANDS.items():
                    costs = [cost(command, out) for _ in range(args.rounds)]
                    times, peaks = zip(*costs, strict=True)
                    line += f" | {label} {statistics.median(times) * 1e3:4.0f} ms"
                    line += f" {max(peaks):3.0f} MiB"
                print(line, flush=True)


if __name__ == "__main__":
    main()
