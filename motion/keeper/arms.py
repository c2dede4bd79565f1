"""The keeper's arms: carried by the chest, reaching for the ball, holding it, or propped on the ground.

Poses here are in metres, in the keeper's own frame. A hand's shape (A, 2, 3, 3) is three vectors: its wrist from the
point between the shoulders, the way of its fingers and the way of its palm.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats
from ...basics.clock import TICK
from ...basics.geometry import (
    FORWARD,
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
    unit,
    unrotate,
)
from ..body.limbs import Limbs, hand_rotation
from ..body.skeleton import CLAVICLES, FOREARMS, HANDS, SIDES, UPPER_ARMS, Body, Joint, Pose
from .controls import CARRY, HAND, HOLD, PROP, PROPPED, REACH, Build
from .swivel import SwivellingLimbs, turn_toward

# Hands follow their goal as a critically damped spring of this many radians a second, within a human's strength.
_STIFFNESS = 34.0
_ACCELERATION = np.array([70.0, 260.0, 260.0])
_SPEED = np.array([5.5, 14.0, 14.0])
# Hands go to where the ball will be as seen from where the shoulders will be, at most this far ahead.
_FORESIGHT = 0.16
_ELBOW_RADIUS, _WRIST_RADIUS, _TRUNK_RADIUS = 0.05, 0.035, 0.2
_HALF_HAND_GAP = 0.075
_SHRUG = 0.42
_MOST_WRIST_BEND = 1.15  # As a chord of the unit circle: 70 degrees.
_HOLDING_GRIP = 0.3
_SIDES = SIDES[:, None]
# An arm that points this way has its elbow that way. The shortest swing from here places the elbow of any other.
_ARM_WAY = unit(np.array([[-0.45, 0.85, -0.2], [0.45, 0.85, -0.2]]))
_ELBOW_WAY = np.array([[-0.6, 0.0, -0.8], [0.6, 0.0, -0.8]])
_FLAT_HAND = np.array([[[-0.6, 0.8, 0.0], [0.0, 0.0, -1.0]], [[0.6, 0.8, 0.0], [0.0, 0.0, -1.0]]])


@dataclass
class Aim:
    """The ball that the hands go for."""

    point: Floats  # (A, 3)
    due: Floats  # (A,) Seconds.
    radius: Floats  # (A,)


class Arms:
    def __init__(self, body: Body, build: Build) -> None:
        self._body = body
        self._limbs = Limbs.arms(body)
        self._elbows = SwivellingLimbs(self._limbs, build.tempo)
        self._scale = build.scale[:, None, None]
        self._tempo = build.tempo[:, None, None]
        self._size = body.size[:, None]
        self._span = self._limbs.span[..., None]
        self._hand = length(body.fingertip)[..., None]
        self._shrug = (_SHRUG * body.present[:, CLAVICLES])[..., None]
        # The limits of the wrist scale as speeds do, and those of the two directions as rates of turn.
        extent = np.where([True, False, False], self._scale, 1.0)
        self._most_acceleration = _ACCELERATION * extent / self._tempo**2
        self._most_speed = _SPEED * extent / self._tempo
        self._shape: Floats | None = None
        self._knuckles: Floats | None = None
        self._fingers, self._palms = np.zeros((2, len(build.scale), 2, 3))
        self._rate: Floats = np.zeros((len(build.scale), 2, 3, 3))
        self._ball: Floats = np.zeros((len(build.scale), 3))  # In the chest's frame.
        self.middle = np.zeros((len(build.scale), 3))

    def pose(self, pose: Pose, controls: Floats, aim: Aim) -> None:
        chest, shoulders = pose.rotation[:, Joint.CHEST], pose.position[:, UPPER_ARMS]
        middle = (shoulders[:, 0] + shoulders[:, 1]) / 2
        shape = controls[:, HAND].reshape(-1, 2, 3, 3) @ inverse(chest)[:, None]
        shape[:, :, 0] = shape[:, :, 0] * self._span + shoulders - middle[:, None]
        if self._shape is None:
            self.middle = middle
        reach, hold = controls[:, REACH, None], controls[:, HOLD]
        if reach.any():
            shape += reach * (self._reaching(chest, shoulders, middle, aim) - shape)
        if hold.any():
            shape += hold[..., None, None] * (self._holding(chest, controls[:, CARRY], aim.radius) - shape)
        self.middle = middle
        shape = self._follow(shape)
        shape[:, :, 0] += middle[:, None]
        self._keep_out_of_trunk(pose, shape[:, :, 0], middle)
        propped = controls[:, PROPPED]
        if propped.any():
            shape[:, :, 0] += propped * (controls[:, PROP] * self._scale - shape[:, :, 0])
            shape[:, :, 1:] += propped[..., None] * (_FLAT_HAND - shape[:, :, 1:])
        self._solve(pose, shape[:, :, 0], unit(shape[:, :, 1]), shape[:, :, 2], propped)
        pose.grip = np.repeat(_HOLDING_GRIP * hold, 2, axis=1)

    def _reaching(self, chest: Floats, shoulders: Floats, middle: Floats, aim: Aim) -> Floats:
        """Both palms behind the ball: fingers up for a high one, down for a low one, and along a dive."""
        lag = 2 / _STIFFNESS * self._tempo[:, 0]
        ahead = (middle - self.middle) / TICK * clamp(aim.due[:, None], lag, _FORESIGHT * self._tempo[:, 0])
        # Once the ball has come, the hands travel and turn on with the chest.
        coming = aim.due[:, None] > -0.02
        self._ball = np.where(coming, unrotate(chest, aim.point - middle - ahead), self._ball)
        ball = rotate(chest, self._ball)[:, None]
        # Toward a ball that is still far off, the arms lead in front of the body, and not flat across it.
        ball = ball + FORWARD * 0.6 * np.maximum(length(ball)[..., None] - 1.6 * self._span, 0.0)
        across, spine = chest[:, None, :, 0], chest[:, None, :, 2]
        spread = limit_length((ball / self._span + 0.5 * spine) * [1.0, 0.0, 1.0], 1.0)
        shape = np.empty((len(chest), 2, 3, 3))
        shape[:, :, 1] = fingers = unit(spread + 0.3 * FORWARD)
        apart = _SIDES * unit(across - 0.8 * dot(across, fingers)[..., None] * fingers)
        shape[:, :, 2] = 0.85 * FORWARD - 0.5 * apart
        # A hand that is stretching for the ball alone goes for its middle.
        offset = shoulders - middle[:, None]
        strain = smoothstep((length(ball - offset)[..., None] - self._span - 0.3 * self._hand) / self._hand)
        gap = _HALF_HAND_GAP * self._size[..., None] * (1 - strain)
        # The wrists may not bend as far as is asked, so the ball's place is reckoned from how the hands really lie.
        cup = self._palms.mean(axis=1, keepdims=True) * [1.0, 0.0, 1.0] * (1 - strain) + 0.6 * FORWARD
        wrist = ball - cup * aim.radius[:, None, None] + gap * apart - self._fingers * self._hand / 2
        shape[:, :, 0] = offset + limit_length(wrist - offset, 1.15 * self._limbs.span)
        return shape

    def _holding(self, chest: Floats, carry: Floats, radius: Floats) -> Floats:
        """A palm on each side of the ball."""
        across = _SIDES * chest[:, None, :, 0]
        ball = rotate(chest, carry)[:, None] * self._span
        shape = np.empty((len(chest), 2, 3, 3))
        shape[:, :, 1] = fingers = unit(ball / self._span + 0.55 * chest[:, None, :, 2] + 0.2 * chest[:, None, :, 1])
        shape[:, :, 2] = -across
        shape[:, :, 0] = (
            ball + across * (radius[:, None, None] + 0.028 * self._size[..., None]) - fingers * self._hand / 2
        )
        return shape

    def _follow(self, goal: Floats) -> Floats:
        if self._shape is None:
            self._shape = goal
        stiffness = _STIFFNESS / np.maximum(self._tempo[..., None], 0.5)
        pull = stiffness * (stiffness * (goal - self._shape) - 2 * self._rate)
        self._rate = limit_length(self._rate + limit_length(pull, self._most_acceleration) * TICK, self._most_speed)
        self._shape = self._shape + self._rate * TICK
        return self._shape.copy()

    def _keep_out_of_trunk(self, pose: Pose, wrists: Floats, middle: Floats) -> None:
        """Move wrists forward until they are outside a capsule from the hips to the head."""
        chest = pose.rotation[:, Joint.CHEST, None]
        local = unrotate(chest, wrists - middle[:, None])
        radius = _TRUNK_RADIUS * self._size
        above = np.maximum(local[..., 2] - radius, 0.0)
        depth = 1 - (local[..., 0] ** 2 + above**2) / (1.3 * radius) ** 2
        front = radius * (2 * np.maximum(depth, 0.0) ** 0.5 - 1)
        wrists += chest[..., 1] * (np.maximum(front - local[..., 1], 0.0) * smoothstep(4 * depth))[..., None]

    def _solve(self, pose: Pose, wrists: Floats, fingers: Floats, palms: Floats, propped: Floats) -> None:
        chest = pose.rotation[:, Joint.CHEST, None]
        lowest = _WRIST_RADIUS * self._size
        wrists[..., 2] = np.maximum(wrists[..., 2], lowest - np.minimum(fingers[..., 2], 0.0) * self._hand[..., 0])
        self._raise_shoulders(pose, wrists)
        way = unrotate(chest, unit(wrists - pose.position[:, UPPER_ARMS]))
        # The shortest swing, as two reflections.
        half = unit(way + _ARM_WAY)
        elbow = _ELBOW_WAY - dot(_ELBOW_WAY, _ARM_WAY)[:, None] * _ARM_WAY
        elbow = elbow - 2 * dot(elbow, half)[..., None] * half
        self._elbows.solve(pose, wrists, rotate(chest, elbow), _ELBOW_RADIUS * self._size)

        wrists = pose.position[:, HANDS]
        forearm = unit(wrists - pose.position[:, FOREARMS])
        bent = unit(forearm + limit_length(fingers - forearm, _MOST_WRIST_BEND + propped[..., 0]))
        bent[..., 2] = np.maximum(bent[..., 2], (0.5 * lowest - wrists[..., 2]) / self._hand[..., 0])
        knuckles = unit(reject(cross(fingers, palms), bent))
        self._knuckles = turn_toward(self._knuckles, knuckles, _SPEED[2] * TICK / self._tempo[..., 0])
        self._fingers, self._palms = unit(bent), unit(cross(self._knuckles, bent))
        pose.rotation[:, HANDS] = hand_rotation(self._body, self._fingers, self._palms)

    def _raise_shoulders(self, pose: Pose, wrists: Floats) -> None:
        """Swing each collarbone after its hand, more as the arm is raised and stretched."""
        root = pose.position[:, CLAVICLES]
        collar = pose.position[:, UPPER_ARMS] - root
        arm = (wrists - pose.position[:, UPPER_ARMS]) / self._span
        raised = smoothstep(0.5 + 0.7 * dot(arm, pose.rotation[:, Joint.CHEST, None, :, 2]))[..., None]
        turn = rotation_between(unit(collar), unit(unit(collar) + self._shrug * raised * limit_length(arm, 1.0)))
        shift = rotate(turn, collar) - collar
        pose.rotation[:, CLAVICLES] = turn @ pose.rotation[:, CLAVICLES]
        for joints in (UPPER_ARMS, FOREARMS, HANDS):
            pose.position[:, joints] += shift
