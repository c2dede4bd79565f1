"""`ava train`: learn a Q-table for proprioception."""

import argparse
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

from ..basics.arrays import Floats
from ..basics.errors import AvaError
from ..files import q_tables
from ..files.output import check_output, held_back
from ..files.tables import encoded_table
from ..simulation.experiments.training import EPISODES, SEED, milestones, train
from .figures import encoded
from .progress import run_with_progress

SUMMARY = "Learn a Q-table that keeps the attention and distance factors viable"

_PICTURES = (".png", ".svg", ".pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--seed", type=int, default=SEED.default, metavar="N", help="%(default)s, the default, gives the shipped table")
    add("--episodes", type=int, default=EPISODES.default, metavar="N", help="how long to learn (default: %(default)s)")
    add("--out", type=Path, default=Path("q_table.json"), metavar="OUT.json", help="the table (default: %(default)s)")
    add("--curve", type=Path, metavar="FILE", help="also write the learning curve, as .csv, .png, .svg or .pdf")


def run(arguments: argparse.Namespace) -> None:
    out, curve_path = arguments.out, arguments.curve
    SEED.checked("--seed", arguments.seed)
    EPISODES.checked("--episodes", arguments.episodes)
    check_output(out)
    if curve_path is not None:
        _check_curve(curve_path, out)
    training = run_with_progress("Training", train(arguments.seed, arguments.episodes))
    # The curve moves into place only after the table has, so that a failure in either leaves neither.
    with ExitStack() as outputs:
        if curve_path is not None:
            outputs.enter_context(held_back(curve_path, _encoded_curve(curve_path, training.curve)))
        q_tables.write(out, training.table, training.curve)
    print("Episode  Viable steps")
    for episode in milestones(arguments.episodes):
        print(f"{episode:7}  {training.curve[episode]:.1%}")
    print(f"Wrote {out}" + ("" if curve_path is None else f" and {curve_path}"))


def _check_curve(path: Path, out: Path) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".csv", *_PICTURES):
        raise AvaError(
            f"Cannot write a curve as '{path.name}'. End its name with one of: .csv, {', '.join(_PICTURES)}."
        )
    if suffix in _PICTURES and find_spec("matplotlib") is None:
        raise AvaError("A picture of the curve needs matplotlib. Run 'pip install matplotlib', or ask for a .csv file.")
    if path.resolve() == out.resolve():
        raise AvaError(f"'{path}' is also the table. Give the curve a file of its own.")
    check_output(path)


def _encoded_curve(path: Path, curve: Floats) -> bytes:
    if path.suffix.lower() not in _PICTURES:
        return encoded_table({"episode": [str(episode) for episode in range(len(curve))], "viable": curve})
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.plot(100 * curve, color="tab:green", marker=".")
    axes.set(title="Learning curve", xlabel="Episode", ylabel="Viable steps (%)")
    axes.set_ylim(top=100)
    axes.grid(alpha=0.3)
    return encoded(figure, path)
