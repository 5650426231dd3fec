"""The host's peak memory for some boards, and for ten times as many.

docs/performance.md has the method. boardbench and a C compiler must be on the PATH, on Linux.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PLUGIN = """#include "boardbench.h"
BOARDBENCH_PLUGIN("idle", "crystal");
BoardbenchMove boardbench_move_v1(const BoardbenchBoard *board) {
  return (BoardbenchMove){.action = BOARDBENCH_FINISH};
}
"""
# Each board is 8 MB of random text, which no compression makes small.
LARGE_GAME = """name = "large"
goal = "higher"
generate = "sh -c 'head -c 6000000 /dev/urandom | base64' {seed}"
judge = "sh -c 'echo Score = 1' {answer}"
"""
COMMANDS = {
    "report": "report",
    "page": "report --format html",
    "publish": "publish public",
    "merge": "merge results --out merged",
}


def peak_mebibytes(folder: Path, arguments: str) -> float:
    """Runs boardbench, and samples the most memory that it has held, without its children's."""
    with (folder / "printed").open("w") as log:
        command = ["boardbench", *arguments.split()]
        host = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
    peak = 0
    while host.poll() is None:
        for line in Path(f"/proc/{host.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                peak = int(line.split()[1])
        time.sleep(0.002)
    if host.returncode != 0:
        sys.exit(f"{arguments} failed:\n{(folder / 'printed').read_text()}")
    return peak / 1024


def small_games(folder: Path, count: int) -> str:
    """Sets up a plugin that places nothing, and returns the arguments that play it."""
    new = ["boardbench", "new", "idle", "--lang", "c"]
    subprocess.run(new, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    (folder / "plugins/idle/solver.c").write_text(PLUGIN)
    return f"run idle --boards crystal-10:1-{count} --strict"


def large_boards(folder: Path, count: int) -> str:
    """Sets up a game with large boards, and returns the arguments that play it."""
    (folder / "game.toml").write_text(LARGE_GAME)
    return f"run exec:true --boards 1-{count} --strict"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", type=int, default=4, help="the lesser number of 8 MB boards")
    parser.add_argument("--small", type=int, default=10_000, help="the lesser number of games")
    args = parser.parse_args()
    for prepare, least in [(large_boards, args.large), (small_games, args.small)]:
        for count in [least, 10 * least] if least else []:
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                commands = {"run": prepare(folder, count), **COMMANDS}
                peaks = [
                    f"{key} {peak_mebibytes(folder, line):.0f}" for key, line in commands.items()
                ]
                print(f"{prepare.__name__}, {count}: {', '.join(peaks)} MiB", flush=True)


if __name__ == "__main__":
    main()
