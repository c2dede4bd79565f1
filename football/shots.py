"""Kicks on a timeline, and when their balls are put in place."""

from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, differing_rows
from ..basics.geometry import length
from .keep_goal.briefing import WHISTLE_LEAD
from .launch import Kicks, Launch, paths_of, solve_launch

# A ball that is out of play is put back this long before its kick.
PLACE_LEAD_SECONDS = 2.5
_RUN_UP_PLACE_LEAD_SECONDS = 3.5
# By now it is put back whatever is happening to it.
_FORCED_PLACE_LEAD_SECONDS = 1.1
LEAST_PLACE_LEAD_SECONDS = 0.6
# What the shot before is given, after its arrival.
LEAST_AFTERMATH_SECONDS = 0.6
# A chained shot that starts this near to the aim before it receives a pass.
RECEIVING_METRES = 0.5
# A pass that arrives longer than this before it is played on is stopped first.
FIRST_TIME_SECONDS = 0.06
# In place of a kicker's index.
NOBODY = -1
# A kicker whose body takes no part in the simulation.
UNSIMULATED = -2


@dataclass(frozen=True)
class Shots(Kicks, Launch):
    """A row per shot, in any order. All must be possible."""

    time: Floats  # (n,) Of the kick.
    world: Ints  # (n,)
    stimulus: Ints  # (n,) The ball.
    goal: Ints  # (n,) The one that it is aimed at, or -1.
    kicker: Ints  # (n,) The agent that strikes it, or NOBODY or UNSIMULATED.
    chained: Bools  # (n,) The ball is struck where the shot before has left it.
    scripted: Bools  # (n,) The ball is the user's own animation, which is only judged.
    gets_through: Bools  # (n,) Until it is settled, no outfield player is an obstacle to it.
    is_left: Bools  # (n,) Nor is a keeper.
    blocker: Ints  # (n,) The agent that gets in its way, or NOBODY or UNSIMULATED.
    block_delay: Floats  # (n,) From the kick until then, or inf.
    block_place: Floats  # (n, 3) Of the ball then.
    rebound: Floats  # (n, 3) Where it goes from its blocker or, with none, from the keeper's touch.
    rebound_speed: Floats  # (n,) At 0 it has no such aim, and a blocker stops it.

    @classmethod
    def of(
        cls,
        kicks: Kicks,
        launch: Launch,
        time: Floats | float,
        world: Ints | int = 0,
        stimulus: Ints | int = 0,
        goal: Ints | int = 0,
        kicker: int = NOBODY,
        chained: bool = False,
        scripted: bool = False,
    ) -> "Shots":
        columns = (np.full(len(launch.start), one) for one in (time, world, stimulus, goal, kicker, chained, scripted))
        names = ("time", "world", "stimulus", "goal", "kicker", "chained", "scripted")
        zero = np.zeros(len(launch.start))
        return cls(
            **vars(kicks) | vars(launch) | dict(zip(names, columns, strict=True)),
            gets_through=zero > 0,
            is_left=zero > 0,
            blocker=np.full(len(zero), NOBODY),
            block_delay=zero + np.inf,
            block_place=0 * launch.start,
            rebound=0 * launch.start,
            rebound_speed=zero,
        )

    def blocked(self, blocker: Ints | int, distance: Floats | float) -> "Shots":
        """With a blocker so far over the ground from each start, or at the aim if that is nearer."""
        paths = paths_of(self, self.radius, self.flight_time)
        gone, count = length((paths - self.start[:, None])[..., :2]), len(paths)
        distances, shares = np.broadcast_to(distance, count), np.linspace(0, 1, paths.shape[1])
        share = np.array([np.interp(far, row, shares) for far, row in zip(distances, gone, strict=True)])
        place = [[np.interp(at, shares, axis) for axis in path.T] for at, path in zip(share, paths, strict=True)]
        return replace(
            self, blocker=np.full(count, blocker), block_delay=share * self.flight_time, block_place=np.array(place)
        )

    def rebounding(self, aim: Floats, speed: Floats | float) -> "Shots":
        return replace(self, rebound=0 * self.start + aim, rebound_speed=0 * self.time + speed)

    @classmethod
    def none(cls) -> "Shots":
        kicks = Kicks.plain(np.zeros(3), np.zeros((0, 3)), np.zeros(0))
        return cls.of(kicks, solve_launch(kicks), 0.0)

    @property
    def arrival_time(self) -> Floats:
        return self.time + self.flight_time

    def receives(self, start: Floats) -> Bools:
        """(n,) Whether a shot from `start` takes each of these as a pass."""
        return length(start - self.aim) < RECEIVING_METRES

    def received_at(self, start: Floats, time: float) -> Floats:
        """Of one shot: where a chained one from `start` meets its ball. A pass is not at its aim on a whole frame."""
        wait = time - self.arrival_time[0]
        if not self.receives(start)[0] or wait < -FIRST_TIME_SECONDS:
            return start
        lying = np.append(self.aim[0, :2], self.ground[0] + self.radius[0])
        return (
            lying
            if wait > FIRST_TIME_SECONDS
            else np.maximum(self.aim[0] + self.arrival[0] * wait, lying - [np.inf, np.inf, 0])
        )

    def previous(self) -> Ints:
        """(n,) The shot before each with the same ball, or -1."""
        order = np.lexsort((self.time, self.stimulus, self.world))
        same = (np.diff(self.world[order]) == 0) & (np.diff(self.stimulus[order]) == 0)
        previous = np.full(len(order), -1)
        previous[order[1:][same]] = order[:-1][same]
        return previous

    def earliest_times(self) -> Floats:
        """(n,) A kick before this overlaps the shot before."""
        previous = self.previous()
        after = np.where(
            self.chained,
            self.time[previous],
            self.arrival_time[previous] + LEAST_AFTERMATH_SECONDS + LEAST_PLACE_LEAD_SECONDS,
        )
        return np.where(previous < 0, 0.0, after)

    def placing_times(self) -> Floats:
        """(2, n) From when the ball may be put at each start, and by when it must; inf if it is not."""
        earliest = self.earliest_times() - LEAST_PLACE_LEAD_SECONDS
        leads = (
            np.where(self.kicker == NOBODY, PLACE_LEAD_SECONDS, _RUN_UP_PLACE_LEAD_SECONDS),
            _FORCED_PLACE_LEAD_SECONDS,
        )
        times = np.array([np.minimum(np.maximum(self.time - lead, earliest), self.time) for lead in leads])
        return np.where(self.chained | self.scripted, np.inf, times * (self.previous() >= 0))

    def whistle_times(self) -> Floats:
        return np.where((self.kicker == NOBODY) & ~self.chained & ~self.scripted, self.time - WHISTLE_LEAD, np.inf)

    def stopping_times(self) -> Floats:
        """(n,) When the pass before each is stopped at its start, or inf."""
        previous = self.previous()
        arrival, gap = self.arrival_time[previous], length((self.start - self.aim[previous])[:, :2])
        return np.where(
            self.chained & (gap < RECEIVING_METRES) & (self.time > arrival + FIRST_TIME_SECONDS), arrival, np.inf
        )

    def first_change(self, earlier: "Shots") -> float:
        """The time before which the balls are placed and kicked just as by `earlier`."""
        if not (np.array_equal(self.stimulus, earlier.stimulus) and np.array_equal(self.world, earlier.world)):
            return 0.0
        placing = np.array([self.placing_times(), earlier.placing_times()])
        placed_apart = (placing[0] != placing[1]).any(axis=0) | (self.ground != earlier.ground)
        placed_apart |= (self.start != earlier.start).any(axis=1)
        # NaN, for no loft, differs from itself.
        ours, theirs = (
            type(one)(**vars(one) | {"loft": np.nan_to_num(one.loft, nan=np.inf)}) for one in (self, earlier)
        )
        changed = differing_rows(ours, theirs)
        whistles = np.array([self.whistle_times(), earlier.whistle_times()])
        begins = [np.minimum(one.time, one.stopping_times())[changed] for one in (self, earlier)]
        times = (placing[..., placed_apart], whistles[:, whistles[0] != whistles[1]], begins)
        return min(float(np.min(some, initial=np.inf)) for some in times)
