"""`ava predict`: where each recorded object is expected a moment later."""

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ..basics.errors import AvaError
from ..files.output import check_output, held_back
from ..files.recordings.options import Options
from ..files.recordings.tracks import FARTHEST, TrackFile, read_track_file
from ..files.tables import write_table
from ..perception.prediction.catalogue import PREDICTORS
from ..simulation.experiments.track_prediction import Prediction, predict_tracks
from . import prediction_plot
from .progress import run_with_progress

SUMMARY = "Predict where the objects in a CSV file of tracks will be"

_LONGEST_AHEAD = 3600.0  # s
_MOST_NOISE = 1000.0  # m
_DECIMALS = 6  # Micrometres.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="IN.csv", help="a recording, such as track,t,x,y,z in seconds and metres")
    add("--ahead", type=float, required=True, metavar="S", help="how far ahead to predict, in seconds")
    add("--noise", type=float, required=True, metavar="M", help="standard deviation of each coordinate, in metres")
    add("--floor", type=float, metavar="Z", help="the height at which objects bounce, in metres")
    add("--up", type=str.lower, choices=("y", "z"), help="the recording's axis that points up")
    add("--unit", type=float, metavar="M", help="metres in one of its units, such as 0.001 for millimetres")
    add("--fps", type=float, metavar="N", help="its frames in a second")
    add("--columns", metavar="ROLE=HEADING,...", help="its columns for any of track, t, frame, x, y and z")
    add("--predictor", default="adaptive", choices=PREDICTORS, help="how to predict (default: %(default)s)")
    add(
        "--out",
        type=Path,
        required=True,
        metavar="OUT.csv",
        help="one row per sample: its track and t, and where the object is expected S later",
    )
    add("--plot", type=Path, metavar="FILE", help="also draw real against predicted motion, as .png, .svg or .pdf")
    add("--overwrite", action="store_true", help="let the output replace the input")


def run(arguments: argparse.Namespace) -> None:
    _check(arguments)
    options = Options.checked(arguments.up, arguments.unit, arguments.fps, arguments.columns)
    file = read_track_file(arguments.input, options)
    for warning in file.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    work = predict_tracks(arguments.predictor, file.tracks, [arguments.ahead], arguments.noise, arguments.floor)
    predictions = run_with_progress("Predicting", work)
    # The plot moves into place only after the table has, so that a failure in either leaves neither.
    with ExitStack() as outputs:
        if arguments.plot is not None:
            plot = prediction_plot.drawn(arguments.plot, file.tracks, predictions, arguments.ahead, arguments.predictor)
            outputs.enter_context(held_back(arguments.plot, plot))
        _write(arguments.out, file, predictions)
    print(f"Wrote {arguments.out}" + ("" if arguments.plot is None else f" and {arguments.plot}"))


def _check(arguments: argparse.Namespace) -> None:
    if not 0 <= arguments.ahead <= _LONGEST_AHEAD:
        raise AvaError(f"--ahead is {arguments.ahead:g}. Give a time from 0 to {_LONGEST_AHEAD:g} seconds.")
    if not 0 <= arguments.noise <= _MOST_NOISE:
        raise AvaError(f"--noise is {arguments.noise:g}. Give a distance from 0 to {_MOST_NOISE:g} metres.")
    if arguments.floor is not None and not abs(arguments.floor) <= FARTHEST:
        raise AvaError(f"--floor is {arguments.floor:g}. Give a height in metres, or leave it out.")
    check_output(arguments.out, *([] if arguments.overwrite else [arguments.input]))
    if arguments.plot is not None:
        prediction_plot.check(arguments.plot)
        if arguments.plot.resolve() in (arguments.out.resolve(), arguments.input.resolve()):
            raise AvaError(f"'{arguments.plot}' is also the input or the output. Give the plot a file of its own.")
        check_output(arguments.plot)


def _write(path: Path, file: TrackFile, predictions: list[Prediction]) -> None:
    rows = file.sample_of_row
    names = [track.name for track in file.tracks for _ in track.time]
    time = np.concatenate([track.time for track in file.tracks])[rows]
    position = np.concatenate([prediction.position[:, 0] for prediction in predictions])[rows]
    x, y, z = position.round(_DECIMALS).T + 0.0  # Adding zero turns -0.0 into 0.0.
    write_table(path, {"track": [names[row] for row in rows], "t": time, "x": x, "y": y, "z": z})
