"""A recorded shot as kicks and parts."""

from dataclasses import dataclass, replace

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import TINY, UP, length, unit
from ...motion.requests.kinds import Technique
from ...simulation.physics.flight import FOOTBALL_RADIUS
from ..goal_frame import GOAL_WIDTH
from ..keep_goal.briefing import FREE_KICK, OPEN_PLAY, PENALTY
from ..keep_goal.positioning import place_for
from ..shot_events import Player, ShotEvent
from ..shot_record import BALL_PLACES, BLOCKED, OFF_TARGET, PLAYER_PLACES, SAVES, WAYWARD, ShotRecord
from . import parts
from .blocks import Block, block_of
from .build_up import HEADER_HEIGHT_METRES, build_up_of, in_play
from .flights import PLAYER_HEIGHT_METRES, Course, flights_of
from .kick import HARDEST_SPEED, Kick, nearest_points
from .parts import Cue, Part


@dataclass(frozen=True)
class _Manner:
    technique: Technique
    height: float  # Of the ball as it is struck.
    usual_speed: float  # Over its flight.
    hardest_speed: float


_KICKED = _Manner(Technique.USUAL, FOOTBALL_RADIUS, 20.0, HARDEST_SPEED)
_HEADED = _Manner(Technique.HEADER, HEADER_HEIGHT_METRES, 12.0, 20.0)
_BY_TECHNIQUE = {
    "Volley": replace(_KICKED, height=0.6),
    "Half Volley": replace(_KICKED, height=0.22),
    "Lob": replace(_KICKED, usual_speed=12.0),
    "Overhead Kick": _Manner(Technique.OVERHEAD, 1.5, 16.0, 26.0),
    "Diving Header": _Manner(Technique.DIVING_HEADER, 0.85, 13.0, 20.0),
    "Backheel": _Manner(Technique.BACKHEEL, FOOTBALL_RADIUS, 9.0, 15.0),
}
# Such as the chest, or a shoulder.
_BUNDLED = _Manner(Technique.HEADER, 1.3, 8.0, 14.0)
_CONTESTED_HEIGHT_METRES = 2.15
_HEIGHT_RANGE_METRES = 0.3
_KINDS = {"Penalty": PENALTY, "Free Kick": FREE_KICK}
_USUAL_END_HEIGHT_METRES = 0.5
# A duration that implies more than this multiple of the hardest speed, or less than this speed, is of something else.
_IMPLAUSIBLE_FACTOR = 1.25
_SLOWEST_SPEED = 3.0
_SHORTEST_FLIGHT_METRES = 0.8
_DEFLECTED_SPEED = 15.0
_DEFLECTED_SECONDS_PER_ROOT_METRE = 0.26
_FREE_KICK_CURL = 4.0
_CHALLENGE_METRES = 2.0
_CHALLENGER_LATE_SECONDS = 0.08
_KEEPER_IN_THE_WAY_METRES = 0.7
_KEEPER_REACH_METRES = 3.0
_KEEPER_SHIFT_METRES = 0.25
_LEAST_KEEPER_DEPTH_METRES = 0.07
_BEHIND_THE_STRIKE_METRES = 0.3
_NOTICED_SHIFT_METRES = 0.15


@dataclass(frozen=True)
class Staging:
    record: ShotRecord  # With no people yet.
    build_up: tuple[Kick, ...]
    flights: tuple[Kick, ...]  # That the shot may have, the likeliest first.
    keeper: Part
    parts: tuple[Part, ...]  # Of everyone else.
    moved: int  # How many of them had to make way.
    keepers_place: Floats  # As recorded. He may be stood a little aside.

    @property
    def kicks(self) -> tuple[Kick, ...]:
        return (*self.build_up, self.flights[0])


def staging_of(event: ShotEvent, frame: float) -> Staging:
    """`frame` is in seconds. Raises AvaError, whose text follows the name of the shot."""
    record, manner = event.record, _manner_of(event)
    side, start = -1.0 if record.body_part == "Left Foot" else 1.0, in_play(event.shooter.place, _height(event, manner))
    build_up, time = build_up_of(event, start, side, frame)
    played = next((kick for kick in build_up if kick.role == "passer"), None)
    keeper, passer, others = _sorted_out(event, start, played is not None)
    block = block_of(event, start, others)
    others = [one for one in others if not (block and one is block.blocker)]
    recorded = np.reshape([one.place for one in others], (-1, 3)) * (1 - UP)
    defends = np.array([not one.person.attacks for one in others], bool)
    in_wall = parts.wall_among(recorded, defends, start) & (record.kind == "Free Kick")
    flights = _flights(event, _course(event, start, manner, side, keeper.place, recorded, in_wall), block)
    flights = [replace(one, time=time, role="shooter", side=side, technique=manner.technique) for one in flights]
    shot, paths = flights[0], _paths(event, flights[0])
    stood = _keeper_shifted(keeper.place, paths[-1], event.outcome in SAVES)
    striker = start - unit(shot.aim - start) * _BEHIND_THE_STRIKE_METRES
    places = parts.made_way(recorded, paths, np.array([stood, striker, *([block.stands] if block else [])]))
    moved = int(np.count_nonzero(length(places - recorded) > _NOTICED_SHIFT_METRES))

    people, jumps = [one.person for one in others], _jumps(shot, places, defends, in_wall)
    if block:
        people, places = [*people, replace(block.blocker.person, role="blocker")], np.vstack([places, block.stands])
        jumps.append(None)
    velocity = parts.velocity_of_play([*build_up, shot]) * (record.kind not in _KINDS)
    shooter, own = event.shooter.person, [kick for kick in (*build_up, shot) if kick.role == "shooter"]
    cast = [parts.kicker_part(shooter, own, parts.reaction(shooter, shot, event.outcome))]
    if played and event.key_pass:
        person = event.key_pass.passer.person
        run = parts.run_after(played, passer.place, time) if passer else ()
        cast.append(parts.kicker_part(person, [played], (*run, *parts.reaction(person, shot, event.outcome, 1))))
    cast += parts.runner_parts(people, places, jumps, velocity, shot, event.outcome)
    keeping = Part(replace(keeper.person, role="keeper"), stood, (build_up or flights)[0].start)
    told = _described(event, build_up, block)
    return Staging(told, tuple(build_up), tuple(flights), keeping, tuple(cast), moved, keeper.place)


def _manner_of(event: ShotEvent) -> _Manner:
    record = event.record
    if record.kind in ("Penalty", "Free Kick", "Corner"):
        return _KICKED
    manner = _BY_TECHNIQUE.get(record.technique, _KICKED)
    if record.body_part == "Head" and manner.technique != Technique.DIVING_HEADER:
        return replace(_HEADED, height=_CONTESTED_HEIGHT_METRES) if event.is_contested else _HEADED
    return _BUNDLED if record.body_part == "Other" else manner


def _height(event: ShotEvent, manner: _Manner) -> float:
    """Of the ball as it is struck. Only some files record it, and it is kept to what the technique can reach."""
    recorded = float(event.shooter.place[2])
    if not recorded or manner.height <= FOOTBALL_RADIUS:
        return manner.height
    return float(
        np.clip(
            recorded,
            max(manner.height - _HEIGHT_RANGE_METRES, 2 * FOOTBALL_RADIUS),
            manner.height + _HEIGHT_RANGE_METRES,
        )
    )


def _sorted_out(event: ShotEvent, start: Floats, has_pass: bool) -> tuple[Player, Player | None, list[Player]]:
    """The keeper, the passer if the freeze frame has him, and the rest of it."""
    players = [one for one in event.players if not (one.key and one.key == event.shooter.key)]
    keeper = _keeper_in(event)
    key = event.key_pass.passer.key if event.key_pass and has_pass else ""
    passer = next((one for one in players if key and one.key == key), None)
    others = [one for one in players if one is not keeper and one is not passer]
    if keeper is None:
        kind = np.array([_KINDS.get(event.record.kind, OPEN_PLAY)])
        usual = np.append(place_for(start[None], np.array([GOAL_WIDTH]), kind)[0], 0.0)
        keeper = Player(usual, event.keeper)
    place = np.array([keeper.place[0], max(keeper.place[1], _LEAST_KEEPER_DEPTH_METRES), 0.0])
    return replace(keeper, place=place), passer, others


def _keeper_in(event: ShotEvent) -> Player | None:
    return next((one for one in event.players if one.person.position == "Goalkeeper" and not one.person.attacks), None)


def _course(
    event: ShotEvent, start: Floats, manner: _Manner, side: float, keeper: Floats, players: Floats, in_wall: Bools
) -> Course:
    record, end = event.record, event.end.copy()
    if not event.has_end_height:
        end[2] = FOOTBALL_RADIUS if event.outcome == WAYWARD else _USUAL_END_HEIGHT_METRES
    if event.outcome in (*SAVES, WAYWARD, OFF_TARGET) and length((end - start)[:2]) < _SHORTEST_FLIGHT_METRES:
        # So short a way has no direction that can be trusted.
        way = unit(
            (end - start + unit(keeper - start) * _SHORTEST_FLIGHT_METRES * (event.outcome in SAVES)) * (1 - UP)
            + np.array([1e-6, 0, 0])
        )
        end[:2] = (start + way * _SHORTEST_FLIGHT_METRES)[:2]
    curl = _FREE_KICK_CURL * side * (record.kind in ("Free Kick", "Corner"))
    return Course(
        event.outcome,
        start,
        end,
        _seconds(float(length(end - start)), event.duration, manner.usual_speed, manner.hardest_speed),
        _KINDS.get(record.kind, OPEN_PLAY),
        manner.hardest_speed,
        keeper,
        players,
        in_wall,
        curl if manner.technique == Technique.USUAL else None,
        record.technique == "Lob",
    )


def _seconds(distance: float, duration: float | None, usual_speed: float, hardest_speed: float) -> float:
    is_plausible = duration and _SLOWEST_SPEED < distance / duration < _IMPLAUSIBLE_FACTOR * hardest_speed
    return duration if duration and is_plausible else max(distance, FOOTBALL_RADIUS) / usual_speed


def _flights(event: ShotEvent, course: Course, block: Block | None) -> list[Kick]:
    if block is None:
        return flights_of(course)
    distance, whole = float(length((block.place - course.start)[:2])), float(length(course.end - course.start))
    manner = _manner_of(event)
    # A deflected shot's duration may end at the deflection, or with the shot.
    is_whole = event.outcome != BLOCKED and course.seconds == event.duration
    seconds = _seconds(distance, None if is_whole else event.duration, manner.usual_speed, manner.hardest_speed)
    blocked = replace(course, outcome=BLOCKED, end=block.place, seconds=seconds, usual_curl=None, heights=block.heights)
    firsts = [replace(one, block_distance=distance) for one in flights_of(replace(blocked, is_lob=False))]
    if event.outcome == BLOCKED:
        return firsts
    first = firsts[0]
    left = max(whole - distance, 1.0)
    seconds = _seconds(left, (course.seconds - seconds) * is_whole, _DEFLECTED_SPEED, first.speed)
    # It has no loft to set, so it must be fast enough to get there on a flat arc.
    seconds = min(seconds, _DEFLECTED_SECONDS_PER_ROOT_METRE * left**0.5)
    onward = replace(course, start=first.path()[-1], seconds=seconds, hardest=first.speed, usual_curl=None)
    return [
        replace(first, rebound=one.aim, rebound_speed=one.speed, kind=one.kind, cost=one.cost)
        for one in flights_of(replace(onward, may_loft=False, is_lob=False))
    ]


def _paths(event: ShotEvent, shot: Kick) -> list[Floats]:
    """That the ball was seen to take."""
    if np.isfinite(shot.block_distance):
        path = shot.path()
        return [path, np.array([path[-1], shot.rebound])] if shot.rebound_speed else [path]
    path = shot.path()
    is_before = length(path - shot.start) <= length(event.end - shot.start) + _KEEPER_SHIFT_METRES
    return [path[: max(int(is_before.sum()), 2)] if event.outcome in SAVES else path]


def _keeper_shifted(keeper: Floats, path: Floats, saves: bool) -> Floats:
    """A ball that he saved was within his reach, and any other did not go through his middle."""
    passing = nearest_points(path[None], keeper[None])[0, 0]
    aside = (keeper - passing) * (1 - UP) + TINY * np.cross(path[-1] - path[0], UP)
    is_hit = length(aside) < _KEEPER_IN_THE_WAY_METRES and passing[2] < PLAYER_HEIGHT_METRES
    way = -float(length(aside) > _KEEPER_REACH_METRES) if saves else float(is_hit)
    moved = keeper + unit(aside) * _KEEPER_SHIFT_METRES * way
    return np.maximum(moved, (-np.inf, _LEAST_KEEPER_DEPTH_METRES, 0.0))


def _jumps(shot: Kick, places: Floats, defends: Bools, in_wall: Bools) -> list[Cue | None]:
    """A wall's, and that of whoever challenges for a header."""
    distance = length((places - shot.start)[:, :2])
    jumps = [
        Cue("jump", shot.time + far / shot.speed) if jumps else None
        for far, jumps in zip(distance, in_wall, strict=True)
    ]
    near = np.where(defends, distance, np.inf)
    if shot.start[2] >= HEADER_HEIGHT_METRES and near.min(initial=np.inf) < _CHALLENGE_METRES:
        jumps[int(near.argmin())] = Cue("jump", shot.time + _CHALLENGER_LATE_SECONDS, shot.start)
    return jumps


def _described(event: ShotEvent, build_up: list[Kick], block: Block | None) -> ShotRecord:
    roles, has_keeper = {kick.role for kick in build_up}, _keeper_in(event) is not None
    recorded = {
        BALL_PLACES: True,
        "the pass": "passer" in roles,
        "the carry": "shooter" in roles,
        PLAYER_PLACES: bool(event.players),
        "the block" if event.outcome == BLOCKED else "the deflection": block is not None,
        "the outcome": True,
    }
    searched = {
        "the ball's speed and curl": True,
        "how the ball came": "" in roles,
        "the keeper's place": not has_keeper,
        "the keeper's sight and movement": True,
        "the players' runs": bool(event.players),
    }
    told = (tuple(phrase for phrase, holds in phrases.items() if holds) for phrases in (recorded, searched))
    return replace(event.record, recorded=next(told), searched=next(told))
