"""Where to put a camera so that it shows what some moments are about."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import UP, angle_between, cross, frame_from, length, unit
from ..overlays.framing import stand_for
from .episodes import Episode, Kind, expected_place, frame_from_on

# How many of the lines from some points (n, 3) to others, which have those radii (n,), are blocked at a time. Scenery
# counts for more than a character.
Obstructions = Callable[[Episode, float, Floats, Floats, Floats], int]

SENSOR = 36.0  # mm, across the picture's longer side.
# Each angle is tried with its own lens and then with these, which stand nearer, as in a room.
_WIDER_LENSES_MILLIMETRES = (35.0, 22.0)
# Shares are of the agent's size.
_FRAMING_MARGIN_SHARE = 0.3
_LOWEST_CAMERA_SHARE = 0.3
# A close shot has the thing itself in it only if it is this near.
_CLOSE_SHOT_RANGE_SHARE = 3.0
# The width of the agent's own view where the thing is, as far as the lenses allow.
_EYES_VIEW_WIDTH_SHARE = 7.0
_EYES_LENS_RANGE_MILLIMETRES = (24.0, 70.0)
# The view is also this many times as wide as the thing is off the line of sight.
_EYES_OFF_AXIS_FACTOR = 3.0
# What a ray meets this near to a subject is the subject itself.
_SUBJECT_DEPTH_RADII = 1.5
# In blocked rays, three to a subject. A player who crosses the view is no reason to leave a good angle, but any
# clear view is better than a wall.
_COST_OF_A_LATER_CHOICE = 0.4
_COST_OF_ANY_CHOICE = 3.5
_COST_OF_A_CUT = 4.0
CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)


@dataclass(frozen=True)
class Angle:
    """In degrees. A turn of 0 looks at the agent from where the thing comes, and one of 180 over its shoulder."""

    turns: tuple[float, ...]  # The best first. Each is tried on both sides.
    height: float
    lens: float
    is_tightest_first: bool = False  # In place of that order: those turns first that show the agent largest.


_ALONG_THE_FLIGHT = Angle((14, 22, 30, 45), 6, 85)
_AT_THE_AGENT = Angle((28, 50, 10), 7, 50)
_SIDE_ON = Angle((70, 100, 45, 125), 14, 42)
_OVER_THE_SHOULDER = Angle((140, 115, 160, 80), 16, 42)
_FACING = Angle((45, 70, 25, 100), 8, 50)
_OVER_THE_WALLS = Angle((80, 55, 110, 135), 34, 35)
_FOR_TALL_PICTURES = Angle((150, 30, 130, 50), 24, 42)
# For when walls hide all of those: from the side, and then from above.
_LAST_RESORTS = Angle((65, 90, 120), 10, 42), Angle((30, 65, 110, 150), 35, 35)


@dataclass(frozen=True)
class Shot:
    position: Floats  # (3,)
    rotation: Floats  # (3, 3) It looks along y.
    lens: float
    cut_away: float  # Nothing is drawn that is nearer than this.


def shot_of_action(episode: Episode, window: Floats, obstructions: Obstructions) -> Shot:
    times = np.linspace(episode.start, episode.end, 8).tolist()
    cloud = _cloud(episode, times, times, with_source=True)
    angle = _ALONG_THE_FLIGHT if episode.is_attempt else _OVER_THE_WALLS if episode.is_sighting else _SIDE_ON
    return best_shot(episode, angle, cloud, times[0], window, obstructions)


def shot_of_moments(episode: Episode, numbers: Sequence[int], window: Floats, obstructions: Obstructions) -> Shot:
    """`window` (2, 2) has the corners of the free part of the picture, in widths of the sensor from its middle."""
    moments = [episode.moments[number] for number in numbers]
    times, kinds = [moment.time for moment in moments], {moment.kind for moment in moments}
    if episode.is_sighting:
        return best_shot(episode, _OVER_THE_WALLS, _cloud(episode, times, times), times[0], window, obstructions)
    if not episode.is_attempt:
        angle = _OVER_THE_SHOULDER if Kind.FINDS in kinds else _FACING if Kind.MEETS in kinds else _SIDE_ON
        cloud = _cloud(episode, times, times)
        # What goes on between heads needs no legs.
        waist = episode.take.record_at(times[0]).hips[episode.agent, 2]
        lowest = episode.truth_at(times[0])[2] - episode.take.record_at(times[0]).radius[episode.stimulus]
        cloud = cloud[cloud[:, 2] > waist] if lowest > waist else cloud
        return best_shot(episode, angle, cloud, times[0], window, obstructions)
    if kinds & {Kind.STARTS, Kind.UNSEEN, Kind.SEES}:
        cloud = _cloud(episode, times, times, with_source=Kind.STARTS in kinds)
        return best_shot(episode, _ALONG_THE_FLIGHT, cloud, times[0], window, obstructions)
    hips, size = episode.take.record_at(times[0]).hips[episode.agent], episode.take.facts.size[episode.agent]
    near = [
        time
        for time in times
        if length(episode.truth_at(time) - hips) < _CLOSE_SHOT_RANGE_SHARE * size or Kind.MISSES in kinds
    ]
    cloud = _cloud(episode, times, near)
    return best_shot(episode, _AT_THE_AGENT, cloud, times[0], window, obstructions)


def eye_lens(episode: Episode, time: float) -> float:
    """Long enough to make out a thing that is far away, and wide enough to have it in the picture."""
    record, agent = episode.take.record_at(time), episode.agent
    toward = episode.truth_at(time) - record.eye[agent]
    aside = min(float(angle_between(toward, record.eye_rotation[agent, :, 1])), np.pi / 3)
    span = max(
        _EYES_VIEW_WIDTH_SHARE * episode.take.facts.size[agent] / float(length(toward)),
        _EYES_OFF_AXIS_FACTOR * np.tan(aside),
    )
    return float(np.clip(SENSOR / span, *_EYES_LENS_RANGE_MILLIMETRES))


def _cloud(episode: Episode, times: Sequence[float], thing_times: Sequence[float], with_source: bool = False) -> Floats:
    """The agent at some times, and the thing at others. Its source is whoever sets it off, who is about as tall."""
    take, agent = episode.take, episode.agent
    air = _FRAMING_MARGIN_SHARE * take.facts.size[agent]
    boxes = [(point, air) for time in times for point in take.record_at(time).points[agent]]
    boxes += [(episode.truth_at(time), air + take.record_at(time).radius[episode.stimulus]) for time in thing_times]
    if (owner := take.facts.owner[episode.stimulus]) >= 0:
        boxes += [(point, air) for time in thing_times for point in take.record_at(time).points[owner]]
    if episode.is_attempt:
        aims = [episode.passes_at, *(take.record_at(frame_from_on(take, time)).interception[agent] for time in times)]
        aims += [
            expected_place(take, agent, one.time)
            for one in episode.moments
            if one.kind == Kind.COMMITS and one.time in times
        ]
        boxes += [(aim, 2 * air) for aim in aims if aim is not None and np.isfinite(aim).all()]
    if episode.is_attempt and with_source:
        source = episode.truth_at(episode.start)
        boxes += [(source, 3 * air), (np.append(source[:2], take.record_at(episode.start).eye[agent, 2]), 2 * air)]
        boxes += [] if episode.bar is None else [(end, air) for end in episode.bar]
    return np.concatenate([centre + half * CORNERS for centre, half in boxes])


def best_shot(
    episode: Episode, angle: Angle, cloud: Floats, time: float, window: Floats, obstructions: Obstructions
) -> Shot:
    """An early choice whose view is clear, or nearly so."""
    record, agent = episode.take.record_at(time), episode.agent
    size, begun = episode.take.facts.size[agent], episode.take.record_at(episode.start)
    outward = (episode.truth_at(episode.start) - begun.hips[agent]) * (1 - UP)
    outward = unit(
        outward if length(outward) > _FRAMING_MARGIN_SHARE * size else begun.eye_rotation[agent, :, 1] * (1 - UP) + 1e-6
    )
    # All of an episode's cameras prefer one side, so that left and right do not swap at a cut.
    leaning = begun.eye_rotation[agent, :, 1] if episode.passes_at is None else episode.passes_at - begun.hips[agent]
    side = cross(UP, outward) * (1 if leaning @ cross(UP, outward) > 0 else -1)
    floor = record.points[agent, :, 2].min() + _LOWEST_CAMERA_SHARE * size
    if not episode.is_attempt and np.ptp(window[:, 1]) > np.ptp(window[:, 0]):
        angle = _FOR_TALL_PICTURES
    subjects = np.array([record.eye[agent], record.hips[agent], episode.truth_at(time)])
    radii = np.array([_FRAMING_MARGIN_SHARE * size, _FRAMING_MARGIN_SHARE * size, record.radius[episode.stimulus]])
    if episode.is_sighting:
        # Both are shown from head to foot.
        shins = np.column_stack([subjects[1:, :2], [floor, floor]])
        subjects, radii = np.vstack([subjects, shins]), np.append(radii, [0.0, 0.0])
    elif not episode.is_attempt:
        # The way from the eye to the thing matters too.
        subjects, radii = np.vstack([subjects, (subjects[0] + subjects[2]) / 2]), np.append(radii, 0.0)

    def stand(turn: float, height: float, lens: float) -> tuple[Floats, Floats]:
        away = outward * np.cos(turn) + side * np.sin(turn) + UP * np.tan(height)
        rotation = frame_from(-away, UP)
        position = stand_for(cloud, rotation, window * SENSOR / lens)
        return np.append(position[:2], max(position[2], floor)), rotation

    choices = list(_choices(angle))
    if angle.is_tightest_first:
        own = [one for one in choices if one[1:] == choices[0][1:]]
        own.sort(key=lambda one: float(length(stand(*one)[0] - subjects).max()))
        choices = own + [one for one in choices if one not in own]
    tried: list[tuple[float, Shot]] = []
    # If no view is clear, as in a small room, it looks through a wall.
    for cuts, (turn, height, lens) in product((False, True), choices):
        position, rotation = stand(turn, height, lens)
        cut_away = cuts * float(((cloud - position) @ rotation[:, 1]).min())
        # To the middle of each subject, and to both of its sides.
        targets = subjects + np.array([-1, 0, 1])[:, None, None] * radii[:, None] * rotation[:, 0]
        reaches = np.tile(_SUBJECT_DEPTH_RADII * radii + _FRAMING_MARGIN_SHARE * size / 2, 3)
        ways = targets.reshape(-1, 3) - position
        starts = position + ways * (cut_away / (ways @ rotation[:, 1]))[:, None]
        blocked = obstructions(episode, time, starts, position + ways, reaches)
        cost = blocked + min(_COST_OF_A_LATER_CHOICE * len(tried), _COST_OF_ANY_CHOICE) + cuts * _COST_OF_A_CUT
        tried.append((cost, Shot(position, rotation, lens, cut_away)))
        if not blocked:
            break
    return min(tried, key=lambda one: one[0])[1]


def _choices(preferred: Angle) -> Iterator[tuple[float, float, float]]:
    """A turn and a height in radians, and a lens. The best come first."""
    for angle in (preferred, *_LAST_RESORTS):
        for hand, lens, turn in product((1, -1), dict.fromkeys((angle.lens, *_WIDER_LENSES_MILLIMETRES)), angle.turns):
            yield math.radians(turn) * hand, math.radians(angle.height), lens
