"""`ava penalties`: how often a goalkeeper saves, and where it is beaten."""

import argparse
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from pathlib import Path

from ..basics.arrays import Floats
from ..basics.errors import AvaError
from ..behaviours.keeper_settings import KEEPERS
from ..files.output import check_output, held_back
from ..files.tables import Table, write_table
from ..football.pitch import PENALTY_DISTANCE
from ..football.referee import OUTCOMES
from ..football.trials import rates
from ..football.trials.kicks import DRAWN_DISTANCES, Kicks, draw_kicks, read_kicks
from ..football.trials.run import Trials, keeper_profile, run_trials
from ..simulation.settings import SETTINGS
from . import penalty_plot, prediction_plot
from .progress import run_with_progress

SUMMARY = "Take penalties against a goalkeeper, and report what it saves"

_DEFAULT_KICKS = 2000
_MOST_KICKS = 1_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--kicks",
        type=Path,
        metavar="IN.csv",
        help="columns y,z,speed: where the ball crosses the goal line (m to the kicker's right of the centre, m up) "
        "and its launch speed (m/s), and optionally distance, offset and kind; "
        "without it, kicks are placed as professionals place theirs",
    )
    add("--keeper", default="human", metavar="NAME", help=f"{', '.join(KEEPERS)} (default: %(default)s)")
    add("--out", type=Path, metavar="OUT.csv", help="the kicks, in order, with the outcome: catch, parry, goal or wide")
    add("--count", type=int, metavar="N", help=f"how many kicks to draw (default: {_DEFAULT_KICKS})")
    add("--distance", type=float, nargs=2, metavar=("NEAR", "FAR"), help="draw shots from between these metres out")
    add("--seed", type=int, default=0, metavar="N", help="another gives other kicks and guesses (default: %(default)s)")
    add("--no-predictor", action="store_true", help="the paper's keeper follows the ball, without its predictor")
    add("--plot", type=Path, metavar="FILE", help="also draw a map of the goal, as .png, .svg or .pdf")
    add("--overwrite", action="store_true", help="let the output replace the input")


def run(arguments: argparse.Namespace) -> None:
    _check_choices(arguments)
    _check_files(arguments)
    if arguments.kicks is None:
        distances = arguments.distance or (PENALTY_DISTANCE, PENALTY_DISTANCE)
        kicks, table = draw_kicks(arguments.count or _DEFAULT_KICKS, arguments.seed, distances), None
    else:
        kicks, table = read_kicks(arguments.kicks)
    profile = keeper_profile(arguments.keeper, seed=arguments.seed, paper_predictor=not arguments.no_predictor)
    trials = run_with_progress("Taking kicks", run_trials(kicks, profile))
    keeper = f"Keeper '{arguments.keeper}'{' without its predictor' if arguments.no_predictor else ''}"
    # The plot moves into place only after the table has, so that a failure in either leaves neither.
    with ExitStack() as outputs:
        if arguments.plot is not None:
            outputs.enter_context(held_back(arguments.plot, penalty_plot.drawn(arguments.plot, kicks, trials, keeper)))
        if arguments.out is not None:
            added: dict[str, Floats | Sequence[str]] = {"outcome": trials.names}
            if table is not None and "kind" in table.texts:
                added |= dict(zip(("keeper_out", "keeper_side"), trials.stood.T.round(2) + 0.0, strict=True))
            write_table(arguments.out, _columns(kicks, table, added) | added)
    print(_report(kicks, trials, keeper))
    if written := [str(path) for path in (arguments.out, arguments.plot) if path is not None]:
        print(f"Wrote {' and '.join(written)}")


def _check_choices(arguments: argparse.Namespace) -> None:
    if arguments.keeper not in KEEPERS:
        raise AvaError(f"There is no keeper named '{arguments.keeper}'. Choose one of: {', '.join(KEEPERS)}.")
    SETTINGS["seed"].checked("--seed", arguments.seed)
    if arguments.no_predictor and arguments.keeper != "paper":
        raise AvaError("--no-predictor is for --keeper paper. The full body without one is --keeper reactive.")
    if arguments.kicks is not None and (arguments.count is not None or arguments.distance is not None):
        raise AvaError("--count and --distance are for drawn kicks. Leave them out, or leave out --kicks.")
    if arguments.count is not None and not 1 <= arguments.count <= _MOST_KICKS:
        raise AvaError(f"--count is {arguments.count}. Give a number from 1 to {_MOST_KICKS:,}.")
    nearest, farthest = DRAWN_DISTANCES
    if arguments.distance is not None and not nearest <= arguments.distance[0] <= arguments.distance[1] <= farthest:
        raise AvaError(f"--distance takes two distances from {nearest:g} to {farthest:g} metres, the nearer first.")


def _check_files(arguments: argparse.Namespace) -> None:
    if arguments.out is not None:
        check_output(arguments.out, *([] if arguments.overwrite or arguments.kicks is None else [arguments.kicks]))
    if arguments.plot is not None:
        prediction_plot.check(arguments.plot)
        if arguments.plot.resolve() in [path.resolve() for path in (arguments.out, arguments.kicks) if path]:
            raise AvaError(f"'{arguments.plot}' is also the input or the output. Give the plot a file of its own.")
        check_output(arguments.plot)


def _columns(kicks: Kicks, table: Table | None, added: Collection[str]) -> dict[str, Floats | Sequence[str]]:
    """The input's columns. One that is named as an `added` one is kept too: outcome as `input_outcome`."""
    if table is None:
        distance = {"distance": kicks.distance} if (kicks.distance != PENALTY_DISTANCE).any() else {}
        return {"y": kicks.y, "z": kicks.z, "speed": kicks.speed, **distance}
    columns: dict[str, Floats | Sequence[str]] = {}
    for name, cells in table.cells.items():
        heading = name
        while heading.casefold() in added or (heading != name and heading in table.cells):
            heading = f"input_{heading}"
        columns[heading] = table.numbers.get(name, cells)
    return columns


def _report(kicks: Kicks, trials: Trials, keeper: str) -> str:
    counts = ", ".join(f"{name} {(trials.outcome == code).sum()}" for code, name in reversed([*enumerate(OUTCOMES)]))
    return "\n".join(
        [
            f"{keeper}, {len(kicks)} {'kick' if len(kicks) == 1 else 'kicks'}: {counts}",
            "\nSaved, with 95% confidence intervals",
            *(f"  {name:24}{rate}" for name, rate in rates.by_region(kicks, trials.saved).items()),
            "\nOf the kicks on target, it",
            *(f"  {name:24}{rate}" for name, rate in rates.by_choice(kicks, trials.saved, trials.dived).items()),
            "\nSaved by zone, as the kicker sees the goal",
            rates.text_map(rates.by_zone(kicks, trials.saved)),
        ]
    )
