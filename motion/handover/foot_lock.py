"""Keeps feet from sliding in a blend of two poses. Named lengths and times are in the body's own units.

A foot on the ground stays where it is, and makes that up when it is next in the air, or else by a step of its own.
"""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, assign, select
from ...basics.clock import TICK
from ...basics.geometry import (
    TINY,
    UP,
    about,
    clamp,
    dot,
    inverse,
    length,
    rotate,
    smoothstep,
    to_rotation_vector,
)
from ..body.build import Build
from ..body.legs import HEEL_SHARE
from ..body.limbs import Limbs
from ..body.skeleton import FEET, SHINS, THIGHS, Body, Pose
from .transition import Feet

# Between these heights a sole leaves the ground.
_TOUCHING_HEIGHT = 0.012
_ALOFT_HEIGHT = 0.035
_HOVERING_HEIGHT = 0.04  # An animation's lower foot may stand this far over the floor.
_ROLLING_HEIGHT = 0.008  # Heel and ball share the weight while they are this near to level.
_MAKING_UP_TIME = 0.07  # In the air.
# How far a foot may be from its place before it steps: in a blend, after one, and while the other foot steps too.
_ASTRAY_IN_A_BLEND = 0.04
_ASTRAY = 0.009
_LEFT_BEHIND = 0.45
_CREEPING_TIME = 0.3  # In which it makes up less than that.
_THERE = 1e-5
_STEP_TIME = 0.32
_LEADING_TIME = 0.12
_STEP_HEIGHT = 0.075
_FULL_STEP_LENGTH = 0.15  # A shorter step is lower, down to the next share.
_LOWEST_STEP_SHARE = 0.6
# Shares of a step.
_LIFTING_SHARE = 0.33
_SETTING_OFF_SHARE = 0.15
_LANDED_SHARE = 0.85
_STRAIGHTEST_SHARE = 0.995  # Of a leg's length.
_DEEPEST_DROP = 0.15
_CUT_SPEED = 25.0
# Under this Influence both feet hurry, since at 0 they must be where the user has them.
_HURRYING_INFLUENCE = 0.06
_NO_INFLUENCE = 0.004


class FootLock:
    def __init__(self, body: Body, build: Build) -> None:
        agents, self._build, self._legs = len(build.scale), build, Limbs.legs(body)
        heel, ball = body.toe * [-HEEL_SHARE, -HEEL_SHARE, 1.0], body.ball * (1 - UP) + body.toe * UP
        self._soles = np.stack([heel, ball], axis=2)  # (A, 2, 2, 3) From the ankles.
        self._offset, self._twist = np.zeros((agents, 2, 3)), np.zeros((agents, 2))  # From where the pose has them.
        self._phase, self._height = np.ones((agents, 2)), np.zeros((agents, 2))  # Of each foot's own step.
        self._wanted = np.zeros((agents, 2, 3))  # Where the last pose had the ankles.
        # Short legs under a large body have large shoes.
        self._height_unit = np.sqrt(build.scale * np.maximum(build.scale, body.size))[:, None]

    @property
    def is_at_work(self) -> Bools:
        return np.asarray((self._offset.any(axis=2) | (self._twist != 0) | (self._phase < 1)).any(axis=1))

    def clearance(self, feet: Feet, floor: Floats, rows: Ints | slice = slice(None)) -> Floats:
        """(n, 2) Of each sole over its `floor` (n, 2)."""
        return self._points(feet, rows)[..., 2].min(axis=-1) - floor

    def keep(
        self, pose: Pose, rows: Ints, feet: Feet, last: Feet, floor: Floats, blending: Floats, influence: Floats
    ) -> None:
        """A tick for those rows of `pose`, in place. The rest have a row for each of them.

        `last` is as they were shown, `floor` (n, 2) the height of the ground, and `blending` (n,) from 0 to 1.
        """
        unit, step = self._height_unit[rows], TICK / self._build.tempo[rows, None]
        clearance = self.clearance(feet, floor, rows)
        feet.ankle[..., 2] += np.maximum(-clearance, 0.0) * blending[:, None]
        clearance = clearance / unit - clamp((clearance / unit).min(axis=1, keepdims=True), 0.0, _HOVERING_HEIGHT)
        phase = np.minimum(self._phase[rows] + step / _STEP_TIME, 1.0)
        lift = self._height[rows] * unit * smoothstep(np.minimum(phase, 1 - phase) / _LIFTING_SHARE)
        aloft = smoothstep((clearance - _TOUCHING_HEIGHT) / (_ALOFT_HEIGHT - _TOUCHING_HEIGHT))
        aloft = np.maximum(aloft, smoothstep(np.minimum(phase, 1 - phase) / _SETTING_OFF_SHARE - 1))

        is_blending, influence = blending[:, None] > 0, influence[:, None]
        is_cut = self._hold(rows, feet, last, (1 - aloft) * is_blending) > _CUT_SPEED * step
        self._make_up(rows, feet, phase, aloft, is_blending, influence)
        self._offset[rows] *= (~is_cut & (influence > 0))[..., None]
        self._twist[rows] *= ~is_cut & (influence > 0)
        self._begin_steps(rows, np.where(influence > 0, phase, 1.0), aloft, is_blending, influence)

        shown, posed = smoothstep(influence / _NO_INFLUENCE), select(pose, rows)
        ankle = feet.ankle + (self._offset[rows] + UP * lift[..., None]) * shown[..., None]
        posed.position[..., 2] -= self._drop(posed, ankle, self._build.scale[rows, None])[:, None]
        self._legs.bend_to(posed, ankle, rows)
        posed.rotation[:, FEET] = about(UP, self._twist[rows] * shown) @ feet.rotation
        assign(pose, rows, posed)

    def _hold(self, rows: Ints, feet: Feet, last: Feet, share: Floats) -> Floats:
        """Take that share (n, 2) of their slide and turn out of them. Returns how far each would have slid."""
        turn = about(UP, self._twist[rows]) @ feet.rotation @ inverse(last.rotation)
        self._twist[rows] -= share * to_rotation_vector(turn)[..., 2]
        points = self._points(Feet(feet.ankle + self._offset[rows], about(UP, self._twist[rows]) @ feet.rotation), rows)
        on_ball = smoothstep(
            (points[..., 0, 2] - points[..., 1, 2]) / (_ROLLING_HEIGHT * self._height_unit[rows]) + 1 / 2
        )
        heel, ball = np.moveaxis((points - self._points(last, rows)) * (1 - UP), 2, 0)
        slide = heel + (ball - heel) * on_ball[..., None]
        self._offset[rows] -= share[..., None] * slide
        return length(slide) / self._build.scale[rows, None]

    def _make_up(
        self, rows: Ints, feet: Feet, phase: Floats, aloft: Floats, is_blending: Bools, influence: Floats
    ) -> None:
        step, astray, left = TICK / self._build.tempo[rows, None], self._astray(rows), _left_of(self._phase[rows])
        in_step = np.where(left > 0, _left_of(phase) / np.maximum(left, TINY), 1.0)
        kept = np.where(phase < 1, in_step, np.exp(-aloft * step / _MAKING_UP_TIME))
        kept *= np.where((astray < _ASTRAY) & ~is_blending, np.exp(-step / _CREEPING_TIME) * (astray > _THERE), 1.0)
        # A changing Influence draws the body along, so a foot lands ahead of it.
        is_drawn = (phase < 1) & (influence > _HURRYING_INFLUENCE) & (influence < 1)
        lead = (feet.ankle - self._wanted[rows]) * (1 - UP) * (is_drawn * _LEADING_TIME / step)[..., None]
        self._offset[rows] = lead + (self._offset[rows] - lead) * kept[..., None]
        self._twist[rows] *= kept
        self._wanted[rows] = feet.ankle

    def _begin_steps(self, rows: Ints, phase: Floats, aloft: Floats, is_blending: Bools, influence: Floats) -> None:
        astray, hurries = self._astray(rows), influence < _HURRYING_INFLUENCE
        most = np.where(is_blending & ~hurries, _ASTRAY_IN_A_BLEND, _ASTRAY)
        wants = (astray > most) & (phase == 1) & (aloft < 1 / 2)
        other_bears = ((phase > _LANDED_SHARE) & (aloft < 1 / 2))[:, ::-1]
        leads = np.arange(2) == (astray * wants).argmax(axis=1)[:, None]
        begins = wants & ((leads & (other_bears | hurries)) | (astray > _LEFT_BEHIND))
        share = np.where(is_blending, 1.0, clamp(astray / _FULL_STEP_LENGTH, _LOWEST_STEP_SHARE, 1.0))
        self._phase[rows] = phase * ~begins
        self._height[rows] = np.where(begins, _STEP_HEIGHT * share, self._height[rows])

    def _astray(self, rows: Ints) -> Floats:
        """(n, 2) How far each foot, or its toe, is from where the pose has it."""
        build = self._build
        return length(self._offset[rows]) / build.scale[rows, None] + np.abs(self._twist[rows]) * build.foot[rows, None]

    def _points(self, feet: Feet, rows: Ints | slice) -> Floats:
        """(n, 2, 2, 3) Each heel and ball."""
        return feet.ankle[:, :, None] + rotate(feet.rotation[:, :, None], self._soles[rows])

    def _drop(self, pose: Pose, ankle: Floats, scale: Floats) -> Floats:
        """(n,) How far the pelvis must come down for the legs to reach. They may be as straight as they are."""
        hips, knees, ankles = (pose.position[:, joints] for joints in (THIGHS, SHINS, FEET))
        reach = np.maximum(_STRAIGHTEST_SHARE * (length(knees - hips) + length(ankles - knees)), length(ankles - hips))
        leg = hips - ankle
        drop = leg[..., 2] - np.sqrt(np.maximum(reach**2 - dot(leg[..., :2], leg[..., :2]), 0.0))
        # A leg that lies along the ground gains nothing by it.
        drop *= smoothstep(2 * leg[..., 2] / reach - 1 / 2)
        return (_DEEPEST_DROP * scale * np.tanh(np.maximum(drop, 0.0) / (_DEEPEST_DROP * scale))).max(axis=1)


def _left_of(phase: Floats) -> Floats:
    """The share of its way that a step has yet to go. The foot is up before it sets off, and over its print early."""
    return 1 - smoothstep((phase - _SETTING_OFF_SHARE) / (1 - 2 * _SETTING_OFF_SHARE))
