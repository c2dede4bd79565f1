"""The paper's overlays: the vision space about the line of sight, and the two arrows of motion."""

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import UP, cross, frame_from, from_spherical, inverse, length, limit_length, unrotate
from ...perception.senses.vision_space import clear_zone, each_from_polar, each_to_polar, locate, point, sectors
from .shapes import Sketch
from .snapshot import Snapshot
from .styles import Ink
from .templates import Form

# The rings and sectors are too fine to draw all.
_CELLS_PER_LINE = 8
_WIDEST_RING_RADIANS = np.radians(12.0)
_MOST_LINES = 16
# Shares are of the agent's size.
_FIELD_RADIUS_SHARE = 1.1
_GAZE_LENGTH_SHARE = 1.5
_FACE_CLEARANCE_SHARE = 0.12
_LONGEST_ARROW_SHARE = 2.5
# An arrow of motion shows the way covered in this time.
_ARROW_SECONDS = 1.5
_VELOCITY_WINDOW_SECONDS = 0.25
_SLOWEST_SIZES_PER_SECOND = 0.15
_ARROW_HEAD_POINTS = 13.0
_BOX_EDGES = np.array([(corner, corner | bit) for bit in (1, 2, 4) for corner in range(8) if not corner & bit])

_clear_zones = np.vectorize(clear_zone, "d")
_sectors = np.vectorize(sectors, "d")
_locate = np.vectorize(locate, "ddd")
_point = np.vectorize(point, "ddd")


def draw_gaze(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    line, size = now.record.eye_rotation[agents, :, 1], now.size[agents, None]
    reach = np.minimum(now.record.focal_distance[agents, None], _GAZE_LENGTH_SHARE * size)
    start = now.record.eye[agents] + line * _FACE_CLEARANCE_SHARE * size
    arrow = line * np.maximum(reach - _FACE_CLEARANCE_SHARE * size, _FACE_CLEARANCE_SHARE * size)
    sketch.add(Form.ARROW, Ink.GAZE, agents, start, arrow, size=(_ARROW_HEAD_POINTS, sketch.line))


def draw_clear_zone(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    record = now.record
    eye, rotation, distance = record.eye[agents], record.eye_rotation[agents], record.focal_distance[agents]
    radius = distance * np.tan(_clear_zones(record.attention_factor[agents]))
    line = rotation[..., 1] * distance[:, None]
    # The cone's outline is the same from every side, so one band stands for it, with no layers to darken it.
    sketch.add(Form.BAND, Ink.CONE_WASH, agents, eye, line, line, world_size=(0, radius))
    _circle(sketch, Ink.CLEAR_ZONE, agents, eye + line, rotation, radius, sketch.line * 0.8, radius)


def draw_rings(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    eccentricity = _ring_angles(now, agents)
    row, ring = np.nonzero(eccentricity <= _WIDEST_RING_RADIANS)
    agent = agents[row]
    distance, rotation = now.record.focal_distance[agent], now.record.eye_rotation[agent]
    centre = now.record.eye[agent] + rotation[..., 1] * distance[:, None]
    radius = distance * np.tan(eccentricity[row, ring])
    _circle(sketch, Ink.RINGS, agent, centre, rotation, radius, sketch.line * 0.65, _space_lift(now, agent))


def draw_sectors(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    rings = _ring_angles(now, agents)
    outer = np.where(rings <= _WIDEST_RING_RADIANS, rings, 0).max(axis=1)
    count = _sectors(*_space(now, agents))[:, 0]
    lines = np.clip(np.rint(count / _CELLS_PER_LINE), 4, _MOST_LINES)
    row, line = np.nonzero(np.arange(_MOST_LINES) < lines[:, None])
    bearing = 2 * np.pi * np.rint(line * count[row] / lines[row]) / count[row]
    spokes = each_from_polar(np.stack([rings[row, 0], outer[row]], axis=1), bearing[:, None])
    agent = agents[row]
    ends = _in_world(now, agent, spokes / spokes[..., 1:2] * now.record.focal_distance[agent, None, None])
    sketch.curve(Ink.RINGS, agent, ends, sketch.line * 0.45, _space_lift(now, agent)[:, None])


def draw_cell(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    agents, focus = now.attending(agents)
    record, space = now.record, _space(now, agents)
    local = unrotate(record.eye_rotation[agents], record.belief[agents, focus] - record.eye[agents])[:, None]
    ring, sector, band = np.floor(_locate(*each_to_polar(local), length(local), *space))
    corner = np.arange(8)
    eccentricity, bearing, distance = _point(ring + corner % 2, sector + corner // 2 % 2, band + corner // 4, *space)
    corners = _in_world(now, agents, each_from_polar(eccentricity, bearing) * distance[..., None])
    edges = len(_BOX_EDGES)
    lift = now.clearance(focus).repeat(edges)[:, None]
    sketch.curve(Ink.CELL, agents.repeat(edges), corners[:, _BOX_EDGES].reshape(-1, 2, 3), sketch.line * 0.6, lift)


def draw_object_circle(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    agents, focus = now.attending(agents)
    centre = now.record.belief[agents, focus]
    facing = frame_from(centre - now.record.eye[agents], UP)
    _circle(sketch, Ink.OBJECT, agents, centre, facing, now.record.radius[focus], sketch.line, now.clearance(focus))


def draw_focal_distance(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    """Level, and through the point of fixation, so that all of it lies at the focal distance from the eye."""
    line = now.record.eye_rotation[agents, :, 1] * now.record.focal_distance[agents, None]
    centre, ahead = now.record.eye[agents] + line * UP, line * (1 - UP)
    sketch.add(Form.SEMICIRCLE, Ink.FOCAL_DISTANCE, agents, centre, cross(ahead, UP), ahead, size=(0, sketch.line))


def draw_field_of_view(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    facts, eye = now.facts, now.record.eye[agents, None]
    across = np.linspace(-0.5, 0.5, 37)
    width, height = facts.field_width[agents, None] * across, facts.field_height[agents, None] * across
    radius = _FIELD_RADIUS_SHARE * now.size[agents, None, None]
    level = _in_world(now, agents, from_spherical(width, 0 * width) * radius)
    upright = _in_world(now, agents, from_spherical(0 * height, height) * radius)
    owner = agents[:, None].repeat(len(across) - 1, axis=1)
    sketch.add(Form.WEDGE, Ink.FIELD_WASH, owner, eye, level[:, :-1] - eye, level[:, 1:] - eye)
    sketch.curve(Ink.FIELD, agents, np.concatenate([eye, level, eye], axis=1), sketch.line * 0.8)
    sketch.curve(Ink.FIELD, agents, upright, sketch.line * 0.5)


def draw_agent_motion(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    hips = now.record.hips[agents]
    velocity = (
        hips - now.take.record_at(max(now.time - _VELOCITY_WINDOW_SECONDS, 0.0)).hips[agents]
    ) / _VELOCITY_WINDOW_SECONDS
    moving = length(velocity) > _SLOWEST_SIZES_PER_SECOND * now.size[agents]
    _motion(sketch, now, Ink.AGENT_MOTION, agents[moving], hips[moving], velocity[moving])


def draw_object_motion(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    agents, focus = now.attending(agents)
    moving = now.record.moving[agents, focus]
    pair = agents[moving], focus[moving]
    _motion(sketch, now, Ink.OBJECT_MOTION, pair[0], now.record.belief[pair], now.record.velocity[pair])


def _motion(sketch: Sketch, now: Snapshot, ink: Ink, agents: Ints, start: Floats, velocity: Floats) -> None:
    arrow = limit_length(velocity * _ARROW_SECONDS, _LONGEST_ARROW_SHARE * now.size[agents])
    sketch.add(Form.DASHED_ARROW, ink, agents, start, arrow, size=(_ARROW_HEAD_POINTS, sketch.line))


def _circle(
    sketch: Sketch, ink: Ink, agents: Ints, centre: Floats, facing: Floats, radius: Floats, width: float, lift: Floats
) -> None:
    axes = facing * radius[:, None, None]
    sketch.add(Form.CIRCLE, ink, agents, centre, axes[..., 0], axes[..., 2], size=(0, width), lift=lift)


def _space(now: Snapshot, agents: Ints) -> tuple[Floats, Floats]:
    """(n, 1) The attention and the blur that make each one's vision space."""
    return now.record.attention_factor[agents, None], now.facts.vision_blur[agents, None]


def _ring_angles(now: Snapshot, agents: Ints) -> Floats:
    """(n, lines) The eccentricity of each ring that may be drawn."""
    space = _space(now, agents)
    widest = _locate(_WIDEST_RING_RADIANS, 0.0, 1.0, *space)[0]
    stride = np.clip(_CELLS_PER_LINE, np.ceil(widest / _MOST_LINES), np.maximum(np.floor(widest / 2), 1))
    return _point(stride * np.arange(1, _MOST_LINES + 1), 0.0, 0.0, *space)[0]


def _space_lift(now: Snapshot, agents: Ints) -> Floats:
    """Enough to keep the rings whole when they stand about something on the ground."""
    return now.record.focal_distance[agents] * np.tan(_WIDEST_RING_RADIANS)


def _in_world(now: Snapshot, agents: Ints, local: Floats) -> Floats:
    """Points (n, steps, 3) that are given in each agent's eye frame."""
    return now.record.eye[agents, None] + local @ inverse(now.record.eye_rotation[agents])
