"""A take as a table: a row for each frame, agent and stimulus."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import AvaError
from ..basics.progress import Work
from ..perception.senses.percepts import Sense
from ..simulation.take.take import Take
from .rows import MAX_ROWS
from .tables import write_table

_DECIMALS = 5


def check_rows(frames: int, agents: int, stimuli: int) -> None:
    if not stimuli:
        raise AvaError("The scene has no stimulus, so there is nothing to export. Add one with Add Stimulus.")
    if frames * agents * stimuli > MAX_ROWS:
        raise AvaError(
            f"The table would have {frames * agents * stimuli:,} rows, and the limit is {MAX_ROWS:,}. "
            "Export fewer agents at a time, or shorten the frame range."
        )


def export(
    take: Take, path: Path, times: Mapping[int, float], agents: Mapping[int, str], stimuli: Sequence[str]
) -> Work[None]:
    """`agents` gives the name of each row of the cast that is wanted. `times`, by frame, must be covered."""
    parts = []
    for index, (frame, time) in enumerate(times.items()):
        parts.append(_columns(take, frame, time, agents, stimuli))
        yield index / len(times)
    write_table(path, {name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def _columns(
    take: Take, frame: int, time: float, agents: Mapping[int, str], stimuli: Sequence[str]
) -> dict[str, Floats]:
    record, rows = take.record_at(time), np.array(list(agents))
    known = record.known[rows]

    def numbers(values: Floats, valid: Floats | bool = True) -> Floats:
        rounded = np.atleast_1d(values).astype(float).round(_DECIMALS)
        return np.where(valid & np.isfinite(rounded), rounded.astype(object), "")

    def axes(name: str, points: Floats, valid: Floats | bool = True) -> dict[str, Floats]:
        return {f"{name}_{axis}": numbers(points[..., index], valid) for index, axis in enumerate("xyz")}

    columns = {
        "frame": np.array(frame),
        "t": numbers(np.array(time)),
        "agent": np.array(list(agents.values()), object)[:, None],
        "stimulus": np.array(stimuli, object),
        "activity": np.array([take.activities[row][record.activity[row]] for row in rows], object)[:, None],
        "attended": (record.focus[rows, None] == np.arange(len(stimuli))).astype(int),
        "known": known.astype(int),
        "identified": record.identified[rows].astype(int),
        "attention": numbers(record.attention[rows], known),
        **axes("true", take.stimuli_at(time)),
        **axes("belief", record.belief[rows], known),
        "spread": numbers(record.spread[rows], known),
        **{f"{sense.name.lower()}_t": numbers(record.sensed_at[rows, :, sense]) for sense in Sense},
        **axes("gaze", take.gaze_at(time)[rows, None]),
    }
    return {name: np.broadcast_to(column, known.shape).ravel() for name, column in columns.items()}
