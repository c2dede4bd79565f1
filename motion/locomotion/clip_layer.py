"""The body as its own clips have it: the pelvis and feet as controls, and the back and arms as a base pose.

A change of clip is inertialised (Bollo 2018): what the old clip added is kept as an offset, with its velocity, and dies
away. Between clips and our own gait it fades. Lengths and times are in the body's own units.
"""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import clamp, from_rotation_vector, smoothstep, stacked, turned_by
from ...basics.springs import Spring
from ..body import controls as control
from ..body.base_pose import BasePose
from ..body.build import Build
from ..body.skeleton import JOINTS
from ..clips import frames, library
from ..clips.layers import Layer
from ..poses.stances import StancePose
from .cues import Cues
from .footsteps import Footsteps
from .matching import Matching
from .trajectory import Trajectory

_FADING_HALF_LIFE = 0.14
_FADED_SHARE = 0.01  # So near to its end, a fade is over.
_SHAPE_HALF_LIFE = 0.17
_FOOT_HALF_LIFE = 0.12
_CROSS_FADING_TIME = 0.24  # Of the bones that we do not map. It is over before the next change of clip.
_LANDING_HALF_LIVES = 5.0  # A foot's offset has at least so many before it lands.
_MOST_QUICKENING = 30.0
_FULL_OVERSTRIDE = 0.05
_ROLLING_HALF_LIFE = 0.04
_SAG_SHARE = 0.6  # Of what geometry gives, since a knee that locked would snap.
_SINKING_HALF_LIFE = 0.09
_LATE_SHARE = 0.4  # Of a swing.
_SHORT_STEP = 0.6
_CLEARANCE = 0.03
_CLEARING_GRADE = 2.2
# A shorter stride swings the whole body less: by the stride to this power, and within these bounds.
_SWING_POWER = 0.7
_SWING_RANGE = (0.3, 1.15)
_HURRIED_RATE = 1.3  # So does a clip that is played faster than this.
_HURRY_HALF_LIFE = 0.06


class _Inertialised:
    """A value that follows its source exactly, and keeps its own motion when that source changes."""

    def __init__(self, half_life: float, *shape: int) -> None:
        self.value, self._rate = np.zeros((2, *shape))
        self._offset = Spring(np.zeros(shape), half_life=half_life)

    def follow(
        self, source: Floats, rate: Floats, has_changed: Bools, step: Floats, quickening: Floats | float = 1.0
    ) -> None:
        offset = self._offset
        offset.value = np.where(has_changed, self.value - (source - rate * step), offset.value)
        offset.rate = np.where(has_changed, self._rate - rate, offset.rate)
        value = source + offset.follow(0 * source, step * quickening)
        self.value, self._rate = value, (value - self.value) / step

    def restart(self, who: Bools, value: Floats) -> None:
        self.value[who], self._rate[who], self._offset.value[who], self._offset.rate[who] = value[who], 0.0, 0.0, 0.0


class ClipLayer:
    def __init__(
        self, matching: Matching, has_clips: Bools, trajectory: Trajectory, steps: Footsteps, build: Build
    ) -> None:
        agents, clips, self._matching = len(has_clips), matching.library, matching
        self._has_clips, self._footsteps, self._step, self._scale = has_clips, steps, build.step, build.scale
        self._trajectory = trajectory
        self._fades = Spring(np.zeros((agents, 2)), half_life=_FADING_HALF_LIFE)  # Of `weight`, and of having the feet.
        self._shape = _Inertialised(_SHAPE_HALF_LIFE, agents, clips.rows.shape.shape[1])
        self._feet = _Inertialised(_FOOT_HALF_LIFE, agents, *clips.frames.feet.shape[1:])
        self._rolling = Spring(np.zeros((agents, 2)), half_life=_ROLLING_HALF_LIFE)
        self._hurry = Spring(np.zeros(agents), half_life=_HURRY_HALF_LIFE)
        self._sinking = Spring(np.zeros(agents), half_life=_SINKING_HALF_LIFE)
        self._is_shaped: Bools = np.zeros((agents, 2), bool)
        # The frame and share of the clip that played before, and how far it has been faded out.
        self._left: tuple[Ints, Floats] = np.zeros(agents, int), np.zeros(agents)
        self._faded: Floats = np.ones(agents)

    @property
    def weight(self) -> Floats:
        """(A,) How far the body is as its clips have it."""
        return smoothstep(self._shown)

    @property
    def striding(self) -> Floats:
        """(A,) How far they have its feet too."""
        return self.weight * smoothstep(self._fades.value[:, 1])

    @property
    def gait_share(self) -> Floats:
        """(A,) Of our gait's carriage. An idle has a posture of its own, to which steps add only half."""
        return 1 - (self.weight + self.striding) / 2

    @property
    def is_still(self) -> bool:
        return not (self._shown.any() or self._matching.plays.any())

    def cue_feet(self, may_play: Bools) -> Cues:
        """A step, between the trajectory's and the feet's."""
        matching = self._matching
        before = matching.frame.copy(), matching.share.copy()
        cues = matching.advance(may_play & self._has_clips)
        frame, share = (np.where(matching.has_jumped, *pair) for pair in zip(before, self._left, strict=True))
        self._left = matching.later(frame, share, self._step)
        self._faded = np.where(matching.has_jumped, self._shown == 0, self._faded) + self._step / _CROSS_FADING_TIME
        return cues

    def advance(self, at_once: bool) -> None:
        """After the feet's step. The first pose of a take has nothing to fade from, and is taken `at_once`."""
        matching, step = self._matching, self._step
        is_new = (self._shown == 0) | at_once
        goal = 1.0 * stacked(matching.plays, matching.leads)
        is_over = (np.abs(self._fades.follow(goal, step[:, None]) - goal) < _FADED_SHARE) | at_once
        self._fades.value[is_over], self._fades.rate[is_over] = goal[is_over], 0.0
        hurry = self._hurry.follow(np.maximum(matching.rate - _HURRIED_RATE, 0.0) * matching.leads, step)
        swing = clamp(matching.stride**_SWING_POWER / (1 + hurry), *_SWING_RANGE)[:, None]
        rows, frame = matching.library.rows, matching.frame
        centre = matching.between(rows.centre, frame, matching.share)
        shape = centre + (matching.between(rows.shape, frame, matching.share) - centre) * swing
        shape[:, frames.PELVIS.stop - 1] += (
            _SAG_SHARE * rows.sag[frame] * (1 - np.minimum(matching.stride, _SWING_RANGE[1]) ** 2)
        )
        has_changed = (matching.has_jumped & ~is_new)[:, None]
        self._shape.follow(shape, self._rate_of(rows.shape) * swing, has_changed, step[:, None])
        self._shape.restart(is_new, shape)
        self._shape_feet(swing, at_once)
        self._rolling.follow(smoothstep(matching.overstride / _FULL_OVERSTRIDE), step[:, None])
        # The pelvis is on its way down to a far landing, or the leg would pull it there at once.
        overreach = (matching.overreach * smoothstep(self._footsteps.feet.swing / _LATE_SHARE)).max(axis=1)
        self._sinking.follow(overreach / (2 * centre[:, frames.PELVIS.stop - 1]), step)

    def add_to(self, controls: Floats, rest: StancePose) -> None:
        """`controls` have the feet on their prints, with no lift or pitch of the gait's."""
        weight, trunk, feet = self.weight[:, None], self._shape.value[:, library.TRUNK], self._feet.value
        controls[:, control.PELVIS] += weight * (trunk[:, frames.PELVIS] - rest.pelvis)
        controls[:, control.HEIGHT] -= weight * self._sinking.value[:, None]
        controls[:, control.TURN] += weight * (trunk[:, frames.TURN] - rest.turn)
        controls[:, control.BEND] -= weight * rest.bend
        controls[:, control.SPLAY[:, 0]] += weight * trunk[:, frames.SPLAY]
        controls[:, control.FOOT_TARGET[:, :2]] += feet[..., frames.ASIDE]
        controls[:, control.FOOT_YAW[:, 0]] += np.degrees(feet[..., frames.YAW])
        # A foot that a clip swings may be further from the hip than the ground under it is.
        controls[:, control.FOOT_SLACK[:, 0]] += weight * self.lift

    @property
    def lift(self) -> Floats:
        """(A, 2) A foot that skimmed the ground would seem to slide, so it rises as soon as it is off its print."""
        aside = turned_by(self._feet.value[..., frames.ASIDE], self._trajectory.heading[:, None])
        away = self._footsteps.feet.from_prints(aside, self._feet.value[..., frames.YAW])
        clearance = _CLEARANCE * np.tanh(_CLEARING_GRADE * away / _CLEARANCE)
        return np.maximum(self._feet.value[..., frames.LIFT], clearance * self.weight[:, None])

    @property
    def pitch(self) -> Floats:
        """(A, 2) A heel that a longer stride leaves behind rises at least as ours does, to spare the pelvis a fall."""
        pitch = self._feet.value[..., frames.PITCH]
        return pitch + self._rolling.value * np.maximum(self._footsteps.feet.pitch - pitch, 0.0)

    def base_pose(self, back: Floats, arms: Floats) -> BasePose:
        """`back` (A,) and `arms` (A, 2) are how far those have nothing else to do."""
        shape, weight = self._shape.value, self.weight
        say = clamp(shape[:, library.SAY], 0.0, 1.0)
        return BasePose(
            legs=weight,
            back=weight * back,
            arms=weight[:, None] * arms * say[:, :2],
            fingers=say[:, 2:3],
            is_own=say[:, 3:],
            turn=shape[:, library.TRUNK][:, frames.TURN] * weight[:, None],
            local=from_rotation_vector(shape[:, library.UPPER].reshape(len(shape), -1, 3)),
            bones=shape[:, library.BONES].reshape(-1, JOINTS, 3) * self._scale[:, None, None],
            grip=shape[:, library.GRIP],
        )

    def layers(self, weight: Floats) -> list[Layer]:
        """For the bones that we do not map. `weight` (A, J) is each joint's."""
        matching, rows, found = self._matching, self._matching.library.rows, []
        for row in np.flatnonzero(self._shown).tolist():
            now = matching.frame[row], matching.share[row], smoothstep(self._faded[row])
            before = self._left[0][row], self._left[1][row], 1.0
            for frame, share, part in (before, now) if now[2] < 1 else (now,):
                if (study := matching.library.studies[rows.study[frame]]).is_own:
                    found.append(Layer(row, study.clip, float(rows.number[frame] + share), weight[row] * part))
        return found

    @property
    def _shown(self) -> Floats:
        return self._fades.value[:, 0]

    def _rate_of(self, table: Floats) -> Floats:
        matching, rows = self._matching, self._matching.library.rows
        speed = (rows.fps[matching.frame] * matching.rate).reshape(-1, *[1] * (table.ndim - 1))
        return (table[rows.following[matching.frame]] - table[matching.frame]) * speed

    def _shape_feet(self, swing: Floats, at_once: bool) -> None:
        """On stairs, and where no clip covers it, a foot moves as in our own gait."""
        matching, feet, table = self._matching, self._footsteps.feet, self._matching.library.frames.feet
        is_shaped = np.where(matching.leads[:, None], ~feet.on_stairs, matching.plays[:, None] & feet.planted)
        # A swing of our own that is well on has no time to take the clip's shape.
        is_shaped &= self._is_shaped | feet.planted | (feet.swing < _LATE_SHARE) | at_once
        stride = np.minimum(matching.stride, _SWING_RANGE[1])
        # A step that is shorter than that, as on a tread, must not stray past its ends.
        aside = np.minimum(stride[:, None], feet.swing_length / _SHORT_STEP)
        gains = stacked(stride, stride, 1 + 0 * stride, swing[:, 0], swing[:, 0])[:, None].repeat(2, axis=1)
        gains[..., frames.ASIDE] = aside[..., None]
        own = np.dstack([np.zeros((*feet.lift.shape, frames.LIFT)), feet.lift, feet.pitch])
        source = np.where(is_shaped[..., None], matching.between(table, matching.frame, matching.share) * gains, own)
        rate = self._rate_of(table) * gains * is_shaped[..., None]
        has_changed = (is_shaped != self._is_shaped) | (is_shaped & matching.has_jumped[:, None])
        quickening, time = np.ones(own.shape), _LANDING_HALF_LIVES * _FOOT_HALF_LIFE
        quickening[..., : frames.PITCH] = time / clamp(feet.to_land, time / _MOST_QUICKENING, time)[..., None]
        self._feet.follow(source, rate, has_changed[..., None], self._step[:, None, None], quickening)
        self._feet.restart(np.full(len(own), at_once), source)
        self._feet.value[feet.planted, : frames.PITCH] = 0.0
        self._is_shaped = is_shaped
