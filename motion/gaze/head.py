"""The head follows the eyes: a smooth, limited turn on top of the character's own, shared with neck and spine."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.clock import TICK
from ...basics.geometry import (
    clamp,
    from_rotation_vector,
    inverse,
    length,
    limit_length,
    spherical_frame,
    to_rotation_vector,
    to_spherical,
    unrotate,
)
from ...perception.vision_space import by_attention
from ..skeleton import EYES, Body, Joint, Pose
from .aim import IDLE
from .eyes import Eyes
from .settings import GazeSettings

# The head starts 139 ms after the eyes for a shift of 10 degrees, and 50 ms after for 40.
_SHIFTS, _LAGS = np.radians([10.0, 40.0]), (0.139, 0.05)
# Past this the eyes would strain, so the head takes all the rest.
_EYE_COMFORT = np.radians(25)
# How far past straight behind a target must go before the head comes round by the other side.
_LOYAL_TO_SIDE = np.radians(25)
_FASTEST_REFLEX = np.radians(300) * TICK
_NECK_SHARE = 0.4
# Where there are no eyes, their place is a guess, and may change the aim by no more than this.
_GUESSED_PARALLAX = np.radians(2.0)


class Head:
    def __init__(self, settings: GazeSettings, body: Body, spine_is_free: Bools) -> None:
        agents = len(spine_is_free)
        self._eyeless = ~body.present[:, EYES].any(axis=1)
        self._eye_share = np.where(self._eyeless, 0.0, 1 - settings.head_share)[:, None]
        self._eye_comfort = np.minimum(_EYE_COMFORT, 0.6 * settings.eye_range)[:, None]
        self._top_speed = np.radians(settings.head_speed)
        # A quadruped's back runs level, and twisting it would lift its forelegs.
        upright = body.has_legs | body.has_arms
        back = body.present[:, [Joint.SPINE, Joint.CHEST]] * (spine_is_free & upright)[:, None]
        self._back_shares = settings.spine_share[:, None] * back / np.maximum(back.sum(axis=1, keepdims=True), 1)
        self._neck_share = _NECK_SHARE * body.present[:, Joint.NECK]
        self._limits = np.stack([settings.neck_turn / (1 - self._back_shares.sum(axis=1)), settings.neck_tilt], axis=-1)
        self._limits[:, 0] = np.minimum(self._limits[:, 0], np.radians(170))
        # Azimuth and elevation in the chest's frame, added to those of the character's own head.
        self._turn, self._speed, self._goal = np.zeros((3, agents, 2))
        self._target = np.zeros((agents, 3))
        self._engaged = np.zeros(agents, bool)

    def follow(self, tick: int, pose: Pose, eye: Floats, eyes: Eyes, attention: Floats) -> None:
        """Turn the spine, neck and head of `pose`. `eye` (A, 3) is where the eyes were at the last tick."""
        chest = pose.rotation[:, Joint.CHEST].copy()
        own = np.stack(to_spherical(unrotate(chest, pose.rotation[:, Joint.HEAD, :, 1]))[:2], axis=-1)
        stiffness = by_attention(attention, 10.0, 20.0)[:, None]
        origin = self._aiming_point(pose, eye, eyes.fixation)

        before, was_engaged = self._target, self._engaged
        released = (tick - eyes.saccade_began) * TICK >= np.interp(eyes.shift, _SHIFTS, _LAGS)
        # The head is not held back by the small saccades that catch up with a pursued object.
        released |= was_engaged & eyes.pursued.any(axis=1) & (eyes.shift < _SHIFTS[1])
        lead = limit_length(eyes.pursued * 1.6 / stiffness, 0.4 * length(eyes.fixation - origin))
        self._target = np.where(released[:, None], eyes.fixation + lead, before)
        self._engaged = np.where(released, eyes.subject != IDLE, was_engaged)

        unmoved, goal = self._goals(unrotate(chest, np.stack([before, self._target]) - origin), own)
        # The vestibulo-collic reflex: what the body's own sway does to the aim is taken out at once.
        reflex = unmoved - self._goal
        reflex *= (was_engaged & (np.abs(reflex).max(axis=1) < _FASTEST_REFLEX))[:, None]
        self._goal = goal * self._engaged[:, None]
        self._speed += (stiffness**2 * (self._goal - self._turn - reflex) - 2 * stiffness * self._speed) * TICK
        self._speed = limit_length(self._speed, self._top_speed)
        self._turn = self._turn + limit_length(self._speed * TICK + reflex, self._top_speed * TICK)
        self._apply(pose, chest, own)

    def _aiming_point(self, pose: Pose, eye: Floats, fixation: Floats) -> Floats:
        pivot = pose.position[:, Joint.HEAD]
        guessed = pivot + limit_length(eye - pivot, _GUESSED_PARALLAX * length(fixation - pivot))
        return np.where(self._eyeless[:, None], guessed, eye)

    def _goals(self, local: Floats, own: Floats) -> Floats:
        """The turns (..., A, 2) that suit targets (..., A, 3) in the chest's frame."""
        azimuth, elevation, _ = to_spherical(local)
        side = np.sign(self._turn[:, 0] + own[:, 0]) * (np.abs(self._turn[:, 0]) > _LOYAL_TO_SIDE)
        azimuth = np.where(azimuth * side < _LOYAL_TO_SIDE - np.pi, azimuth + 2 * np.pi * side, azimuth)
        # Overhead, azimuth swings wildly for no change of direction.
        azimuth *= np.minimum(np.cos(elevation) / 0.25, 1.0)
        needed = np.stack([azimuth, elevation], axis=-1) - own
        turn = needed - clamp(needed * self._eye_share, -self._eye_comfort, self._eye_comfort)
        # The character's own pose may exceed our limits; we then add nothing to it, and take nothing away.
        return clamp(turn, np.minimum(-self._limits - own, 0.0), np.maximum(self._limits - own, 0.0))

    def _apply(self, pose: Pose, chest: Floats, own: Floats) -> None:
        turned, unturned = spherical_frame(*np.stack([own + self._turn, own]).transpose(2, 0, 1))
        head = chest @ turned @ inverse(chest @ unturned) @ pose.rotation[:, Joint.HEAD]
        if self._back_shares.any():
            # The back twists with the turn, but bends only half as much with the tilt.
            twist = chest[:, :, 2] * self._turn[:, :1] + chest[:, :, 0] * self._turn[:, 1:] / 2
            turns = from_rotation_vector(twist[:, None] * self._back_shares[..., None])
            pose.turn(Joint.SPINE, turns[:, 0])
            pose.turn(Joint.CHEST, turns[:, 1])
        rest = to_rotation_vector(head @ inverse(pose.rotation[:, Joint.HEAD]))
        pose.turn(Joint.NECK, from_rotation_vector(rest * self._neck_share[:, None]))
        pose.orient(Joint.HEAD, head)
