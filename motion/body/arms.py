"""The solver's arms: carried by the chest, reaching for a thing, holding it, or propped on the ground. In metres.

A hand's shape (A, 2, 3, 3) is three vectors: its wrist from the point between the shoulders, the way of its fingers
and the way of its palm. The constants are an adult's, in metres, seconds and radians.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats
from ...basics.clock import TICK
from ...basics.geometry import (
    UP,
    about,
    clamp,
    cross,
    dot,
    inverse,
    length,
    limit_length,
    reject,
    rotate,
    rotation_between,
    smoothstep,
    turned_by,
    unit,
    unrotate,
)
from ...basics.springs import LimitedSpring, spring_delay
from .build import Build
from .controls import CARRY, ELBOW_OUT, HAND, HOLD, PROP, PROP_TURN, PROPPED, REACH, Root
from .fingers import Fingers
from .limbs import Limbs, hand_rotation
from .skeleton import CLAVICLES, FOREARMS, HANDS, SIDES, UPPER_ARMS, Body, Joint, Pose
from .swivel import SwivellingLimbs, turn_toward

PALM_DEPTH = 0.025
_HAND_HALF_LIFE = 0.0494
_LEAST_TEMPO = 0.5  # A smaller body's hands would be too quick for a tick.
# Of the wrist, the way of the fingers and the way of the palm.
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
_TRUNK_ROOM = np.array([0.2, 0.21])  # Round the spine, sideways and to the front.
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
_SIDES = SIDES[:, None]
# An arm that points this way has its elbow that way. The shortest swing from here places the elbow of any other.
_ARM_WAY = unit(np.array([[-0.45, 0.85, -0.2], [0.45, 0.85, -0.2]]))
_ELBOW_WAY = reject(np.array([[-0.6, 0.0, -0.8], [0.6, 0.0, -0.8]]), _ARM_WAY)
_FLAT_HAND = np.array([[[-0.6, 0.8, 0.0], [0.0, 0.0, -1.0]], [[0.6, 0.8, 0.0], [0.0, 0.0, -1.0]]])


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
        self._body, self._digits = body, Fingers(body)
        self._knuckles_at_rest = unit(cross(body.fingertip, body.palm))
        self._limbs = Limbs.arms(body)
        self._elbows = SwivellingLimbs(self._limbs, build.step)
        self._interval, self._step = int(build.interval[0]), build.step[:, None]
        self._scale = build.scale[:, None, None]
        self._tempo = build.tempo[:, None, None]
        self._size = body.size[:, None]
        self._span = self._limbs.span[..., None]
        self._hand = length(body.fingertip)[..., None]
        self._has_collar = body.present[:, CLAVICLES, None]
        self._rest_rise = unit(body.rest[:, HANDS] - body.rest[:, UPPER_ARMS])[..., 2:]
        self._head = (build.head * build.scale)[:, None]
        # The limits of the wrist scale as speeds do, and those of the two directions as rates of turn.
        is_wrist = np.array([True, False, False])
        wrist_speed = self._scale * np.reshape(hand_speed, (-1, 1, 1))
        self._spring = LimitedSpring(
            np.zeros((len(build.scale), 2, 3, 3)),
            half_life=_HAND_HALF_LIFE * np.maximum(self._tempo[..., None], _LEAST_TEMPO),
            most_speed=_MOST_SPEED * np.where(is_wrist, wrist_speed, 1.0) / self._tempo,
            most_acceleration=_MOST_ACCELERATION * np.where(is_wrist, self._scale, 1.0) / self._tempo**2,
        )
        self._goal: Floats | None = None
        self._knuckles: Floats | None = None
        self._fingers, self._palms = np.zeros((2, len(build.scale), 2, 3))
        self._ball: Floats = np.zeros((len(build.scale), 3))  # In the chest's frame.
        self._is_basket = np.zeros((len(build.scale), 1, 1), bool)
        self._middle = np.zeros((len(build.scale), 3))

    def forget(self) -> None:
        """For a step in which no arm is posed, after which the hands start afresh."""
        self._goal, self._knuckles = None, None
        self._spring.rate[:] = 0.0

    def pose(self, pose: Pose, controls: Floats, root: Root, aim: Aim) -> None:
        chest, shoulders = pose.rotation[:, Joint.CHEST], pose.position[:, UPPER_ARMS]
        middle = (shoulders[:, 0] + shoulders[:, 1]) / 2
        shape = controls[:, HAND].reshape(-1, 2, 3, 3) @ inverse(chest)[:, None]
        shape[:, :, 0] = shape[:, :, 0] * self._span + shoulders - middle[:, None]
        if self._goal is None:
            self._middle = middle
        reach, hold = controls[:, REACH, None], controls[:, HOLD]
        if np.count_nonzero(reach):
            shape += reach * (self._reaching(chest, shoulders, middle, aim, reach[..., 0]) - shape)
        if np.count_nonzero(hold):
            shape += hold[..., None, None] * (self._holding(chest, controls[:, CARRY], aim.radius) - shape)
        self._middle = middle
        shape = self._follow(shape)
        shape[:, :, 0] = self._clear_of_body(pose, shape[:, :, 0], middle)
        propped = controls[:, PROPPED]
        if np.count_nonzero(propped):
            prop = root.above_floor(controls[:, PROP], self._scale[:, 0])
            flat = turned_by(
                np.tile(_FLAT_HAND, (len(prop), 1, 1, 1)),
                root.heading[:, None, None] + np.radians(controls[:, PROP_TURN]),
            )
            shape[:, :, 0] += propped * (prop - shape[:, :, 0])
            shape[:, :, 1:] += propped[..., None] * (flat - shape[:, :, 1:])
        # On a slope, the higher of the ground under the wrist and that under the fingers.
        tips = shape[:, :, 0] + shape[:, :, 1] * self._hand
        floor = np.maximum(*(root.floor_under(point, self._scale[:, 0]) for point in (shape[:, :, 0], tips)))
        soft_from = _SOFT_FROM_HANGING + (_SOFT_FROM_REACHING - _SOFT_FROM_HANGING) * reach[..., 0, 0]
        uphill = length(root.slope)[:, None] * _ELBOW_SWING * self._size
        floors = floor, root.floor_under((shoulders + shape[:, :, 0]) / 2, self._scale[:, 0]) + uphill
        self._place_wrists(pose, shape, controls[:, ELBOW_OUT], floors, soft_from)
        self._turn_hands(pose, shape, propped, floor)
        pose.grip, pose.fingers = self._digits.shaped(controls)

    def _reaching(self, chest: Floats, shoulders: Floats, middle: Floats, aim: Aim, reach: Floats) -> Floats:
        """The palms behind the ball: a W for one at the chest or above, also along a dive, and a basket below."""
        lag = spring_delay(_HAND_HALF_LIFE * self._tempo[:, 0])
        ahead = (
            (middle - self._middle)
            / (self._interval * TICK)
            * clamp(aim.due[:, None], lag, _FORESIGHT_TIME * self._tempo[:, 0])
        )
        # Once the ball has come, the hands travel and turn on with the chest.
        coming = aim.due[:, None] > -0.02
        self._ball = np.where(coming, unrotate(chest, aim.point - middle - ahead), self._ball)
        ball, facing = rotate(chest, self._ball)[:, None], aim.facing[:, None]
        # Toward a ball that is still far off, the arms lead in front of the body, and not flat across it.
        ball = ball + facing * 0.6 * np.maximum(length(ball)[..., None] - 1.6 * self._span, 0.0)
        across, spine = chest[:, None, :, 0], chest[:, None, :, 2]
        paired = np.minimum(reach[:, ::-1] / np.maximum(reach, 1e-6), 1.0)
        wrap = aim.wrap[:, None, None] * paired
        # A hand on its own turns its fingers outward where it would have to choose between up and down.
        outward = 0.3 * (1 - paired) * _SIDES * across
        spread = limit_length(reject(ball / self._span + 0.5 * spine + outward, facing), 1.0)
        # Fingers that pointed at the ball would leave the palms facing each other, so two hands choose up or down.
        up, cupped = unit(reject(spine + _UPRIGHT_BIAS * UP, facing)), paired * np.maximum(1 - 2 * wrap, 0.0)
        rise, lowest_w = dot(spread, up)[..., None], _LOWEST_W + np.where(self._is_basket, _W_MARGIN, -_W_MARGIN)
        self._is_basket = dot(ball, up)[..., None] < lowest_w * self._span[:, :1]
        chosen = np.where(self._is_basket, np.minimum(rise, _BASKET_FINGER_RISE), np.maximum(rise, _W_FINGER_RISE))
        spread += cupped * ((chosen - rise) * up + _BASKET_FINGER_LEAD * self._is_basket * facing)
        shape = np.empty((len(chest), 2, 3, 3))
        shape[:, :, 1] = fingers = unit(spread + (0.3 + wrap) * facing)
        apart = _SIDES * unit(across - 0.8 * dot(across, fingers)[..., None] * fingers)
        shape[:, :, 2] = 0.85 * (1 - wrap) * facing - (0.2 + 0.2 * paired + 0.6 * wrap) * apart
        # A hand that is stretching for the ball alone goes for its middle.
        offset = shoulders - middle[:, None]
        strain = smoothstep((length(ball - offset)[..., None] - self._span - 0.3 * self._hand) / self._hand)
        radius, size = aim.radius[:, None, None], self._size[..., None]
        half_gap = _HALF_HAND_GAP + (_HALF_BASKET_GAP - _HALF_HAND_GAP) * self._is_basket * cupped
        behind = np.minimum(half_gap * size, radius + PALM_DEPTH * size) * (1 - strain) * paired
        gap = behind + wrap * (radius + PALM_DEPTH * size - behind)
        # The wrists may not bend as far as is asked, so the ball's place is reckoned from how the hands really lie.
        palms = self._palms + paired * (self._palms.mean(axis=1, keepdims=True) - self._palms)
        cup = reject(palms, facing) * (1 - strain) * (0.4 + 0.6 * paired) + (1 - 0.4 * paired) * facing
        depth = (radius + PALM_DEPTH * size * (1 - paired)) * (1 - wrap)
        wrist = ball - cup * depth + gap * apart - self._fingers * self._hand / 2
        shape[:, :, 0] = offset + limit_length(wrist - offset, 1.15 * self._limbs.span)
        return shape

    def _holding(self, chest: Floats, carry: Floats, radius: Floats) -> Floats:
        """A palm on each side of the ball."""
        across = _SIDES * chest[:, None, :, 0]
        ball = rotate(chest, carry)[:, None] * self._span
        shape = np.empty((len(chest), 2, 3, 3))
        shape[:, :, 1] = fingers = unit(ball / self._span + 0.55 * chest[:, None, :, 2] + 0.2 * chest[:, None, :, 1])
        shape[:, :, 2] = -across
        gap = radius[:, None, None] + PALM_DEPTH * self._size[..., None]
        shape[:, :, 0] = ball + across * gap - fingers * self._hand / 2
        return shape

    def _follow(self, goal: Floats) -> Floats:
        """The spring is too stiff for a whole step, so it goes tick by tick."""
        if self._goal is None:
            self._spring.value = self._goal = goal
        for tick in range(1, self._interval + 1):
            self._spring.follow(self._goal + (goal - self._goal) * (tick / self._interval), TICK)
        self._goal = goal
        return self._spring.value.copy()

    def _clear_of_body(self, pose: Pose, wrists: Floats, middle: Floats) -> Floats:
        """In the world: `wrists`, which are from between the shoulders, pushed out of the trunk and the head."""
        chest = pose.rotation[:, Joint.CHEST]
        local = wrists @ chest
        room = _TRUNK_ROOM * self._size[..., None]
        # A raised hand always passes in front, or it would snap round the head as it crossed the middle.
        x, y, z = (local / room[..., :1]).transpose(2, 0, 1)
        depth = np.maximum(1 - (x**2 + np.maximum(z - 1, 0.0) ** 2) / _RAISED_ROOM_FACTOR**2, 0.0)
        pushed = smoothstep(4 * depth) * smoothstep(z + 1.5)
        local[..., 1] += _rounded_excess(2 * np.sqrt(depth) - 1 - y, _RAISED_ROUNDING_SHARE) * pushed * room[..., 1]
        above = np.maximum(z, 0.0)
        needed = np.sqrt(np.maximum(1 - above**2, 0.0))
        crowding = needed / np.maximum(length(local[..., :2] / room), 0.2) - 1
        local[..., :2] *= 1 + _rounded_excess(crowding, _TRUNK_ROUNDING_SHARE)[..., None]
        skull = (pose.position[:, Joint.HEAD] + pose.rotation[:, Joint.HEAD, :, 2] * self._head)[:, None]
        away = middle[:, None] + local @ inverse(chest) - skull
        needed = self._head + _HEAD_ROOM * self._size
        return skull + away * np.maximum(needed / np.maximum(length(away), 0.2 * needed), 1.0)[..., None]

    def _place_wrists(
        self, pose: Pose, shape: Floats, elbow_out: Floats, floors: tuple[Floats, Floats], soft_from: Floats
    ) -> None:
        """`floors` are the heights of the ground under the hands and under the elbows."""
        chest, wrists = pose.rotation[:, Joint.CHEST], shape[:, :, 0]
        hanging = np.minimum(unit(shape[:, :, 1])[..., 2], 0.0) * self._hand[..., 0]
        wrists[..., 2] = np.maximum(wrists[..., 2], floors[0] + _WRIST_RADIUS * self._size - hanging)
        # A wrist that passed close by its own shoulder would whip the elbow round.
        arm = wrists - pose.position[:, UPPER_ARMS]
        lacking = _rounded_excess(_NEAREST_TO_SHOULDER - length(arm)[..., None] / self._span, _NEAREST_ROUNDING)
        wrists += unit(unit(arm) + chest[:, None, :, 1]) * lacking * self._span
        self._swing_collarbones(pose, wrists)
        way = unit(wrists - pose.position[:, UPPER_ARMS]) @ chest
        # The shortest swing, as two reflections.
        half = unit(way + _ARM_WAY)
        elbow = _ELBOW_WAY - 2 * dot(_ELBOW_WAY, half)[..., None] * half
        elbow += elbow_out * _SIDES * cross(elbow, way)
        self._elbows.solve(pose, wrists, elbow @ inverse(chest), floors[1] + _ELBOW_RADIUS * self._size, soft_from)

    def _turn_hands(self, pose: Pose, shape: Floats, propped: Floats, floor: Floats) -> None:
        wrists, fingers, palms = pose.position[:, HANDS], unit(shape[:, :, 1]), shape[:, :, 2]
        forearm = unit(wrists - pose.position[:, FOREARMS])
        bent = unit(forearm + limit_length(fingers - forearm, _MOST_WRIST_BEND_CHORD + propped[..., 0]))
        lowest = floor + _WRIST_RADIUS / 2 * self._size
        bent[..., 2] = np.maximum(bent[..., 2], (lowest - wrists[..., 2]) / self._hand[..., 0])
        knuckles = unit(reject(cross(fingers, palms), bent))
        self._knuckles = turn_toward(self._knuckles, knuckles, _MOST_SPEED[2] * self._step)
        self._fingers, self._palms = unit(bent), unit(cross(self._knuckles, bent))
        untwisted = rotate(pose.rotation[:, FOREARMS], self._knuckles_at_rest)
        twist = _FOREARM_TWIST_RADIANS * dot(cross(untwisted, self._knuckles), forearm)
        pose.rotation[:, FOREARMS] = about(forearm, twist) @ pose.rotation[:, FOREARMS]
        pose.rotation[:, HANDS] = hand_rotation(self._body, self._fingers, self._palms)

    def _swing_collarbones(self, pose: Pose, wrists: Floats) -> None:
        """Each follows its hand, more as the arm is raised and stretched. A hanging arm takes its wrist down too."""
        spine = pose.rotation[:, Joint.CHEST, None, :, 2]
        collar = pose.position[:, UPPER_ARMS] - pose.position[:, CLAVICLES]
        arm = (wrists - pose.position[:, UPPER_ARMS]) / self._span
        rise = dot(arm, spine)[..., None]
        raised = smoothstep(0.5 + 0.7 * rise)
        droop = _DROOP_SHARE * np.minimum(rise - self._rest_rise, 0.0) * (1 - raised)
        pull = (_SHRUG_SHARE * raised * limit_length(arm, 1.0) + droop * spine) * self._has_collar
        along = unit(collar)
        turn = rotation_between(along, unit(along + pull))
        shift = rotate(turn, collar) - collar
        pose.rotation[:, CLAVICLES] = turn @ pose.rotation[:, CLAVICLES]
        for joints in (UPPER_ARMS, FOREARMS, HANDS):
            pose.position[:, joints] += shift
        wrists += shift * smoothstep(-5 * rise - 3.5)


def _rounded_excess(value: Floats, rounding: float) -> Floats:
    """What is above zero, without the corner at zero, which would jolt the elbow."""
    return rounding * np.logaddexp(value / rounding, 0.0)
