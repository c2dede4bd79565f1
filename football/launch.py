"""How to strike a ball so that it passes through a given point, despite gravity, drag and curve."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.geometry import GRAVITY, IDENTITY, TINY, UP, cross, length, limit_length, unit
from ..simulation.physics.flight import DRAG, FOOTBALL_RADIUS, INERTIA, ROLLING_RESISTANCE, accelerations, flights

FASTEST_SHOT = 60.0
_LONGEST_FLIGHT_SECONDS = 6.0
_INTEGRATION_STEPS = 64
_NEWTON_ITERATIONS = 16
_AIM_TOLERANCE_METRES = 1e-5
_FINITE_DIFFERENCE_STEP = 1e-4
_GROUND_TOLERANCE_METRES = 0.005
_TIMING_ITERATIONS = 8
# A steeper kick is given by its loft, since its speed would not tell which of two arcs is meant.
_LOFTED_RADIANS = np.radians(20)
_ROLLING_SPEEDS = np.geomspace(0.5, FASTEST_SHOT, 400)


@dataclass(frozen=True)
class Kicks:
    """What is asked for, a row per kick. Points are the ball's centre; one in the ground is lifted onto it."""

    start: Floats  # (n, 3)
    aim: Floats  # (n, 3)
    speed: Floats  # (n,) At launch.
    curl: Floats  # (n,) Turns a second; positive bends the flight to the kicker's left.
    topspin: Floats  # (n,) Turns a second; positive dips and negative floats.
    radius: Floats  # (n,)
    ground: Floats  # (n,) Its height.
    loft: Floats  # (n,) The launch angle, which then sets the speed; or NaN.

    @classmethod
    def plain(cls, start: Floats, aim: Floats, speed: Floats) -> "Kicks":
        """Footballs without spin, over ground at height 0."""
        zero = np.zeros(len(aim))
        return cls(
            np.broadcast_to(start, aim.shape),
            aim,
            zero + speed,
            zero,
            zero,
            zero + FOOTBALL_RADIUS,
            zero,
            zero + np.nan,
        )


@dataclass(frozen=True)
class Launch:
    start: Floats  # (n, 3)
    aim: Floats  # (n, 3)
    velocity: Floats  # (n, 3)
    spin: Floats  # (n, 3)
    ground: Floats  # (n,)
    flight_time: Floats  # (n,) Until it is at the aim.
    arrival: Floats  # (n, 3) Its velocity there.
    possible: Bools  # (n,) Where false, the rest means nothing.


def solve_launch(kicks: Kicks) -> Launch:
    """With no loft, the flatter of the two arcs. Without spin too, a kick from the ground to the ground rolls."""
    lowest = kicks.ground + kicks.radius
    start, aim = (
        np.column_stack([point[:, :2], np.maximum(point[:, 2], lowest)]) for point in (kicks.start, kicks.aim)
    )
    way, speed = aim - start, np.clip(kicks.speed, 0.01, FASTEST_SHOT)
    left = unit(cross(UP, way))
    spin = 2 * np.pi * (kicks.curl[:, None] * UP + kicks.topspin[:, None] * left)
    grounded = np.maximum(start[:, 2], aim[:, 2]) < lowest + _GROUND_TOLERANCE_METRES
    lofted = np.isfinite(kicks.loft) & ~(grounded & (kicks.loft == 0))
    rolls = grounded & ~spin.any(axis=1) & ~lofted
    slope = np.tan(np.nan_to_num(kicks.loft))

    def launches(rows: Ints, unknowns: Floats) -> tuple[Floats, Floats]:
        """Velocity and flight time. The unknowns are their product or, with a loft, its level part and the time."""
        level = length(unknowns[:, :2])
        whole = np.column_stack([unknowns[:, :2], np.where(lofted[rows], slope[rows] * level, unknowns[:, 2])])
        time = np.where(lofted[rows], unknowns[:, 2], length(whole) / speed[rows])
        time = np.clip(time, TINY, _LONGEST_FLIGHT_SECONDS)
        return np.where(lofted[rows, None], whole / time[:, None], unit(whole) * speed[rows, None]), time

    drop = slope * length(way[:, :2]) - way[:, 2]
    guess = np.column_stack([way[:, :2], np.where(lofted, np.sqrt(2 * np.maximum(drop, TINY) / GRAVITY), way[:, 2])])
    unknowns, possible, dip, arrival = _find_arcs(np.flatnonzero(~rolls), guess, way, launches, spin, kicks.radius)
    velocity, flight_time = launches(np.arange(len(way)), unknowns)
    possible &= dip > lowest - start[:, 2] - _GROUND_TOLERANCE_METRES

    along = unit(way * (1 - UP))[rolls]
    flight_time[rolls], slowed = _roll(length(way[rolls]), speed[rolls])
    velocity[rolls], arrival[rolls], possible[rolls] = along * speed[rolls, None], along * slowed[:, None], slowed > 0
    spin[rolls] = (left * (speed / kicks.radius)[:, None])[rolls]
    possible &= np.where(lofted, length(velocity) <= FASTEST_SHOT, speed == kicks.speed) & (length(way) > kicks.radius)
    return Launch(start, aim, velocity, spin, kicks.ground, flight_time, arrival, possible)


def timed_kicks(start: Floats, aim: Floats, seconds: Floats, curl: Floats, rolls: Bools) -> tuple[Kicks, Launch]:
    """Footballs that get to their aims in those times. One that `rolls` is early if it would otherwise stop short.

    The launch is rough, and `solve_launch` has the last word.
    """
    kicks, way = Kicks.plain(start, aim, 0 * seconds), aim - start
    velocity, spin = way / seconds[:, None] + GRAVITY / 2 * seconds[:, None] * UP, 2 * np.pi * curl[:, None] * UP
    for _ in range(0 if rolls.all() else _TIMING_ITERATIONS):
        miss = way - flights(velocity, seconds, spin, kicks.radius, _INTEGRATION_STEPS)[0]
        velocity = velocity + miss * ((1 + DRAG * length(way)) / seconds)[:, None]
    speed = length(velocity)
    for row in np.flatnonzero(rolls):
        times, left = _roll(length(way[row]) + 0 * _ROLLING_SPEEDS, _ROLLING_SPEEDS)
        speed[row] = np.interp(-seconds[row], -times[left > 0], _ROLLING_SPEEDS[left > 0])
    velocity[rolls] = (unit(way * (1 - UP)) * speed[:, None])[rolls]
    launch = Launch(kicks.start, aim, velocity, spin, kicks.ground, seconds, velocity, speed <= FASTEST_SHOT)
    return aimed_along(replace(kicks, speed=speed, curl=curl), launch, aim), launch


def aimed_along(kicks: Kicks, launch: Launch, aim: Floats) -> Kicks:
    """The same flights, by other points on them. One from the ground to the ground needs its loft, or it rolls."""
    loft = np.arctan2(launch.velocity[:, 2], length(launch.velocity[:, :2]))
    grounded = np.maximum(kicks.start[:, 2], aim[:, 2]) < kicks.ground + kicks.radius + _GROUND_TOLERANCE_METRES
    return replace(kicks, aim=aim, loft=np.where(loft > _LOFTED_RADIANS * ~grounded, loft, np.nan))


def paths_of(launch: Launch, radius: Floats, seconds: Floats) -> Floats:
    """(n, steps + 1, 3) Each ball at even steps through its `seconds`. One that is not rolled goes into the ground."""
    step, velocity, places = (seconds / _INTEGRATION_STEPS)[:, None], launch.velocity, [launch.start]
    rolls = (launch.velocity[:, 2] == 0) & (launch.arrival[:, 2] == 0)

    def change(velocity: Floats) -> Floats:
        slowing = DRAG / (1 + INERTIA) * length(velocity) ** 2 + ROLLING_RESISTANCE
        rolling = -unit(velocity) * np.minimum(slowing[:, None], length(velocity)[:, None] / step)
        return np.where(rolls[:, None], rolling, accelerations(velocity, launch.spin, radius)) * step

    for _ in range(_INTEGRATION_STEPS):
        midway = velocity + change(velocity) / 2
        places.append(places[-1] + midway * step)
        velocity = velocity + change(midway)
    return np.stack(places, axis=1)


def why_impossible(kicks: Kicks, row: int) -> str:
    """The cause and the remedy, for a kick that `solve_launch` refused."""
    speed = kicks.speed[row]
    if not 0 < speed <= FASTEST_SHOT:
        return f"its speed must be above 0 and at most {FASTEST_SHOT:g} m/s"
    if length(kicks.aim[row] - kicks.start[row]) <= 2 * kicks.radius[row]:
        return "its aim is at its start. Move them apart"
    if np.isfinite(loft := kicks.loft[row]) and loft:
        return (
            f"with a loft of {np.degrees(loft):.0f} degrees no kick meets its aim. Try {'less' if loft > 1 else 'more'}"
        )
    speeds = np.arange(1.0, FASTEST_SHOT + 1)
    same = {name: np.repeat(values[row : row + 1], len(speeds), axis=0) for name, values in vars(kicks).items()}
    working = speeds[solve_launch(Kicks(**{**same, "speed": speeds})).possible]
    if not len(working):
        return "no kick carries the ball to its aim. Bring the aim nearer, or use less spin"
    if speed < working[0]:
        return f"at {speed:g} m/s the ball falls short of its aim. Use at least {working[0]:g} m/s"
    return "with so much backspin the ball would have to start into the ground. Use less, or raise the aim"


def _roll(distance: Floats, speed: Floats) -> tuple[Floats, Floats]:
    """The time to roll `distance` under dv/dt = -(drag v^2 + resistance), and its speed there; 0 if it falls short."""
    drag = DRAG / (1 + INERTIA)
    balance = np.sqrt(ROLLING_RESISTANCE / drag)
    squared = (speed**2 + balance**2) * np.exp(-2 * drag * distance) - balance**2
    left = np.sqrt(np.maximum(squared, 0.0))
    return (np.arctan(speed / balance) - np.arctan(left / balance)) / (drag * balance), left


def _find_arcs(
    rows: Ints,
    unknowns: Floats,
    target: Floats,
    launches: Callable[[Ints, Floats], tuple[Floats, Floats]],
    spin: Floats,
    radius: Floats,
) -> tuple[Floats, Bools, Floats, Floats]:
    """Newton's method, for `rows`. Gives the unknowns, whether each arrives, its least height and last velocity."""
    arrives, dip, arrival = np.zeros(len(target), bool), np.zeros(len(target)), np.zeros_like(target)
    nudges = np.vstack([np.zeros(3), _FINITE_DIFFERENCE_STEP * IDENTITY])
    for _ in range(_NEWTON_ITERATIONS):
        if not len(rows := rows[~arrives[rows]]):
            break
        each, tried = rows.repeat(len(nudges)), (unknowns[rows, None] + nudges).reshape(-1, 3)
        end, lowest, velocity = flights(*launches(each, tried), spin[each], radius[each], _INTEGRATION_STEPS)
        end = end.reshape(-1, len(nudges), 3)
        miss = target[rows] - end[:, 0]
        arrives[rows], dip[rows] = length(miss) < _AIM_TOLERANCE_METRES, lowest[:: len(nudges)]
        arrival[rows] = velocity[:: len(nudges)]
        slope = (end[:, 1:] - end[:, :1]).swapaxes(1, 2) / _FINITE_DIFFERENCE_STEP
        step = limit_length((np.linalg.pinv(slope) @ miss[..., None])[..., 0], length(target[rows]))
        unknowns[rows] += step * ~arrives[rows, None]
    return unknowns, arrives, dip, arrival
