"""Starting at a fright, and ducking behind the arms from a blow. Both are laid over the parts that are free."""

import numpy as np

from ...basics.arrays import Floats, columns
from ...basics.geometry import direction_of
from ...basics.springs import pulse
from ...perception.attention.reflexes import Alarm
from ..body.controls import BEND, ELBOW_OUT, GRIP, HAND, PELVIS, PROPPED, TURN
from ..body.parts import ARMS, Part
from ..control.control_rig import ControlRig
from ..poses.hands import SHIELDING_HAND, STARTLED_HAND
from ..poses.key_pose import Angles, both

# Delays count from the blink.
_ARM_DELAY_SECONDS = 0.08
_LEG_DELAY_SECONDS = 0.12
_RISE_SECONDS = 0.16
_FALL_SECONDS = 0.95
_LONGEST_SECONDS = 1.5

# At the hardest start.
_STARTLED_ARMS_SHARE = 0.75
_STARTLED_SINK = 0.035
_STARTLED_HUNCH_DEGREES = 9.0

# Ducking away to the right.
_DUCK_SHIFT = np.array([0.06, -0.08, -0.13])
_DUCK_TURN = np.array(Angles(yaw=-6.0, roll=5.0, pitch=13.0))
_DUCK_BEND = np.array(Angles(yaw=-14.0, roll=13.0, pitch=20.0))
_GRIP = 0.45
_ELBOW_OUT = -0.1


class Flinch:
    def __init__(self, rig: ControlRig) -> None:
        self._rig = rig
        self.alarm = Alarm.none(len(rig.step))

    def is_on(self, now: float) -> bool:
        """For any of them."""
        return bool(now < max(self.alarm.startled_at.tolist() + self.alarm.impact_at.tolist()) + _LONGEST_SECONDS)

    def add_to(self, controls: Floats, free: Floats) -> Floats:
        """`free` (A, PARTS) is how far each part may move. Returns how far it has taken each arm, (A, 2)."""
        rig, alarm = self._rig, self.alarm
        now = rig.now * rig.build.tempo
        arms, legs = (
            alarm.startle * pulse(now - alarm.startled_at - delay, _RISE_SECONDS, _FALL_SECONDS)
            for delay in (_ARM_DELAY_SECONDS, _LEG_DELAY_SECONDS)
        )
        ducking = alarm.shying(now)
        away = -alarm.side_of_miss(direction_of(rig.root.heading))
        low, back = (ducking * free[:, part] for part in (Part.LEGS, Part.SPINE))
        controls[:, PELVIS] += _DUCK_SHIFT * columns(away, 1.0, 1.0) * low[:, None]
        controls[:, TURN] += _DUCK_TURN * columns(away, away, 1.0) * low[:, None]
        controls[:, BEND] += _DUCK_BEND * columns(away, away, 1.0) * back[:, None]
        controls[:, PELVIS[2]] -= _STARTLED_SINK * legs * free[:, Part.LEGS]
        controls[:, BEND[2]] += _STARTLED_HUNCH_DEGREES * arms * free[:, Part.SPINE]
        taken = np.zeros((len(now), 2))
        for shape, weight in ((STARTLED_HAND, _STARTLED_ARMS_SHARE * np.minimum(arms, 1.0)), (SHIELDING_HAND, ducking)):
            share = (weight[:, None] * free[:, ARMS] * ~rig.holding)[..., None]
            goals = (HAND, both(shape).reshape(2, -1)), (GRIP, _GRIP), (ELBOW_OUT, _ELBOW_OUT), (PROPPED, 0.0)
            for control, goal in goals:
                controls[:, control] += (goal - controls[:, control]) * share
            taken = np.maximum(taken, share[..., 0])
        return taken
