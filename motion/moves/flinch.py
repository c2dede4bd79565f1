"""Starting at a fright, and ducking behind the arms from a blow. Both are laid over the parts that are free."""

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Floats
from ...perception.attention.reflexes import Alarm
from ..body.controls import BEND, ELBOW_OUT, GRIP, HAND, PELVIS, PROPPED, TURN
from ..body.parts import Part
from ..control.control_rig import ControlRig
from ..poses.hands import SHIELDING_HAND, STARTLED_HAND
from ..poses.key_pose import both

if not cython.compiled:
    from ...basics.scalars import lerp, pulse
    from ...basics.vectors import UP, Index, Vec, bool_at, float_at, int_at, put
    from ..body.controls import add_three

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
_DUCK_SHIFT = Vec(0.06, -0.08, -0.13)
_DUCK_TURN = Vec(-6.0, 5.0, 13.0)  # Degrees of yaw, roll and pitch.
_DUCK_BEND = Vec(-14.0, 13.0, 20.0)
_GRIP = 0.45
_ELBOW_OUT = -0.1

_PELVIS = int(PELVIS[0])
_TURN = int(TURN[0])
_BEND = int(BEND[0])
_LEGS = int(Part.LEGS)
_SPINE = int(Part.SPINE)
_FIRST_ARM = int(Part.ARM_L)
# For each arm, the columns that a flinch takes, and their values in its two shapes.
_ARM_COLUMNS = np.hstack([HAND, GRIP, ELBOW_OUT, PROPPED])
_STARTLED_ARMS = np.hstack([both(STARTLED_HAND).reshape(2, -1), [[_GRIP, _ELBOW_OUT, 0.0]] * 2])
_SHIELDING_ARMS = np.hstack([both(SHIELDING_HAND).reshape(2, -1), [[_GRIP, _ELBOW_OUT, 0.0]] * 2])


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
        now, taken = rig.now * rig.build.tempo, np.zeros((len(controls), 2))
        shying, missed = alarm.shying(now), alarm.side_of_miss(geometry.direction_of(rig.root.heading))
        for row in range(len(controls)):
            age, startle = float_at(now, row) - float_at(alarm.startled_at, row), float_at(alarm.startle, row)
            arms = startle * pulse(age - _ARM_DELAY_SECONDS, _RISE_SECONDS, _FALL_SECONDS)
            legs = startle * pulse(age - _LEG_DELAY_SECONDS, _RISE_SECONDS, _FALL_SECONDS)
            ducking, away = float_at(shying, row), -float_at(missed, row)
            if not (arms or legs or ducking):
                continue
            low, back, mirror = float_at(free, row, _LEGS), float_at(free, row, _SPINE), Vec(away, away, 1.0)
            shift = _DUCK_SHIFT.times(Vec(away, 1.0, 1.0)) * ducking - UP * (_STARTLED_SINK * legs)
            bend = _DUCK_BEND.times(mirror) * ducking + Vec(0.0, 0.0, _STARTLED_HUNCH_DEGREES * arms)
            add_three(shift * low, controls, row, _PELVIS)
            add_three(_DUCK_TURN.times(mirror) * (ducking * low), controls, row, _TURN)
            add_three(bend * back, controls, row, _BEND)
            starting = _STARTLED_ARMS_SHARE * min(arms, 1.0)
            for side in range(2):
                loose = 0.0 if bool_at(rig.holding, row, side) else float_at(free, row, _FIRST_ARM + side)
                _shape_arm(controls, row, side, _STARTLED_ARMS, starting * loose)
                _shape_arm(controls, row, side, _SHIELDING_ARMS, ducking * loose)
                put(max(starting, ducking) * loose, taken, row, side)
        return taken


@cython.cfunc
def _shape_arm(controls: Floats, row: Index, side: Index, shape: Floats, share: float) -> None:
    count: Index = shape.shape[1]
    for at in range(count):
        column = int_at(_ARM_COLUMNS, side, at)
        put(lerp(float_at(controls, row, column), float_at(shape, side, at), share), controls, row, column)
