"""Runs tune.py as a user does. BOARDBENCH is the path of the host."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import optuna
from optuna.trial import FrozenTrial, TrialState

HERE = Path(__file__).resolve().parent

# More steps score more, and the default is the fewest. A trial's game hangs while `gate` exists.
SOLVER = """
while [ -e gate ] && [ -n "${steps:-}" ]; do : >hanging; sleep 0.1; done
exec "$1" stdio crystal-greedy --time-limit 10m --param "steps=${steps:-1}"
"""
SPACE = """
solver = "exec:sh gated.sh $BOARDBENCH"
boards = "crystal:1-10"
holdout = "crystal:101-112"
options = ["--no-sandbox", "--time-limit", "10m"]
params.steps = { low = 1000, high = 100000, log = true }
params.unused = { choices = ["a", true] }
"""


class Tuning(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, space: str, trials: int) -> subprocess.Popen[str]:
        (self.folder / "space.toml").write_text(space)
        command = [sys.executable, str(HERE / "tune.py"), "space.toml", f"--trials={trials}"]
        pipe = subprocess.PIPE
        return self.enterContext(
            subprocess.Popen(command, cwd=self.folder, stdout=pipe, stderr=pipe, text=True)
        )

    def finish(self, space: str, trials: int, status: int) -> tuple[str, str]:
        process = self.start(space, trials)
        printed, said = process.communicate()
        self.assertEqual(process.returncode, status, said)
        return printed, said

    def trials(self) -> list[FrozenTrial]:
        storage = f"sqlite:///{self.folder}/results/tuning/optuna.sqlite"
        return optuna.load_study(study_name=None, storage=storage).trials

    def test_a_killed_study_resumes_prunes_and_confirms_its_winner(self) -> None:
        (self.folder / "gated.sh").write_text(SOLVER)
        self.finish(SPACE, 2, 0)
        gate = self.folder / "gate"
        gate.touch()
        process = self.start(SPACE, 12)
        while not (self.folder / "hanging").exists():
            self.assertIsNone(process.poll())
            time.sleep(0.1)
        process.kill()
        process.wait()
        gate.unlink()
        *before, killed = self.trials()
        self.assertEqual(killed.state, TrialState.RUNNING)

        result = json.loads(self.finish(SPACE, 12, 0)[0])
        after = self.trials()
        self.assertEqual((after[: len(before)], len(after)), (before, 13))
        self.assertEqual(after[killed.number + 1].params, killed.params)
        told = [trial for trial in after if trial.state == TrialState.COMPLETE]
        stopped = [trial for trial in told if len(trial.intermediate_values) < 10]
        for trial in stopped:
            assert trial.value is not None
            self.assertAlmostEqual(
                trial.value, statistics.fmean(trial.intermediate_values.values())
            )
            self.assertNotEqual(trial.params, result["params"])
        # In one fixed order, no stopped trial would have reached the last boards.
        self.assertTrue(
            any(max(it.intermediate_values) > len(it.intermediate_values) + 1 for it in stopped)
        )
        self.assertTrue(result["confirmed"])
        self.assertEqual(result["holdout"]["boards"], 12)

    def test_the_games_measure_picks_the_winner(self) -> None:
        # `bold` doubles the score on small boards, and loses a hundredth on large ones.
        (self.folder / "generate.sh").write_text("echo $1")
        (self.folder / "judge.sh").write_text('echo Score = $(cat "$1")')
        (self.folder / "solve.sh").write_text(
            'read n; [ "${style:-}" = bold ] && echo $((n % 2 ? 20 : 99000)) '
            "|| echo $((n % 2 ? 10 : 100000))"
        )
        space = """
            solver = "exec:sh solve.sh"
            boards = "g:1-3"
            holdout = "g:4-5"
            params.style = { choices = ["plain", "bold"] }
        """
        for measure, style in [("mean", "plain"), ("relative", "bold"), ("rank", "bold")]:
            (self.folder / "game.toml").write_text(
                f"name = 'g'\ngoal = 'higher'\nmeasure = '{measure}'\ntime_limit = '10m'\n"
                "generate = 'sh generate.sh {seed}'\njudge = 'sh judge.sh {answer}'"
            )
            result = json.loads(self.finish(space, 8, 0)[0])
            self.assertEqual((result["measure"], result["params"]), (measure, {"style": style}))

    def test_the_example_space_runs(self) -> None:
        space = (HERE / "space.toml").read_text()
        space = space.replace(":1-30", ":1-2").replace(":1001-1100", ":1001-1002")
        space = space.replace('"500ms"', '"10m", "--param", "steps=1000"')
        result = json.loads(self.finish(space, 2, 0)[0])
        self.assertEqual(set(result["params"]), {"window", "sweeps", "temperature", "half-lit"})

    def test_an_edited_set_starts_a_new_study(self) -> None:
        (self.folder / "gated.sh").write_text(SOLVER)
        space = SPACE.replace("crystal:1-10", "set.toml").replace("101-112", "101")
        for seed in (1, 2):
            (self.folder / "set.toml").write_text(f"game = 'crystal'\nseeds = {seed}")
            self.assertIn("Trial 0,", self.finish(space, 1, 0)[1])

    def test_bad_spaces_are_refused_with_their_cause(self) -> None:
        space = SPACE.replace("exec:sh gated.sh $BOARDBENCH", "crystal-greedy")
        space = space.replace('"10m"', '"10m", "--param", "steps=1"')
        for text, cause in [
            (space, "unused"),
            (space.replace('"--no-sandbox"', '"--tag=a"'), "--tag"),
            (space.replace("101-112", "10-11"), "a board in common"),
            (space.replace("low = 1000", "low = 0"), "space.toml: params.steps"),
            (space.replace("holdout", "hold"), "'hold'"),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.finish(text, 1, 1)[1])
