"""A take as a table: a row for each frame, agent and stimulus."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...basics.arrays import Floats
from ...basics.errors import AvaError
from ...basics.progress import Work
from ...files.rows import MAX_ROWS
from ...files.tables import write_table
from ...perception.senses.percepts import Sense
from .footage import Footage

_DECIMALS = 5


def check_rows(frames: int, agents: int, stimuli: int) -> None:
    if not stimuli:
        raise AvaError("The scene has no stimulus, so there is nothing to export. Add one with Add Stimulus.")
    if frames * agents * stimuli > MAX_ROWS:
        raise AvaError(
            f"The table would have {frames * agents * stimuli:,} rows, and the limit is {MAX_ROWS:,}. "
            "Export fewer agents at a time, or shorten the frame range."
        )


@dataclass(frozen=True)
class Block:
    """The rows of some agents on one frame."""

    footage: Footage  # Its facts give the names.
    frame: int
    time: float
    agents: Sequence[int]


def export(path: Path, blocks: Sequence[Block]) -> Work[None]:
    parts = []
    for index, block in enumerate(blocks):
        parts.append(_columns(block))
        yield index / len(blocks)
    write_table(path, {name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def _columns(block: Block) -> dict[str, Floats]:
    take, facts, time = block.footage.take, block.footage.facts, block.time
    record, rows, stimuli = take.record_at(time), np.array(block.agents), facts.stimulus_names
    known = record.known[rows]

    def numbers(values: Floats, valid: Floats | bool = True) -> Floats:
        rounded = np.atleast_1d(values).astype(float).round(_DECIMALS)
        return np.where(valid & np.isfinite(rounded), rounded.astype(object), "")

    def axes(name: str, points: Floats, valid: Floats | bool = True) -> dict[str, Floats]:
        return {f"{name}_{axis}": numbers(points[..., index], valid) for index, axis in enumerate("xyz")}

    columns = {
        "frame": np.array(block.frame),
        "t": numbers(np.array(time)),
        "agent": facts.names[rows, None].astype(object),
        "stimulus": stimuli.astype(object),
        "activity": facts.activities[rows, record.activity[rows], None].astype(object),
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
