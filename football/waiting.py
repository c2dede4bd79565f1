"""Loops of a keeper that is set. Each leaves the set pose and comes back to it, with the toes where they stand.

A simulated keeper has no rhythm, so no stretch of its waiting would loop. Lengths and times are for an adult.
"""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Floats, columns, repeated
from ..basics.clock import TICKS_PER_SECOND
from ..basics.geometry import UP, about, cross, rotate, turn_matrix, unit
from ..motion.body.build import Build
from ..motion.body.limbs import Limbs
from ..motion.body.skeleton import FEET, FOREARMS, SHINS, SIDES, THIGHS, Body, Joint, Pose, repose

_ROLL_DEGREES_PER_METRE = 70.0  # The trunk leans after the hips, and the head stays level.
_ELBOW_DEGREES_PER_METRE = 260.0  # The hands are left behind as the hips sink.
_ELBOW_LAG_RADIANS = 0.7
# The legs were solved once already, and must not be softened again.
_SOFT_FROM = 0.999


@dataclass(frozen=True)
class _Rhythm:
    seconds: float
    sways: int  # From one foot to the other and back.
    sway_metres: float
    dips: int
    dip_metres: float  # Negative, it rises.
    light_heel_degrees: float  # Of the foot that the weight has left.
    both_heels_degrees: float = 0.0


_RHYTHMS = (
    _Rhythm(2.0, 1, 0.06, 2, 0.025, 16.0),  # Shifting the weight.
    _Rhythm(1.5, 1, 0.012, 3, -0.06, 0.0, 22.0),  # Bouncing on the toes.
    _Rhythm(2.6, 1, 0.11, 1, 0.09, 10.0),  # Sinking low, and peering round someone.
)
LOOPS = len(_RHYTHMS)


def waiting(body: Body, set_pose: Pose, variation: int) -> Pose:
    """A row per tick. `body` and `set_pose` have one, and face +y."""
    rhythm, build = _RHYTHMS[variation], Build.of(body)
    phase = np.linspace(0, 2 * np.pi, round(rhythm.seconds * build.tempo[0] * TICKS_PER_SECOND) + 1)
    still, lean, dip = repeated(set_pose, len(phase)), np.sin(rhythm.sways * phase), _pulse(rhythm.dips * phase)
    local, roll = still.local_rotations(), _ROLL_DEGREES_PER_METRE * rhythm.sway_metres * lean
    for joint, share in ((Joint.HIPS, 0.5), (Joint.CHEST, 0.5), (Joint.HEAD, -1.0)):
        local[:, joint] = turn_matrix(columns(0.0, share * roll, 0.0)) @ local[:, joint]
    lagging = _pulse(rhythm.dips * phase - _ELBOW_LAG_RADIANS) - _pulse(np.array(-_ELBOW_LAG_RADIANS))
    bend = np.radians(_ELBOW_DEGREES_PER_METRE * rhythm.dip_metres) * lagging
    local[:, FOREARMS] = local[:, FOREARMS] @ about(body.elbow_axis, bend[:, None] * np.ones(2))
    shift = columns(rhythm.sway_metres * lean, 0.0, -rhythm.dip_metres * dip) * build.scale[0]
    poses = repose(still, still.position[:, Joint.HIPS] + shift, local)
    light = np.maximum(-SIDES * lean[:, None], 0.0) ** 2
    heels = np.radians(rhythm.light_heel_degrees * light + rhythm.both_heels_degrees * dip[:, None])
    _stand(poses, still, heels, body)
    return poses


def _pulse(phase: Floats) -> Floats:
    return (1 - np.cos(phase)) / 2


def _stand(poses: Pose, still: Pose, heels: Floats, body: Body) -> None:
    """On the balls of the feet of `still`, with the heels raised by so many radians (T, 2)."""
    ankles, feet = still.position[:, FEET], still.rotation[:, FEET]
    ball = rotate(feet, body.ball)
    tipped = about(unit(cross(UP, ball)), heels)
    knees = unit(still.position[:, SHINS] - (still.position[:, THIGHS] + ankles) / 2)
    Limbs.legs(repeated(body, len(heels))).solve(poses, ankles + ball - rotate(tipped, ball), knees, _SOFT_FROM)
    poses.rotation[:, FEET], poses.toes = tipped @ feet, still.toes + heels
