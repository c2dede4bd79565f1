"""The solver's arms: carried by the chest, reaching for a thing, holding it, or propped on the ground. In metres.

A hand's shape is three vectors: its wrist from the point between the shoulders, the way of its fingers
and the way of its palm. The constants are an adult's, in metres, seconds and radians.
"""

from dataclasses import dataclass

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Floats
from ...basics.clock import TICK
from ...basics.springs import spring_delay
from .build import Build
from .controls import CARRY, ELBOW_OUT, HAND, HOLD, PROP, PROP_TURN, PROPPED, REACH, Root
from .fingers import Fingers
from .limbs import Limbs, hand_rotation
from .skeleton import CLAVICLES, HANDS, UPPER_ARMS, Body, Pose
from .swivel import SwivellingLimbs

if not cython.compiled:
    from math import sqrt

    from ...basics.rotations import frame_from, from_rotation_vector, rotation_between, turned_by
    from ...basics.scalars import clamp, hypot, lerp, radians, smoothstep, square
    from ...basics.springs import limited_spring
    from ...basics.vectors import (
        TINY,
        UP,
        ZERO,
        Flag,
        Index,
        Mat,
        Vec,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put,
        put_mat,
        put_vec,
        three_at,
        vec_at,
    )
    from .controls import floor_under, limb_value, limb_vector, to_world, value_of, vector_of
    from .limbs import soft_max
    from .skeleton import CHEST, HEAD, arm_joints, side_sign
    from .swivel import swivel, turn_toward

PALM_DEPTH = 0.025
_HAND_HALF_LIFE = 0.0494
_LEAST_TEMPO = 0.5  # A smaller body's hands would be too quick for a tick.
_WRIST, _FINGERS, _PALM = range(3)
# Of each of those.
_MOST_ACCELERATION = np.array([70.0, 260.0, 260.0])
_MOST_SPEED = np.array([5.5, 14.0, 14.0])
_FORESIGHT_TIME = 0.16  # Hands aim from where the shoulders will be, at most this far ahead.
_ELBOW_RADIUS = 0.05
_ELBOW_SWING = 0.18  # From the middle of its arm.
_WRIST_RADIUS = 0.035
_HALF_HAND_GAP = 0.075
_HALF_BASKET_GAP = 0.06

# Two hands make a W, with the thumbs behind the ball, down to this many arm's lengths above the shoulders. Below it
# they make a basket, with the little fingers together. They keep the shape that they have within the margin.
_LOWEST_W = -0.3
_W_MARGIN = 0.07
_W_FINGER_RISE = 0.95
_BASKET_FINGER_RISE = -0.8
_BASKET_FINGER_LEAD = 0.2
_UPRIGHT_BIAS = 0.3  # Gives a trunk that stoops toward the ball a way that is up.

# The room that a wrist leaves.
_ROOM_BESIDE_SPINE = 0.2
_ROOM_BEFORE_SPINE = 0.21
_HEAD_ROOM = 0.05
_RAISED_ROOM_FACTOR = 1.3
_RAISED_ROUNDING_SHARE = 0.12
_TRUNK_ROUNDING_SHARE = 0.04

# As shares of the arm's length.
_NEAREST_TO_SHOULDER = 0.46
_NEAREST_ROUNDING = 0.04
_SOFT_FROM_HANGING = 0.985
_SOFT_FROM_REACHING = 0.93

_SHRUG_SHARE = 0.42  # How far a collarbone swings after a raised arm.
_DROOP_SHARE = 0.11  # Likewise after one that hangs lower than at rest.
_MOST_WRIST_BEND_CHORD = 1.15  # Of the unit circle: 70 degrees.
_FOREARM_TWIST_RADIANS = 0.75  # Of a quarter turn. Skins pinch when the wrist takes it all.
# A right arm that points this way has its elbow that way. The shortest swing from here places the elbow of any other.
_ARM_WAY = Vec(0.45, 0.85, -0.2).unit()
_ELBOW_WAY = Vec(0.6, 0.0, -0.8).reject(_ARM_WAY)
_PROPPED_FINGERS = Vec(0.6, 0.8, 0.0)  # Of the right hand.


@dataclass
class Aim:
    """The thing that the hands go for, or hold."""

    point: Floats  # (A, 3)
    due: Floats  # (A,) Seconds.
    radius: Floats  # (A,)
    facing: Floats  # (A, 3) The way that the palms face to meet it.
    wrap: Floats  # (A,) From 0, where two hands wait behind it, to 1, where they take it by its sides.


class Arms:
    def __init__(self, body: Body, build: Build, hand_speed: Floats) -> None:
        """`hand_speed` (A,) is a multiple of the usual."""
        agents, limbs, self._digits = len(build.scale), Limbs.arms(body), Fingers(body)
        self._elbows, self._span = SwivellingLimbs(limbs, build.step), limbs.span
        self._interval, self._scale, self._size = int(build.interval[0]), build.scale, body.size
        self._hand, self._head = geometry.length(body.fingertip), build.head * build.scale
        self._has_collar = body.present[:, CLAVICLES]
        self._rest_rise = geometry.unit(body.rest[:, HANDS] - body.rest[:, UPPER_ARMS])[..., 2]
        self._knuckles_at_rest = geometry.unit(geometry.cross(body.fingertip, body.palm))
        self._hand_ahead = hand_rotation(body, geometry.FORWARD, geometry.UP)
        self._lag, self._foresight = spring_delay(_HAND_HALF_LIFE * build.tempo), _FORESIGHT_TIME * build.tempo
        self._half_life = _HAND_HALF_LIFE * np.maximum(build.tempo, _LEAST_TEMPO)
        # The limits of the wrist scale as speeds do, and those of the two directions as rates of turn.
        is_wrist, scale, tempo = np.arange(3) == _WRIST, build.scale[:, None], build.tempo[:, None]
        self._most_speed = _MOST_SPEED * np.where(is_wrist, scale * np.reshape(hand_speed, (-1, 1)), 1.0) / tempo
        self._most_acceleration = _MOST_ACCELERATION * np.where(is_wrist, scale, 1.0) / np.square(tempo)
        self._most_roll = _MOST_SPEED[_PALM] * build.step

        self._has_begun = False
        self._shape, self._rate, self._goal = np.zeros((3, agents, 2, 3, 3))
        self._fingers, self._palms, self._knuckles = np.zeros((3, agents, 2, 3))  # As the hands really lie.
        self._ball = np.zeros((agents, 3))  # In the chest's frame.
        self._is_basket = np.zeros((agents, 2), bool)
        self._middle = np.zeros((agents, 3))  # Between the shoulders.

    def forget(self) -> None:
        """For a step in which no arm is posed, after which the hands start afresh."""
        if self._has_begun:
            self._has_begun = False
            self._rate[:] = self._knuckles[:] = 0.0

    def pose(self, pose: Pose, controls: Floats, root: Root, aim: Aim) -> None:
        for row in range(len(controls)):
            chest = mat_at(pose.rotation, row, CHEST)
            left, right = vec_at(pose.position, row, arm_joints(0)[0]), vec_at(pose.position, row, arm_joints(1)[0])
            middle = (left + right) / 2
            is_sought: Flag = limb_value(controls, row, REACH, 0) != 0 or limb_value(controls, row, REACH, 1) != 0
            if is_sought:
                self._watch_ball(row, chest, middle, aim)
            put_vec(middle, self._middle, row)
            for side in range(2):
                self._shape_hand(controls, row, side, chest, (right if side else left) - middle, aim, is_sought)
            for side in range(2):
                self._place_arm(pose, controls, root, row, side, chest, middle)
        self._digits.shape(pose, controls)
        self._has_begun = True

    def _watch_ball(self, row: Index, chest: Mat, middle: Vec, aim: Aim) -> None:
        """Once the ball has come, the hands travel and turn on with the chest."""
        due = float_at(aim.due, row)
        ticks: Index = self._interval
        if due > -0.02:
            velocity = (middle - vec_at(self._middle, row)) / (ticks * TICK) if self._has_begun else ZERO
            ahead = velocity * clamp(due, float_at(self._lag, row), float_at(self._foresight, row))
            put_vec(chest.unrotate(vec_at(aim.point, row) - middle - ahead), self._ball, row)

    def _shape_hand(
        self, controls: Floats, row: Index, side: Index, chest: Mat, shoulder: Vec, aim: Aim, is_sought: Flag
    ) -> None:
        """Move its shape toward the one that the controls ask for. `shoulder` is from between the shoulders."""
        first = int_at(HAND, side, 0)
        wrist = chest * three_at(controls, row, first) * float_at(self._span, row, side) + shoulder
        fingers, palm = chest * three_at(controls, row, first + 3), chest * three_at(controls, row, first + 6)
        if is_sought:
            reach, other = limb_value(controls, row, REACH, side), limb_value(controls, row, REACH, 1 - side)
            reaching = self._reaching(row, side, chest, shoulder, aim, min(other / max(reach, 1e-6), 1.0))
            wrist, fingers, palm = _toward((wrist, fingers, palm), reaching, reach)
        if hold := value_of(controls, row, HOLD):
            holding = self._holding(row, side, chest, vector_of(controls, row, CARRY), float_at(aim.radius, row))
            wrist, fingers, palm = _toward((wrist, fingers, palm), holding, hold)
        self._follow(row, side, wrist, fingers, palm)

    def _reaching(
        self, row: Index, side: Index, chest: Mat, shoulder: Vec, aim: Aim, paired: float
    ) -> tuple[Vec, Vec, Vec]:
        """The palm behind the ball. It is `paired` as far as the other hand goes with it."""
        span, hand, size = float_at(self._span, row, side), float_at(self._hand, row, side), float_at(self._size, row)
        ball, facing, radius = chest * vec_at(self._ball, row), vec_at(aim.facing, row), float_at(aim.radius, row)
        # Toward a ball that is still far off, the arms lead in front of the body, and not flat across it.
        ball += facing * (0.6 * max(ball.length() - 1.6 * span, 0.0))
        wrap, outward = float_at(aim.wrap, row) * paired, chest.right * side_sign(side)
        cupped = paired * max(1 - 2 * wrap, 0.0)
        # A hand on its own turns its fingers outward where it would have to choose between up and down.
        spread = (ball / span + chest.up * 0.5 + outward * (0.3 * (1 - paired))).reject(facing).limited(1.0)
        spread += self._cupping(row, side, chest, ball, facing, spread) * cupped
        fingers = (spread + facing * (0.3 + wrap)).unit()
        apart = (outward - fingers * (0.8 * outward.dot(fingers))).unit()
        palm = facing * (0.85 * (1 - wrap)) - apart * (0.2 + 0.2 * paired + 0.6 * wrap)

        # A hand that is stretching for the ball alone goes for its middle.
        ease = 1 - smoothstep(((ball - shoulder).length() - span - 0.3 * hand) / max(hand, TINY))
        palm_depth: float = PALM_DEPTH * size
        half_gap = lerp(_HALF_HAND_GAP, _HALF_BASKET_GAP, cupped if bool_at(self._is_basket, row, side) else 0.0)
        gap = lerp(min(half_gap * size, radius + palm_depth) * ease * paired, radius + palm_depth, wrap)
        # The wrists may not bend as far as is asked, so the ball's place is reckoned from how the hands really lie.
        own, other = vec_at(self._palms, row, side), vec_at(self._palms, row, 1 - side)
        cup = (own + (other - own) * (paired / 2)).reject(facing) * (ease * (0.4 + 0.6 * paired))
        cup += facing * (1 - 0.4 * paired)
        depth = (radius + palm_depth * (1 - paired)) * (1 - wrap)
        wrist = ball - cup * depth + apart * gap - vec_at(self._fingers, row, side) * (hand / 2)
        return shoulder + (wrist - shoulder).limited(1.15 * span), fingers, palm

    def _cupping(self, row: Index, side: Index, chest: Mat, ball: Vec, facing: Vec, spread: Vec) -> Vec:
        """What turns `spread` into a W for a ball at the chest or above, also along a dive, and a basket below.

        Fingers that pointed at the ball would leave the palms facing each other, so two hands choose up or down.
        """
        up = (chest.up + UP * _UPRIGHT_BIAS).reject(facing).unit()
        lowest_w = _LOWEST_W + (_W_MARGIN if bool_at(self._is_basket, row, side) else -_W_MARGIN)
        is_basket = ball.dot(up) < lowest_w * float_at(self._span, row, 0)
        put(is_basket, self._is_basket, row, side)
        if is_basket:
            return up * min(_BASKET_FINGER_RISE - spread.dot(up), 0.0) + facing * _BASKET_FINGER_LEAD
        return up * max(_W_FINGER_RISE - spread.dot(up), 0.0)

    def _holding(self, row: Index, side: Index, chest: Mat, carry: Vec, radius: float) -> tuple[Vec, Vec, Vec]:
        """The palm on its side of the ball."""
        outward, ball = chest.right * side_sign(side), chest * carry
        fingers = (ball + chest.up * 0.55 + chest.forward * 0.2).unit()
        gap: float = radius + PALM_DEPTH * float_at(self._size, row)
        palm_centre = ball * float_at(self._span, row, side) + outward * gap
        return palm_centre - fingers * (float_at(self._hand, row, side) / 2), fingers, -outward

    def _follow(self, row: Index, side: Index, wrist: Vec, fingers: Vec, palm: Vec) -> None:
        """The spring is too stiff for a whole step, so it goes tick by tick."""
        shape, rates, goals, half_life = self._shape, self._rate, self._goal, float_at(self._half_life, row)
        speeds, accelerations = self._most_speed, self._most_acceleration
        ticks: Index = self._interval
        for part in range(_WRIST, _PALM + 1):
            goal = wrist if part == _WRIST else fingers if part == _FINGERS else palm
            value, rate, last = goal, ZERO, goal
            if self._has_begun:
                value, rate = vec_at(shape, row, side, part), vec_at(rates, row, side, part)
                last = vec_at(goals, row, side, part)
            most_speed, most_pull = float_at(speeds, row, part), float_at(accelerations, row, part)
            for tick in range(1, ticks + 1):
                between = last + (goal - last) * (tick / ticks)
                value, rate = limited_spring(value, rate, between, TICK, half_life, most_speed, most_pull)
            put_vec(value, shape, row, side, part)
            put_vec(rate, rates, row, side, part)
            put_vec(goal, goals, row, side, part)

    def _place_arm(
        self, pose: Pose, controls: Floats, root: Root, row: Index, side: Index, chest: Mat, middle: Vec
    ) -> None:
        """Take the hand to its shape, or as near as the body and the ground let it."""
        scale, size, hand = float_at(self._scale, row), float_at(self._size, row), float_at(self._hand, row, side)
        shape, propped = self._shape, limb_value(controls, row, PROPPED, side)
        wrist = middle + chest * _clear_of_trunk(chest.unrotate(vec_at(shape, row, side, _WRIST)), size)
        wrist = _clear_of_head(pose, row, wrist, float_at(self._head, row), size)
        fingers, palm = vec_at(shape, row, side, _FINGERS), vec_at(shape, row, side, _PALM)
        if propped:
            prop = to_world(root, row, limb_vector(controls, row, PROP, side)) * scale
            heading = float_at(root.heading, row) + radians(limb_value(controls, row, PROP_TURN, side))
            flat = prop, turned_by(_mirrored(_PROPPED_FINGERS, side), heading), -UP
            wrist, fingers, palm = _toward((wrist, fingers, palm), flat, propped)

        # On a slope, the higher of the ground under the wrist and that under the fingers.
        floor = max(floor_under(root, row, wrist, scale), floor_under(root, row, wrist + fingers * hand, scale))
        shoulder, fingers = vec_at(pose.position, row, arm_joints(side)[0]), fingers.unit()
        uphill = vec_at(root.slope, row).length() * _ELBOW_SWING * size
        lowest_elbow = floor_under(root, row, (shoulder + wrist) / 2, scale) + uphill + _ELBOW_RADIUS * size
        wrist = Vec(wrist.x, wrist.y, max(wrist.z, floor + _WRIST_RADIUS * size - min(fingers.z, 0.0) * hand))
        # A wrist that passed close by its own shoulder would whip the elbow round.
        arm, span = wrist - shoulder, float_at(self._span, row, side)
        lacking = soft_max(_NEAREST_TO_SHOULDER - arm.length() / span, 0.0, _NEAREST_ROUNDING)
        wrist += (arm.unit() + chest.forward).unit() * (lacking * span)
        if bool_at(self._has_collar, row, side):
            wrist = self._swing_collarbone(pose, row, side, chest.up, wrist)

        way = chest.unrotate((wrist - vec_at(pose.position, row, arm_joints(side)[0])).unit())
        elbow = chest * _elbow_for(way, side, limb_value(controls, row, ELBOW_OUT, side))
        soft_from = lerp(_SOFT_FROM_HANGING, _SOFT_FROM_REACHING, limb_value(controls, row, REACH, side))
        swivel(self._elbows, pose, row, side, wrist, elbow, lowest_elbow, soft_from)
        self._turn_hand(pose, row, side, fingers, palm, propped, floor + _WRIST_RADIUS / 2 * size)

    def _swing_collarbone(self, pose: Pose, row: Index, side: Index, spine: Vec, wrist: Vec) -> Vec:
        """It follows its hand, more as the arm is raised and stretched. Returns `wrist`, which a hanging arm lowers."""
        position, upper = pose.position, arm_joints(side)[0]
        clavicle, shoulder = upper - 1, vec_at(position, row, upper)
        collar, arm = shoulder - vec_at(position, row, clavicle), (wrist - shoulder) / float_at(self._span, row, side)
        rise = arm.dot(spine)
        raised = smoothstep(0.5 + 0.7 * rise)
        droop = _DROOP_SHARE * min(rise - float_at(self._rest_rise, row, side), 0.0) * (1 - raised)
        along, pull = collar.unit(), arm.limited(1.0) * (_SHRUG_SHARE * raised) + spine * droop
        turn = rotation_between(along, (along + pull).unit())
        shift = turn * collar - collar
        put_mat(turn * mat_at(pose.rotation, row, clavicle), pose.rotation, row, clavicle)
        for joint in range(upper, upper + 3):
            put_vec(vec_at(position, row, joint) + shift, position, row, joint)
        return wrist + shift * smoothstep(-5 * rise - 3.5)

    def _turn_hand(
        self, pose: Pose, row: Index, side: Index, fingers: Vec, palm: Vec, propped: float, lowest_tip: float
    ) -> None:
        _, lower, hand = arm_joints(side)
        rotation, wrist = pose.rotation, vec_at(pose.position, row, hand)
        forearm = (wrist - vec_at(pose.position, row, lower)).unit()
        bent = (forearm + (fingers - forearm).limited(_MOST_WRIST_BEND_CHORD + propped)).unit()
        bent = Vec(bent.x, bent.y, max(bent.z, (lowest_tip - wrist.z) / max(float_at(self._hand, row, side), TINY)))
        wanted = fingers.cross(palm).reject(bent).unit()
        knuckles = turn_toward(vec_at(self._knuckles, row, side), wanted, float_at(self._most_roll, row))
        fingers, palm = bent.unit(), knuckles.cross(bent).unit()
        put_vec(knuckles, self._knuckles, row, side)
        put_vec(fingers, self._fingers, row, side)
        put_vec(palm, self._palms, row, side)

        untwisted = mat_at(rotation, row, lower)
        lag = (untwisted * vec_at(self._knuckles_at_rest, row, side)).cross(knuckles).dot(forearm)
        put_mat(from_rotation_vector(forearm * (_FOREARM_TWIST_RADIANS * lag)) * untwisted, rotation, row, lower)
        put_mat(frame_from(fingers, palm) * mat_at(self._hand_ahead, row, side), rotation, row, hand)


@cython.cfunc
def _toward(shape: tuple[Vec, Vec, Vec], other: tuple[Vec, Vec, Vec], share: float) -> tuple[Vec, Vec, Vec]:
    wrist, fingers, palm = shape
    return wrist + (other[0] - wrist) * share, fingers + (other[1] - fingers) * share, palm + (other[2] - palm) * share


@cython.cfunc
def _mirrored(on_the_right: Vec, side: Index) -> Vec:
    return Vec(on_the_right.x * side_sign(side), on_the_right.y, on_the_right.z)


@cython.cfunc
def _clear_of_trunk(wrist: Vec, size: float) -> Vec:
    """In the chest's frame, from between the shoulders."""
    width, depth = _ROOM_BESIDE_SPINE * size, _ROOM_BEFORE_SPINE * size
    at = wrist / width
    # A raised hand always passes in front, or it would snap round the head as it crossed the middle.
    inside = max(1 - (square(at.x) + square(max(at.z - 1, 0.0))) / square(_RAISED_ROOM_FACTOR), 0.0)
    lacking = soft_max(2 * sqrt(inside) - 1 - at.y, 0.0, _RAISED_ROUNDING_SHARE)
    forward = wrist.y + lacking * smoothstep(4 * inside) * smoothstep(at.z + 1.5) * depth
    needed = sqrt(max(1 - square(max(at.z, 0.0)), 0.0))
    spread = 1 + soft_max(needed / max(hypot(at.x, forward / depth), 0.2) - 1, 0.0, _TRUNK_ROUNDING_SHARE)
    return Vec(wrist.x * spread, forward * spread, wrist.z)


@cython.cfunc
def _clear_of_head(pose: Pose, row: Index, wrist: Vec, radius: float, size: float) -> Vec:
    skull = vec_at(pose.position, row, HEAD) + mat_at(pose.rotation, row, HEAD).up * radius
    away, needed = wrist - skull, radius + _HEAD_ROOM * size
    return skull + away * max(needed / max(away.length(), 0.2 * needed), 1.0)


@cython.cfunc
def _elbow_for(way: Vec, side: Index, raised: float) -> Vec:
    """In the chest's frame, for an arm that points that `way`. The shortest swing is two reflections."""
    half, elbow = (way + _mirrored(_ARM_WAY, side)).unit(), _mirrored(_ELBOW_WAY, side)
    elbow -= half * (2 * elbow.dot(half))
    return elbow + elbow.cross(way) * (raised * side_sign(side))
