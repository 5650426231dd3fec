"""What a contest's game and an interactive round trip cost. docs/alternatives.md has the method.

boardbench and a C compiler must be on the PATH, and for --tools also pahcer and cargo.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from peers import ACCEPTED, JUDGE, PAHCER, Case, seconds

IDLE = "int main(void) { return 0; }\n"
# Given a program, it starts that and asks it TRIPS times. Without one, it answers.
TALKER = r"""#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int count, char **words) {
    char line[64];
    int in[2], out[2];
    if (count == 1) {
        for (int i = 0; i < TRIPS && read(0, line, 64) > 0; i++) write(1, "1 2\n", 4);
        return 0;
    }
    if (pipe(in) || pipe(out)) return 1;
    if (!fork()) return dup2(in[0], 0), dup2(out[1], 1), execvp(words[1], words + 1);
    int trips = 0;
    while (trips < TRIPS && write(in[1], "3 4\n", 4) && read(out[0], line, 64) > 0) trips++;
    wait(NULL);
    printf("Score = %d\n", trips);
}
"""
TALK = 'name = "talk"\ngoal = "higher"\ngenerate = "echo {seed}"\ntester = "./tester {solver}"\n'


def output_of(folder: Path, command: str) -> bytes:
    return subprocess.check_output(command.split(), cwd=folder)


def games(folder: Path, tools: Path, boards: int, jobs: int) -> list[Case]:
    shutil.copytree(tools, folder / "tools", ignore=shutil.ignore_patterns("target", "in"))
    (folder / "game.toml").write_text('name = "peer"\ngoal = "higher"\nkit = "atcoder"\n')
    (folder / "idle.c").write_text(IDLE)
    output_of(folder, "cc -O2 idle.c -o idle")
    ours = f"boardbench run exec:./idle --boards peer:0-{boards - 1} --jobs {jobs} --strict"
    # Builds the tools and makes the boards, which neither side is charged for.
    output_of(folder, ours)
    (folder / "in").mkdir()
    for seed in range(boards):
        board = output_of(folder, f"boardbench generate peer --seed {seed}")
        (folder / f"in/{seed}.txt").write_bytes(board)
    output_of(folder / "tools", "cargo build --quiet --release --bin vis --target-dir ../built")
    judge = JUDGE.format(judge="built/release/vis")
    pahcer = PAHCER.format(start=0, end=boards, jobs=jobs)
    (folder / "pahcer_config.toml").write_text(pahcer + judge)
    return [
        Case("pahcer", "pahcer run", ACCEPTED.format(boards)),
        Case("boardbench", f"{ours} --out saved", f"{boards}/{boards}"),
    ]


def round_trips(folder: Path, trips: int) -> list[Case]:
    (folder / "talker.c").write_text(TALKER)
    for name in ["tester", "solver"]:
        output_of(folder, f"cc -O2 -w -DTRIPS={trips} talker.c -o {name}")
    (folder / "game.toml").write_text(TALK)
    ours = "boardbench run exec:./solver --boards talk:1 --time-limit 1m --out saved"
    return [
        Case("bare", "./tester ./solver", f"Score = {trips}"),
        Case("boardbench", ours, f"score {trips:,} "),
    ]


def measure(folder: Path, cases: list[Case], rounds: int, count: int, unit: str) -> None:
    """Times the cases in shuffled rounds, and prints each one's cost beside the first one's."""
    orders = [random.Random(seed).sample(cases, len(cases)) for seed in range(rounds)]
    times = [{case.name: seconds(folder, case) for case in order} for order in orders]
    for case in cases:
        cost = statistics.median(timing[case.name] for timing in times) / count
        ratios = [timing[case.name] / timing[cases[0].name] for timing in times]
        print(
            f"{case.name:12} {cost * 1e6:8.2f} µs {unit}, {statistics.median(ratios):.2f} times "
            f"{cases[0].name} ({min(ratios):.2f} to {max(ratios):.2f})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", type=Path, help="an AtCoder toolkit that accepts no answer")
    parser.add_argument("--boards", type=int, default=500)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--trips", type=int, default=200_000)
    parser.add_argument("--rounds", type=int, default=11)
    args = parser.parse_args()
    if args.tools:
        with tempfile.TemporaryDirectory() as name:
            cases = games(Path(name), args.tools, args.boards, args.jobs)
            measure(Path(name), cases, args.rounds, args.boards, "a game")
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as name:
        cases = round_trips(Path(name), args.trips)
        measure(Path(name), cases, args.rounds, args.trips, "a round trip")


if __name__ == "__main__":
    main()
