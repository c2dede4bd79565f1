"""Watches keepers play one shot each, and notes what each really did about it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.geometry import dot
from ..basics.progress import Work
from ..motion.body.skeleton import FEET
from ..simulation.physics.state import Mode
from ..simulation.simulation import Simulation
from .match import Match
from .pitch import Pitch

# After a ball's arrival: until it is plain whether the save has held, and until the ball has been given back.
SAVE_SECONDS = 0.7
RELEASE_SECONDS = 3.0


@dataclass(frozen=True)
class Saves:
    """A row per shot. What has not happened is NaN."""

    outcome: Ints
    part: Ints  # With which the keeper touched the ball before anyone else, or -1.
    activity: Floats  # Its name, at that touch.
    touch: Floats  # The time.
    height: Floats  # Of the ball then.
    across: Floats  # And how far it was to the right of where the keeper stood at the kick.
    release: Floats  # When it let go of the ball.
    release_height: Floats


class Rehearsal:
    def __init__(
        self, simulation: Simulation, keepers: Ints, shots: Ints, step: Callable[[], None] | None = None
    ) -> None:
        """`step` takes the simulation on by a tick, if a take must do that."""
        self._step = step or simulation.step
        pitch, match, props = simulation.setup.pitch, simulation.world.game, simulation.world.props
        assert isinstance(pitch, Pitch) and isinstance(match, Match) and props is not None
        self.simulation, self._keepers, self._shots, self._pitch = simulation, keepers, shots, pitch
        self._results, self._props, self._balls = match.referee.results, props, match.ball_of_shot[shots]
        self._names = np.array(simulation.acting.cast.activities[keepers[0]])
        self._stood = simulation.pose.position[keepers][:, FEET].mean(axis=1)
        self._at_touch, self._has_held = np.full(len(shots), -1), np.zeros(len(shots), bool)
        self._release, self._release_height = np.full((2, len(shots)), np.nan)

    @property
    def activity(self) -> Floats:
        """(n,) Names."""
        return self._names[self.simulation.acting.cast.activity[self._keepers]]

    @property
    def ball(self) -> Floats:
        return self._props.state.position[self._balls]

    @property
    def saves(self) -> Saves:
        results, shots, kept = self._results, self._shots, self._pitch.kept
        is_own = results.agent[shots] == self._keepers
        centre = results.contact_centre[shots]
        return Saves(
            results.outcome[shots],
            np.where(is_own, results.part[shots], -1),
            np.where(is_own, self._names[self._at_touch], ""),
            np.where(is_own, results.contact_time[shots], np.nan),
            centre[:, 2] - self._pitch.shots.ground[shots],
            dot(centre - self._stood, kept.facing[self._keepers, :, 0]),
            self._release.copy(),
            self._release_height.copy(),
        )

    def step(self) -> None:
        simulation, shots = self.simulation, self._shots
        self._step()
        waiting = simulation.time <= self._pitch.shots.time[shots]
        self._stood[waiting] = simulation.pose.position[self._keepers[waiting]][:, FEET].mean(axis=1)
        touched = (self._at_touch < 0) & (self._results.agent[shots] >= 0)
        self._at_touch[touched] = simulation.acting.cast.activity[self._keepers[touched]]
        is_held = (self._props.state.mode[self._balls] == Mode.HELD) & ~waiting
        released = self._has_held & ~is_held & np.isnan(self._release)
        self._release[released] = simulation.time
        self._release_height[released] = (self.ball[:, 2] - self._pitch.shots.ground[shots])[released]
        self._has_held |= is_held

    def play(self, end: float) -> Work[Saves]:
        start = self.simulation.time
        while self.simulation.time < end:
            self.step()
            yield min((self.simulation.time - start) / (end - start), 1.0)
        return self.saves
