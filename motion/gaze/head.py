"""The head follows the eyes: a smooth, limited turn on top of the character's own, shared with neck and spine."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.clock import TICK, TICKS_PER_THOUGHT
from ...basics.geometry import (
    UP,
    clamp,
    frame_from,
    inverse,
    length,
    limit_length,
    reject,
    spherical_frame,
    stacked,
    to_spherical,
    unrotate,
)
from ...basics.springs import LimitedSpring, lag, settling_time, spring_delay
from ...perception.senses.vision_space import by_attention
from ..body.skeleton import Body, Joint, Pose, turned
from ..poses.table import Table
from .aim import IDLE
from .eye_limits import EyeLimits
from .eyes import Eyes
from .settings import GazeSettings

_DELAY_SECONDS_BY_SHIFT = Table({np.radians(10): 0.139, np.radians(40): 0.05})  # After the eyes.
_EYE_COMFORT = np.radians(25)  # Past this the eyes would strain, so the head takes all the rest.
_EASY_EYE_RANGE_SHARE = 0.6
_LOYAL_TO_SIDE = np.radians(25)  # How far past straight behind a target goes before the head comes round the other way.
_FASTEST_REFLEX_PER_TICK = np.radians(300) * TICK
_NECK_SHARE = 0.4
_IDLE_HALF_LIFE_SECONDS = 0.168
_INTENT_HALF_LIFE_SECONDS = 0.0839
# Muscles take time to build up force, which gives a turn its soft start.
_MUSCLE_HALF_LIFE_SECONDS = 0.01775
_MUSCLE_DELAY_SECONDS = 0.03
_LEAD_SHARE = 0.8  # Of the spring's delay, by which its goal runs ahead.
_LONGEST_LEAD_SHARE = 0.8  # Of the distance.
_MOST_GUESSED_PARALLAX = np.radians(2.0)  # Where there are no eyes, their place is a guess.
# A head with no body, such as a camera, pans about the vertical unless it is mounted more steeply than this.
_STEEPEST_MOUNT_SINE = np.sin(np.radians(65))
_WIDEST_TURN = np.radians([170.0, 85.0])
# Which of the five turns (none, spine, chest, neck and head) carries each joint above the legs.
_CARRIER = np.array([0, 1, 2, 3, 4, 4, 4] + [2] * 8)


class Head:
    """Turns are azimuth and elevation in the chest's frame, added to those of the character's own head."""

    def __init__(
        self, settings: GazeSettings, eye_limits: EyeLimits, body: Body, first: Pose, spine_is_free: Bools
    ) -> None:
        agents = len(spine_is_free)
        self.eyeless = ~(body.present[:, Joint.EYE_L] | body.present[:, Joint.EYE_R])
        self._eye_share = np.where(self.eyeless, 0.0, 1 - settings.head_share)[:, None]
        comfort = np.minimum(_EYE_COMFORT, _EASY_EYE_RANGE_SHARE * settings.eye_range)[:, None]
        self._eye_comfort = [clamp(_EASY_EYE_RANGE_SHARE * limit, -comfort, comfort) for limit in eye_limits.shared]
        self._shares = _shares(settings, body, spine_is_free)
        reach = stacked(settings.neck_turn / (1 - self._shares[:, 2, 0]), settings.neck_tilt)
        self._limits = np.minimum(reach, _WIDEST_TURN)
        bodiless = ~body.present[:, : Joint.HEAD].any(axis=1)
        self._level = np.flatnonzero(bodiless & (np.abs(first.rotation[:, Joint.HEAD, 2, 1]) < _STEEPEST_MOUNT_SINE))
        self._limits[self._level, 1] = _WIDEST_TURN[1]
        self._goal, self._drive, self._reflex = np.zeros((3, agents, 2))
        half_life, top_speed = np.full((agents, 1), _IDLE_HALF_LIFE_SECONDS), np.radians(settings.head_speed)
        self._turn = LimitedSpring(np.zeros((agents, 2)), half_life=half_life, most_speed=top_speed)
        self._target: Floats = np.zeros((agents, 3))
        self._engaged: Bools = np.zeros(agents, bool)

    def follow(self, tick: int, pose: Pose, eye: Floats, eyes: Eyes, attention: Floats, freedom: Floats | None) -> Pose:
        """`pose` with its spine, neck and head turned, by the share `freedom` (A,) if that is given.

        `eye` (A, 3) is where the eyes were at the last tick.
        """
        chest = self._mount(pose)
        own = stacked(*to_spherical(unrotate(chest, pose.rotation[:, Joint.HEAD, :, 1]))[:2])
        if tick % TICKS_PER_THOUGHT == 0:
            quickness = np.vectorize(by_attention, "d")(
                attention, 1 / _IDLE_HALF_LIFE_SECONDS, 1 / _INTENT_HALF_LIFE_SECONDS
            )
            self._turn.half_life = 1 / quickness[:, None]
            self._decide(tick, self._aiming_point(pose, eye, eyes.fixation), chest, own, eyes)
        self._drive = lag(self._drive + self._reflex, self._goal, TICK, half_life=_MUSCLE_HALF_LIFE_SECONDS)
        turn = self._turn.follow(self._drive, TICK, self._reflex)
        turn = turn if freedom is None else turn * freedom[:, None]
        angles = own[:, None] + turn[:, None] * self._shares
        frames = spherical_frame(angles[..., 0], angles[..., 1])
        undo = inverse(chest @ frames[:, 0]).copy()
        turns = chest[:, None] @ (frames.reshape(len(own), -1, 3) @ undo).reshape(frames.shape)
        return turned(pose, turns.take(_CARRIER, 1))

    def _mount(self, pose: Pose) -> Floats:
        chest = pose.rotation[:, Joint.CHEST].copy()
        if len(self._level):
            chest[self._level] = frame_from(reject(chest[self._level, :, 1], UP) + 1e-6 * chest[self._level, :, 2], UP)
        return chest

    def _aiming_point(self, pose: Pose, eye: Floats, fixation: Floats) -> Floats:
        if not np.count_nonzero(self.eyeless):
            return eye
        pivot = pose.position[:, Joint.HEAD]
        guessed = pivot + limit_length(eye - pivot, _MOST_GUESSED_PARALLAX * length(fixation - pivot))
        return np.where(self.eyeless[:, None], guessed, eye)

    def _decide(self, tick: int, origin: Floats, chest: Floats, own: Floats, eyes: Eyes) -> None:
        before, was_engaged = self._target, self._engaged
        released = (tick + 1 - eyes.saccade_began) * TICK >= _DELAY_SECONDS_BY_SHIFT(eyes.shift)
        # The head is not held back by the saccades that catch up with a pursued object.
        released |= was_engaged & eyes.catching_up
        ahead = _LEAD_SHARE * spring_delay(self._turn.half_life) + _MUSCLE_DELAY_SECONDS
        lead = limit_length(eyes.pursued * ahead, _LONGEST_LEAD_SHARE * length(eyes.quarry - origin))
        self._target = np.where(released[:, None], eyes.quarry + lead, before)
        self._engaged = np.where(released, eyes.subject != IDLE, was_engaged)

        unmoved, goal = self._goals(unrotate(chest, np.array([before, self._target]) - origin), own)
        # The vestibulo-collic reflex: what the body's own sway does to the aim is taken out at once.
        reflex = (unmoved - self._goal) / TICKS_PER_THOUGHT
        self._reflex = reflex * (was_engaged & (length(reflex) < _FASTEST_REFLEX_PER_TICK))[:, None]
        self._goal = goal * self._engaged[:, None]

    def _goals(self, local: Floats, own: Floats) -> Floats:
        """The turns (..., A, 2) that suit targets (..., A, 3) in the chest's frame."""
        azimuth, elevation, _ = to_spherical(local)
        side = np.sign(self._turn.value[:, 0] + own[:, 0]) * (np.abs(self._turn.value[:, 0]) > _LOYAL_TO_SIDE)
        azimuth = np.where(azimuth * side < _LOYAL_TO_SIDE - np.pi, azimuth + 2 * np.pi * side, azimuth)
        # Overhead, azimuth swings wildly for no change of direction.
        azimuth *= np.minimum(np.cos(elevation) / 0.25, 1.0)
        needed = stacked(azimuth, elevation) - own
        turn = needed - clamp(needed * self._eye_share, *self._eye_comfort)
        # The character's own pose may exceed our limits; we then add nothing to it, and take nothing away.
        return clamp(turn, np.minimum(-self._limits - own, 0.0), np.maximum(self._limits - own, 0.0))


def turning_time(angle: float, within: float) -> float:
    """Seconds from a saccade of `angle` until an unhurried head is `within` that of its goal."""
    settling = settling_time(within / max(angle, within), _IDLE_HALF_LIFE_SECONDS)
    return float(_DELAY_SECONDS_BY_SHIFT(np.array(angle)) + _MUSCLE_DELAY_SECONDS + settling)


def _shares(settings: GazeSettings, body: Body, spine_is_free: Bools) -> Floats:
    """(A, 5, 2) How much of the azimuth and the elevation is made by each of the five turns and those below it."""
    # A quadruped's back runs level, and twisting it would lift its forelegs.
    upright = body.has_legs | body.has_arms
    back = body.present[:, [Joint.SPINE, Joint.CHEST]] * (spine_is_free & upright)[:, None]
    back = settings.spine_share[:, None] * back / np.maximum(back.sum(axis=1, keepdims=True), 1)
    shares = np.zeros((len(back), 5, 2))
    # The back twists with the turn, but bends only half as much with the tilt.
    shares[:, 1:3] = back.cumsum(axis=1)[..., None] * [1.0, 0.5]
    shares[:, 3] = shares[:, 2] + (1 - shares[:, 2]) * _NECK_SHARE * body.present[:, Joint.NECK, None]
    shares[:, 4] = 1.0
    return shares
