"""Tunes a solver's parameters with Optuna, and confirms the winner on other boards."""

import argparse
import hashlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import tomllib
import warnings
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.trial import TrialState

Json = dict[str, Any]


@dataclass
class Space:
    """The TOML file."""

    solver: str
    boards: str
    holdout: str
    params: dict[str, Json]
    options: list[str] = field(default_factory=list)

    def entrant(self, params: Json) -> str:
        """The argument that means the solver with these parameters."""
        # JSON writes numbers and booleans as solvers read them.
        texts = {k: v if isinstance(v, str) else json.dumps(v) for k, v in params.items()}
        start = f"{self.solver[:-1]}," if self.solver.endswith("]") else f"{self.solver}["
        return f"{start}{','.join(f'{k}={v}' for k, v in texts.items())}]"


def distribution(name: str, written: Json) -> BaseDistribution:
    try:
        if "choices" in written:
            return CategoricalDistribution(**written)
        if isinstance(written.get("low"), int) and isinstance(written.get("high"), int):
            return IntDistribution(**written)
        return FloatDistribution(**written)
    except (AttributeError, TypeError, ValueError) as error:
        raise ValueError(f"params.{name}: {error}") from error


def boardbench(space: Space, *arguments: str) -> Generator[Json, None, None]:
    """Yields each line of JSON as it comes. Closing the generator stops the games."""
    program = os.environ.get("BOARDBENCH", "boardbench")
    command = [program, *arguments, "--json", *space.options]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as notes:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=notes) as process:
            try:
                yield from map(json.loads, process.stdout or ())
            except BaseException:
                process.terminate()
                raise
        notes.seek(0)
        if process.returncode != 0:
            sys.exit(notes.read().strip() or f"error: {program} ended with {process.returncode}")
        sys.stderr.writelines(line for line in notes if line.startswith("warning:"))


def worth(measure: str, game: Json, default: Json) -> float:
    """What a board adds to a trial: its score, or its lead over the defaults in the measure."""
    score: float = game["score"]
    if measure == "mean":
        return score
    if default["score"] is None:
        return 1.0
    low, high = sorted((score, default["score"]))
    if low == high:
        return 0.0
    relative = 1 - low / high if low > 0 else 1.0
    # Many trials may win on every board, and their relative scores then tell them apart.
    lead = relative if measure == "relative" else 1 + relative / 1000
    return lead if (score == high) == (game["goal"] == "higher") else -lead


def open_study(space: Space, measure: str, defaults: list[Json], out: Path) -> optuna.Study:
    """A new space, other boards or a new build of the solver get a new study."""
    # A solver's seed stands for its board's content. The first option is --out, which may move.
    boards = sorted((game["board"], game["solver_seed"]) for game in defaults)
    subject = (space.solver, boards, space.params, space.options[1:], defaults[0]["hash"])
    units = "" if measure == "mean" else measure
    study = optuna.create_study(
        study_name=hashlib.sha256((repr(subject) + units).encode()).hexdigest()[:12],
        storage=f"sqlite:///{out / 'optuna.sqlite'}",
        direction="maximize" if units or defaults[0]["goal"] == "higher" else "minimize",
        pruner=optuna.pruners.WilcoxonPruner(p_threshold=0.1),
        load_if_exists=True,
    )
    # Seeded, but so that a resumed study does not draw its first trials again.
    study.sampler = optuna.samplers.TPESampler(seed=len(study.trials))
    for killed in study.get_trials(states=[TrialState.RUNNING]):
        print(f"Trial {killed.number} was cut short, and is taken up again.", file=sys.stderr)
        study.enqueue_trial(killed.params)
        study.tell(killed.number, state=TrialState.FAIL)
    return study


def play_trial(
    space: Space, trial: optuna.Trial, measure: str, defaults: dict[str, Json]
) -> float | str:
    """Its mean worth on the boards that it got to play, or why it failed."""
    steps = {name: step for step, name in enumerate(sorted(defaults, key=lambda it: (len(it), it)))}
    values = []
    # In one fixed order, the first few boards would decide which trials go on.
    boards = ["--boards", space.boards, f"--shuffle={trial.number}"]
    games = boardbench(space, "run", space.entrant(trial.params), *boards)
    with closing(games):
        for game in games:
            if game["verdict"] != "ok":
                return f"{game['verdict']} on {game['board']}: {game['detail']!r}"
            values.append(worth(measure, game, defaults[game["board"]]))
            # The pruner pairs this with the best trial's on the same board. It never stops a trial
            # whose mean is ahead, so one that it stops cannot win.
            trial.report(values[-1], steps[game["board"]])
            if len(values) < len(steps) and trial.should_prune():
                return statistics.fmean(values)
    if len(values) < len(steps):
        sys.exit("error: games were left out, so the solver has changed in mid-study")
    return statistics.fmean(values)


def tune(space: Space, ranges: dict[str, BaseDistribution], trials: int, out: Path) -> Json:
    print("Playing the defaults on both sets of boards.", file=sys.stderr)
    # This plays the defaults, and finds an option that `compare` refuses before any trial is spent.
    [mirror] = boardbench(space, "compare", space.solver, space.solver, "--boards", space.holdout)
    measure = mirror["measure"]
    defaults = list(boardbench(space, "run", space.solver, "--boards", space.boards))
    unseen = boardbench(space, "run", space.solver, "--boards", space.holdout)
    # A solver's seed comes from the board's content, so this finds a renamed board too.
    if {game["solver_seed"] for game in defaults} & {game["solver_seed"] for game in unseen}:
        sys.exit("error: holdout and boards have a board in common")
    by_board = {game["board"]: game for game in defaults}
    print(f"Trials are judged by the game's measure, {measure}.", file=sys.stderr)

    study = open_study(space, measure, defaults, out)
    while len(study.get_trials(False, [TrialState.COMPLETE, TrialState.PRUNED])) < trials:
        trial = study.ask(ranges)
        result = play_trial(space, trial, measure, by_board)
        if isinstance(result, str):
            study.tell(trial, state=TrialState.PRUNED)
        else:
            study.tell(trial, result)
        print(f"Trial {trial.number}, {space.entrant(trial.params)}: {result}", file=sys.stderr)
    if not study.get_trials(False, [TrialState.COMPLETE]):
        sys.exit("error: no trial solved all the boards")

    winner = space.entrant(study.best_params)
    games = boardbench(space, "run", winner, "--boards", space.boards)
    mean_score = statistics.fmean(game["score"] for game in games)
    [holdout] = boardbench(space, "compare", space.solver, winner, "--boards", space.holdout)
    return {
        "solver": winner,
        "params": study.best_params,
        "mean_score": mean_score,
        "measure": measure,
        "confirmed": holdout["better"] == "B",
        "holdout": holdout,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("space", type=Path, help="the search space, in TOML")
    parser.add_argument("--trials", type=int, default=50, help="in all, earlier runs included")
    parser.add_argument("--out", type=Path, default=Path("results/tuning"), help="a folder")
    args = parser.parse_args()
    try:
        space = Space(**tomllib.loads(args.space.read_text(encoding="utf-8-sig")))
        ranges = {name: distribution(name, written) for name, written in space.params.items()}
    except (OSError, TypeError, ValueError) as error:
        sys.exit(f"error: {args.space}: {error}")
    space.options = [f"--out={args.out}", *space.options]
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        print(json.dumps(tune(space, ranges, args.trials, args.out), indent=2))
    except FileNotFoundError as error:
        sys.exit(f"error: {error}; put boardbench on the PATH, or set BOARDBENCH")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
