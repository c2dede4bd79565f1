"""The moves that a keeper can be asked for: the balls that may bring each out, and how it is known to have come.

Lengths and speeds are for an adult. Left and right are the keeper's own.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..basics import noise
from ..basics.arrays import Floats, Ints, columns
from ..basics.errors import AvaError
from ..basics.geometry import rotate
from ..motion.body.build import Build
from ..motion.body.skeleton import Body
from ..simulation.physics.contact import HAND_PARTS
from .keep_goal.briefing import OPEN_PLAY, Goals
from .keep_goal.positioning import place_for
from .launch import Kicks
from .referee import Outcome
from .rehearsal import Saves

Range = tuple[float, float]
_ANY: Range = (-np.inf, np.inf)
_SIDES = {"left": -1.0, "right": 1.0}
# Anyone of this size or more is an adult, and is held to an adult's heights.
_LEAST_ADULT_SIZE = 0.88
# What a take loses by a ball that is not held, against a metre off the ideal.
_SPILLED_FLAW = 0.15
_PLACING_ROUNDS = 3
# Between the kick and the touch, its feet go less far than this if it stays set, and further if it side-steps.
_STILL_METRES = 0.15
_STEPPED_METRES = 0.45


@dataclass(frozen=True)
class Balls:
    """The ranges from which kicks are drawn. Places are from where the keeper stands."""

    across: Range  # Of the aim, to its right.
    height: Range
    speed: Range = (15.0, 21.0)
    distance: Range = (12.0, 16.0)  # Of the start, toward the pitch.
    aside: Range = (0.0, 0.0)  # Of the start.
    ahead: Range = (0.4, 0.4)  # Of the aim.
    loft_degrees: Range = (np.nan, np.nan)  # In place of a speed.
    is_two_sided: bool = False  # A ball that starts on the other side is aimed at the other side too.
    is_at_the_bar: bool = False  # The aim is over the goal line, and its height is from the bar.


@dataclass(frozen=True)
class Move:
    description: str
    balls: Balls
    activities: tuple[str, ...] = ()  # At the touch, its activity begins with one of these.
    height: Range = _ANY  # Of the ball at the touch or, if it gives the ball back, as it lets go.
    first_height: Range = _ANY  # The same, for the plainest example.
    holds: bool | None = None  # Whether it must hold the ball, or must not.
    first_holds: bool | None = None  # The same, for the plainest example, so that left and right agree.
    gives_back: bool = False  # The move is what it does with a ball that it has caught.
    is_footwork: bool = False  # Its clip has no ball, and loops. In a scene the ball is caught, or flies over the bar.
    goes_down: bool = False
    side: float = 0.0


def _to_each_side(name: str, move: Move) -> dict[str, Move]:
    def toward(word: str, side: float) -> Move:
        balls = replace(move.balls, across=(side * move.balls.across[0], side * move.balls.across[1]))
        activities = tuple(f"{activity} {word}" if move.goes_down else activity for activity in move.activities)
        return replace(move, description=move.description.format(word), balls=balls, activities=activities, side=side)

    return {f"{name}_{word}": toward(word, side) for word, side in _SIDES.items()}


_LOW_BALLS = Balls((-0.25, 0.25), (0.12, 0.55), (12.0, 17.0), (9.0, 12.0))
_CHEST_BALLS = Balls((-0.35, 0.35), (0.95, 1.5), (13.0, 18.0), (9.0, 12.0))
MOVES = {
    "set": Move(
        "Stays set, as a shot flies over the bar",
        Balls((-1.5, 1.5), (1.2, 2.0), (22.0, 26.0), is_at_the_bar=True),
        ("ready",),
        is_footwork=True,
    ),
    **_to_each_side(
        "step",
        Move(
            "Side-steps to its {}, to get behind a ball",
            Balls((0.7, 1.3), (0.9, 1.5), (14.0, 17.0), (15.0, 18.0)),
            ("standing catch",),
            holds=True,
            is_footwork=True,
        ),
    ),
    "catch_low": Move("Scoops up a low ball", _LOW_BALLS, ("low scoop",), (0.0, 0.7), (0.0, 0.45), holds=True),
    "catch_chest": Move(
        "Catches before its chest", _CHEST_BALLS, ("standing catch",), (0.8, 1.6), (1.1, 1.5), holds=True
    ),
    "catch_high": Move(
        "Catches above its head",
        Balls((-0.35, 0.35), (1.95, 2.4), (14.0, 18.0), ahead=(0.3, 0.3)),
        ("high catch",),
        (1.65, np.inf),
        (1.9, np.inf),
        holds=True,
    ),
    **_to_each_side(
        "collapse",
        Move(
            "Drops on a low ball near its {} foot",
            Balls((0.85, 1.4), (0.12, 0.55), (15.0, 19.0), (11.0, 13.5)),
            ("collapse",),
            first_height=(0.0, 0.5),
            first_holds=True,
            goes_down=True,
        ),
    ),
    **_to_each_side(
        "dive_low",
        Move(
            "Dives along the ground to its {}",
            Balls((1.6, 2.7), (0.12, 0.6), (17.0, 23.0)),
            ("low dive",),
            (0.0, 0.75),
            (0.0, 0.45),
            first_holds=False,
            goes_down=True,
        ),
    ),
    **_to_each_side(
        "dive_mid",
        Move(
            "Dives at waist height to its {}",
            Balls((1.6, 2.7), (0.8, 1.5), (17.0, 23.0)),
            ("middle dive",),
            (0.7, 1.65),
            (0.9, 1.4),
            first_holds=False,
            goes_down=True,
        ),
    ),
    **_to_each_side(
        "dive_high",
        Move(
            "Dives for the top corner to its {}",
            Balls((1.4, 2.5), (1.85, 2.3), (17.0, 23.0), (14.0, 19.0)),
            ("high dive",),
            (1.65, np.inf),
            (2.05, np.inf),
            first_holds=False,
            goes_down=True,
        ),
    ),
    "tip_over": Move(
        "Jumps, and turns a dropping ball over the bar",
        Balls((-0.6, 0.6), (-0.35, -0.05), distance=(11.0, 17.0), loft_degrees=(24.0, 40.0), is_at_the_bar=True),
        ("tip over",),
        holds=False,
    ),
    "punch": Move(
        "Punches a hard cross away",
        Balls((-0.2, 0.2), (2.1, 2.55), (23.0, 28.0), (2.0, 5.0), (15.0, 20.0), (0.3, 0.9)),
        ("punch",),
        (1.65, np.inf),
        holds=False,
    ),
    "smother": Move(
        "Goes down on a ball that is pushed too far in a one-on-one",
        Balls((-0.6, 0.6), (0.0, 0.0), (2.8, 4.5), (3.4, 4.0), ahead=(1.0, 1.0)),
        ("smother",),
        holds=True,
        goes_down=True,
    ),
    "spread": Move(
        "Drops to one knee with its arms wide, and blocks a shot from close in",
        Balls((0.6, 0.85), (0.42, 0.88), (16.0, 22.0), (2.3, 3.1), (-0.4, -0.1), (0.2, 0.2), is_two_sided=True),
        ("spreading",),
        holds=False,
    ),
    "throw": Move("Catches, and throws the ball out", _CHEST_BALLS, ("",), (0.7, np.inf), gives_back=True),
    "roll_out": Move("Scoops, and bowls the ball out", _LOW_BALLS, ("",), (0.0, 0.6), gives_back=True),
}


def check_moves(names: Iterable[object]) -> None:
    for name in names:
        if not isinstance(name, str) or name not in MOVES:
            raise AvaError(f"There is no move {name!r}. Choose from {', '.join(MOVES)}.")


def draw_balls(
    name: str, draws: Ints, body: Body, goal: Goals, place: Floats | None, radius: float, from_one_place: bool = False
) -> Kicks:
    """A kick for each number of `draws`, not all of them possible. `body` and `goal` have one row.

    The keeper waits at `place` (2,) in the goal's frame or, with None, wherever it sees fit.
    """
    balls, build, count = MOVES[name].balls, Build.of(body), len(draws)
    ranges = np.array(
        [balls.across, balls.height, balls.speed, balls.distance, balls.aside, balls.ahead, balls.loft_degrees]
    )
    shares = noise.uniform(draws.astype(np.uint64), "drill", 0, len(ranges))
    across, height, speed, distance, aside, ahead, loft = (ranges[:, 0] + shares * (ranges[:, 1] - ranges[:, 0])).T
    scale = float(build.scale[0])
    mirror = np.where((draws % 2 == 1) | from_one_place, 1, -1)
    offset, across = columns(aside * mirror, distance) * scale, across * (mirror if balls.is_two_sided else 1)
    if from_one_place:
        offset[:] = np.mean([balls.aside, balls.distance], axis=1) * scale
    stands = np.tile(np.zeros(2) if place is None else place, (count, 1))
    # Where it stands depends on where the ball lies, and that is measured from where it stands.
    for _ in range(0 if place is not None else _PLACING_ROUNDS):
        stands = place_for(stands * (0, 1) + offset, goal.width.repeat(count), np.full(count, OPEN_PLAY))
    start = columns(*((stands * (0, 1) if place is None else stands) + offset).T, radius)
    aim = columns(*(stands + columns(across, ahead) * scale).T, np.maximum(height * _height_unit(body), radius))
    if balls.is_at_the_bar:
        aim[:, 1], aim[:, 2] = 0.0, goal.height[0] + height * scale
    start, aim = (goal.centre + rotate(goal.facing, point) for point in (start, aim))
    kicks = Kicks.plain(start, aim, speed * build.tempo[0])
    return replace(
        kicks, radius=np.full(count, radius), ground=np.full(count, goal.centre[0, 2]), loft=np.radians(loft)
    )


def flaws(name: str, saves: Saves, body: Body, is_first: bool = True) -> Floats:
    """(n,) Infinite where the move did not come out. Otherwise, the lower the plainer an example it is."""
    move, unit = MOVES[name], _height_unit(body)
    is_doing = np.array([activity.startswith(move.activities) for activity in saves.activity], bool)
    stepped = saves.stepped / body.size[0]
    if move.is_footwork and not move.side:
        stays = is_doing & (saves.part < 0) & (saves.outcome != Outcome.GOAL) & (np.abs(stepped) < _STILL_METRES)
        return np.where(stays, np.abs(stepped), np.inf)
    by_hand, held = (saves.part >= 0) & (saves.part < HAND_PARTS), saves.outcome == Outcome.CATCH
    height = (saves.release_place[:, 2] if move.gives_back else saves.height) / unit
    met = is_doing & (saves.part >= 0) & (saves.outcome != Outcome.GOAL) & by_hand
    if move.is_footwork:
        met &= move.side * stepped > _STEPPED_METRES
    for low, high in (move.height, move.first_height if is_first else _ANY):
        met &= (height > low) & (height < high)
    for holds in (move.holds, move.first_holds if is_first else None):
        met &= holds is None or held == holds
    if move.gives_back:
        # The plainest is let go highest or lowest, and straight ahead.
        flaw = np.abs(saves.release_place[:, 0]) / unit + (height if np.isfinite(move.height[1]) else 1 / height)
        return np.where(met, flaw, np.inf)
    across = np.abs(saves.across) if move.balls.is_two_sided else saves.across
    off = np.abs(across / body.size[0] - np.mean(move.balls.across))
    if not move.balls.is_at_the_bar:
        off = np.hypot(off, height - np.mean(move.balls.height))
    return np.where(met, off + _SPILLED_FLAW * ~held, np.inf)


def _height_unit(body: Body) -> float:
    size = float(body.size[0])
    return max(size, min(size / _LEAST_ADULT_SIZE, 1.0))
