"""The one transition, by which a joint changes hands and keeps its velocity.

It is dead blending (Holden 2023): the pose as it was shown coasts on, and fades into the new one.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints, assign, select
from ...basics.clock import TICK
from ...basics.geometry import from_rotation_vector, inverse, limit_length, slerp, smoothstep, to_rotation_vector
from ..body.skeleton import FEET, HANDS, JOINTS, Joint, Pose, repose
from ..requests.plays import Plays
from .frames import Frame
from .placement import COASTING_SECONDS

_SPINNING_SECONDS = 0.07  # In which a joint loses most of its spin.
_FASTEST_RADIANS_PER_SECOND = 12.0
_SECONDS_PER_RISE = 2.4  # For each of its own seconds, a transition is this much longer per leg's length that it rises.
_FEET_SHARE = 0.6  # Of its time. They are there first, to take the weight.
# The joint whose transition each channel shares.
_OF_POINTS = np.array([Joint.HIPS, Joint.FOOT_L, Joint.FOOT_R])
_OF_ROTATIONS = np.r_[:JOINTS, FEET]
_OF_AMOUNTS = np.r_[HANDS, FEET]


@dataclass
class Feet:
    """Where the feet should be, in the world, whatever the legs' rotations make of them."""

    ankle: Floats  # (A, 2, 3)
    rotation: Floats  # (A, 2, 3, 3)

    @classmethod
    def of(cls, pose: Pose) -> "Feet":
        return cls(pose.position[:, FEET].copy(), pose.rotation[:, FEET].copy())


@dataclass
class _Channels:
    """In the object's frame."""

    points: Floats  # (n, 3, 3) The hips and the ankles.
    rotations: Floats  # (n, J + 2, 3, 3) Each joint in its parent's frame, and then the feet.
    amounts: Floats  # (n, 4) Grips and toes.

    @classmethod
    def of(cls, pose: Pose, feet: Feet | None, plays: Plays | None, rows: Ints) -> "_Channels":
        frame, pose = select(Frame.of(plays, len(pose.position)), rows), select(pose, rows)
        feet = select(feet, rows) if feet else Feet.of(pose)
        points = np.concatenate([pose.position[:, :1], feet.ankle], axis=1)
        rotations = np.concatenate([pose.local_rotations(), feet.rotation], axis=1)
        rotations[:, [Joint.HIPS, -2, -1]] = inverse(frame.rotation)[:, None] @ rotations[:, [Joint.HIPS, -2, -1]]
        points = (points - frame.origin[:, None]) @ frame.rotation
        return cls(points, rotations, np.column_stack([pose.grip, pose.toes]))


class Transition:
    def __init__(self, scale: Floats) -> None:
        agents, self._scale = len(scale), scale
        self._age, self._seconds = np.ones((2, agents, JOINTS))
        self._coasting = _Channels(
            np.zeros((agents, 3, 3)), np.tile(np.eye(3), (agents, len(_OF_ROTATIONS), 1, 1)), np.zeros((agents, 4))
        )
        self._velocity, self._last_target = np.zeros((2, agents, 3, 3))
        self._spin = np.zeros((agents, len(_OF_ROTATIONS), 3))
        self._shown: list[tuple[Pose, Feet | None, Plays | None]] = []  # At the last two ticks.

    @property
    def legs_share(self) -> Floats:
        """(A,) How far the legs have come."""
        return np.minimum(self._age[:, Joint.HIPS] / self._seconds[:, Joint.HIPS], 1.0)

    def step(self, pose: Pose, plays: Plays | None, switched: Floats) -> tuple[Pose, Feet | None]:
        """A tick. `switched` (A, J) has the seconds for each joint that begins one. `pose` is left as it is."""
        switched = switched * bool(self._shown)
        rows, feet = np.flatnonzero(((self._age < self._seconds) | (switched > 0)).any(axis=1)), None
        if len(rows):
            target = _Channels.of(pose, None, plays, rows)
            self._coast(rows, target)
            if switched.any():
                self._begin(rows, target, switched[rows])
            pose, feet = self._mixed(rows, target, pose, select(Frame.of(plays, len(self._scale)), rows))
        self.remember(pose, feet, plays)
        return pose, feet

    def remember(self, pose: Pose, feet: Feet | None, plays: Plays | None) -> None:
        self._shown = [*self._shown[-1:], (pose, feet, plays)]

    def _coast(self, rows: Ints, target: _Channels) -> None:
        """Points take on the velocity of their targets, so that an animation that travels is not held back."""
        coasting, wanted = self._coasting, (target.points - self._last_target[rows]) / TICK
        self._age[rows] += TICK
        self._velocity[rows] = wanted + (self._velocity[rows] - wanted) * np.exp(-TICK / COASTING_SECONDS)
        self._spin[rows] *= np.exp(-TICK / _SPINNING_SECONDS)
        coasting.points[rows] += self._velocity[rows] * TICK
        coasting.rotations[rows] = from_rotation_vector(self._spin[rows] * TICK) @ coasting.rotations[rows]
        self._last_target[rows] = target.points

    def _begin(self, rows: Ints, target: _Channels, seconds: Floats) -> None:
        before, last = (_Channels.of(*self._shown[at], rows) for at in (0, -1))
        spin = to_rotation_vector(last.rotations @ inverse(before.rotations)) / TICK
        spin, velocity = limit_length(spin, _FASTEST_RADIANS_PER_SECOND), (last.points - before.points) / TICK
        begins, coasting = seconds > 0, self._coasting
        for state, value, joints in (
            (self._velocity, velocity, _OF_POINTS),
            (coasting.points, last.points + velocity * TICK, _OF_POINTS),
            (self._spin, spin, _OF_ROTATIONS),
            (coasting.rotations, from_rotation_vector(spin * TICK) @ last.rotations, _OF_ROTATIONS),
            (coasting.amounts, last.amounts, _OF_AMOUNTS),
        ):
            at, channel = begins[:, joints].nonzero()
            state[rows[at], channel] = value[at, channel]
        rise = np.abs(target.points - last.points)[:, 0, 2] / self._scale[rows] * begins[:, Joint.HIPS]
        self._age[rows] *= ~begins
        self._seconds[rows] = np.where(begins, seconds * (1 + _SECONDS_PER_RISE * rise[:, None]), self._seconds[rows])

    def _mixed(self, rows: Ints, target: _Channels, pose: Pose, frame: Frame) -> tuple[Pose, Feet]:
        coasting, share = select(self._coasting, rows), self._age[rows] / self._seconds[rows]
        of_points, of_rotations = share[:, _OF_POINTS], share[:, _OF_ROTATIONS]
        of_points[:, 1:] /= _FEET_SHARE
        of_rotations[:, JOINTS:] /= _FEET_SHARE
        points = target.points + (coasting.points - target.points) * (1 - smoothstep(of_points))[..., None]
        points = points @ inverse(frame.rotation) + frame.origin[:, None]
        rotations = slerp(target.rotations, coasting.rotations, 1 - smoothstep(of_rotations))
        rotations[:, [Joint.HIPS, -2, -1]] = frame.rotation[:, None] @ rotations[:, [Joint.HIPS, -2, -1]]
        amounts = target.amounts + (coasting.amounts - target.amounts) * (1 - smoothstep(share[:, _OF_AMOUNTS]))
        mixed, feet, pose = repose(select(pose, rows), points[:, 0], rotations[:, :JOINTS]), Feet.of(pose), pose.copy()
        mixed.grip, mixed.toes = amounts[:, :2], amounts[:, 2:]
        assign(pose, rows, mixed)
        assign(feet, rows, Feet(points[:, 1:], rotations[:, JOINTS:]))
        return pose, feet
