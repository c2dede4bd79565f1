"""The body over its footsteps: hips that bob, sway and swivel, a chest that turns against them, and swinging arms.

Lengths and times are in the body's own units, and rates of turn in radians.
"""

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import TINY, clamp, length, limit_length, smoothstep, stacked, turned_by, wrapped
from ...basics.springs import Spring
from ..body.controls import BEND, ELBOW_OUT, FACING, GRIP, HAND, HEAD_TURN, PELVIS, TURN
from ..body.skeleton import SIDES
from ..poses import gait
from .footsteps import Footsteps
from .style import Style
from .trajectory import Trajectory

_RHYTHM_HALF_LIFE = 0.0373  # The rhythm is smoothed, so that starting on either foot is seamless.
_PACE_HALF_LIFE = 0.186
_STILL = 1e-6
_TRUNK = np.concatenate([FACING, HEAD_TURN, PELVIS, TURN, BEND])
_OWN_STYLE_SPEED = 0.7  # From it on, a walk has all of its own style.
_ARM_SWING_DEGREES_RANGE = (8.0, 19.0)  # To each side. No style takes a swing out of it.

_SWIVELLED_SWING_SHARE = 0.08  # Of an arm's swing, which the shoulders make when its weight shows.

_LEAN_DEGREES_PER_ACCELERATION = 2.4
_MOST_FELT_ACCELERATION = 5.0
_LEAN_DEGREES_PER_TURN_RATE = 0.6
_LEAN_DEGREES_PER_GRADE = 12.0
_STEPPING_SINK = 0.006
_SINK_PER_SIDEWAYS_SPEED = 0.022

_CHEST_LEAD_TIME = 0.04  # Before the hips, in a turn.
_FULL_PIVOT_RADIANS = 0.9  # With this much left, a turn on the spot has its full posture.
_NO_PIVOT_SPEED = 0.9
_UNWINDING_TIME = 1.3  # The body gathers itself for a turn at once, and lets go slowly.

_ARM_TRAIL_TIME = 0.02  # After the hips, in a turn.
_ARM_LEAD_TIME = 0.075  # The swing is asked for early, since the hands trail what is asked of them.
# A hanging arm is a pendulum. These are shares of its length.
_ARM_LAG_PER_ACCELERATION = 0.03
_ARM_LAG_PER_TURN_ACCELERATION = 0.008
_ARM_FLARE_PER_TURN_RATE = 0.012
# Forward of the vertical.
_HANGING_UPPER_ARM_DEGREES = -7.0
_HANGING_FOREARM_DEGREES = 16.0
_RUNNING_GRIP = 0.35
_RUNNING_ELBOW_OUT = -0.1

_SQUEEZE_HALF_LIFE = 0.14
_SQUEEZE_HIP_SHARE = 0.3
_FULL_TUCK_RADIANS = 0.6  # Of a squeeze, from which the arms are wholly tucked in.
_TUCKED_SWING_SHARE = 0.25
_TUCKED_ELBOW_DEGREES = 38.0
_TUCKED_HAND_IN = 0.06  # In arm lengths.
_TUCKED_ELBOW_OUT = -0.35


class GaitLayer:
    def __init__(self, trajectory: Trajectory, footsteps: Footsteps, step: Floats) -> None:
        self._trajectory, self._footsteps, self._step = trajectory, footsteps, step[:, None]
        # Each is 1 with: the weight on the right foot; the right foot ahead; mid-stance; the left arm ahead.
        self._rhythm = Spring(np.zeros((len(step), 4)), half_life=_RHYTHM_HALF_LIFE)
        # Speed, forward speed, acceleration to the right and forward, rate of turn, whether it steps, the pivot,
        # how far it walks in its own style, and how far its weight shows.
        self._pace = Spring(np.zeros((len(step), 9)), half_life=_PACE_HALF_LIFE)
        self._pivot: Floats = np.zeros(len(step))  # From 0 to 1: how far it has the posture of a turn on the spot.
        self._squeeze = Spring(np.zeros(len(step)), half_life=_SQUEEZE_HALF_LIFE)

    @property
    def is_still(self) -> bool:
        return bool(max(np.abs(self._pace.value).max(), np.abs(self._squeeze.value).max()) < _STILL)

    @property
    def tuck(self) -> Floats:
        """(A,) From 0 to 1: how far the arms are tucked in."""
        return smoothstep(np.abs(self._squeeze.value) / _FULL_TUCK_RADIANS)

    def stop(self, rows: Ints) -> None:
        for spring in (self._rhythm, self._pace, self._squeeze):
            spring.value[rows] = spring.rate[rows] = 0.0
        self._pivot[rows] = 0.0

    def add_to(self, controls: Floats, free_arms: Floats, squeeze: Floats, share: Floats | float = 1.0) -> None:
        """`free_arms` (A, 2) is how far each arm has nothing else to do. `squeeze` is as in `Locomotion`.

        The trunk takes only its `share` (A,), where clips carry it.
        """
        trajectory, steps = self._trajectory, self._footsteps
        forward = turned_by(trajectory.velocity, -trajectory.heading)[:, 1]
        push = turned_by(limit_length(trajectory.acceleration, _MOST_FELT_ACCELERATION), -trajectory.heading)
        to_turn = smoothstep(np.abs(wrapped(trajectory.goal.heading - trajectory.heading)) / _FULL_PIVOT_RADIANS)
        self._pivot = np.maximum(to_turn * (1 - steps.pace.hurry), self._pivot - self._step[:, 0] / _UNWINDING_TIME)
        pivot = smoothstep(self._pivot) * (1 - smoothstep(steps.pace.speed / _NO_PIVOT_SPEED)) * (steps.spread < 1)
        style, own = (
            steps.style,
            steps.ease * smoothstep(steps.pace.speed / _OWN_STYLE_SPEED) * (1 - steps.pace.running),
        )
        motion = steps.pace.speed, forward, *push.T, trajectory.turn_rate, 1.0 - steps.settled
        pace = self._pace.follow(
            stacked(*motion, pivot, own, steps.life * steps.is_unhurried * ~steps.settled), self._step
        )
        speed, forward, push_right, push_forward, turning, stepping, pivot, own, heft = pace.T
        spin_up = self._pace.rate[:, 4]
        speed, stride = np.maximum(speed, 0.0), np.abs(forward)

        angle, side = np.pi * (steps.phase - steps.pace.swing_share / 2 + 0.08), -SIDES[steps.last]
        early, way = angle + np.pi * _ARM_LEAD_TIME / steps.pace.step_time, -side * np.sign(forward)
        rhythm = stacked(side * np.cos(angle), way * np.sin(angle), np.cos(2 * angle), way * np.sin(early))
        bearing, ahead, bob, arms = self._rhythm.follow(rhythm * ~steps.settled[:, None], self._step).T

        # Steps that are short for their speed, as in a hurry or on stairs, bob less.
        full = np.minimum(steps.pace.step_time / gait.STEP_TIME(speed), 1.0) ** 2
        sink = (
            gait.PELVIS_SINK(speed)
            + _STEPPING_SINK * stepping
            + gait.PIVOT_SINK * pivot
            + _SINK_PER_SIDEWAYS_SPEED * np.minimum(speed - np.maximum(forward, 0.0), 1.5)
        )
        sway = 1 + style.sway * own
        trunk = controls[:, _TRUNK]
        controls[:, PELVIS[0]] += (gait.PELVIS_SWAY(speed) * sway + gait.PIVOT_SWAY * pivot) * bearing * full
        controls[:, PELVIS[1]] += gait.PIVOT_FORWARD * pivot
        controls[:, PELVIS[2]] += gait.PELVIS_BOB(speed) * bob * full - sink
        swivel, drop = gait.PELVIS_SWIVEL(stride) * ahead * sway, -gait.PELVIS_DROP(speed) * bearing * sway
        climbing = _LEAN_DEGREES_PER_GRADE * steps.pace.grade * np.minimum(speed, 1)
        lean = gait.LEAN(stride) * np.sign(forward) + _LEAN_DEGREES_PER_ACCELERATION * push_forward + climbing
        lean += _LEAN_DEGREES_PER_TURN_RATE * np.abs(turning)
        bank = _LEAN_DEGREES_PER_ACCELERATION * push_right - gait.PIVOT_BANK_PER_TURN_RATE * pivot * turning
        twist = np.degrees(_CHEST_LEAD_TIME * trajectory.turn_rate) - swivel - gait.CHEST_SWIVEL(stride) * arms
        controls[:, TURN] += stacked(swivel, drop + 0.6 * bank, 0.55 * lean + gait.PIVOT_PELVIS_PITCH * pivot)
        controls[:, BEND] += stacked(twist, 0.4 * bank - 1.25 * drop, 0.8 * lean + gait.PIVOT_CHEST_PITCH * pivot)
        controls[:, BEND[2]] += style.stoop * own
        _add_heft(controls, speed, stride * (forward > 0), heft * full, bearing, bob, arms)
        if np.count_nonzero(carried := 1 - share):
            trunk[:, -1] += climbing
            controls[:, _TRUNK] += (trunk - controls[:, _TRUNK]) * np.reshape(carried, (-1, 1))
        self._turn_shoulders(controls, squeeze)
        tuck = self.tuck[:, None]

        swing = -SIDES * arms[:, None] * (1 - (1 - _TUCKED_SWING_SHARE) * tuck)
        swing *= _own_swing(gait.SHOULDER_SWING(stride), style, own) * (1 - _SWIVELLED_SWING_SHARE * heft[:, None])
        shoulder = (
            _HANGING_UPPER_ARM_DEGREES + gait.SHOULDER(stride)[:, None] + gait.SHOULDER_SWING(stride)[:, None] * swing
        )
        elbow = (
            _HANGING_FOREARM_DEGREES
            - _HANGING_UPPER_ARM_DEGREES
            + (gait.ELBOW(speed) + style.elbow * own)[:, None]
            + gait.ELBOW_SWING(stride)[:, None] * swing
        )
        # The arm on the inside of a turn bends more, and is held further out.
        inside = np.tanh(-SIDES * turning[:, None])
        shoulder += gait.PIVOT_SHOULDER * pivot[:, None]
        elbow += (gait.PIVOT_ELBOW + gait.PIVOT_INNER_ELBOW * inside) * pivot[:, None] + _TUCKED_ELBOW_DEGREES * tuck
        shape = _arm(shoulder, shoulder + elbow) - _HANGING
        running = gait.RUNNING(speed)[:, None]
        shape[..., 0] += SIDES * (_ARM_FLARE_PER_TURN_RATE * np.abs(turning)[:, None] - 0.05 * running * (1 + swing))
        shape[..., 0] -= _ARM_LAG_PER_ACCELERATION * push_right[:, None] / 2
        shape[..., 0] += SIDES * (gait.PIVOT_INNER_HAND_OUT * pivot[:, None] * inside - _TUCKED_HAND_IN * tuck)
        trail = _ARM_TRAIL_TIME * turning + _ARM_LAG_PER_TURN_ACCELERATION * spin_up * pivot
        shape[..., 1] -= _ARM_LAG_PER_ACCELERATION * push_forward[:, None] + SIDES * trail[:, None]
        hands = controls[:, HAND] + shape * free_arms[..., None]
        # The forward and upward offsets must not add up to more than a straight arm.
        hands[..., :3] = limit_length(hands[..., :3], np.maximum(length(controls[:, HAND[:, :3]]), 0.99))
        controls[:, HAND] = hands
        controls[:, GRIP[:, 0]] += _RUNNING_GRIP * running * free_arms
        controls[:, ELBOW_OUT[:, 0]] += (
            _RUNNING_ELBOW_OUT * running + gait.PIVOT_ELBOW_OUT * pivot[:, None] + _TUCKED_ELBOW_OUT * tuck
        ) * free_arms

    def _turn_shoulders(self, controls: Floats, squeeze: Floats) -> None:
        degrees = np.degrees(self._squeeze.follow(squeeze, self._step[:, 0]))
        controls[:, TURN[0]] += _SQUEEZE_HIP_SHARE * degrees
        controls[:, BEND[0]] += (1 - _SQUEEZE_HIP_SHARE) * degrees
        # The neck takes back all of this turn, and not only its usual share.
        controls[:, FACING[0]] += degrees
        controls[:, HEAD_TURN[0]] -= degrees


def _add_heft(
    controls: Floats, speed: Floats, stride: Floats, heft: Floats, bearing: Floats, bob: Floats, arms: Floats
) -> None:
    """`stride` is the speed forward. The last three are the rhythm."""
    controls[:, PELVIS[0]] += gait.HEFT_SWAY(speed) * bearing * heft
    # The bob deepens. Any higher, a leg would lock.
    height = gait.HEFT_BOB_SHARE(speed) * gait.PELVIS_BOB(speed) * heft
    controls[:, PELVIS[2]] += height * bob - np.abs(height)
    pitch = gait.HEFT_LEAN(stride) - gait.HEFT_NOD(speed) * bob
    bend = stacked(-gait.HEFT_CHEST_SWIVEL(stride) * arms, gait.HEFT_SHOULDER_DIP(speed) * bearing, pitch)
    controls[:, BEND] += bend * heft[:, None]
    controls[:, TURN[2]] += gait.HEFT_LEAN(stride) / 2 * heft
    # The neck takes back all of the shoulders' swivel, so that the head does not wag.
    controls[:, FACING[0]] += bend[:, 0] * heft
    controls[:, HEAD_TURN[0]] -= bend[:, 0] * heft


def hang_arms(controls: Floats, share: Floats) -> None:
    """Swing each hand forward by its `share` (A, 2) of the trunk's lean, so that gravity and not the chest has it."""
    lean = np.radians(controls[:, TURN[2]] + controls[:, BEND[2]])[:, None] * share
    for vector in (HAND[:, 1:3], HAND[:, 4:6]):
        controls[:, vector] = turned_by(controls[:, vector], lean)


def _own_swing(usual: Floats, style: Style, own: Floats) -> Floats:
    """(A, 2) Each arm's swing, as a share of the `usual` (A,) degrees."""
    share = 1 + (style.arm_swing[:, None] + SIDES * style.arm_bias[:, None]) * own[:, None]
    least, most = (degrees / np.maximum(usual[:, None], TINY) for degrees in _ARM_SWING_DEGREES_RANGE)
    return clamp(share, np.minimum(least, 1.0), np.maximum(most, 1.0))


def _arm(upper: Floats, lower: Floats) -> Floats:
    """(..., 9) The wrist and the fingers' way for an upper arm and a forearm so many degrees forward of hanging."""
    upper, lower = np.radians(upper), np.radians(clamp(lower, upper + 8, 150.0))
    shape = np.zeros((*np.shape(upper), 9))
    shape[..., 4], shape[..., 5] = np.sin(lower), -np.cos(lower)
    shape[..., 1], shape[..., 2] = (np.sin(upper) + shape[..., 4]) / 2, (shape[..., 5] - np.cos(upper)) / 2
    return shape


_HANGING = _arm(np.array(_HANGING_UPPER_ARM_DEGREES), np.array(_HANGING_FOREARM_DEGREES))
