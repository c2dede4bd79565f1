"""The body over the footsteps: hips that bob, sway and swivel, a chest that turns against them, and swinging arms."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import FORWARD, IDENTITY, UP, about, dot, inverse, length, rotate, spherical_frame
from ..body.limbs import Limbs, hand_rotation
from ..body.skeleton import (
    CLAVICLES,
    FEET,
    FOREARMS,
    HANDS,
    JOINTS,
    SIDES,
    THIGHS,
    UPPER_ARMS,
    Body,
    Joint,
    Pose,
    repose,
)
from .course import Course
from .gait import SWING, Gait

# Radians, at the usual length of step.
_HIP_SWIVEL, _HIP_DROP, _CHEST_SWIVEL, _LEAN = np.radians([5.0, 2.5, 4.5, 3.0])
_ARM_SWING, _ARM_SPREAD, _ELBOW, _ELBOW_SWING = np.radians([19.0, 8.0, 20.0, 16.0])
_LEAN_PER_ACCELERATION = np.radians(2.5)
# Shares of the leg's length.
_SWAY, _BOB, _STRAIGHTEST, _ROUNDING = 0.028, 0.041, 0.992, 0.007
_RELAXED_GRIP = 0.3
_DROPPED_SHOULDERS = about(FORWARD, SIDES * np.radians(6))


class Carriage:
    def __init__(self, body: Body) -> None:
        self._body, self._arms, self._legs = body, Limbs.arms(body), Limbs.legs(body)
        self._upper_arm = length(body.rest[:, FOREARMS] - body.rest[:, UPPER_ARMS])
        self.leg = self._legs.span.mean(axis=1)

    def pose(self, base: Pose, course: Course, gait: Gait) -> Pose:
        # 1 where that foot is furthest forward.
        forward = np.cos(2 * np.pi * (gait.phase - SWING - 0.04))
        facing = spherical_frame(course.heading, 0 * course.heading)
        pose = self._trunk(base, course, facing, forward[:, 0] * gait.vigour, gait.sway)
        self._stand(pose, gait, course.place + facing[:, :2, 0] * (_SWAY * self.leg * gait.sway)[:, None])
        self._swing_arms(pose, facing, -forward * gait.vigour[:, None])
        return pose

    def _trunk(self, base: Pose, course: Course, facing: Floats, swivel: Floats, drop: Floats) -> Pose:
        lean = _LEAN * course.speed / course.tempo + _LEAN_PER_ACCELERATION * course.acceleration
        hips = spherical_frame(course.heading - _HIP_SWIVEL * swivel, -lean / 2) @ about(FORWARD, -_HIP_DROP * drop)
        spine = spherical_frame(course.heading, -lean)
        chest = spherical_frame(course.heading + _CHEST_SWIVEL * swivel + 0.08 * course.turn_rate, -lean)
        chain = np.stack([hips, spine, chest, facing], axis=1)
        local = np.tile(IDENTITY, (len(hips), JOINTS, 1, 1))
        local[:, Joint.HIPS] = hips
        local[:, Joint.SPINE : Joint.HEAD] = inverse(chain[:, :-1]) @ chain[:, 1:]
        local[:, CLAVICLES] = _DROPPED_SHOULDERS
        return repose(base, base.position[:, Joint.HIPS], local)

    def _stand(self, pose: Pose, gait: Gait, place: Floats) -> None:
        """Carry the hips over `place` (A, 2), dipping as each heel lands, and never too high for a foot to reach."""
        ankles, feet = gait.feet()
        pose.position[..., :2] += (place - pose.position[:, THIGHS, :2].mean(axis=1))[:, None]
        offset, reach = ankles - pose.position[:, THIGHS], _STRAIGHTEST * self._legs.span
        rise = offset[..., 2] + np.sqrt(np.maximum(reach**2 - dot(offset[..., :2], offset[..., :2]), reach**2 / 4))
        dip = _BOB * self.leg * gait.vigour**2 * np.cos(2 * np.pi * (gait.phase[:, 0] - SWING)) ** 2
        bobbing = gait.ankle_height + reach.mean(axis=1) - dip - pose.position[:, THIGHS, 2].mean(axis=1)
        rounding = _ROUNDING * self.leg * (0.15 + gait.vigour)
        pose.position[..., 2] -= (rounding * np.logaddexp.reduce(-np.vstack([rise.T, bobbing]) / rounding))[:, None]
        knees = feet[..., 0] @ np.cross(UP, IDENTITY) + pose.rotation[:, Joint.HIPS, None, :, 1] / 2
        self._legs.solve(pose, ankles, knees)
        pose.rotation[:, FEET] = feet

    def _swing_arms(self, pose: Pose, facing: Floats, swing: Floats) -> None:
        shoulder = _ARM_SWING * (swing - 0.42)
        elbow = shoulder + _ELBOW + _ELBOW_SWING * ((1 + swing) / 2) ** 2
        upper, lower = (rotate(facing[:, None], _hanging(angle)) for angle in (shoulder, elbow))
        wrists = upper * self._upper_arm[..., None] + lower * (self._arms.span - self._upper_arm)[..., None]
        outward, back = SIDES[:, None] * facing[:, None, :, 0], -facing[:, None, :, 1]
        self._arms.solve(pose, pose.position[:, UPPER_ARMS] + wrists, back + 0.35 * outward)
        forearms = pose.position[:, HANDS] - pose.position[:, FOREARMS]
        pose.rotation[:, HANDS] = hand_rotation(self._body, forearms, 0.3 * back - outward)
        pose.grip[:] = _RELAXED_GRIP


def _hanging(forward: Floats) -> Floats:
    """(A, 2, 3) Directions a little out from straight down, swung `forward` (A, 2)."""
    out, down = SIDES * np.sin(_ARM_SPREAD), np.cos(_ARM_SPREAD)
    return np.stack(np.broadcast_arrays(out, down * np.sin(forward), -down * np.cos(forward)), axis=-1)
