"""One kick of a staging, and whom it passes."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...basics.arrays import Floats, select
from ...basics.geometry import TINY, clamp, dot, length
from ...motion.requests.kinds import Technique
from ..keep_goal.briefing import LEFT
from ..launch import Kicks, paths_of, solve_launch
from ..shots import NOBODY, Shots

# Under the hardest that people strike, with room for a ball that is met a little off its place.
HARDEST_SPEED = 35.0


@dataclass(frozen=True)
class Kick:
    start: Floats
    aim: Floats
    speed: float
    loft: float | None
    curl: float
    flight_time: float
    time: float = 0.0
    role: str = ""  # Of its kicker. With none, the ball is in the air as the take begins.
    side: float = 1.0  # The right foot, or at -1 the left.
    technique: Technique = Technique.USUAL
    kind: str = LEFT
    block_distance: float = np.inf
    rebound: Floats = field(default_factory=lambda: np.zeros(3))
    rebound_speed: float = 0.0
    cost: float = 0.0  # How far it strays from the record.

    @classmethod
    def of(cls, kicks: Kicks, row: int, flight_time: float) -> "Kick":
        one = select(kicks, row)
        loft = None if np.isnan(one.loft) else float(one.loft)
        return cls(one.start, one.aim, float(one.speed), loft, float(one.curl), float(flight_time))

    def as_shot(self) -> Shots:
        """One row, with no kicker and nobody as its blocker."""
        kicks = Kicks.plain(self.start, self.aim[None], np.array([self.speed]))
        kicks = replace(kicks, curl=np.array([self.curl]), loft=np.array([self.loft], float))
        shot = Shots.of(kicks, solve_launch(kicks), self.time).rebounding(self.rebound, self.rebound_speed)
        return shot.blocked(NOBODY, self.block_distance) if np.isfinite(self.block_distance) else shot

    def path(self) -> Floats:
        """(steps, 3) Up to its aim, or its block."""
        shot = self.as_shot()
        return paths_of(shot, shot.radius, np.minimum(shot.flight_time, shot.block_delay))[0]


def nearest_points(paths: Floats, places: Floats) -> Floats:
    """(n, m, 3) Of each of `paths` (n, steps, 3), the point that is nearest over the ground to each of `places`."""
    start, step = paths[:, None, :-1], np.diff(paths, axis=1)[:, None]
    way, level = places[None, :, None, :2] - start[..., :2], step[..., :2]
    share = clamp(dot(way, level) / (dot(level, level) + TINY), 0.0, 1.0)[..., None]
    nearest = length(way - share * level).argmin(axis=2)[..., None, None]
    return np.take_along_axis(start + share * step, nearest, axis=2)[:, :, 0]
