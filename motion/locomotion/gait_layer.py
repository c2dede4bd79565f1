"""The body over its footsteps: hips that bob, sway and swivel, a chest that turns against them, and swinging arms.

Lengths and times are in the body's own units, and rates of turn in radians.
"""

from math import pi

import cython
import numpy as np

from ...basics.arrays import Floats
from ..body.controls import BEND, ELBOW_OUT, FACING, GRIP, HAND, HEAD_TURN, PELVIS, TURN

if not cython.compiled:
    from math import cos, sin, tanh

    from ...basics.scalars import clamp, degrees, radians, sign, smoothstep, square, wrapped
    from ...basics.springs import Smoothed
    from ...basics.vectors import (
        TINY,
        UP,
        Flag,
        Index,
        Vec,
        bool_at,
        float_at,
        int_at,
        put,
        put_three,
        three_at,
        vec_at,
    )
    from ..body.controls import add, add_three
    from ..body.skeleton import side_sign
    from ..poses import gait
    from .footsteps import Footsteps
    from .trajectory import Trajectory

# What it feels of its pace: its speed in all and forward, its acceleration and rate of turn; whether it steps; and how
# far it has the posture of a turn on the spot, walks in its own style, and shows its weight.
_SPEED, _FORWARD, _PUSH_RIGHT, _PUSH_FORWARD, _TURNING, _STEPPING, _PIVOT, _OWN, _HEFT = range(9)
# Its rhythm. Each is 1 with: the weight on the right foot; the right foot ahead; mid-stance; the left arm ahead.
_BEARING, _AHEAD, _BOB, _ARMS = range(4)

_RHYTHM_HALF_LIFE = 0.0373  # The rhythm is smoothed, so that starting on either foot is seamless.
_PACE_HALF_LIFE = 0.186
_STILL = 1e-6
_OWN_STYLE_SPEED = 0.7  # From it on, a walk has all of its own style.
# To each side. No style takes a swing beyond these.
_LEAST_ARM_SWING_DEGREES = 8.0
_MOST_ARM_SWING_DEGREES = 19.0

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
        self._trajectory, self._footsteps, self._step = trajectory, footsteps, step
        self._rhythm = Smoothed(len(step), _ARMS + 1, _RHYTHM_HALF_LIFE)
        self._felt = Smoothed(len(step), _HEFT + 1, _PACE_HALF_LIFE)
        self._pivot: Floats = np.zeros(len(step))  # From 0 to 1: how far it has gathered itself for a turn.
        self._squeeze = Smoothed(len(step), 1, _SQUEEZE_HALF_LIFE)

    def is_still(self, row: Index) -> Flag:
        for column in range(_HEFT + 1):
            if abs(float_at(self._felt.value, row, column)) >= _STILL:
                return False
        return abs(float_at(self._squeeze.value, row, 0)) < _STILL

    def tuck(self, row: Index) -> float:
        """From 0 to 1: how far the arms are tucked in."""
        return smoothstep(abs(float_at(self._squeeze.value, row, 0)) / _FULL_TUCK_RADIANS)

    def stop(self, row: Index) -> None:
        put(0.0, self._pivot, row)
        smoothed: Smoothed
        for smoothed in (self._felt, self._rhythm, self._squeeze):
            smoothed.reset(row)

    def advance(self, squeeze: Floats) -> None:
        """`squeeze` is as in `Locomotion`."""
        squeezed = self._squeeze
        for row in range(len(squeeze)):
            step = float_at(self._step, row)
            self._feel_pace(row, step)
            self._feel_rhythm(row, step)
            squeezed.follow(float_at(squeeze, row), row, 0, step)

    def add_to(self, controls: Floats, row: Index, free_arms: Floats, share: float) -> None:
        """`free_arms` (A, 2) is how far each arm has nothing else to do. Clips leave it a `share` of the trunk."""
        self._carry_trunk(controls, row, share)
        self._add_heft(controls, row, share)
        squeeze = degrees(float_at(self._squeeze.value, row, 0))
        add(_SQUEEZE_HIP_SHARE * squeeze, controls, row, int_at(TURN, 0))
        _turn_chest_alone((1 - _SQUEEZE_HIP_SHARE) * squeeze, squeeze, controls, row)
        for arm in range(2):
            if free := float_at(free_arms, row, arm):
                self._swing_arm(controls, row, arm, free)

    def _feel_pace(self, row: Index, step: float) -> None:
        felt = self._felt
        trajectory = self._trajectory
        steps = self._footsteps
        speed, is_stepping = float_at(steps.pace.speed, row), not bool_at(steps.settled, row)
        push = trajectory.seen(row, vec_at(trajectory.acceleration, row).limited(_MOST_FELT_ACCELERATION))
        to_turn = abs(wrapped(float_at(trajectory.goal.heading, row) - float_at(trajectory.heading, row)))
        gathered = smoothstep(to_turn / _FULL_PIVOT_RADIANS) * (1 - float_at(steps.pace.hurry, row))
        gathered = max(gathered, float_at(self._pivot, row) - step / _UNWINDING_TIME)
        put(gathered, self._pivot, row)
        pivot = smoothstep(gathered) * (1 - smoothstep(speed / _NO_PIVOT_SPEED))
        own = steps.ease(row) * smoothstep(speed / _OWN_STYLE_SPEED) * (1 - float_at(steps.pace.running, row))
        felt.follow(speed, row, _SPEED, step)
        felt.follow(trajectory.seen(row, vec_at(trajectory.velocity, row)).y, row, _FORWARD, step)
        felt.follow(push.x, row, _PUSH_RIGHT, step)
        felt.follow(push.y, row, _PUSH_FORWARD, step)
        felt.follow(float_at(trajectory.turn_rate, row), row, _TURNING, step)
        felt.follow(is_stepping, row, _STEPPING, step)
        felt.follow(pivot if float_at(steps.spread, row) < 1 else 0.0, row, _PIVOT, step)
        felt.follow(own, row, _OWN, step)
        felt.follow(float_at(steps.life, row) if is_stepping and steps.is_unhurried(row) else 0.0, row, _HEFT, step)

    def _feel_rhythm(self, row: Index, step: float) -> None:
        rhythm = self._rhythm
        steps = self._footsteps
        stepping = 0.0 if bool_at(steps.settled, row) else 1.0
        angle = pi * (float_at(steps.phase, row) - float_at(steps.pace.swing_share, row) / 2 + 0.08)
        lifted = side_sign(int_at(steps.last, row)) * stepping
        way = lifted * sign(float_at(self._felt.value, row, _FORWARD))
        rhythm.follow(-lifted * cos(angle), row, _BEARING, step)
        rhythm.follow(way * sin(angle), row, _AHEAD, step)
        rhythm.follow(cos(2 * angle) * stepping, row, _BOB, step)
        rhythm.follow(way * sin(angle + pi * _ARM_LEAD_TIME / float_at(steps.pace.step_time, row)), row, _ARMS, step)

    def _fullness(self, row: Index, speed: float) -> float:
        """Steps that are short for their speed, as in a hurry or on stairs, bob less."""
        return square(min(float_at(self._footsteps.pace.step_time, row) / gait.STEP_TIME.at(speed), 1.0))

    def _carry_trunk(self, controls: Floats, row: Index, share: float) -> None:
        felt, rhythm, style = self._felt.value, self._rhythm.value, self._footsteps.style
        speed, forward = max(float_at(felt, row, _SPEED), 0.0), float_at(felt, row, _FORWARD)
        turning, pivot, own = float_at(felt, row, _TURNING), float_at(felt, row, _PIVOT), float_at(felt, row, _OWN)
        stride, bearing, full = abs(forward), float_at(rhythm, row, _BEARING), self._fullness(row, speed)
        sway = 1 + float_at(style.sway, row) * own

        sink = gait.PELVIS_SINK.at(speed) + _STEPPING_SINK * float_at(felt, row, _STEPPING) + gait.PIVOT_SINK * pivot
        sink += _SINK_PER_SIDEWAYS_SPEED * min(speed - max(forward, 0.0), 1.5)
        aside = (gait.PELVIS_SWAY.at(speed) * sway + gait.PIVOT_SWAY * pivot) * bearing * full
        rise = gait.PELVIS_BOB.at(speed) * float_at(rhythm, row, _BOB) * full - sink
        add_three(Vec(aside, gait.PIVOT_FORWARD * pivot, rise) * share, controls, row, int_at(PELVIS, 0))

        swivel = gait.PELVIS_SWIVEL.at(stride) * float_at(rhythm, row, _AHEAD) * sway
        drop = -gait.PELVIS_DROP.at(speed) * bearing * sway
        climbing = _LEAN_DEGREES_PER_GRADE * float_at(self._footsteps.pace.grade, row) * min(speed, 1.0)
        lean = gait.LEAN.at(stride) * sign(forward) + climbing + _LEAN_DEGREES_PER_TURN_RATE * abs(turning)
        lean += _LEAN_DEGREES_PER_ACCELERATION * float_at(felt, row, _PUSH_FORWARD)
        bank = _LEAN_DEGREES_PER_ACCELERATION * float_at(felt, row, _PUSH_RIGHT)
        bank -= gait.PIVOT_BANK_PER_TURN_RATE * pivot * turning
        turn = Vec(swivel, drop + 0.6 * bank, 0.55 * lean + gait.PIVOT_PELVIS_PITCH * pivot)
        add_three(turn * share, controls, row, int_at(TURN, 0))

        twist = degrees(_CHEST_LEAD_TIME * float_at(self._trajectory.turn_rate, row)) - swivel
        twist -= gait.CHEST_SWIVEL.at(stride) * float_at(rhythm, row, _ARMS)
        stoop = 0.8 * lean + gait.PIVOT_CHEST_PITCH * pivot + float_at(style.stoop, row) * own
        # Clips were made on level ground, and so have no lean for a climb.
        bend = Vec(twist, 0.4 * bank - 1.25 * drop, stoop) * share + UP * (climbing * (1 - share))
        add_three(bend, controls, row, int_at(BEND, 0))

    def _add_heft(self, controls: Floats, row: Index, share: float) -> None:
        felt, rhythm = self._felt.value, self._rhythm.value
        if not float_at(felt, row, _HEFT):
            return
        speed, stride = max(float_at(felt, row, _SPEED), 0.0), max(float_at(felt, row, _FORWARD), 0.0)
        heft = float_at(felt, row, _HEFT) * self._fullness(row, speed)
        bearing, bob, lean = float_at(rhythm, row, _BEARING), float_at(rhythm, row, _BOB), gait.HEFT_LEAN.at(stride)
        # The bob deepens. Any higher, a leg would lock.
        height = gait.HEFT_BOB_SHARE.at(speed) * gait.PELVIS_BOB.at(speed) * heft
        shift = Vec(gait.HEFT_SWAY.at(speed) * bearing * heft, 0.0, height * bob - abs(height))
        add_three(shift * share, controls, row, int_at(PELVIS, 0))
        heft *= share
        add(lean / 2 * heft, controls, row, int_at(TURN, 2))
        add(gait.HEFT_SHOULDER_DIP.at(speed) * bearing * heft, controls, row, int_at(BEND, 1))
        add((lean - gait.HEFT_NOD.at(speed) * bob) * heft, controls, row, int_at(BEND, 2))
        swivel = -gait.HEFT_CHEST_SWIVEL.at(stride) * float_at(rhythm, row, _ARMS) * heft
        _turn_chest_alone(swivel, swivel, controls, row)

    def _swing_arm(self, controls: Floats, row: Index, arm: Index, free: float) -> None:
        felt, side, tuck = self._felt.value, side_sign(arm), self.tuck(row)
        speed, stride = max(float_at(felt, row, _SPEED), 0.0), abs(float_at(felt, row, _FORWARD))
        turning, pivot, own = float_at(felt, row, _TURNING), float_at(felt, row, _PIVOT), float_at(felt, row, _OWN)
        usual, running = gait.SHOULDER_SWING.at(stride), gait.RUNNING.at(speed)
        swing = -side * float_at(self._rhythm.value, row, _ARMS) * (1 - (1 - _TUCKED_SWING_SHARE) * tuck)
        swing *= self._own_swing(row, side, usual) * (1 - _SWIVELLED_SWING_SHARE * float_at(felt, row, _HEFT))
        # The arm on the inside of a turn bends more, and is held further out.
        inside = tanh(-side * turning)

        shoulder = gait.SHOULDER.at(stride) + usual * swing + gait.PIVOT_SHOULDER * pivot
        elbow = gait.ELBOW.at(speed) + float_at(self._footsteps.style.elbow, row) * own + _TUCKED_ELBOW_DEGREES * tuck
        elbow += gait.ELBOW_SWING.at(stride) * swing + (gait.PIVOT_ELBOW + gait.PIVOT_INNER_ELBOW * inside) * pivot
        wrist, fingers = _arm(shoulder, elbow)
        out = _ARM_FLARE_PER_TURN_RATE * abs(turning) - 0.05 * running * (1 + swing)
        out += gait.PIVOT_INNER_HAND_OUT * pivot * inside - _TUCKED_HAND_IN * tuck
        spin_up = float_at(self._felt.rate, row, _TURNING)
        trail = _ARM_TRAIL_TIME * turning + _ARM_LAG_PER_TURN_ACCELERATION * spin_up * pivot
        push = Vec(float_at(felt, row, _PUSH_RIGHT) / 2, float_at(felt, row, _PUSH_FORWARD), 0.0)
        shift = wrist - _HANGING_WRIST + Vec(out, -trail, 0.0) * side - push * _ARM_LAG_PER_ACCELERATION

        hand = three_at(controls, row, int_at(HAND, arm, 0))
        # The forward and upward offsets must not add up to more than a straight arm.
        put_three((hand + shift * free).limited(max(hand.length(), 0.99)), controls, row, int_at(HAND, arm, 0))
        add_three((fingers - _HANGING_FINGERS) * free, controls, row, int_at(HAND, arm, 3))
        add(_RUNNING_GRIP * running * free, controls, row, int_at(GRIP, arm, 0))
        elbow_out = _RUNNING_ELBOW_OUT * running + gait.PIVOT_ELBOW_OUT * pivot + _TUCKED_ELBOW_OUT * tuck
        add(elbow_out * free, controls, row, int_at(ELBOW_OUT, arm, 0))

    def _own_swing(self, row: Index, side: float, usual: float) -> float:
        """An arm's swing, as a share of the `usual` degrees."""
        style, usual = self._footsteps.style, max(usual, TINY)
        more = float_at(style.arm_swing, row) + side * float_at(style.arm_bias, row)
        least, most = min(_LEAST_ARM_SWING_DEGREES / usual, 1.0), max(_MOST_ARM_SWING_DEGREES / usual, 1.0)
        return clamp(1 + more * float_at(self._felt.value, row, _OWN), least, most)


def hang_arms(controls: Floats, share: Floats) -> None:
    """Swing each hand forward by its `share` (A, 2) of the trunk's lean, so that gravity and not the chest has it."""
    for row in range(len(controls)):
        lean = radians(float_at(controls, row, int_at(TURN, 2)) + float_at(controls, row, int_at(BEND, 2)))
        for arm in range(2):
            if angle := lean * float_at(share, row, arm):
                _swing_forward(angle, controls, row, int_at(HAND, arm, 0))
                _swing_forward(angle, controls, row, int_at(HAND, arm, 3))


@cython.cfunc
def _swing_forward(angle: float, controls: Floats, row: Index, first: Index) -> None:
    way, cosine, sine = three_at(controls, row, first), cos(angle), sin(angle)
    put_three(Vec(way.x, way.y * cosine - way.z * sine, way.y * sine + way.z * cosine), controls, row, first)


@cython.cfunc
def _turn_chest_alone(twist: float, turn: float, controls: Floats, row: Index) -> None:
    """A `twist` of the back leaves the chest with this `turn`. The neck takes back all of it, so the head is still."""
    add(twist, controls, row, int_at(BEND, 0))
    add(turn, controls, row, int_at(FACING, 0))
    add(-turn, controls, row, int_at(HEAD_TURN, 0))


@cython.cfunc
def _arm(shoulder: float, elbow: float) -> tuple[Vec, Vec]:
    """The wrist and the fingers' way, with these joints so many degrees forward of how they hang."""
    upper = _HANGING_UPPER_ARM_DEGREES + shoulder
    lower = radians(clamp(_HANGING_FOREARM_DEGREES + shoulder + elbow, upper + 8, 150.0))
    forearm = Vec(0.0, sin(lower), -cos(lower))
    return (Vec(0.0, sin(radians(upper)), -cos(radians(upper))) + forearm) / 2, forearm


_HANGING_WRIST, _HANGING_FINGERS = _arm(0.0, 0.0)
