"""The body as its own clips have it: the pelvis and feet as controls, and the back and arms as a base pose.

A change of clip is inertialised (Bollo 2018): what the old clip added is kept as an offset, with its velocity, and dies
away. Between clips and our own gait it fades. Lengths and times are in the body's own units.
"""

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Bools, Floats, Ints
from ...basics.springs import Spring
from ..body import controls as control
from ..body.base_pose import BasePose
from ..body.build import Build
from ..body.skeleton import JOINTS
from ..clips import frames, library
from ..clips.frames import LIFT, PITCH, YAW
from ..clips.layers import Layer
from ..poses.stances import StancePose
from .cues import Cues

if not cython.compiled:
    from math import exp, log, tanh

    from ...basics.rotations import turned_by
    from ...basics.scalars import clamp, degrees, smoothstep, square
    from ...basics.springs import Smoothed
    from ...basics.vectors import UP, Flag, Index, Vec, bool_at, float_at, int_at, put, three_at, vec_at
    from ..body.controls import add, add_three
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
_LEAST_SWING = 0.3
_MOST_SWING = 1.15
_HURRIED_RATE = 1.3  # So does a clip that is played faster than this.
_HURRY_HALF_LIFE = 0.06
_HEIGHT = int(frames.PELVIS.stop - 1)  # The column of the pelvis's.


class _Inertialised:
    """A value that follows its source exactly, and keeps its own motion when that source changes."""

    def __init__(self, half_life: float, *shape: int) -> None:
        self.value, self._rate = np.zeros((2, *shape))
        self._offset = Spring(np.zeros(shape), half_life=half_life)

    def follow(
        self, source: Floats, rate: Floats, has_changed: Bools, step: Floats, quickening: Floats | float = 1.0
    ) -> None:
        offset = self._offset
        if np.count_nonzero(has_changed):
            offset.value = np.where(has_changed, self.value - (source - rate * step), offset.value)
            offset.rate = np.where(has_changed, self._rate - rate, offset.rate)
        value = source + offset.follow(0 * source, step * quickening)
        self.value, self._rate = value, (value - self.value) / step

    def restart(self, who: Bools | slice, value: Floats) -> None:
        self.value[who], self._rate[who], self._offset.value[who], self._offset.rate[who] = value[who], 0.0, 0.0, 0.0


class ClipLayer:
    def __init__(
        self, matching: Matching, has_clips: Bools, trajectory: Trajectory, steps: Footsteps, build: Build
    ) -> None:
        agents, clips, self._matching = len(has_clips), matching.library, matching
        self._has_clips, self._footsteps, self._step, self._scale = has_clips, steps, build.step, build.scale
        self._trajectory = trajectory
        self._fades = Smoothed(agents, 2, _FADING_HALF_LIFE)  # Of `weight`, and of having the feet.
        self._shape = _Inertialised(_SHAPE_HALF_LIFE, agents, clips.rows.shape.shape[1])
        self._feet = _Inertialised(_FOOT_HALF_LIFE, agents, *clips.frames.feet.shape[1:])
        self._rolling = Smoothed(agents, 2, _ROLLING_HALF_LIFE)
        self._hurry = Smoothed(agents, 1, _HURRY_HALF_LIFE)
        self._sinking = Smoothed(agents, 1, _SINKING_HALF_LIFE)
        self._is_shaped: Bools = np.zeros((agents, 2), bool)
        # The frame and share of the clip that played before, and how far it has been faded out.
        self._left_frame: Ints = np.zeros(agents, int)
        self._left_share, self._faded = np.zeros(agents), np.ones(agents)
        self.weight: Floats = np.zeros(agents)  # How far the body is as its clips have it.

    @property
    def is_still(self) -> bool:
        return not (np.count_nonzero(self._shown) or np.count_nonzero(self._matching.plays))

    def striding(self, row: Index) -> float:
        """How far its clips have its feet too."""
        return float_at(self.weight, row) * smoothstep(float_at(self._fades.value, row, 1))

    def gait_share(self, row: Index) -> float:
        """Of our gait's carriage. An idle has a posture of its own, to which steps add only half."""
        return 1 - (float_at(self.weight, row) + self.striding(row)) / 2

    def cue_feet(self, may_play: Bools) -> Cues:
        """A step, between the trajectory's and the feet's."""
        matching = self._matching
        frame, share = matching.frame.copy(), matching.share.copy()
        cues = matching.advance(may_play & self._has_clips)
        for row in range(len(may_play)):
            step, faded = float_at(self._step, row), float_at(self._faded, row)
            if bool_at(matching.has_jumped, row):
                put(int_at(frame, row), self._left_frame, row)
                put(float_at(share, row), self._left_share, row)
                faded = 0.0 if float_at(self._fades.value, row, 0) else 1.0
            matching.play_on(self._left_frame, self._left_share, row, step)
            put(faded + step / _CROSS_FADING_TIME, self._faded, row)
        return cues

    def advance(self, at_once: Flag) -> None:
        """After the feet's step. The first pose of a take has nothing to fade from, and is taken `at_once`."""
        matching = self._matching
        rows, step, is_new = matching.library.rows, self._step[:, None], (self._shown == 0) | at_once
        self.weight, swing, sag = np.empty((3, len(step)))
        for row in range(len(step)):
            put(self._fade(row, at_once), self.weight, row)
            put(self._swing(row), swing, row)
            stride = min(float_at(matching.stride, row), _MOST_SWING)
            put(_SAG_SHARE * float_at(rows.sag, int_at(matching.frame, row)) * (1 - square(stride)), sag, row)
        (centre, _), (shape, rate) = matching.between(rows.centre), matching.between(rows.shape)
        shape = centre + (shape - centre) * swing[:, None]
        shape[:, _HEIGHT] += sag
        self._shape.follow(shape, rate * swing[:, None], (matching.has_jumped & ~is_new)[:, None], step)
        if np.count_nonzero(is_new):
            self._shape.restart(is_new, shape)
        self._shape_feet(swing, at_once)
        for row in range(len(step)):
            self._make_up_for_stride(row, float_at(centre, row, _HEIGHT))

    def add_to(self, controls: Floats, row: Index, rest: StancePose) -> None:
        """`controls` have the feet on their prints."""
        weight, shape, feet = float_at(self.weight, row), self._shape.value, self._feet.value
        pelvis = three_at(shape, row, frames.PELVIS.start) - vec_at(rest.pelvis, row)
        turn = three_at(shape, row, frames.TURN.start) - vec_at(rest.turn, row)
        add_three(
            (pelvis - UP * float_at(self._sinking.value, row, 0)) * weight, controls, row, int_at(control.PELVIS, 0)
        )
        add_three(turn * weight, controls, row, int_at(control.TURN, 0))
        add_three(-vec_at(rest.bend, row) * weight, controls, row, int_at(control.BEND, 0))
        for foot in range(2):
            splay = float_at(shape, row, frames.SPLAY.start + foot)
            add(weight * splay, controls, row, int_at(control.SPLAY, foot, 0))
            add_three(self._aside(row, foot), controls, row, int_at(control.FOOT_TARGET, foot, 0))
            add(degrees(float_at(feet, row, foot, YAW)), controls, row, int_at(control.FOOT_YAW, foot, 0))
            # A foot that a clip swings may be further from the hip than the ground under it is.
            add(weight * self.lift(row, foot), controls, row, int_at(control.FOOT_SLACK, foot, 0))

    def lift(self, row: Index, foot: Index) -> float:
        """A foot that skimmed the ground would seem to slide, so it rises as soon as it is off its print."""
        feet = self._footsteps.feet
        aside = turned_by(self._aside(row, foot), float_at(self._trajectory.heading, row))
        away = feet.from_prints(row, foot, aside, float_at(self._feet.value, row, foot, YAW))
        clearance = _CLEARANCE * tanh(_CLEARING_GRADE * away / _CLEARANCE)
        return max(float_at(self._feet.value, row, foot, LIFT), clearance * float_at(self.weight, row))

    def pitch(self, row: Index, foot: Index) -> float:
        """A heel that a longer stride leaves behind rises at least as ours does, to spare the pelvis a fall."""
        pitch, ours = float_at(self._feet.value, row, foot, PITCH), float_at(self._footsteps.feet.pitch, row, foot)
        return pitch + float_at(self._rolling.value, row, foot) * max(ours - pitch, 0.0)

    def base_pose(self, back: Floats, arms: Floats) -> BasePose:
        """`back` (A,) and `arms` (A, 2) are how far those have nothing else to do."""
        shape, weight = self._shape.value, self.weight
        say = geometry.clamp(shape[:, library.SAY], 0.0, 1.0)
        return BasePose(
            legs=weight,
            back=weight * back,
            arms=weight[:, None] * arms * say[:, :2],
            fingers=say[:, 2:3],
            is_own=say[:, 3:],
            turn=shape[:, library.TRUNK][:, frames.TURN] * weight[:, None],
            local=geometry.from_rotation_vector(shape[:, library.UPPER].reshape(len(shape), -1, 3)),
            bones=shape[:, library.BONES].reshape(-1, JOINTS, 3) * self._scale[:, None, None],
            grip=shape[:, library.GRIP],
        )

    def layers(self, weight: Floats) -> list[Layer]:
        """For the bones that we do not map. `weight` (A, J) is each joint's."""
        matching, rows, found = self._matching, self._matching.library.rows, []
        for row in np.flatnonzero(self._shown).tolist():
            now = matching.frame[row], matching.share[row], smoothstep(float_at(self._faded, row))
            before = self._left_frame[row], self._left_share[row], 1.0
            for frame, share, part in (before, now) if now[2] < 1 else (now,):
                if (study := matching.library.studies[rows.study[frame]]).is_own:
                    found.append(Layer(row, study.clip, float(rows.number[frame] + share), weight[row] * part))
        return found

    @property
    def _shown(self) -> Floats:
        return self._fades.value[:, 0]

    def _aside(self, row: Index, foot: Index) -> Vec:
        """Of a plain swing between its prints."""
        return Vec(float_at(self._feet.value, row, foot, 0), float_at(self._feet.value, row, foot, 1), 0.0)

    def _fade(self, row: Index, at_once: Flag) -> float:
        """Returns the weight."""
        fades = self._fades
        for column in range(2):
            goal = 1.0 if bool_at(self._matching.leads if column else self._matching.plays, row) else 0.0
            if at_once or abs(fades.follow(goal, row, column, float_at(self._step, row)) - goal) < _FADED_SHARE:
                fades.stop_at(goal, row, column)
        return smoothstep(float_at(fades.value, row, 0))

    def _swing(self, row: Index) -> float:
        """How far its stride swings the body, as a share of the clip's."""
        hurry = self._hurry
        matching = self._matching
        excess = max(float_at(matching.rate, row) - _HURRIED_RATE, 0.0) if bool_at(matching.leads, row) else 0.0
        swing = exp(_SWING_POWER * log(float_at(matching.stride, row)))
        return clamp(swing / (1 + hurry.follow(excess, row, 0, float_at(self._step, row))), _LEAST_SWING, _MOST_SWING)

    def _make_up_for_stride(self, row: Index, height: float) -> None:
        """Where it is longer than the clip's, heels roll and the pelvis sinks from its usual `height`."""
        matching = self._matching
        rolling = self._rolling
        sinking = self._sinking
        step, overreach = float_at(self._step, row), 0.0
        for foot in range(2):
            rolling.follow(smoothstep(float_at(matching.overstride, row, foot) / _FULL_OVERSTRIDE), row, foot, step)
            # The pelvis is on its way down to a far landing, or the leg would pull it there at once.
            begun = smoothstep(float_at(self._footsteps.feet.swing, row, foot) / _LATE_SHARE)
            overreach = max(overreach, matching.overreach(row, foot) * begun)
        sinking.follow(overreach / (2 * height) if overreach else 0.0, row, 0, step)

    def _shape_feet(self, swing: Floats, at_once: Flag) -> None:
        feet = self._footsteps.feet
        shape, time = self._feet.value.shape, _LANDING_HALF_LIVES * _FOOT_HALF_LIFE
        source, rate, quickening = np.zeros(shape), np.zeros(shape), np.ones(shape)
        has_changed = np.empty_like(self._is_shaped)
        for row in range(len(swing)):
            for foot in range(2):
                was_shaped, is_shaped = bool_at(self._is_shaped, row, foot), self._takes_shape(row, foot, at_once)
                put(is_shaped, self._is_shaped, row, foot)
                has_jumped = is_shaped and bool_at(self._matching.has_jumped, row)
                put(has_jumped or is_shaped != was_shaped, has_changed, row, foot)
                if is_shaped:
                    self._shape_foot(row, foot, float_at(swing, row), source, rate)
                else:
                    put(float_at(feet.lift, row, foot), source, row, foot, LIFT)
                    put(float_at(feet.pitch, row, foot), source, row, foot, PITCH)
                for column in range(PITCH):
                    to_land = clamp(feet.to_land(row, foot), time / _MOST_QUICKENING, time)
                    put(time / to_land, quickening, row, foot, column)
        self._feet.follow(source, rate, has_changed[..., None], self._step[:, None, None], quickening)
        if at_once:
            self._feet.restart(slice(None), source)
        self._feet.value[feet.planted, :PITCH] = 0.0

    def _takes_shape(self, row: Index, foot: Index, at_once: Flag) -> Flag:
        """On stairs, and where no clip covers it, a foot moves as in our own gait."""
        feet = self._footsteps.feet
        if not bool_at(self._matching.leads, row):
            return bool_at(self._matching.plays, row) and feet.is_planted(row, foot)
        # A swing of our own that is well on has no time to take the clip's shape.
        has_time = at_once or feet.is_planted(row, foot) or float_at(feet.swing, row, foot) < _LATE_SHARE
        return (has_time or bool_at(self._is_shaped, row, foot)) and not feet.is_on_stairs(row, foot)

    def _shape_foot(self, row: Index, foot: Index, swing: float, source: Floats, rates: Floats) -> None:
        matching = self._matching
        feet = self._footsteps.feet
        # A step that is short, as on a tread, must not stray past its ends.
        aside = min(float_at(matching.stride, row), _MOST_SWING, feet.swing_length(row, foot) / _SHORT_STEP)
        for column in range(PITCH + 1):
            gain = aside if column < YAW else 1.0 if column == YAW else swing
            value, rate = matching.of_foot(matching.library.frames.feet, row, foot, column)
            put(value * gain, source, row, foot, column)
            put(rate * gain, rates, row, foot, column)
