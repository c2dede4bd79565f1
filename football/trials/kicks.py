"""Kicks for trials: read from a file, or drawn as professionals place theirs."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints, select
from ...files.tables import Table, read_table
from ...simulation.physics.flight import FOOTBALL_RADIUS
from .. import launch
from ..goal_frame import GOAL_HEIGHT, GOAL_WIDTH
from ..keep_goal.briefing import OPEN_PLAY, PENALTY, RESTARTS
from ..pitch import PENALTY_DISTANCE

ROWS = 3
COLUMNS = 6
NEXT_TO_POST_METRES = 0.5
SPEEDS = (20.0, 28.0)
# From any further, the slowest of those would not carry to the top corner.
DRAWN_DISTANCES = (2.0, 25.0)
# Of 256 on-target kicks in World Cup shoot-outs: top, middle and bottom by left, centre and right.
_THIRDS = np.array([[22, 12, 14], [35, 18, 32], [58, 20, 45]])
# Two of every three kicks to a side go to the half of it that is nearer the post.
_PLACEMENT = _THIRDS.repeat(2, axis=1) * np.array([2 / 3, 1 / 3, 1 / 2, 1 / 2, 1 / 3, 2 / 3]) / _THIRDS.sum()
_OPEN_PLAY_RANGE_METRES = (6.0, 25.0)
# The usual speed at each end of the range.
_OPEN_PLAY_SPEEDS = (15.0, 25.0)
_SPEED_SPREAD = 3.0
_ANGLE_SPREAD_RADIANS = 0.45
_PLAYERS_SPEEDS = (12.0, 28.0)
# A model of a match's shots, which is fitted to no data. A third come from between each two of these distances.
MATCH_BAND_EDGES_METRES = (5.0, 12.0, 18.0, 28.0)
# At each of those: the slowest and the fastest shots; the least share of the way to its corner that a hurried one goes;
# and how much the heights lean to the ground.
_SLOWEST_MATCH_SPEEDS = (10.0, 14.0, 19.0, 19.0)
_FASTEST_MATCH_SPEEDS = (20.0, 26.0, 32.0, 32.0)
_LEAST_PLACED_SHARES = (0.6, 0.6, 1.0, 1.0)
_MATCH_HEIGHT_EXPONENTS = (1.6, 1.6, 1.2, 1.2)
_FARTHEST_METRES = 100.0
_CHECKED_AT_ONCE = 10_000


@dataclass(frozen=True)
class Kicks:
    """A row per kick, in metres. Sideways is measured from the middle of the goal, to the kicker's right."""

    y: Floats  # Where the ball's centre crosses the goal line.
    z: Floats  # And how high.
    speed: Floats  # At launch.
    distance: Floats  # Of the start, out from the goal line.
    offset: Floats  # Of the start, sideways.
    kind: Floats  # One of `briefing.RESTARTS`.

    @classmethod
    def penalties(cls, y: Floats, z: Floats, speed: Floats, distance: Floats) -> "Kicks":
        return cls(y, z, speed, distance, np.zeros(len(y)), np.full(len(y), PENALTY))

    def __len__(self) -> int:
        return len(self.y)

    @property
    def on_target(self) -> Bools:
        return (np.abs(self.y) < GOAL_WIDTH / 2) & (self.z < GOAL_HEIGHT)

    @property
    def row(self) -> Ints:
        """Thirds of the goal's height, from the top."""
        return ROWS - 1 - np.digitize(self.z, np.linspace(0, GOAL_HEIGHT, ROWS + 1)[1:-1])

    @property
    def column(self) -> Ints:
        """Sixths of the goal's width, from the kicker's left. A kick on a boundary counts as the nearer to a post."""
        outward = np.digitize(np.abs(self.y) + 1e-9, np.arange(1, COLUMNS // 2) * GOAL_WIDTH / COLUMNS)
        return np.where(self.y < 0, COLUMNS // 2 - 1 - outward, COLUMNS // 2 + outward)

    @property
    def side(self) -> Ints:
        """Thirds of the goal's width: -1, 0 or 1."""
        return self.column // 2 - 1

    @property
    def next_to_post(self) -> Bools:
        return np.abs(self.y) > GOAL_WIDTH / 2 - NEXT_TO_POST_METRES

    def in_world(self) -> launch.Kicks:
        """At a goal that stands at the origin and faces +Y, so that the kicker's right is -X."""
        zero = np.zeros(len(self))
        start = np.column_stack([-self.offset, self.distance, zero])
        return launch.Kicks.plain(start, np.column_stack([-self.y, zero, self.z]), self.speed)


def draw_kicks(count: int, seed: int, distances: tuple[float, float] = (PENALTY_DISTANCE, PENALTY_DISTANCE)) -> Kicks:
    """On target, from anywhere between two distances. More kicks with the same seed begin with the same ones."""
    keys = noise.combine(np.arange(count), seed)
    zone, across, up, speed, distance = noise.uniform(keys, "trial kicks", 0, 5).T
    row, column = np.divmod(np.digitize(zone, np.cumsum(_PLACEMENT)[:-1]), COLUMNS)
    # The whole ball passes inside the frame.
    half = GOAL_WIDTH / 2
    ys = np.linspace(-half, half, COLUMNS + 1).clip(FOOTBALL_RADIUS - half, half - FOOTBALL_RADIUS)
    zs = np.linspace(GOAL_HEIGHT, 0, ROWS + 1).clip(FOOTBALL_RADIUS, GOAL_HEIGHT - FOOTBALL_RADIUS)
    # Rounded as they are written, so that a file of them gives the same outcomes again.
    return Kicks.penalties(
        np.interp(column + across, np.arange(COLUMNS + 1), ys).round(2) + 0.0,
        np.interp(row + up, np.arange(ROWS + 1), zs).round(2),
        np.interp(speed, (0, 1), SPEEDS).round(1),
        np.interp(distance, (0, 1), distances).round(2),
    )


def draw_open_play(count: int, seed: int) -> Kicks:
    """On target, from 6 to 25 m: mostly low, anywhere across the goal, and harder from further out."""
    keys = noise.combine(np.arange(count), seed)
    distance, across, up = noise.uniform(keys, "open play", 0, 3).T
    angle, force = noise.normal(keys, "open play", 1, 2).clip(-2.0, 2.0).T
    distance, angle = np.interp(distance, (0, 1), _OPEN_PLAY_RANGE_METRES), _ANGLE_SPREAD_RADIANS * angle
    y = (2 * across - 1) * (GOAL_WIDTH / 2 - 2 * FOOTBALL_RADIUS)
    z = FOOTBALL_RADIUS + (GOAL_HEIGHT - 3 * FOOTBALL_RADIUS) * up**2
    speed = (np.interp(distance, _OPEN_PLAY_RANGE_METRES, _OPEN_PLAY_SPEEDS) + _SPEED_SPREAD * force).clip(
        *_PLAYERS_SPEEDS
    )
    return Kicks(y, z, speed, distance * np.cos(angle), distance * np.sin(angle), np.full(count, OPEN_PLAY))


def draw_match_shots(count: int, seed: int) -> Kicks:
    """On target, from 5 to 28 m: scuffed from close in, and from far out at 19 to 32 m/s and at any height."""
    keys, edges = noise.combine(np.arange(count), seed), MATCH_BAND_EDGES_METRES
    band, across, up, placed, force = noise.uniform(keys, "match shots", 0, 5).T
    angle = _ANGLE_SPREAD_RADIANS * noise.normal(keys, "match shots", 1)[:, 0].clip(-2.0, 2.0)
    distance = np.interp(band, np.linspace(0, 1, len(edges)), edges)
    slowest, fastest, least_placed, exponent = (
        np.interp(distance, edges, values)
        for values in (_SLOWEST_MATCH_SPEEDS, _FASTEST_MATCH_SPEEDS, _LEAST_PLACED_SHARES, _MATCH_HEIGHT_EXPONENTS)
    )
    y = (2 * across - 1) * (GOAL_WIDTH / 2 - 2 * FOOTBALL_RADIUS) * (1 - placed * (1 - least_placed))
    z = FOOTBALL_RADIUS + (GOAL_HEIGHT - 3 * FOOTBALL_RADIUS) * up**exponent
    speed = slowest + force * (fastest - slowest)
    return Kicks(y, z, speed, distance * np.cos(angle), distance * np.sin(angle), np.full(count, OPEN_PLAY))


def read_kicks(path: Path) -> tuple[Kicks, Table]:
    """The kicks in a CSV file, all of which are possible, and the file with all of its columns."""
    units = {"y": "m", "z": "m", "speed": "m/s", "distance": "m", "offset": "m"}
    table = read_table(path, list(units), ["kind"], optional=["distance", "offset", "kind"], units=units, keep_all=True)
    y, z, speed = (table.numbers[name] for name in ("y", "z", "speed"))
    distance = table.numbers.get("distance", np.full(len(y), PENALTY_DISTANCE))
    table.refuse(
        (distance < 1) | (distance > _FARTHEST_METRES), f"distance must be from 1 to {_FARTHEST_METRES:g} metres."
    )
    table.refuse(z < 0, "z is below the ground. Give the ball's height in metres.")
    table.refuse(
        np.maximum(np.abs(y), z) > _FARTHEST_METRES,
        f"the kick is aimed over {_FARTHEST_METRES:g} m from the middle of the goal. Give y and z in metres.",
    )
    offset = table.numbers.get("offset", np.zeros(len(y)))
    table.refuse(
        np.abs(offset) > _FARTHEST_METRES,
        f"offset must be within {_FARTHEST_METRES:g} metres of the middle of the goal.",
    )
    kind = np.array([_kind_of(cell) for cell in table.texts.get("kind", [""] * len(y))])
    table.refuse(~np.isin(kind, RESTARTS), f"kind must be one of {', '.join(RESTARTS)}, or empty for a penalty.")
    kicks = Kicks(y, z, speed, distance, offset, kind)
    if (fault := _first_impossible(kicks)) is not None:
        raise table.error(fault[0], f"the kick is impossible: {fault[1]}.")
    return kicks, table


def _kind_of(cell: str) -> str:
    """As people write it: "Free Kick", or "Open Play"."""
    return "_".join(cell.casefold().replace("-", " ").split()).removesuffix("_play") or PENALTY


def _first_impossible(kicks: Kicks) -> tuple[int, str] | None:
    """Its row, and the cause and the remedy."""
    for first in range(0, len(kicks), _CHECKED_AT_ONCE):
        some = select(kicks, slice(first, first + _CHECKED_AT_ONCE)).in_world()
        possible = launch.solve_launch(some).possible
        if not possible.all():
            row = int(possible.argmin())
            return first + row, launch.why_impossible(some, row)
    return None
