"""Who blocks or deflects a shot, and where."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats
from ...basics.errors import AvaError
from ...basics.geometry import UP, length, limit_length, unit
from ...simulation.physics.flight import FOOTBALL_RADIUS
from ..goal_frame import GOAL_WIDTH
from ..shot_events import Player, ShotEvent
from ..shot_record import BLOCKED, SAVED_TO_POST, Person

_FURTHEST_BLOCKER_METRES = 2.5
_NEAREST_BLOCK_METRES = 1.1
_LEAST_DEPTH_METRES = 0.3
_MARKING_ERROR_METRES = 0.3
_LEAST_ONWARD_METRES = 2.0  # From a deflection to the recorded end.
_BEHIND_THE_BALL_METRES = 0.22
_BODY_HALF_WIDTH_METRES = 0.35
_LEG_REACH_METRES = 0.8
_HIGH_STRIKE_METRES = 0.5
_RISING_METRES = 4.0  # Before it, a ball from the ground is still too low for the body.
_BODY_HEIGHTS_METRES = (1.25, 0.85, 1.6)
_LEG_HEIGHTS_METRES = (0.3, 0.2, FOOTBALL_RADIUS)


@dataclass(frozen=True)
class Block:
    blocker: Player  # As the freeze frame has him, if it does.
    stands: Floats  # Where he can reach the ball.
    place: Floats  # On the ground under it.
    heights: tuple[float, ...]  # At which he can meet it.


def block_of(event: ShotEvent, start: Floats, players: list[Player]) -> Block | None:
    """None also for a deflection that nobody was placed to make."""
    is_blocked, known = event.outcome == BLOCKED, event.block
    if not (is_blocked or event.record.is_deflected) or event.outcome == SAVED_TO_POST:
        return None
    start_, end = start * (1 - UP), event.end * (1 - UP)
    if is_blocked and known is None and length(end - start_) < FOOTBALL_RADIUS:
        raise AvaError("has a kick of 0.0 m that no ball can make")
    recorded = end if is_blocked else known.place * (1 - UP) if known else None

    def place_by(player: Player) -> Floats:
        if recorded is not None:
            return recorded
        on_line = start_ + unit(end - start_) * max(float((player.place - start_) @ unit(end - start_)), 0.0)
        return player.place + limit_length(on_line - player.place, _LEG_REACH_METRES)

    def gap(player: Player) -> float:
        line = place_by(player) if recorded is not None else _on_segment(player.place, start_, end)
        return float(length(player.place - line)) + _BODY_HALF_WIDTH_METRES * player.person.attacks

    named = next((one for one in players if known and known.key and one.key == known.key), None)
    near = [one for one in players if gap(one) < _FURTHEST_BLOCKER_METRES and not (known and known.key and one.key)]
    blocker = named or min(near, key=gap, default=None) or known
    if blocker is None and not is_blocked:
        return None
    blocker = blocker or Player(end, Person(team=event.record.opponents))
    place = _on_course(start_, place_by(blocker))
    if not is_blocked and length(end - start_) < length(place - start_) + _LEAST_ONWARD_METRES:
        return None
    ahead = unit(place - start_)
    across = np.cross(ahead, UP)
    aside = float((blocker.place - place) @ across)
    is_square = abs(aside) < _BODY_HALF_WIDTH_METRES and length(place - start_) > _RISING_METRES
    with_body = is_square or start[2] > _HIGH_STRIKE_METRES
    reach = _BODY_HALF_WIDTH_METRES / 2 if with_body else _LEG_REACH_METRES
    stands = place + ahead * _BEHIND_THE_BALL_METRES + across * np.clip(aside, -reach, reach)
    return Block(blocker, stands, place, _BODY_HEIGHTS_METRES if with_body else _LEG_HEIGHTS_METRES)


def _on_segment(point: Floats, start: Floats, end: Floats) -> Floats:
    return start + unit(end - start) * np.clip(
        float((point - start) @ unit(end - start)), 0.0, float(length(end - start))
    )


def _on_course(start: Floats, place: Floats) -> Floats:
    """Over a short way, a small error in marking a place is a large one in the direction of the shot."""
    way = place - start
    across = start[0] + way[0] * start[1] / max(-way[1], _MARKING_ERROR_METRES / 10)
    goalward = unit(np.array([np.clip(across, -GOAL_WIDTH / 3, GOAL_WIDTH / 3), 0.0, 0.0]) - start)
    distance = max(float(length(way)), _NEAREST_BLOCK_METRES)
    error = _MARKING_ERROR_METRES + distance - float(length(way))
    place = start + unit(way + limit_length(goalward * distance - way, error)) * distance
    return np.array([place[0], max(place[1], _LEAST_DEPTH_METRES), 0.0])
