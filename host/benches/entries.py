"""How a class's time grows with its size: from the folder of entries to the pages.

The same mix of entries, 30 and then 300 of them, plays a sealed final. Each round starts with no
builds and no results. boardbench and a C compiler must be on the PATH.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

GAME = """name = "guess"
goal = "higher"
measure = "relative"
time_limit = "1m"
generate = "echo {seed}"
judge = "cat {answer}"
"""
# A file's name, and its text, in which NUMBER makes each entry differ.
MIX = [
    ("run.sh", "#!/bin/sh\necho Score = NUMBER\n"),
    ("hw/main.c", '#include <stdio.h>\nint main(void) { puts("Score = NUMBER"); }\n'),
    ("solver.toml", 'command = "echo Score = NUMBER"\n'),
    ("run.sh", "#!/bin/sh\necho Invalid = NUMBER\n"),
    ("essay.pdf", "NUMBER"),
]
COMMANDS = [
    "run --entries class --boards final.toml",
    "report --standings --format csv",
    "report --pages pages",
]


def seconds(entries: int, boards: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def boardbench(command: str) -> None:
            words = ["boardbench", *command.split()]
            subprocess.run(words, cwd=folder, check=True, capture_output=True)

        (folder / "game.toml").write_text(GAME)
        for number in range(entries):
            file, text = MIX[number % len(MIX)]
            path = folder / "class" / f"Pupil_{number}_assignsubmission_file_" / file
            path.parent.mkdir(parents=True)
            path.write_text(text.replace("NUMBER", str(number + 1)))
        boardbench(f"seal final.toml --count {boards}")
        started = time.perf_counter()
        for command in COMMANDS:
            boardbench(command)
        elapsed = time.perf_counter() - started
        if len(list((folder / "pages").iterdir())) != entries:
            raise SystemExit("an entry has no page")
        return elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=30, help="in the smaller class")
    parser.add_argument("--boards", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    ratios = []
    for _ in range(given.rounds):
        small, large = (seconds(given.entries * factor, given.boards) for factor in (1, 10))
        ratios.append(large / small)
        print(f"{given.entries} entries: {small:.2f} s; {given.entries * 10}: {large:.2f} s")
    print(f"median ratio: {statistics.median(ratios):.1f}")


if __name__ == "__main__":
    main()
