"""Throwing what it holds, underarm or overarm, so that it passes through a point. In the world, in metres."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import GRAVITY, UP, heading_of, length, wrapped
from ..body.parts import UPPER_BODY
from ..body.skeleton import SIDES, Pose
from ..control.claims import Rank
from ..control.control_rig import ControlRig
from ..locomotion.locomotion import Locomotion
from ..poses.key_pose import play
from ..poses.throws import THROWS
from .carry import Carry

_FASTEST = 22.0
# A throw flies for this long times the root of its distance: underarm, and overarm.
_FLIGHT = (0.47, 0.38)
_LEAST_FLIGHT, _BOWLING_FLIGHT = 0.35, 0.2
# With so many radians still to turn it begins the throw; and with so many, its steps make for the throw's stance.
_FACING, _NEARLY_FACING = 0.3, 1.3
# It keeps that stance for this long after it was last asked, which spans the time between two decisions.
_STANCE_KEPT = 0.1
_LINGERING = 0.04
_AIMING_ROUNDS, _AIR_STEPS = 4, 24


class Throw:
    def __init__(self, rig: ControlRig, locomotion: Locomotion, carry: Carry, drag: float) -> None:
        """`drag` is the air's deceleration over the square of the speed."""
        self._rig, self._locomotion, self._carry, self._drag = rig, locomotion, carry, drag
        self._target = np.zeros((len(rig.step), 3))
        self._overarm = np.zeros(len(rig.step), bool)
        self.bowls = np.zeros(len(rig.step), bool)  # An underarm throw goes flat, to roll on along the ground.
        self._release_at = np.full(len(rig.step), np.inf)
        self._stance_until = np.zeros(len(rig.step))

    @property
    def committed(self) -> Bools:
        return self._rig.claims.running(Rank.THROW)

    def wind_up(self, overarm: Bools) -> Floats:
        """(A,) Seconds from the start of a throw until the thing leaves."""
        throws = zip(self._rig.has_hold_with_both.tolist(), overarm.tolist(), strict=True)
        return np.array([THROWS[throw].release for throw in throws]) * self._rig.build.tempo

    def too_far(self, target: Floats, overarm: Bools) -> Bools:
        rig = self._rig
        start = rig.pelvis + UP * (rig.build.trunk * rig.build.scale)[:, None]
        return ~(length(self._launch(np.arange(len(start)), start, target, overarm)) < _FASTEST * rig.build.tempo)

    def decide(self, who: Bools, target: Floats, overarm: Bools, steps: Bools) -> None:
        """Turn to `target` (A, 3), if it may take `steps`, and throw. It can be aimed again until it lets go."""
        rig, locomotion = self._rig, self._locomotion
        self._target[who] = target[who]
        waiting = who & ~self.committed & rig.claims.available(Rank.HOP, UPPER_BODY) & ~rig.legs_keyed
        heading = heading_of(self._target[:, :2] - locomotion.place)
        to_turn = np.abs(wrapped(heading - locomotion.trajectory.heading))
        locomotion.turn_to(waiting & steps, heading)
        starting, placing = waiting & (~steps | (to_turn < _FACING)), waiting & steps & (to_turn < _NEARLY_FACING)
        side = np.where(rig.holding[:, 1], SIDES[1], SIDES[0])
        self._stance_until[placing] = rig.now[placing] + _STANCE_KEPT
        self._overarm[starting] = overarm[starting]
        for (two_handed, over), throw in THROWS.items():
            chosen = (rig.has_hold_with_both == two_handed) & (overarm == over)
            locomotion.stagger(placing & chosen, throw.stagger * side)
            (rows,) = (starting & chosen).nonzero()
            if len(rows):
                rig.claim(rows, Rank.THROW, UPPER_BODY, throw.poses[-1].time)
                play(rig.move(rows, side[rows]), throw.poses)
                self._release_at[rows] = rig.now[rows] + throw.release

    def advance(self, pose: Pose) -> None:
        """Let go, where the moment has come. It is from `pose`, the last step's, that the thing leaves."""
        rig = self._rig
        if (staggered := self._locomotion.footsteps.stagger != 0).any():
            self._locomotion.stagger(staggered & ~self.committed & (rig.now > self._stance_until), 0.0)
        (rows,) = (rig.now >= self._release_at + rig.step / 2).nonzero()
        if len(rows):
            self._release_at[rows] = np.inf
            rows = rows[self.committed[rows] & rig.has_hold[rows]]
            start = self._carry.held_at(rows, pose, rig.holding[rows])
            velocity = self._launch(rows, start, self._target[rows], self._overarm[rows])
            self._carry.let_go(rows, velocity, lingers=_LINGERING)

    def _launch(self, rows: Ints, start: Floats, target: Floats, overarm: Bools) -> Floats:
        """The velocity that gets there in the usual time, corrected for the air by trying it out in the mind."""
        time = np.select([overarm, self.bowls[rows]], [_FLIGHT[1], _BOWLING_FLIGHT], _FLIGHT[0]) * np.sqrt(
            length(target - start)
        )
        time = np.maximum(time, _LEAST_FLIGHT * self._rig.build.tempo[rows])[:, None]
        launch, step = (target - start) / time + UP * GRAVITY * time / 2, time / _AIR_STEPS
        for _ in range(_AIMING_ROUNDS):
            place, velocity = start, launch
            for _ in range(_AIR_STEPS):
                after = velocity / (1 + self._drag * length(velocity)[:, None] * step) - UP * GRAVITY * step
                place, velocity = place + (velocity + after) / 2 * step, after
            launch = launch + (target - place) / time
        return launch
