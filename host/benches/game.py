"""What a plugin's game and its moves cost, beside another build of boardbench.

docs/performance.md has the method. boardbench and a C compiler must be on the PATH, on Linux.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

HOST = Path(__file__).resolve().parent.parent


def seconds(folder: Path, boardbench: str, arguments: str) -> float:
    """The wall time of one whole run into an empty store."""
    shutil.rmtree(folder / "results", ignore_errors=True)
    command = [boardbench, "run", *arguments.split()]
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, required=True, help="the other executable")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    builds = [str(args.baseline.resolve()), "boardbench"]
    # On one core, no part of the host's work can hide beside the games.
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    cases = [
        ("a game", "gives_up", "protein-32:1-2000", 2000),
        ("a move", "idles", "protein-32:1-5", 5 * 102_400),
    ]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "plugins").mkdir()
        for unit, solver, boards, count in cases:
            compiler = ["cc", "-O2", "-shared", "-fPIC", f'-DNAME="{solver}"']
            compiler += ["-I", f"{HOST}/../plugin-api/include", f"{HOST}/tests/fixtures/{solver}.c"]
            subprocess.run([*compiler, "-o", f"plugins/{solver}.so"], cwd=folder, check=True)
            arguments = f"{solver} --boards {boards}"
            rounds = [
                [seconds(folder, build, arguments) for build in builds] for _ in range(args.rounds)
            ]
            cost = statistics.median(own for _, own in rounds) / count
            ratios = [own / baseline for baseline, own in rounds]
            print(
                f"{unit}: {cost * 1e6:.2f} µs, {statistics.median(ratios):.2f} times the baseline "
                f"({min(ratios):.2f} to {max(ratios):.2f})"
            )


if __name__ == "__main__":
    main()
