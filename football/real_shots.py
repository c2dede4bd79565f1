"""From a recorded shot to kicks and places that can be staged. In the goal's frame, in metres.

That frame's x is the keeper's right, and so the attacker's left.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Floats, select
from ..basics.errors import AvaError
from ..basics.geometry import GRAVITY, TINY, UP, clamp, dot, length, unit
from ..simulation.physics.flight import FOOTBALL_RADIUS
from .goal_frame import GOAL_HEIGHT, GOAL_WIDTH
from .keep_goal.briefing import FREE_KICK, OPEN_PLAY, PENALTY
from .launch import Kicks, solve_launch
from .shot_events import Pass, ShotEvent
from .shot_record import Person, ShotRecord

_FROM_EVENTS = np.array([-1.0, 1.0, 1.0])
_KINDS = {"Penalty": PENALTY, "Free Kick": FREE_KICK}
_WANTED = {"Goal": "goal", "Saved": "save", "Saved To Post": "save"}
_HEADER_HEIGHT_METRES = 1.85
# These are tried for the flight time that was recorded.
_TRIED_SPEEDS = np.arange(6.0, 36.0, 0.5)
_TRIED_LOFTS_RADIANS = np.radians(np.arange(4.0, 62.0))
_DEFAULT_SHOT_SPEED = 19.0
_DEFAULT_PASS_SPEED = 13.0
_KICK_RUN_UP_METRES = 4.0
_HEADER_RUN_UP_METRES = 1.5
_PLAYER_CLEARANCE_METRES = 0.6
_OVERHEAD_METRES = 2.05
_FRAME_MARGIN_METRES = FOOTBALL_RADIUS + 0.02


@dataclass(frozen=True)
class Kick:
    start: Floats
    aim: Floats
    speed: float
    loft: float | None
    flight_time: float

    @property
    def kicker_place(self) -> Floats:
        back = _HEADER_RUN_UP_METRES if self.start[2] >= _HEADER_HEIGHT_METRES else _KICK_RUN_UP_METRES
        return (self.start - unit((self.aim - self.start) * (1 - UP)) * back) * (1 - UP)


@dataclass(frozen=True)
class Staging:
    kicks: tuple[Kick, ...]  # The pass, if there is one, and the shot.
    kind: str
    wanted: str | None
    keeper: Floats | None
    players: Floats  # (n, 3)
    people: tuple[Person, ...]  # Who they are.
    record: ShotRecord
    moved: int  # How many of them had to make way for the ball.


def staging_of(event: ShotEvent) -> Staging:
    """Raises AvaError, whose text follows the name of the shot."""
    kind, wanted = _KINDS.get(event.kind, OPEN_PLAY), _WANTED.get(event.outcome)
    start, aim = event.start * _FROM_EVENTS, event.end * _FROM_EVENTS
    start[2] = _HEADER_HEIGHT_METRES if event.body_part == "Head" else max(start[2], FOOTBALL_RADIUS)
    duration = event.duration or float(length(aim - start)) / _DEFAULT_SHOT_SPEED
    if wanted:
        # A saved shot's record ends where it was stopped, and it would have gone on into the goal.
        onward = start[1] / max(start[1] - aim[1], start[1] / 3, TINY)
        side, top = GOAL_WIDTH / 2 - _FRAME_MARGIN_METRES, GOAL_HEIGHT - _FRAME_MARGIN_METRES
        aim = np.array([clamp(start[0] + (aim[0] - start[0]) * onward, -side, side), 0.0, min(aim[2], top)])
        duration *= onward
    kicks: tuple[Kick, ...] = (_kick(start, aim, duration, lofted=False),)
    if event.key_pass and kind == OPEN_PLAY:
        kicks = (_pass(event.key_pass, start), *kicks)
    keeper = next((one for one in event.players if one.keeps_goal and not one.is_attacker), None)
    others = [one for one in event.players if one is not keeper]
    places = recorded = np.reshape([one.place for one in others], (-1, 3)) * _FROM_EVENTS * (1 - UP)
    for kick in kicks if wanted else kicks[:-1]:
        places = _clear_of(kick, places)
    moved = int(np.count_nonzero(length(places - recorded)))
    stood = keeper.place * _FROM_EVENTS * (1 - UP) if keeper else None
    keeping = replace(keeper.person if keeper else Person(team=event.record.opponents), role="keeper")
    record = replace(event.record, people=(*event.record.people[: len(kicks)], keeping))
    return Staging(kicks, kind, wanted, stood, places, tuple(one.person for one in others), record, moved)


def _pass(played: Pass, aim: Floats) -> Kick:
    start = played.start * _FROM_EVENTS * (1 - UP) + FOOTBALL_RADIUS * UP
    duration = played.duration or float(length(aim - start)) / _DEFAULT_PASS_SPEED
    return _kick(start, aim, duration, lofted=played.height != "Ground Pass" or aim[2] > FOOTBALL_RADIUS)


def _kick(start: Floats, aim: Floats, duration: float, lofted: bool) -> Kick:
    """The one whose flight takes most nearly that long."""
    count = len(_TRIED_LOFTS_RADIANS if lofted else _TRIED_SPEEDS)
    kicks = Kicks.plain(start, np.tile(aim, (count, 1)), np.resize(_TRIED_SPEEDS, count))
    kicks = replace(kicks, loft=_TRIED_LOFTS_RADIANS) if lofted else kicks
    launches = solve_launch(kicks)
    if not launches.possible.any():
        raise AvaError(f"has a kick of {length(aim - start):.1f} m that no ball can make")
    row = int(np.where(launches.possible, np.abs(launches.flight_time - duration), np.inf).argmin())
    best, loft = select(launches, row), float(_TRIED_LOFTS_RADIANS[row]) if lofted else None
    return Kick(best.start, best.aim, float(length(best.velocity)), loft, float(best.flight_time))


def _clear_of(kick: Kick, places: Floats) -> Floats:
    """The ball did get through, and a freeze frame is not exact."""
    way = (kick.aim - kick.start) * (1 - UP)
    share = clamp(dot(places - kick.start, way) / dot(way, way), 0.0, 1.0)
    passing = kick.start + (kick.aim - kick.start) * share[:, None]
    rolls = max(kick.start[2], kick.aim[2]) <= FOOTBALL_RADIUS and kick.loft is None
    height = passing[:, 2] + (not rolls) * GRAVITY / 2 * kick.flight_time**2 * share * (1 - share)
    aside = (places - passing) * (1 - UP)
    in_the_way = (length(aside) < _PLAYER_CLEARANCE_METRES) & (height < _OVERHEAD_METRES)
    return np.where(
        in_the_way[:, None],
        (passing + unit(aside + 1e-6 * np.cross(way, UP)) * _PLAYER_CLEARANCE_METRES) * (1 - UP),
        places,
    )
