"""Gets a body up that an animation has left sitting or lying. Named lengths are in the body's own units.

The controls are set near to its last pose, and the transition hides the rest.
"""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, columns, select
from ...basics.geometry import UP, arctan2, clamp, direction_of, dot, heading_of, inverse, length, rotate, turned_by
from ..body import controls as control
from ..body.legs import Soles
from ..body.parts import WHOLE_BODY
from ..body.skeleton import FEET, THIGHS, Body, Joint, Pose
from ..control.control_rig import ControlRig
from ..locomotion.locomotion import Locomotion
from ..poses import rising as poses
from ..poses.key_pose import KeyPose, play
from ..poses.step import step
from ..requests.kinds import Movement
from .frames import PLACE, facing_of

TRANSITION_TIME = 0.55
# Of the pelvis.
_SEATED_HEIGHT = 0.62
_GROUNDED_HEIGHT = 0.3
_HIGHEST_LYING_HEIGHT = 0.85
_DRAWN_IN = (-0.15, 0.42)  # How far ahead of it one on the ground stands up.
# Of its height at rest over the feet.
_SITTING_SHARE = 0.6
STANDING_SHARE = 0.8
_LYING_COSINE = 0.35
_PRONE_SINE = 0.7
_HEEL_DEGREES = (-60.0, 75.0)
_FORWARD_COSINE = 0.3  # Toes that point less ahead tell nothing of how the foot will stand.
_IN_PLACE = 0.04  # A foot that is no further from where it will stand takes no step.
_SETTLING_TIME = 0.1
_WAITING_TIME = 0.2
_PLACED = np.concatenate([control.PELVIS, control.TURN, control.BEND])


class Rising:
    def __init__(self, body: Body, rig: ControlRig, locomotion: Locomotion) -> None:
        self._body, self._rig, self._locomotion = body, rig, locomotion
        self._soles = Soles(body)
        self._began, self._until = np.full((2, len(body.rest)), -np.inf)  # In each body's own time.

    @property
    def is_under_way(self) -> Bools:
        return self._rig.now < self._until

    @property
    def keeps_feet(self) -> Bools:
        """(A,) Its first step is yet to come."""
        return self.is_under_way & (self._rig.now < self._began + poses.FIRST_STEP)

    def spots(self, rows: Ints, pose: Pose) -> Floats:
        """Where each would stand up: under the pelvis, over the feet if it sits, or between if it is on the ground."""
        rest, hips, scale = self._body.rest[rows], pose.rotation[:, Joint.HIPS], self._rig.build.scale[rows]
        pelvis, feet = (pose.position[:, joints].mean(axis=1) for joints in (THIGHS, FEET))
        share = (pelvis - feet)[:, 2] / (rest[:, THIGHS, 2] - rest[:, FEET, 2]).mean(axis=1)
        place = feet + (pelvis - feet) * np.interp(share, (_SITTING_SHARE, STANDING_SHARE), (0, 1))[:, None]
        is_grounded = _is_grounded(pose, (pelvis[:, 2] - np.minimum(feet[:, 2], 0.0)) / scale)
        # One who lies on their side turns onto their back.
        lengthwise = heading_of(hips[..., 2] * np.where(_is_prone(hips), 1.0, -1.0)[:, None])
        heading = np.where(is_grounded & (hips[:, 2, 2] < _LYING_COSINE), lengthwise, facing_of(hips))
        ahead = clamp(dot((feet - pelvis)[:, PLACE], direction_of(heading)), *np.outer(_DRAWN_IN, scale))
        drawn_in = pelvis[:, PLACE] + direction_of(heading) * ahead[:, None]
        return np.column_stack([np.where(is_grounded[:, None], drawn_in, place[:, PLACE]), heading])

    def seconds_needed(self, pose: Pose, level: Floats, is_animated: Bools) -> Floats:
        """(A,) Until it stands. An animation may yet have it in that `pose`, on ground at that `level`."""
        rig = self._rig
        height = (pose.position[:, THIGHS, 2].mean(axis=1) - level) / rig.build.scale
        whole = np.select([_is_grounded(pose, height), height < _SEATED_HEIGHT], [poses.GROUND_TIME, poses.SEAT_TIME])
        return np.where(is_animated, whole, np.maximum(self._until - rig.now, 0.0)) * rig.build.tempo

    def begin(self, who: Bools, pose: Pose) -> Bools:
        """Their roots and prints are where they will stand. Returns those for whom that `pose` is low."""
        rig = self._rig
        pelvis = rig.local(np.arange(len(who)), pose.position[:, THIGHS].mean(axis=1))
        hips, is_grounded = pose.rotation[:, Joint.HIPS], _is_grounded(pose, pelvis[:, 2])
        is_low, up = who & (is_grounded | (pelvis[:, 2] < _SEATED_HEIGHT)), turned_by(hips[..., 2], -rig.root.heading)
        turn = np.degrees(columns(0.0, np.arcsin(clamp(up[:, 0], -1.0, 1.0)), arctan2(up[:, 1], up[:, 2])))
        for row in np.flatnonzero(is_low)[:, None]:
            free_hands = 1.0 * ~rig.holding[row]
            if not is_grounded[row]:
                rise = poses.off_a_seat(pelvis[row])
            elif _is_prone(hips[row]):
                rise = poses.off_its_front(pelvis[row], free_hands, rig.build.trunk[row])
            else:
                rise = poses.off_its_back(pelvis[row], free_hands)
            rig.claim(row, Movement.GET_UP, WHOLE_BODY, rise.time)
            self._began[row], self._until[row] = rig.now[row], rig.now[row] + rise.time
            self._put(row, _PLACED, np.column_stack([pelvis[row], turn[row], 0 * turn[row]]))
            self._draw_feet_in(row, pose, rise)
            # It waits a moment, in which another animation may go on from here.
            play(rig.move(row), (KeyPose(_WAITING_TIME, turn=turn[row], bend=0 * turn[row]), *rise.keys))
        return is_low

    def cancel(self, who: Bools) -> Bools:
        """For an animation that goes on from the last one. Returns those whose controls have jumped to rest."""
        who, rest = who & self.is_under_way, self._rig.rest
        if len(rows := np.flatnonzero(who)):
            self._rig.claims.end(rows, Movement.GET_UP)
            self._put(rows, _PLACED, np.column_stack([rest.pelvis, rest.turn, rest.bend])[rows])
            self._until[rows] = -np.inf
        return who

    def _draw_feet_in(self, row: Ints, pose: Pose, rise: poses.Rise) -> None:
        rig, prints, soles = self._rig, self._locomotion.footsteps.feet, self._soles
        root, scale = select(rig.root, row), rig.build.scale[row, None]
        turn = pose.rotation[:, FEET] @ inverse(soles.square)
        along = turned_by(turn[row][..., 1], -root.heading[:, None])
        heels = clamp(-np.degrees(np.arcsin(clamp(along[..., 2], -1.0, 1.0))), *_HEEL_DEGREES)
        yaws = np.degrees(heading_of(along)) * (along[..., 1] > _FORWARD_COSINE)
        # A foot that is tipped up stays on its heel or its ball.
        pivots = soles.pivot(np.broadcast_to(heels, soles.toe_length.shape))[row]
        stands_on = pose.position[row][:, FEET] + rotate(turn[row], pivots)
        for foot, (up, down) in rise.steps.items():
            to, yaw = root.local(prints.place[row, foot]), yaws[:, foot, None]
            to_yaw = columns(np.degrees(prints.yaw[row, foot] - root.heading))
            spot = root.local(stands_on[:, foot] / scale) - turned_by(pivots[:, foot] / scale, np.radians(yaw[:, 0]))
            self._put(row, control.FOOT_TARGET[foot], spot := spot * (1 - UP))
            self._put(row, control.FOOT_YAW[foot], yaw)
            self._put(row, control.HEEL[foot], heels[:, foot, None])
            self._put(row, control.FOOT_GROUND[foot], to[:, 2:])
            if length(to - spot) > _IN_PLACE:
                times = np.array([[up], [down]])
                play(rig.move(row), step(foot, spot, 0 * to[:, :2], yaw, to[:, :2], to_yaw, *times))

    def _put(self, row: Ints, channels: Ints, value: Floats) -> None:
        self._rig.curves.restart(row, channels, value, 0 * value, _SETTLING_TIME)


def _is_grounded(pose: Pose, height: Floats) -> Bools:
    """A stout body with short legs has its pelvis high even as it lies."""
    return (height < _GROUNDED_HEIGHT) | (
        (pose.rotation[:, Joint.HIPS, 2, 2] < _LYING_COSINE) & (height < _HIGHEST_LYING_HEIGHT)
    )


def _is_prone(hips: Floats) -> Bools:
    return hips[:, 2, 1] < -_PRONE_SINE
