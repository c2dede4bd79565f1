"""How to strike a ball so that it passes through a given point, despite gravity, drag and curve."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.geometry import IDENTITY, TINY, UP, cross, length, limit_length, unit
from ..simulation.world.flight import DRAG, FOOTBALL_RADIUS, INERTIA, ROLLING_RESISTANCE, acceleration

FASTEST_SHOT = 60.0
_LONGEST_FLIGHT = 6.0
_STEPS, _ITERATIONS = 64, 12
# In metres: a miss that counts as a hit, the step of the finite differences, and a height that counts as the ground.
_CLOSE_ENOUGH, _NUDGE, _ON_THE_GROUND = 1e-5, 1e-4, 0.005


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

    @classmethod
    def plain(cls, start: Floats, aim: Floats, speed: Floats) -> "Kicks":
        """Footballs without spin, over ground at height 0."""
        zero = np.zeros(len(aim))
        return cls(np.broadcast_to(start, aim.shape), aim, zero + speed, zero, zero, zero + FOOTBALL_RADIUS, zero)


@dataclass(frozen=True)
class Launch:
    start: Floats  # (n, 3)
    aim: Floats  # (n, 3)
    velocity: Floats  # (n, 3)
    spin: Floats  # (n, 3)
    ground: Floats  # (n,)
    flight_time: Floats  # (n,) Until it is at the aim.
    possible: Bools  # (n,) Where false, the rest means nothing.


def solve_launch(kicks: Kicks) -> Launch:
    """The flatter of the two arcs. Without spin, a kick from the ground to the ground rolls."""
    lowest = kicks.ground + kicks.radius
    start, aim = (
        np.column_stack([point[:, :2], np.maximum(point[:, 2], lowest)]) for point in (kicks.start, kicks.aim)
    )
    speed = np.clip(kicks.speed, 0.01, FASTEST_SHOT)
    left = unit(cross(UP, aim - start))
    spin = 2 * np.pi * (kicks.curl[:, None] * UP + kicks.topspin[:, None] * left)
    rolls = (np.maximum(start[:, 2], aim[:, 2]) < lowest + _ON_THE_GROUND) & ~spin.any(axis=1)

    way, possible, flight_time = aim - start, np.zeros(len(aim), bool), np.zeros(len(aim))
    flight_time[rolls], possible[rolls] = _roll(length(way[rolls]), speed[rolls])
    way[rolls, 2] = 0.0
    spin[rolls] = (left * (speed / kicks.radius)[:, None])[rolls]
    flies = ~rolls
    way[flies], arrives, dip = _find_arc(way[flies], speed[flies], spin[flies], kicks.radius[flies])
    flight_time[flies] = length(way[flies]) / speed[flies]
    possible[flies] = arrives & (dip > (lowest - start[:, 2])[flies] - _ON_THE_GROUND)
    possible &= (speed == kicks.speed) & (length(aim - start) > kicks.radius)
    return Launch(start, aim, unit(way) * speed[:, None], spin, kicks.ground, flight_time, possible)


def why_impossible(kicks: Kicks, row: int) -> str:
    """The cause and the remedy, for a kick that `solve_launch` refused."""
    speed = kicks.speed[row]
    if not 0 < speed <= FASTEST_SHOT:
        return f"its speed must be above 0 and at most {FASTEST_SHOT:g} m/s"
    if length(kicks.aim[row] - kicks.start[row]) <= 2 * kicks.radius[row]:
        return "its aim is at its start. Move them apart"
    speeds = np.arange(1.0, FASTEST_SHOT + 1)
    same = {name: np.repeat(values[row : row + 1], len(speeds), axis=0) for name, values in vars(kicks).items()}
    working = speeds[solve_launch(Kicks(**{**same, "speed": speeds})).possible]
    if not len(working):
        return "no kick carries the ball to its aim. Bring the aim nearer, or use less spin"
    if speed < working[0]:
        return f"at {speed:g} m/s the ball falls short of its aim. Use at least {working[0]:g} m/s"
    return "with so much backspin the ball would have to start into the ground. Use less, or raise the aim"


def _roll(distance: Floats, speed: Floats) -> tuple[Floats, Bools]:
    """The time to roll `distance` under dv/dt = -(drag v^2 + resistance), and whether it gets there."""
    drag = DRAG / (1 + INERTIA)
    balance = np.sqrt(ROLLING_RESISTANCE / drag)
    squared = (speed**2 + balance**2) * np.exp(-2 * drag * distance) - balance**2
    slowed = np.arctan(speed / balance) - np.arctan(np.sqrt(np.maximum(squared, 0.0)) / balance)
    return slowed / (drag * balance), squared > 0


def _find_arc(target: Floats, speed: Floats, spin: Floats, radius: Floats) -> tuple[Floats, Bools, Floats]:
    """Newton's method on launch velocity times flight time. Gives that, whether it arrives, and the lowest height."""
    way, arrives, dip = target.copy(), np.zeros(len(target), bool), np.zeros(len(target))
    nudges = np.vstack([np.zeros(3), _NUDGE * IDENTITY])
    for _ in range(_ITERATIONS):
        rows = np.flatnonzero(~arrives)
        if not len(rows):
            break
        each = rows.repeat(len(nudges))
        end, lowest = _fly((way[rows, None] + nudges).reshape(-1, 3), speed[each], spin[each], radius[each])
        end = end.reshape(-1, len(nudges), 3)
        miss = target[rows] - end[:, 0]
        arrives[rows], dip[rows] = length(miss) < _CLOSE_ENOUGH, lowest[:: len(nudges)]
        slope = (end[:, 1:] - end[:, :1]).swapaxes(1, 2) / _NUDGE
        step = limit_length((np.linalg.pinv(slope) @ miss[..., None])[..., 0], length(target[rows]))
        way[rows] += step * ~arrives[rows, None]
    return way, arrives, dip


def _fly(way: Floats, speed: Floats, spin: Floats, radius: Floats) -> tuple[Floats, Floats]:
    """Where a ball struck along `way` is once `way` would be covered at launch speed, and its lowest height."""
    step = (np.clip(length(way) / speed, TINY, _LONGEST_FLIGHT) / _STEPS)[:, None]
    position, velocity = np.zeros_like(way), unit(way) * speed[:, None]
    lowest = position[:, 2].copy()
    for _ in range(_STEPS):
        midway = velocity + acceleration(velocity, spin, radius) * step / 2
        position += midway * step
        velocity += acceleration(midway, spin, radius) * step
        lowest = np.minimum(lowest, position[:, 2])
    return position, lowest
