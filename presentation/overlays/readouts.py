"""Bars, the viability chart and labels, which face the camera."""

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import UP
from ...perception.regulation.proprioception import VIABLE_ATTENTION, VIABLE_DISTANCE
from .names import short_name
from .shapes import Sketch
from .snapshot import Snapshot
from .styles import Ink
from .templates import Form

_HIGHEST_FACTOR = 10
# The share of the focal distance by which an object's label comes forward of the vision space about it.
_PAST_THE_RINGS = 0.4
_BAR_LENGTH_POINTS = 64.0
_BAR_WIDTH_POINTS = 7.0
_CHART_WIDTH_POINTS = 96.0
_CAP_HEIGHT_POINTS = 14.0


def draw_attention(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    at, lift = now.above_head(agents)
    _bar(sketch, Ink.ATTENTION, agents, at, now.record.attention_factor[agents], now.readout_scale, lift)


def draw_object_attention(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    """As in the paper's pyramid scene, blue turns to green when the object is identified."""
    record = now.record
    row, stimulus = np.nonzero(record.known[agents])
    pair = agents[row], stimulus
    at = record.belief[pair] + UP * record.radius[stimulus, None]
    ink = np.where(record.identified[pair], Ink.ATTENTION, Ink.RINGS)
    _bar(sketch, ink, pair[0], at, record.attention[pair], 0.7 * now.readout_scale, now.clearance(stimulus), 16.0)


def draw_viability(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    """A chart of mean attention against the distance factor, both from 1 to 10, above the label."""
    at, lift = now.above_head(agents)
    record, scale = now.record, now.readout_scale
    left, bottom, step = (
        -_CHART_WIDTH_POINTS / 2 * scale,
        74.0 * scale,
        _CHART_WIDTH_POINTS * scale / (_HIGHEST_FACTOR - 1),
    )

    def put(form: int, ink: Ints | int, x: Floats | float, y: Floats | float, size: tuple[float, float]) -> None:
        """At chart coordinates, with a size in the chart's units."""
        offset = left + (x - 1) * step, bottom + (y - 1) * step
        sketch.add(form, ink, agents, at, size=(size[0] * step, size[1] * step), offset=offset, lift=lift)

    (least_distance, most_distance), (least_attention, most_attention) = VIABLE_DISTANCE, VIABLE_ATTENTION
    zone = most_distance - least_distance, most_attention - least_attention
    put(Form.RECTANGLE, Ink.PLATE, -0.2, -1.6, (11.4, 14.2))
    put(Form.RECTANGLE, Ink.ZONE, least_distance, least_attention, zone)
    put(Form.RECTANGLE, Ink.MAP, 0.9, 0.9, (9.1, 0.2))
    put(Form.RECTANGLE, Ink.MAP, 0.9, 0.9, (0.2, 9.1))
    put(sketch.library.lettering("Distance", "centred"), Ink.TEXT, 6.8, -0.3, (1.1, 0))
    put(sketch.library.lettering("Attention", "left"), Ink.TEXT, 0.8, 11.3, (1.1, 0))
    distance, attention = record.distance_factor[agents], record.mean_attention[agents]
    inside = (distance.clip(*VIABLE_DISTANCE) == distance) & (attention.clip(*VIABLE_ATTENTION) == attention)
    put(Form.DISC, np.where(inside, Ink.ATTENTION, Ink.GAZE), distance, attention, (0.6, 0))


def draw_labels(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    record, scale = now.record, now.readout_scale
    at, lift = now.above_head(agents)
    doing = [now.facts.activities[agent, record.activity[agent]] for agent in agents]
    texts = [
        f"{short_name(now.facts.names[agent])} · {activity}" for agent, activity in zip(agents, doing, strict=True)
    ]
    sketch.label(texts, agents, at, _CAP_HEIGHT_POINTS * scale, (0, 31 * scale), lift)

    agents, focus = now.attending(agents)
    # Agents that watch one object share its label.
    focus, first = np.unique(focus, return_index=True)
    agents = agents[first]
    at = record.belief[agents, focus] + UP * record.radius[focus, None]
    names = [short_name(now.facts.stimulus_names[stimulus]) for stimulus in focus]
    lift = now.clearance(focus) + _PAST_THE_RINGS * record.focal_distance[agents]
    sketch.label(names, agents, at, _CAP_HEIGHT_POINTS * scale, (0, 40 * scale), lift)


def _bar(
    sketch: Sketch, ink: Ints | int, agents: Ints, at: Floats, factor: Floats, scale: float, lift: Floats, up: float = 6
) -> None:
    length, width = _BAR_LENGTH_POINTS * scale, _BAR_WIDTH_POINTS * scale
    offset = -length / 2, up * scale
    sketch.add(Form.BAR, Ink.PLATE, agents, at, size=(length, width + 4 * scale), offset=offset, lift=lift)
    sketch.add(Form.BAR, ink, agents, at, size=(length * factor / _HIGHEST_FACTOR, width), offset=offset, lift=lift)
