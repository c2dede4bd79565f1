"""What each person does: where he starts, his run into his place, any jump, and how he takes the outcome."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import TINY, UP, length, limit_length, turned_by, unit
from ...motion.requests.kinds import Technique
from ..goal_frame import GOAL_WIDTH
from ..shot_record import GOAL, POST, SAVES, Person
from .flights import PLAYER_HEIGHT_METRES
from .kick import Kick, nearest_points

_CLEARANCE_METRES = 0.45  # From the ball's way.
_APART_METRES = 0.55  # Between two people.
_SPREADING_PASSES = 12
_WALL_METRES = (6.5, 12.0)  # From the ball.
_WALL_HALF_WIDTH_METRES = 3.0
_RUN_UP_METRES = 5.2
_RUN_UP_RADIANS = np.radians(24)
_HEADER_RUN_METRES = 3.0
_BACK_TO_GOAL_RUN_METRES = 1.5
_JOGGING_SPEED = 2.4
_RECEIVING_SPEED = 4.2
_SPRINTING_SPEED = 6.0
_LONGEST_RUN_METRES = 30.0
_SETTLING_RUN_METRES = 1.5
_SETTLED_SECONDS = 0.9  # Before a jump or a block, he is in his place.
_RUNNING_ON_SECONDS = 1.25  # After a pass.
_RUN_ON_METRES = 1.3
_BEHIND_THE_LINE_METRES = 2.0
_WIDEST_METRES = 41.0
_ALONE_METRES = 2.5  # With nobody nearer, his run is his own, and need not be parallel to theirs.
_MOST_SWERVE_RADIANS = np.radians(25)
_MOST_PACE_SHARE = 0.35  # By which he is slower than the play.
_REACTING_SECONDS = (0.35, 0.9)  # After the slowest flight that is likely.
# After the shot: by when a kicker or a jumper stands again, and one who has gone to ground.
_RUN_OUT_SECONDS = 1.35
_UP_AGAIN_SECONDS = 2.6
_SLOW_FLIGHT_FACTOR = 1.5
_NEAR_THE_PLAY_METRES = 25.0
# Successive multiples of it are spread evenly, so neighbours differ.
_GOLDEN_SHARE = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class Cue:
    """A beat. A run faces the ball, if it is slow enough."""

    kind: str
    time: float
    place: Floats | None = None


@dataclass(frozen=True)
class Part:
    person: Person
    start: Floats
    faces: Floats
    cues: tuple[Cue, ...] = ()


def wall_among(places: Floats, defends: Bools, ball: Floats) -> Bools:
    way, line = (places - ball) * (1 - UP), unit(-ball * (1 - UP))
    is_far_enough = (way @ line > _WALL_METRES[0]) & (way @ line < _WALL_METRES[1])
    return defends & is_far_enough & (np.abs(way @ np.cross(line, UP)) < _WALL_HALF_WIDTH_METRES)


def made_way(places: Floats, paths: list[Floats], fixed: Floats) -> Floats:
    """The ball did get through, and nobody stood inside another, whatever a freeze frame says."""
    for _ in range(_SPREADING_PASSES):
        for path in paths:
            passing = nearest_points(path[None], places)[0]
            aside = (places - passing) * (1 - UP) + TINY * np.cross(path[-1] - path[0], UP)
            is_hit = (length(aside) < _CLEARANCE_METRES) & (passing[:, 2] < PLAYER_HEIGHT_METRES)
            places = places + is_hit[:, None] * (unit(aside) * _CLEARANCE_METRES - aside)
        everyone = np.vstack([places, fixed]) * (1 - UP)
        everyone[:, 0] += TINY * np.arange(len(everyone))
        away = everyone[: len(places), None] - everyone
        overlap = np.maximum(_APART_METRES - length(away), 0.0) * (1 - np.eye(len(places), len(everyone)))
        overlap[:, : len(places)] /= 2
        places = places + (unit(away) * overlap[..., None]).sum(axis=1)
    return places


def kicker_part(person: Person, kicks: list[Kick], cues: tuple[Cue, ...] = ()) -> Part:
    """`kicks` are his own. He comes at the first from behind."""
    kick = kicks[0]
    back, far = -unit((kick.aim - kick.start) * (1 - UP)), _RUN_UP_METRES
    if len(kicks) > 1:
        far = min(float(length(kick.aim - kick.start)) / kick.flight_time, _RECEIVING_SPEED) * kick.time
    elif kick.technique in (Technique.OVERHEAD, Technique.BACKHEEL):
        back, far = -back, _BACK_TO_GOAL_RUN_METRES
    elif kick.technique in (Technique.HEADER, Technique.DIVING_HEADER):
        far = _HEADER_RUN_METRES * min(kick.time / 2, 2.0)
    else:
        back, far = turned_by(back, np.array(-_RUN_UP_RADIANS * kick.side)), far * min(kick.time / 2.5, 1.5)
    return Part(person, _on_the_grass((kick.start + back * far) * (1 - UP), _BEHIND_THE_LINE_METRES), kick.start, cues)


def run_after(played: Kick, place: Floats, time: float) -> tuple[Cue, ...]:
    """The passer's, toward where the freeze frame has him."""
    spare = time - played.time - _RUNNING_ON_SECONDS
    ends = (played.start + unit((played.aim - played.start) * (1 - UP)) * _RUN_ON_METRES) * (1 - UP)
    reach = _SPRINTING_SPEED * spare * min(spare / 2, 0.8)
    return (Cue("run_to", time, ends + limit_length(place - ends, reach)),) if spare > 0 else ()


def velocity_of_play(kicks: list[Kick]) -> Floats:
    """People keep up with a dribble, and otherwise drift toward the goal."""
    touches, shot = [kick for kick in kicks if kick.role == "shooter"], kicks[-1]
    if len(touches) > 1:
        return (shot.start - touches[0].start) * (1 - UP) / (shot.time - touches[0].time / 2)
    return unit(-shot.start * (1 - UP) - (0.0, _WALL_METRES[0], 0.0)) * _JOGGING_SPEED


def runner_parts(
    people: list[Person], places: Floats, jumps: list[Cue | None], velocity: Floats, shot: Kick, outcome: str
) -> list[Part]:
    """Each is at his place as the shot is struck. A blocker, or one who jumps, gets there sooner."""
    parts, crowd = [], np.vstack([places, shot.start * (1 - UP)])
    for row, (person, place, jump) in enumerate(zip(people, places, jumps, strict=True)):
        run, time, draw = limit_length(velocity * shot.time, _LONGEST_RUN_METRES), shot.time, _draw(row)
        if np.sort(length(crowd - place))[1] > _ALONE_METRES:
            run = turned_by(run, np.array(_MOST_SWERVE_RADIANS * (2 * draw - 1))) * (
                1 - _MOST_PACE_SHARE * _draw(3 * row)
            )
        if jump or person.role == "blocker":
            run, time = limit_length(run, _SETTLING_RUN_METRES), time - _SETTLED_SECONDS
        cues = [Cue("run_to", time, place)] * bool(run.any()) + ([jump] if jump else [])
        is_near = length(place) < _NEAR_THE_PLAY_METRES
        parts.append(
            Part(
                person,
                _on_the_grass(place - run, max(-place[1], 0.0)),
                shot.start,
                (*cues, *reaction(person, shot, outcome, row) * bool(is_near)),
            )
        )
    return parts


def reaction(person: Person, shot: Kick, outcome: str, row: int = 0) -> tuple[Cue, ...]:
    time = shot.time + _SLOW_FLIGHT_FACTOR * shot.flight_time + float(np.interp(_draw(row), (0, 1), _REACTING_SECONDS))
    is_down = person.role == "shooter" and shot.technique in (Technique.OVERHEAD, Technique.DIVING_HEADER)
    time = max(time, shot.time + (_UP_AGAIN_SECONDS if is_down else _RUN_OUT_SECONDS + _draw(row) / 2))
    if outcome == GOAL:
        return (Cue("cheer" if person.attacks else "despair", time),)
    is_sorry = person.role == "shooter" or (person.attacks and outcome in (*SAVES, POST) and row % 2 == 0)
    return (Cue("despair", time),) * is_sorry


def _on_the_grass(place: Floats, behind_the_line: float) -> Floats:
    """And never in the net."""
    least = -behind_the_line if abs(place[0]) > GOAL_WIDTH else _CLEARANCE_METRES
    return np.array([np.clip(place[0], -_WIDEST_METRES, _WIDEST_METRES), max(place[1], least), 0.0])


def _draw(number: int) -> float:
    return (number + 1) * _GOLDEN_SHARE % 1
