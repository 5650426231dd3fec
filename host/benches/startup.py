"""The time of a run that has nothing to play. docs/performance.md has the method.

boardbench must be on the PATH, with a C++ compiler. Another release may be given as a baseline.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

GAME = """name = "echo"
goal = "higher"
seeds = "1-50"
generate = "echo {seed}"
judge = "cat {answer}"
score_pattern = '(\\d+)'
"""
PROGRAM = "#include <bits/stdc++.h>\nint main() { std::cout << 1 << std::endl; }\n"
DATA_MEGABYTES = 500


def run(host: str, folder: Path, *arguments: str) -> float:
    """Runs one command in a folder that has a cache of its own, and returns its seconds."""
    environment = os.environ | {"BOARDBENCH_CACHE": str(folder.parent / "cache")}
    started = time.perf_counter()
    subprocess.run([host, *arguments], cwd=folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - started


def set_up_cpp(host: str, folder: Path) -> None:
    (folder / "main.cpp").write_text(PROGRAM)
    run(host, folder, "init", "--goal=higher", "--time-limit=2s")


def set_up_data(_host: str, folder: Path) -> None:
    (folder / "solver.toml").write_text('command = "sh main.sh"\nfiles = ["table.bin"]\n')
    (folder / "main.sh").write_text("echo 1\n")
    with (folder / "table.bin").open("wb") as table:
        table.writelines(os.urandom(10**6) for _ in range(DATA_MEGABYTES))


def measure(hosts: list[str], set_up: Callable[[str, Path], None], rounds: int) -> list[float]:
    """Each host's median time for a run whose games are all stored. The hosts take turns."""
    with tempfile.TemporaryDirectory() as name:
        folders = [Path(name, str(index), "project") for index in range(len(hosts))]
        for host, folder in zip(hosts, folders, strict=True):
            folder.mkdir(parents=True)
            (folder / "game.toml").write_text(GAME)
            set_up(host, folder)
            for _ in range(3):
                run(host, folder, "run", "--build", "--strict")
        projects = list(zip(hosts, folders, strict=True))
        times = [[run(*project, "run", "--build") for project in projects] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, help="another boardbench executable")
    parser.add_argument("--rounds", type=int, default=21)
    args = parser.parse_args()
    hosts = ["boardbench"] + ([str(args.baseline.resolve())] if args.baseline else [])
    cases = {"C++, as init sets it up": set_up_cpp, f"{DATA_MEGABYTES} MB of data": set_up_data}
    for case, set_up in cases.items():
        medians = measure(hosts, set_up, args.rounds)
        print(f"{case:24}", " against ".join(f"{median * 1000:.0f} ms" for median in medians))


if __name__ == "__main__":
    main()
