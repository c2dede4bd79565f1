"""Dropping to one knee with the arms wide, to be hit by a shot that there will be no time to see."""

from ...basics.arrays import Floats, Ints, select
from ..body.controls import FAR, FOOT_TARGET, HEEL, NEAR
from ..body.parts import WHOLE_BODY
from ..control.control_rig import ControlRig
from ..poses import spread as poses
from ..poses.key_pose import play
from ..requests.kinds import Movement
from .keyed_feet import swing


def spread(rig: ControlRig, rows: Ints, side: Floats, rise: Floats) -> None:
    """See the request `Spread`."""
    rig.claim(rows, Movement.SPREAD, WHOLE_BODY, poses.RISEN)
    move, build = rig.move(rows, side), select(rig.build, rows)
    middle, leg = (move.value(FOOT_TARGET[FAR, :2]) + move.value(FOOT_TARGET[NEAR, :2])) / 2, build.leg[:, None]
    swing(move, FAR, middle + leg * poses.FAR_FOOT, poses.FAR_TOE_YAW, 0.0, poses.STEP_TIME)
    swing(move, NEAR, middle + leg * poses.NEAR_FOOT, poses.NEAR_TOE_YAW, 0.0, poses.STEP_TIME)
    move.key(HEEL[FAR], (poses.STEP_TIME, 0.0))
    play(move, poses.block(build, middle, rise))
