"""Starting at a fright, and ducking behind the arms from a blow. Both are laid over the parts that are free."""

import numpy as np

from ...basics.arrays import Floats, columns
from ...basics.geometry import direction_of
from ...basics.springs import pulse
from ...perception.attention.reflexes import Alarm
from ..body.controls import BEND, ELBOW_OUT, GRIP, HAND, PELVIS, TURN
from ..body.parts import ARMS, Part
from ..control.control_rig import ControlRig
from ..poses.hands import SHIELDING_HAND, STARTLED_HAND
from ..poses.key_pose import both

# Seconds from the blink until the arms and the legs answer, and for that to come and to go.
_ARM_DELAY, _LEG_DELAY, _RISE, _FALL = 0.08, 0.12, 0.16, 0.95
_LONGEST = 1.5
# At the hardest: how far the hands come up, the hips sink, and, in degrees, the back hunches.
_STARTLED_ARMS, _STARTLED_SINK, _STARTLED_HUNCH = 0.75, 0.035, 9.0
# Away to the right: the shift of the pelvis, and the yaw, roll and pitch of the pelvis and of the chest.
_DUCK_SHIFT, _DUCK_TURN, _DUCK_BEND = np.array([[0.06, -0.08, -0.13], [-6.0, 5.0, 13.0], [-14.0, 13.0, 20.0]])
_GRIP, _ELBOW_OUT = 0.45, -0.1


class Flinch:
    def __init__(self, rig: ControlRig) -> None:
        self._rig = rig
        self.alarm = Alarm.none(len(rig.step))

    def add_to(self, controls: Floats, free: Floats) -> None:
        """`free` (A, PARTS) is how far each part may move."""
        rig, alarm = self._rig, self.alarm
        now = rig.now * rig.build.tempo
        if not (now < np.maximum(alarm.startled_at, alarm.impact_at) + _LONGEST).any():
            return
        arms, legs = (
            alarm.startle * pulse(now - alarm.startled_at - delay, _RISE, _FALL) for delay in (_ARM_DELAY, _LEG_DELAY)
        )
        ducking = alarm.shying(now)
        away = -alarm.side_of_miss(direction_of(rig.root.heading))
        low, back = (ducking * free[:, part] for part in (Part.LEGS, Part.SPINE))
        controls[:, PELVIS] += _DUCK_SHIFT * columns(away, 1.0, 1.0) * low[:, None]
        controls[:, TURN] += _DUCK_TURN * columns(away, away, 1.0) * low[:, None]
        controls[:, BEND] += _DUCK_BEND * columns(away, away, 1.0) * back[:, None]
        controls[:, PELVIS[2]] -= _STARTLED_SINK * legs * free[:, Part.LEGS]
        controls[:, BEND[2]] += _STARTLED_HUNCH * arms * free[:, Part.SPINE]
        for shape, weight in ((STARTLED_HAND, _STARTLED_ARMS * np.minimum(arms, 1.0)), (SHIELDING_HAND, ducking)):
            share = (weight[:, None] * free[:, ARMS] * ~rig.holding)[..., None]
            for control, goal in ((HAND, both(shape).reshape(2, -1)), (GRIP, _GRIP), (ELBOW_OUT, _ELBOW_OUT)):
                controls[:, control] += (goal - controls[:, control]) * share
