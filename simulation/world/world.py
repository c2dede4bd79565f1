"""The truth: where every stimulus is, what sounds, and what touches whom."""

import numpy as np

from ...basics.arrays import Bools, Floats, concatenate, select
from ...basics.clock import TICK
from ...motion.body.skeleton import Joint, Pose
from ...perception.senses.truth import Touches
from ..scene_setup import SceneSetup
from ..scene_source import SceneSample
from .balls import Balls
from .contact import find_touches
from .dynamics import Players
from .state import Mode


class World:
    def __init__(self, setup: SceneSetup, first: SceneSample) -> None:
        self._setup = setup
        agents, stimuli = setup.shape
        self._shape = (agents if setup.apart else 1, stimuli)
        self._solid = setup.stimuli.owner != np.arange(agents)[:, None]
        self._bodies = np.flatnonzero(setup.stimuli.owner >= 0)
        self.position: Floats = first.position  # (W, S, 3)
        self.visible: Bools = first.visible  # (W, S)
        self.loudness: Floats = first.loudness  # (W, S) During the last tick.
        self.touches: Touches | None = None  # During the last tick.
        self.balls: Balls | None = None  # Those that the simulation may fly.
        if setup.pitch is not None and (len(setup.pitch.shots.time) or setup.pitch.take_over):
            self.balls = Balls(setup.pitch, self._shape[0], first, recorded=not setup.apart)
            self._show_balls(0, self.balls)

    def step(self, tick: int, sample: SceneSample, before: Pose, after: Pose, grasping: Bools) -> None:
        """Advance to `tick`, while the bodies move from `before` to `after`. Arrays are replaced, never changed."""
        setup, balls, start = self._setup, self.balls, self.position
        self.position, self.visible, self.loudness = self._scripted(sample, after), sample.visible, sample.loudness
        if balls is None:
            self.touches = find_touches(tick, setup.body, before, after, start, self.position, sample.axes, self._solid)
            return
        state, players = balls.state, Players(setup.body, before, after, grasping, setup.apart)
        end = self._with_balls(self.position, state.position, state.mode != Mode.SCRIPTED)
        solid = self._solid & ~self._loose(balls)
        touches = find_touches(tick, setup.body, before, after, start, end, sample.axes, solid)
        if touches is not None and tick:
            balls.take_over(tick, touches, start, sample, players)
            touches = select(touches, ~self._loose(balls)[touches.agent % self._shape[0], touches.stimulus])
        found = [one for one in (touches, balls.step(tick, players)) if one is not None and len(one.agent)]
        self.touches = concatenate(found) if found else None
        self._show_balls(tick, balls)

    def _scripted(self, sample: SceneSample, pose: Pose) -> Floats:
        """A stimulus that is an agent goes where that agent does."""
        if not len(self._bodies):
            return sample.position
        owner, position = self._setup.stimuli.owner[self._bodies], sample.position.copy()
        position[:, self._bodies] += pose.position[owner, Joint.HIPS] - sample.base.position[owner, Joint.HIPS]
        return position

    def _loose(self, balls: Balls) -> Bools:
        """(W, S) The stimuli that find their own contacts."""
        loose = np.zeros(self._shape, bool)
        loose[balls.state.world, balls.state.stimulus] = balls.state.mode >= Mode.FREE
        return loose

    def _show_balls(self, tick: int, balls: Balls) -> None:
        state = balls.state
        self.position = self._with_balls(self.position, state.position, state.mode != Mode.SCRIPTED)
        self.loudness = self._with_balls(
            self.loudness,
            balls.loudness,
            balls.loudness > self.loudness[state.world % len(self.loudness), state.stimulus],
        )
        unseen = balls.unseen(tick * TICK)
        self.visible = self._with_balls(self.visible, ~unseen, unseen)

    def _with_balls(self, scripted: Floats, values: Floats, which: Bools) -> Floats:
        """`scripted` (W, S, ...) with the `values` (N, ...) of some balls in place of their own."""
        if self.balls is None or not which.any():
            return scripted
        merged = np.empty(self._shape + scripted.shape[2:], scripted.dtype)
        merged[...] = scripted
        merged[self.balls.state.world[which], self.balls.state.stimulus[which]] = values[which]
        return merged
