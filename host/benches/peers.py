"""The cost of a game in boardbench, pahcer and psytester. docs/alternatives.md has the method.

All three must be on the PATH, with a C compiler.
"""

import argparse
import configparser
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# An empty answer to a crystal board, and the line from which the other two read a score.
PROGRAM = """#include <stdio.h>
int main(void) { fputs("Score = 1\\n", stderr); puts("0"); return 0; }
"""
BASELINE = "pahcer, with a judge"
# What pahcer prints only if every one of so many cases had a score.
ACCEPTED = "Accepted               : {0} / {0}"
PAHCER = """
general.version = "0.4.0"
problem = {{ problem_name = "idle", objective = "Max", score_regex = 'Score = (?P<score>\\d+)' }}

[test]
start_seed = {start}
end_seed = {end}
threads = {jobs}
out_dir = "saved"
compile_steps = []

[[test.test_steps]]
program = "./idle"
args = []
stdin = "in/{{SEED}}.txt"
stdout = "saved/out/{{SEED}}.txt"
stderr = "saved/err/{{SEED}}.txt"
measure_time = true
"""
JUDGE = """
[[test.test_steps]]
program = "{judge}"
args = ["in/{{SEED}}.txt", "saved/out/{{SEED}}.txt"]
measure_time = false
"""


@dataclass
class Case:
    name: str
    command: str
    # Text that `proof_file` holds only if every game was played and scored.
    proof: str
    proof_file: str = "printed"


def prepare(folder: Path, boards: int, jobs: int) -> list[Case]:
    (folder / "idle.c").write_text(PROGRAM)
    subprocess.run(["cc", "-O2", "idle.c", "-o", "idle"], cwd=folder, check=True)
    (folder / "in").mkdir()
    for seed in range(1, boards + 1):
        board = subprocess.check_output(["boardbench", "generate", "crystal", f"--seed={seed}"])
        (folder / f"in/{seed}.txt").write_bytes(board)

    pahcer = PAHCER.format(start=1, end=boards + 1, jobs=jobs)
    unsaved = (line for line in pahcer.splitlines() if not line.startswith(("stdout", "stderr")))
    (folder / "saving.toml").write_text(pahcer)
    (folder / "judging.toml").write_text(pahcer + JUDGE.format(judge="./idle"))
    (folder / "unsaved.toml").write_text("\n".join(unsaved))
    configure_psytester(folder)

    ours = f"boardbench run exec:./idle --boards in --jobs {jobs} --out saved --strict"
    solved, accepted = f"{boards}/{boards}", ACCEPTED.format(boards)
    psytester = f"psytester run --tests {boards} --threads_no {jobs} idle"
    return [
        Case("boardbench", ours, solved),
        Case("boardbench --no-sandbox", f"{ours} --no-sandbox", solved),
        Case("pahcer", "pahcer run --setting-file saving.toml", accepted),
        Case(BASELINE, "pahcer run --setting-file judging.toml", accepted),
        Case("pahcer, saving no answers", "pahcer run --setting-file unsaved.toml", accepted),
        Case("psytester", psytester, f'"id": {boards}, "score": 1', "saved/idle.res"),
    ]


def configure_psytester(folder: Path) -> None:
    load = ["psytester", "config", "--load", "atcoder"]
    subprocess.run(load, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    config = configparser.ConfigParser(interpolation=None)
    config.read(folder / "tester.cfg")
    files = "%OUTPUT_DIR%/%SEED%"
    config["general"].update(
        cmd_tester=f"./idle < in/%SEED%.txt > {files}.out 2> {files}.err",
        output_files=f"{files}.err",
        results_dir="saved",
        tests_dir="saved",
    )
    with (folder / "tester.cfg").open("w") as file:
        config.write(file)


def seconds(folder: Path, case: Case) -> float:
    """The wall time of one whole command, with no earlier results."""
    saved = folder / "saved"
    # Set aside and not deleted: a file system is slow to make files just after freeing many.
    if saved.exists():
        saved.rename(folder / f"old-{time.monotonic_ns()}")
    saved.mkdir()
    # Without this, the last tool's files would be flushed to disk during this one's time.
    os.sync()
    with (folder / "printed").open("w") as log:
        started = time.perf_counter()
        subprocess.run(case.command.split(), cwd=folder, check=True, stdout=log, stderr=log)
        elapsed = time.perf_counter() - started
    if case.proof not in (folder / case.proof_file).read_text():
        sys.exit(f"{case.name} did not score every game")
    return elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=2000)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=21)
    args = parser.parse_args()
    for tool in ["boardbench", "pahcer", "psytester", "cc"]:
        if not shutil.which(tool):
            sys.exit(f"{tool} is not on the PATH")
    with tempfile.TemporaryDirectory() as name:
        cases = prepare(Path(name), args.boards, args.jobs)
        orders = [random.Random(seed).sample(cases, len(cases)) for seed in range(args.rounds)]
        rounds = [{case.name: seconds(Path(name), case) for case in order} for order in orders]
    for case in cases:
        cost = statistics.median(times[case.name] for times in rounds) / args.boards
        ratios = [times[case.name] / times[BASELINE] for times in rounds]
        print(
            f"{case.name:28} {cost * 1e6:5.0f} µs a game, {statistics.median(ratios):.2f} times "
            f"{BASELINE} ({min(ratios):.2f} to {max(ratios):.2f})"
        )


if __name__ == "__main__":
    main()
