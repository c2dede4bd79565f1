"""What an agent believes: where things are, where they are going, and what it remembers."""

import numpy as np

from ...basics.arrays import Floats, Ints
from ...perception.senses.percepts import Sense
from ...simulation.path_cache import PATH_AHEAD
from ...simulation.take.records import Record
from .shapes import Sketch
from .snapshot import Snapshot
from .styles import Ink
from .templates import Form

# Shares are of the agent's size. A marker rings a small object and sits on a large one.
_LARGEST_MARKER_SHARE = 0.2
_WIDEST_SPREAD_SHARE = 0.6
_GLOVE_CLEARANCE_SHARE = 0.3
# Just after a touch the forecast is at its widest, and would cover the character.
_HIDE_AFTER_TOUCH_SECONDS = 0.5


def draw_belief(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    agents, focus = now.attending(agents)
    belief, truth, lift = now.record.belief[agents, focus], now.truth[focus], now.clearance(focus)
    radius, scale = _marker_radius(now, agents, focus), now.readout_scale
    sketch.marker(Form.RING, Ink.BELIEF, agents, belief, (6 * scale, sketch.line * scale), radius, lift)
    sketch.add(Form.DISC, Ink.BELIEF, agents, belief, size=(sketch.line * scale, 0), lift=lift)
    sketch.add(Form.LINE, Ink.BELIEF, agents, belief, truth - belief, size=(0, sketch.line / 2), lift=lift)


def draw_path(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    agents, focus = now.attending(agents)
    record = now.record
    untouched = now.time - record.sensed_at[agents, focus, Sense.TOUCH] > _HIDE_AFTER_TOUCH_SECONDS
    agents = agents[record.moving[agents, focus] & untouched]
    if not len(agents):
        return
    points, spread, step = paths_ahead(record, agents, now.time)
    spread = np.minimum(spread, _WIDEST_SPREAD_SHARE * now.size[agents, None])
    row, part = np.nonzero(step[:, 1:] > step[:, :-1])
    start, span = points[row, part], points[row, part + 1] - points[row, part]
    line = sketch.line * now.readout_scale
    sketch.add(Form.LINE, Ink.PATH, agents[row], start, span, size=(0, 1.2 * line))

    # A target, whose rings are one and two standard deviations, closes on the path's end as the agent grows sure.
    for deviations in (1, 2):
        radius = deviations * spread[:, -1]
        lift = np.maximum(radius, _GLOVE_CLEARANCE_SHARE * now.size[agents])
        sketch.marker(Form.RING, Ink.PATH, agents, points[:, -1], (0, line / deviations), radius, lift)


def paths_ahead(record: Record, agents: Ints, time: float) -> tuple[Floats, Floats, Floats]:
    """Points (n, H, 3), their spreads (n, H), and their places among the record's own (n, H).

    A path stops where the agent means to stop the object, and so does not cross the character.
    """
    left = record.interception_time[agents] - time
    last = np.where(left > 0, np.minimum(left, PATH_AHEAD[-1]), PATH_AHEAD[-1]) / PATH_AHEAD[1]
    step = np.minimum(np.arange(len(PATH_AHEAD)), last[:, None])
    index = np.minimum(step.astype(int), len(PATH_AHEAD) - 2)
    samples = np.concatenate([record.path[agents], record.path_spread[agents, :, None]], axis=-1)
    row = np.arange(len(agents))[:, None]
    samples = samples[row, index] + (samples[row, index + 1] - samples[row, index]) * (step - index)[..., None]
    return samples[..., :3], samples[..., 3], step


def draw_interception(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    agents = agents[np.isfinite(now.record.interception[agents, 0])]
    if len(agents):
        size = 13 * now.readout_scale, sketch.line * now.readout_scale
        lift = _GLOVE_CLEARANCE_SHARE * now.size[agents]
        sketch.marker(Form.DIAMOND, Ink.INTERCEPTION, agents, now.record.interception[agents], size, 0.0, lift)


def draw_memories(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    record = now.record
    others = record.focus[agents, None] != np.arange(record.known.shape[1])
    row, stimulus = np.nonzero(record.known[agents] & others)
    pair = agent, _ = agents[row], stimulus
    age = now.time - record.sensed_at[pair].max(axis=-1)
    left = np.clip(1 - age / now.facts.memory_span[agent], 0.0, 1.0)
    ink = np.array([Ink.FAINT_MEMORY, Ink.FADING_MEMORY, Ink.MEMORY])[np.minimum(3 * left, 2).astype(int)]
    sketch.add(
        Form.DASHED_RING,
        ink,
        agent,
        record.belief[pair],
        size=(6, sketch.line * (0.4 + 0.6 * left)),
        world_size=(_marker_radius(now, *pair), 0),
        lift=now.clearance(stimulus),
    )


def _marker_radius(now: Snapshot, agents: Ints, stimuli: Ints) -> Floats:
    return np.minimum(now.record.radius[stimuli], _LARGEST_MARKER_SHARE * now.size[agents])
