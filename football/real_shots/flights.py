"""The flights that a record allows for its shot, the nearest to that record first.

Each passes through the recorded end, give or take the error of marking it by eye. Its pace and its curl are open.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ...basics.arrays import Bools, Floats, columns, select
from ...basics.errors import AvaError
from ...basics.geometry import TINY, UP, length, unit
from ...simulation.physics.flight import FOOTBALL_RADIUS
from .. import shot_record as words
from ..goal_frame import GOAL_HEIGHT, GOAL_WIDTH, POST_RADIUS
from ..keep_goal.briefing import CHASED, LEFT
from ..launch import aimed_along, paths_of, solve_launch, timed_kicks
from .kick import HARDEST_SPEED, Kick, nearest_points

_POST_METRES = GOAL_WIDTH / 2 + POST_RADIUS  # To its middle.
_BAR_METRES = GOAL_HEIGHT + POST_RADIUS
_CLEARANCE_METRES = FOOTBALL_RADIUS + POST_RADIUS + 0.015  # From there to a ball that misses it.
_AT_THE_LINE_METRES = 0.5
_LEAST_SAVE_DEPTH_METRES = 0.25
_WIDEST_SAVE_TO_POST_METRES = 3.1
_ROLLING_HEIGHT_METRES = 0.2
_KEEPER_HANDS_METRES = 1.0
_ONTO_THE_POST_SPEED = 11.0
_GLANCING_METRES = 0.09  # Outside the middle of a post, so that the ball stays out.
# What is tried: multiples of the recorded time, curls in turns a second, and shifts of the end in metres.
_TIME_FACTORS = (1.0, 0.88, 0.76, 0.62, 0.45, 1.12, 1.27, 1.45, 1.7, 2.05, 2.6)
_CURLS = (0.0, 4.0, -4.0, 8.0, -8.0)
_GOAL_SHIFTS = ((0.0, 0.0), (0.2, 0.0), (-0.2, 0.0), (0.4, 0.0), (-0.4, 0.0), (0.0, 0.25), (0.0, -0.25))
_SAVE_SHIFTS = (0.0, 0.2, 0.45)
_SAVE_RISE_METRES = 0.35
_POST_SHIFTS = (0.04, 0.08, 0.12, 0.0)
_MISS_SHIFTS = (0.0, 0.2, 0.45, 1.0)
_FLIGHTS_OF_EACH_PACE = 9
_LONGEST_FLIGHT_SECONDS = 4.0
_FOLLOWED_SECONDS = 1.5  # Past its end, to see whether it would go in.
_LEAST_AIMED_SPEED = 1.5
# By the metres that it travels: an arc that rises by more looks like a lob.
_FLAT_RISES_METRES = ((0.0, 30.0, 60.0), (0.8, 3.0, 12.0))
_LEAST_LOB_RISE_METRES = 0.8
# Costs. One is about a quarter more time, or a quarter of a metre.
_TIME_COST = 4.0
_SHIFT_COST = 4.0
_CURL_COST = 0.2
_RISE_COST = 1.5
_WRONG_END_COST = 30.0
_OFF_COURSE_COST = 2.0  # Of a ball that is stopped, and was not going where the record implies.
_TOO_HARD_COST = 1.0  # For each m/s.
_THROUGH_PLAYER_COST = 0.5
_THROUGH_WALL_COST = 2.5
_PLAYER_RADIUS_METRES = 0.35
PLAYER_HEIGHT_METRES = 1.95
_JUMPING_HEIGHT_METRES = 2.25


@dataclass(frozen=True)
class Course:
    """What is known of a flight."""

    outcome: str
    start: Floats
    end: Floats
    seconds: float
    kind: str
    hardest: float  # The speed that its technique allows.
    keeper: Floats
    players: Floats  # (m, 3)
    in_wall: Bools  # (m,)
    usual_curl: float | None = 0.0  # With None it can have no curl.
    is_lob: bool = False
    may_loft: bool = True
    heights: tuple[float, ...] = ()  # At which it may be blocked.


def flights_of(course: Course) -> list[Kick]:
    """Raises AvaError, whose text follows the name of the shot."""
    ends = _ends(course)
    curls = (0.0,) if course.usual_curl is None else _CURLS
    end, factor, curl = map(np.array, zip(*product(range(len(ends)), _TIME_FACTORS, curls), strict=True))
    point, seconds = ends[end], np.minimum(course.seconds * factor, _LONGEST_FLIGHT_SECONDS)
    is_low = (point[:, 2] < _ROLLING_HEIGHT_METRES) & (course.start[2] <= FOOTBALL_RADIUS)
    rolls = is_low & (curl == 0) & (not course.is_lob)
    point[rolls, 2] = FOOTBALL_RADIUS
    kicks, launch = timed_kicks(course.start, point, seconds, curl, rolls)
    paths = paths_of(launch, kicks.radius, seconds + _FOLLOWED_SECONDS)
    is_on_target, is_off_target = _judged(paths)
    cost = _TIME_COST * np.abs(np.log(factor)) + _CURL_COST * np.abs(curl - (course.usual_curl or 0.0))
    cost += _SHIFT_COST * length((point - ends[0])[:, : 2 if course.heights else 3])
    cost += _TOO_HARD_COST * np.maximum(kicks.speed - course.hardest, 0.0)
    cost += _cost_on_the_way(course, paths_of(launch, kicks.radius, seconds))
    if course.outcome in (*words.SAVES, words.BLOCKED):
        kicks = aimed_along(kicks, launch, _onward(paths, point, seconds))
        is_right = is_off_target if course.outcome == words.SAVED_OFF_TARGET else is_on_target
        cost += _OFF_COURSE_COST * (~is_right + (kicks.aim[:, 1] > _AT_THE_LINE_METRES) * bool(course.heights))
    elif course.outcome != words.POST:
        cost += _WRONG_END_COST * ~(is_on_target if course.outcome == words.GOAL else is_off_target)
    cost[(kicks.speed > HARDEST_SPEED) | (np.isfinite(kicks.loft) & (not course.may_loft))] = np.inf
    rows = np.argsort(cost, kind="stable")[: np.isfinite(cost).sum()]
    # As many of each pace, since the keeper may need a very slow ball, or be beaten only by a very fast one.
    rows = rows[np.tril(factor[rows, None] == factor[rows]).sum(axis=1) <= _FLIGHTS_OF_EACH_PACE]
    solved = solve_launch(select(kicks, rows))
    flights = []
    for row, time in zip(rows[solved.possible], solved.flight_time[solved.possible], strict=True):
        kind = LEFT if course.outcome == words.WAYWARD else course.kind
        kind = CHASED if course.outcome in words.SAVES and not is_on_target[row] else kind
        flight = replace(Kick.of(kicks, row, time), kind=kind, cost=float(cost[row]))
        flights.append(_onto_the_post(flight, point[row]) if course.outcome == words.SAVED_TO_POST else flight)
    if not flights:
        raise AvaError(f"has a kick of {length(course.end - course.start):.1f} m that no ball can make")
    return [one for one in flights if one.cost < flights[0].cost + _WRONG_END_COST / 2]


def _ends(course: Course) -> Floats:
    """(k, 3) The first is the nearest to the record."""
    x, y, z = course.end
    side, z = 1.0 if x >= 0 else -1.0, max(z, FOOTBALL_RADIUS)
    inside, under = _POST_METRES - _CLEARANCE_METRES - 0.01, _BAR_METRES - _CLEARANCE_METRES - 0.01
    is_by_bar = z - _BAR_METRES > abs(x) - _POST_METRES
    if course.outcome == words.BLOCKED:
        return np.array([(x, y, height) for height in course.heights])
    if course.outcome == words.GOAL:
        across, up = (np.array([np.clip(x, -inside, inside), min(z, under)]) + _GOAL_SHIFTS).T
        return columns(np.clip(across, -inside, inside), 0.0, np.clip(up, FOOTBALL_RADIUS, under))
    if course.outcome == words.POST:
        shifts = np.array(_POST_SHIFTS)
        if is_by_bar:
            return columns(np.clip(x, -inside, inside), 0.0, _BAR_METRES + shifts)
        return columns(side * (_POST_METRES + shifts), 0.0, min(z, under))
    if course.outcome in words.SAVES:
        if course.outcome == words.SAVED_TO_POST:
            x, z = np.clip(x, -_WIDEST_SAVE_TO_POST_METRES, _WIDEST_SAVE_TO_POST_METRES), min(z, under)
        end = np.array([x, max(y, _LEAST_SAVE_DEPTH_METRES), z])
        across = unit(np.cross(end - course.start, UP))
        aside, rise = float((course.keeper - end) @ across), _KEEPER_HANDS_METRES - z
        level = [across * np.clip(aside, -far, far) for far in _SAVE_SHIFTS]
        return end + np.vstack([level, level + UP * np.clip(rise, -_SAVE_RISE_METRES, _SAVE_RISE_METRES)])
    shifts = np.array(_MISS_SHIFTS)
    if y > _AT_THE_LINE_METRES:
        return columns(x + side * shifts, y, z)
    if is_by_bar:
        return columns(x, y, max(z, _BAR_METRES + _CLEARANCE_METRES + 0.02) + shifts)
    return columns(side * (max(abs(x), _POST_METRES + _CLEARANCE_METRES + 0.02) + shifts), y, z)


def _first_below(paths: Floats, axis: int, level: float) -> tuple[Floats, Floats, Floats]:
    """Where each path first sinks under a level, its step there, and after how many steps; or inf."""
    is_under, rows = paths[:, 1:, axis] < level, np.arange(len(paths))
    first = is_under.argmax(axis=1)
    before, step = paths[rows, first], paths[rows, first + 1] - paths[rows, first]
    share = np.clip((level - before[:, axis]) / np.minimum(step[:, axis], -TINY), 0.0, 1.0)
    return before + step * share[:, None], step, np.where(is_under.any(axis=1), first + share, np.inf)


def _judged(paths: Floats) -> tuple[Bools, Bools]:
    """Which would go in, and which would stay out, without touching the frame."""
    point, step, when = _first_below(paths, 1, 0.0)
    beside = (np.abs(point[:, 0]) - _POST_METRES) * np.abs(unit(step[:, :2])[:, 1])
    outside = np.where(np.isfinite(when), np.maximum(beside, point[:, 2] - _BAR_METRES), np.inf)
    return outside < -_CLEARANCE_METRES, outside > _CLEARANCE_METRES


def _onward(paths: Floats, stop: Floats, seconds: Floats) -> Floats:
    """A ball that was stopped is aimed where it would have crossed the line, or first come down."""
    crossing, _, crosses = _first_below(paths, 1, 0.0)
    landing, _, lands = _first_below(paths, 2, FOOTBALL_RADIUS - 1e-6)
    steps = np.diff(paths, axis=1)
    moving = (length(steps) * steps.shape[1] > _LEAST_AIMED_SPEED * (seconds + _FOLLOWED_SECONDS)[:, None]).sum(axis=1)
    ends = np.stack([crossing, landing, paths[np.arange(len(paths)), moving]])
    aim = ends[np.argmin([crosses, lands, moving], axis=0), np.arange(len(paths))]
    return np.where((length(aim - paths[:, 0]) > length(stop - paths[:, 0]))[:, None], aim, stop)


def _cost_on_the_way(course: Course, paths: Floats) -> Floats:
    rise = paths[..., 2].max(axis=1) - paths[:, [0, -1], 2].max(axis=1)
    flat = np.interp(length(course.end - course.start), *_FLAT_RISES_METRES)
    cost = _RISE_COST * np.maximum(_LEAST_LOB_RISE_METRES - rise if course.is_lob else rise - flat, 0.0)
    passing = nearest_points(paths[:, ::4], course.players)
    is_through = length((passing - course.players)[..., :2]) < _PLAYER_RADIUS_METRES
    is_through &= passing[..., 2] < np.where(course.in_wall, _JUMPING_HEIGHT_METRES, PLAYER_HEIGHT_METRES)
    return cost + (is_through * np.where(course.in_wall, _THROUGH_WALL_COST, _THROUGH_PLAYER_COST)).max(
        axis=1, initial=0
    )


def _onto_the_post(flight: Kick, save: Floats) -> Kick:
    side = 1.0 if save[0] >= 0 else -1.0
    post = np.array([side * _POST_METRES, 0.0, np.clip(save[2], 2 * FOOTBALL_RADIUS, PLAYER_HEIGHT_METRES)])
    outward = -side * unit(np.cross(post - save, UP))
    return replace(flight, rebound=post + _GLANCING_METRES * outward, rebound_speed=_ONTO_THE_POST_SPEED)
