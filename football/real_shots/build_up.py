"""How the ball gets to the shot: a pass, a dribble, or a loose ball that drops."""

import math
from dataclasses import replace

import numpy as np

from ...basics.arrays import Floats, select
from ...basics.errors import AvaError
from ...basics.geometry import GRAVITY, UP, length, unit
from ...motion.requests.kinds import Technique
from ...simulation.physics.flight import FOOTBALL_RADIUS, ROLLING_RESISTANCE
from ..launch import solve_launch, timed_kicks
from ..shot_events import Pass, ShotEvent
from .kick import HARDEST_SPEED, Kick

HEADER_HEIGHT_METRES = 1.85
_LEAST_DEPTH_METRES = 0.4  # From the goal line, so that a corner clears the near post.
_FIRST_KICK_SECONDS = 2.5
_FIRST_TOUCH_SECONDS = 1.2
_HARDEST_PASS_SPEED = 29.5
_USUAL_PASS_SPEED = 13.0
_LONGEST_PASS_SECONDS = 4.5
_LEAST_PASS_SECONDS = 0.25
_LEAST_PASS_METRES = 1.0
_LEAST_HIGH_PASS_RISE_METRES = 1.0
_ROLLING_SHARE = 0.85  # Of the time in which it would only just get there.
_SLOWING_FACTOR = 1.06
_MOST_SLOWINGS = 24
# A pass that ends nearer than this to the shot is struck as it comes.
_LEAST_CARRY_METRES = 0.45
_FIRST_TIME_METRES = 2.0
_DRIBBLING_SPEEDS = (1.3, 3.5, 5.5)  # The slowest, the usual and the fastest.
_BETWEEN_TOUCHES_SECONDS = 1.25
_LEAST_TOUCH_SECONDS = 0.75
_SETTING_UP_METRES = 2.6
_SETTING_UP_SPEED = 3.1
_FLICK_SECONDS = 0.9
_FLICK_METRES = 1.5
# For a ball that is met higher than this, he needs time to get set under it.
_HIGH_FLICK_METRES = 0.7
_HIGH_FLICK_SECONDS = 1.5
_LOOSE_BALL_SECONDS = 1.7
_LOOSE_BALL_METRES = 5.0
_LOOSE_BALL_HEIGHT_METRES = 1.5


def in_play(place: Floats, height: float = FOOTBALL_RADIUS) -> Floats:
    return np.array([place[0], max(place[1], _LEAST_DEPTH_METRES), height])


def build_up_of(event: ShotEvent, strike: Floats, side: float, frame: float) -> tuple[list[Kick], float]:
    """The kicks before a shot from `strike`, and its time. Each is on a whole `frame`, which is in seconds."""
    played, carry, kicks = event.key_pass, event.carry, []
    if event.record.kind in ("Penalty", "Free Kick", "Corner"):
        played = carry = None
    received = in_play(played.end) if played and played.end is not None else in_play(carry.start) if carry else strike
    is_direct = event.is_first_time or (strike[2] > FOOTBALL_RADIUS and carry is None)
    if length((received - strike)[:2]) < (_FIRST_TIME_METRES if is_direct else _LEAST_CARRY_METRES):
        received = strike
    if played and length((in_play(played.passer.place) - received)[:2]) > _LEAST_PASS_METRES:
        kicks = _pass(played, received, frame)
    elif received is strike and strike[2] > FOOTBALL_RADIUS:
        kicks = [_loose_ball(strike, -strike, frame)]
    first = _whole(_FIRST_KICK_SECONDS if received is strike else _FIRST_TOUCH_SECONDS, frame)
    time = kicks[-1].time + kicks[-1].flight_time if kicks else first
    if received is not strike:
        waited = played.lead - (played.duration or 0.0) if played and played.lead else None
        for touch in _dribble(received, strike, (carry and carry.duration) or waited, frame):
            kicks.append(replace(touch, time=time, role="shooter", side=side))
            time += touch.flight_time
    return kicks, time


def _pass(played: Pass, aim: Floats, frame: float) -> list[Kick]:
    is_headed = played.body_part == "Head"
    start = in_play(played.passer.place, HEADER_HEIGHT_METRES if is_headed else FOOTBALL_RADIUS)
    seconds = played.duration or float(length(aim - start)) / _USUAL_PASS_SPEED
    if played.height == "High Pass":
        seconds = max(seconds, math.sqrt(8 * _LEAST_HIGH_PASS_RISE_METRES / GRAVITY))
    kick = _timed(start, aim, seconds, played.height not in ("High Pass", "Low Pass"), frame)
    kick = replace(kick, role="passer", side=-1.0 if played.body_part == "Left Foot" else 1.0)
    if is_headed:
        loose = _loose_ball(start, aim - start, frame)
        return [loose, replace(kick, time=loose.flight_time, technique=Technique.HEADER)]
    return [replace(kick, time=_whole(_FIRST_KICK_SECONDS, frame))]


def _loose_ball(aim: Floats, toward: Floats, frame: float) -> Kick:
    """The data does not say how it came, so it is already in the air, from the side that is `toward`."""
    start = in_play(aim + unit(toward * (1 - UP)) * _LOOSE_BALL_METRES, _LOOSE_BALL_HEIGHT_METRES)
    return _timed(start, aim, _LOOSE_BALL_SECONDS, False, frame)


def _dribble(start: Floats, strike: Floats, seconds: float | None, frame: float) -> list[Kick]:
    """For a shot in the air, the last touch flicks the ball up."""
    way, (slowest, usual, fastest) = (strike - start) * (1 - UP), _DRIBBLING_SPEEDS
    distance, flick = float(length(way)), []
    if strike[2] > FOOTBALL_RADIUS:
        left = distance if distance < 2 * _FLICK_METRES else _FLICK_METRES
        hang = _HIGH_FLICK_SECONDS if strike[2] > _HIGH_FLICK_METRES else _FLICK_SECONDS
        flick = [_timed(start + unit(way) * (distance - left), strike, hang, False, frame)]
        way, distance, seconds = way * (1 - left / distance), distance - left, seconds and seconds - hang
    if not distance:
        return flick
    fastest = fastest if distance > 2 * _SETTING_UP_METRES else usual
    seconds = float(np.clip(seconds or distance / usual, distance / fastest, distance / slowest))
    if distance > _SETTING_UP_SPEED * seconds and distance > 2 * _SETTING_UP_METRES:
        # He slows as he strikes, so the last touch must be soft, or the ball would roll out from under him.
        last = start + way - unit(way) * _SETTING_UP_METRES
        soft = _SETTING_UP_METRES / _SETTING_UP_SPEED
        seconds = max(seconds - soft, (distance - _SETTING_UP_METRES) / fastest)
        return [*_touches(start, last, seconds, frame), *_touches(last, start + way, soft, frame), *flick]
    return _touches(start, start + way, seconds, frame) + flick


def _touches(start: Floats, end: Floats, seconds: float, frame: float) -> list[Kick]:
    count = max(round(seconds / _BETWEEN_TOUCHES_SECONDS), 1)
    places = np.linspace(start, end, count + 1)
    touch = _timed(start, places[1], max(seconds / count, _LEAST_TOUCH_SECONDS), True, frame)
    return [replace(touch, start=places[one], aim=places[one + 1]) for one in range(count)]


def _timed(start: Floats, aim: Floats, seconds: float, is_low: bool, frame: float) -> Kick:
    """It takes a whole number of frames, and longer than asked if nobody could kick it so hard."""
    rolls, distance = is_low and max(start[2], aim[2]) <= FOOTBALL_RADIUS, float(length(aim - start))
    longest = _ROLLING_SHARE * math.sqrt(2 * distance / ROLLING_RESISTANCE) if rolls else _LONGEST_PASS_SECONDS
    seconds = max(min(seconds, longest), _LEAST_PASS_SECONDS, distance / _HARDEST_PASS_SPEED)
    times = np.rint(seconds * _SLOWING_FACTOR ** np.arange(_MOST_SLOWINGS) / frame) * frame
    kicks, _ = timed_kicks(start, np.tile(aim, (len(times), 1)), times, 0 * times, np.full(len(times), rolls))
    row = (
        int(np.argmax(kicks.speed < _HARDEST_PASS_SPEED))
        if kicks.speed.min() < _HARDEST_PASS_SPEED
        else int(kicks.speed.argmin())
    )
    if not solve_launch(select(kicks, np.array([row]))).possible[0] or kicks.speed[row] > HARDEST_SPEED:
        raise AvaError(f"has a pass of {distance:.1f} m that no ball can make")
    return Kick.of(kicks, row, times[row])


def _whole(seconds: float, frame: float) -> float:
    return round(seconds / frame) * frame
