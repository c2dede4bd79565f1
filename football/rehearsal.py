"""Watches keepers play one shot each, and notes what each really did about it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.geometry import dot, unrotate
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
    activity: Floats  # Its name at that touch or, with none, as the ball passed its aim.
    touch: Floats  # The time.
    height: Floats  # Of the ball then.
    across: Floats  # And how far it was to the right of where the keeper stood at the kick.
    stepped: Floats  # How far its feet had gone that way by then.
    release: Floats  # When it let go of the ball.
    release_place: Floats  # (n, 3) Of the ball then: to the right of its feet, ahead of them, and above the ground.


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
        self._arrival, self._is_touched = pitch.shots.arrival_time[shots], np.zeros(len(shots), bool)
        self._stood = simulation.pose.position[keepers][:, FEET].mean(axis=1)
        self._at_touch, self._has_held = np.full(len(shots), -1), np.zeros(len(shots), bool)
        self._stepped, self._release = np.full((2, len(shots)), np.nan)
        self._release_place = np.full((len(shots), 3), np.nan)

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
        is_missed = (results.agent[shots] < 0) & (self._at_touch >= 0)
        centre = results.contact_centre[shots]
        return Saves(
            results.outcome[shots],
            np.where(is_own, results.part[shots], -1),
            np.where(is_own | is_missed, self._names[self._at_touch], ""),
            np.select([is_own, is_missed], [results.contact_time[shots], self._arrival], np.nan),
            centre[:, 2] - self._pitch.shots.ground[shots],
            dot(centre - self._stood, kept.facing[self._keepers, :, 0]),
            self._stepped.copy(),
            self._release.copy(),
            self._release_place.copy(),
        )

    def step(self) -> None:
        simulation, shots = self.simulation, self._shots
        self._step()
        waiting = simulation.time <= self._pitch.shots.time[shots]
        feet, facing = (
            simulation.pose.position[self._keepers, FEET].mean(axis=1),
            self._pitch.kept.facing[self._keepers],
        )
        self._stood[waiting] = feet[waiting]
        is_touched, is_past = self._results.agent[shots] >= 0, simulation.time >= self._arrival
        met = (is_touched & ~self._is_touched) | (is_past & (self._at_touch < 0))
        self._at_touch[met], self._is_touched[:] = simulation.acting.cast.activity[self._keepers[met]], is_touched
        self._stepped[met] = dot(feet - self._stood, facing[..., 0])[met]
        is_held = (self._props.state.mode[self._balls] == Mode.HELD) & ~waiting
        released = self._has_held & ~is_held & np.isnan(self._release)
        self._release[released] = simulation.time
        if released.any():
            feet[:, 2] = self._pitch.shots.ground[shots]
            self._release_place[released] = unrotate(facing, self.ball - feet)[released]
        self._has_held |= is_held

    def play(self, end: float) -> Work[Saves]:
        start = self.simulation.time
        while self.simulation.time < end:
            self.step()
            yield min((self.simulation.time - start) / (end - start), 1.0)
        return self.saves
