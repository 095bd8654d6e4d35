"""`diagrade sweep`."""

import argparse
import os
from pathlib import Path

from diagrade.cli.in_turn import run_in_turn
from diagrade.cli.sweeps.file import read_sweep
from diagrade.cli.sweeps.trial import Trial
from diagrade.errors import UserError, require, suggest

_ACTIONS = ("list", "run", "rank", "trial", "resume")
_USAGE = """usage: diagrade sweep ACTION ... [--KEY VALUE]...

Without W&B's server:
  list FILE        Print each trial's number, folder and values.
  run FILE         Run the trials in turn, or with --trial N only that one.
  rank FILE        Print the finished trials, best first.
    --trials N     How many trials. The default is the file's run_cap, or a whole grid.
    --sweep_seed N Seeds the trials' values. The default is 0.

With it:
  trial JOB ...    What `wandb agent` runs: train or evaluate, in OUT/RUN_ID.
  resume FILE      Run the trial that a SLURM job's agent has stored.

Any other option is added to each trial's command."""


def run(arguments: list[str]) -> None:
    if {"-h", "--help"} & set(arguments):
        print(_USAGE)
        return
    action, *rest = arguments or [""]
    require(action in _ACTIONS, f"Unknown action '{action}'. {suggest(action, _ACTIONS)}")
    if action == "trial":
        if file := os.environ.get("DIAGRADE_TRIAL_FILE"):
            Trial.from_agent(rest).hand_over(Path(file))
        else:
            Trial.from_agent(rest).run()
        return
    require(bool(rest) and not rest[0].startswith("-"), f"Give a file: `sweep {action} FILE`.")
    if action == "resume":
        Trial.stored(Path(rest[0])).extended(rest[1:]).run()
    else:
        _from_file(action, rest[0], rest[1:])


def _from_file(action: str, file: str, arguments: list[str]) -> None:
    given, flags = _own_options(arguments)
    sweep = read_sweep(Path(file))
    trials = dict(enumerate(sweep.trials(flags, given.trials, given.sweep_seed)))
    if given.trial is not None:
        require(given.trial in trials, f"--trial must be from 0 to {len(trials) - 1}.")
        trials = {given.trial: trials[given.trial]}
    # This refuses a mistaken value in any trial before the first one is run.
    folders = {number: trial.config().out for number, trial in trials.items()}
    if action == "list":
        for number, trial in trials.items():
            values = " ".join(f"{name}={value}" for name, value in trial.values.items())
            print(f"{number}\t{folders[number]}\t{values}")
    elif action == "rank":
        from diagrade.cli.sweeps.ranking import ranking
        from diagrade.reporting.text import markdown

        print(markdown([ranking(list(trials.values()), sweep.metric)]), end="")
    elif given.trial is not None:
        trials[given.trial].run()
    else:
        line = ["sweep", "run", file, *arguments]
        run_in_turn("trial", {one.name: [*line, f"--trial={n}"] for n, one in trials.items()})


def _own_options(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--trial", type=int)
    parser.add_argument("--trials", type=int)
    parser.add_argument("--sweep_seed", type=int, default=0)
    try:
        given, flags = parser.parse_known_args(arguments)
    except argparse.ArgumentError as error:
        raise UserError(f"{error.argument_name} needs a whole number.") from error
    require(given.trials is None or given.trials >= 1, "--trials must be 1 or more.")
    return given, flags
