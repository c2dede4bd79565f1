"""Where a task needs the body to stand, and the way that one body finds there. Named lengths are an adult's."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import UP, cross, length, unit
from ..body.ground import Solids
from ..requests.problems import Problem
from ..requests.tasks import unset_vector
from .planner import Aim, Path, plan_path
from .search import Ground

ARRIVED_METRES = 0.08
FURTHEST_METRES = 1000.0
_TOO_FAR_METRES = 1.0  # A way that ends this much further off than it should leads nowhere.
_METRES_PER_PERSON = 0.4  # That grows with the root of how many already stand there.
_SQUEEZE_METRES = 0.7  # How far it edges on from the last place with room to stand.
_SQUEEZE_RADII = 2.5  # Of its own, if that is more.
_EDGING_METRES = 1.5
_SIDE_STEP_METRES = 0.45  # It edges at its leisure for anything further.
_SHIN_HEIGHT_METRES = 0.33
_SHINS_ASIDE_METRES = np.array([-0.06, 0.06])
_HANDS_SEARCH_METRES = 3.0  # A way that ends within this of a thing tells whether it is only out of reach.
_NO_STEP_METRES = 0.125  # It would rather stretch a hand than move so little.
_CHEST_HEIGHT_SHARE = 0.8
_OVER_THE_GOAL_METRES = 0.1
_OWN_SKIN_METRES = 0.35  # Of what it stops short of.


@dataclass(frozen=True)
class Destination:
    """Where to stand. Fields broadcast to a row for each agent."""

    goal: Any = unset_vector()  # With NaN, it stays on the spot.
    distance: Any = 0.0  # From the goal, from where it faces that.
    lean: Any = 0.0  # It minds little being further off by this much.
    extent: Any = 0.0  # How far what is at the goal may keep it off.
    facing: Any = unset_vector()  # A place to face in the end, in place of it.
    is_exact: Any = False  # It must stand on the very goal, however tight that is.
    slack: Any = 0.0  # From so much short of the end, its task can do the rest.
    is_for_hands: Any = False
    passes: Any = False  # See `Task`, for both.
    is_rough: Any = False


def path_to(
    ground: Ground,
    start: Floats,
    to: Destination,
    scale: float,
    solids: Solids | None,
    cramped: Callable[[Floats], Floats] | None = None,
) -> Path | Problem:
    """For one body, whose feet are at `start` (3,). Of the `solids`, it only asks what parts it from its goal."""
    goal = to.goal
    if length(goal[:2] - start[:2]) > FURTHEST_METRES * scale:
        return Problem.TOO_FAR_TO_WALK
    allowed = to.distance + to.extent + _TOO_FAR_METRES * scale
    people = ground.obstacles.low[ground.obstacles.is_person, :2]
    allowed += _METRES_PER_PERSON * scale * np.sqrt(np.count_nonzero(length(people - goal[:2]) < 2 * allowed))
    allowed = max(_SQUEEZE_METRES * scale, _SQUEEZE_RADII * ground.grid.radius) if to.is_exact else allowed
    is_on_floor = not (to.is_for_hands or to.distance or to.extent)
    short = to.extent + _OWN_SKIN_METRES * scale * bool(to.distance and not to.is_for_hands)
    adjoins = partial(_adjoins, solids, goal, short + ARRIVED_METRES * scale, ground.height) if solids else None
    furthest = max(allowed, _HANDS_SEARCH_METRES * scale * to.is_for_hands)
    # Where others have the place itself, it does not walk round them to get a little nearer.
    is_taken = is_on_floor and not to.is_exact and (length(people - goal[:2]) < _SQUEEZE_METRES * scale).any()
    aim = Aim(
        goal,
        to.distance,
        allowed if is_taken else to.lean,
        furthest,
        is_on_floor,
        to.is_rough,
        None if to.is_exact else adjoins,
        cramped,
    )
    if to.is_exact and solids:
        # It may edge a long way, as between a sofa and its table, but then only where its legs have a clear line.
        is_clear = partial(_has_leg_room, solids, goal, scale)
        along = replace(aim, furthest=max(allowed, _EDGING_METRES * scale), adjoins=is_clear)
        path = plan_path(ground, start, along, scale)
        if path and not path.is_provisional and is_clear(path.corners[-1:])[0]:
            left = float(length(goal[:2] - path.corners[-1, :2]))
            return replace(_edged_on(path, goal, scale), edged=left * (left > _SIDE_STEP_METRES * scale))
    if (path := plan_path(ground, start, aim, scale)) is None:
        return Problem.NO_WAY
    if path.is_provisional:
        return path
    end = path.corners[-1]
    if to.is_for_hands and length(goal[:2] - end[:2]) > allowed:
        return Problem.OUT_OF_REACH
    if to.is_exact:
        return _edged_on(path, goal, scale)
    if to.is_for_hands and length(end - start) < _NO_STEP_METRES * scale:
        return Path(np.array([start, start]), start[None])
    return path


def _edged_on(path: Path, goal: Floats, scale: float) -> Path:
    end = path.corners[-1]
    is_short = length(goal[:2] - end[:2]) > ARRIVED_METRES * scale
    return replace(path, corners=np.vstack([path.corners[: None if is_short else -1], [*goal[:2], end[2]]]))


def _has_leg_room(solids: Solids, goal: Floats, scale: float, places: Floats) -> Bools:
    """(n,) Nothing is in the way of the shins, from each place to the goal."""
    way = (goal - places) * (1 - UP)
    aside = np.multiply.outer(_SHINS_ASIDE_METRES * scale, cross(unit(way), UP))
    shins = (places + aside + UP * _SHIN_HEIGHT_METRES * scale).reshape(-1, 3)
    met = solids.cast(shins, shins + np.tile(way, (len(aside), 1)))[0]
    return np.isinf(met.reshape(len(aside), -1).min(axis=0))


def _adjoins(solids: Solids, goal: Floats, short: float, height: float, places: Floats) -> Bools:
    """(n,) Nothing is between the chest of one who stands at each place, and the air over the goal."""
    chest = places + UP * _CHEST_HEIGHT_SHARE * height
    over = np.column_stack(
        [np.tile(goal[:2], (len(chest), 1)), np.maximum(chest[:, 2], goal[2] + _OVER_THE_GOAL_METRES)]
    )
    end = chest + unit(over - chest) * np.maximum(length(over - chest) - short, 0.0)[:, None]
    return np.isinf(solids.cast(chest, end)[0])
