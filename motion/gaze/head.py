"""The head follows the eyes: a smooth, limited turn on top of the character's own, shared with neck and spine."""

from math import pi

import cython
import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.clock import TICK, TICKS_PER_THOUGHT
from ...basics.springs import settling_time
from ..body.skeleton import ARM_JOINTS, EYES, Body, Joint, Pose
from .aim import IDLE
from .eye_limits import shared_range
from .eyes import Eyes
from .settings import GazeSettings

if not cython.compiled:
    from math import cos

    from ...basics.rotations import elevation_of, frame_from, heading_of, spherical_frame
    from ...basics.scalars import clamp, decay, lerp, radians, ramp, sign, stiffness_of
    from ...basics.vectors import (
        IDENTITY,
        UP,
        ZERO,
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
        vec_at,
    )
    from ...perception.senses.vision_space import by_attention
    from ..body.skeleton import CHEST, HEAD, NECK, SPINE

# The head sets off after the eyes, and the sooner for a larger shift.
_SMALL_SHIFT = radians(10)
_LARGE_SHIFT = radians(40)
_SMALL_SHIFT_DELAY_SECONDS = 0.139
_LARGE_SHIFT_DELAY_SECONDS = 0.05
_EYE_COMFORT = radians(25)  # Past this the eyes would strain, so the head takes all the rest.
_EASY_EYE_RANGE_SHARE = 0.6
_LOYAL_TO_SIDE = radians(25)  # How far past straight behind a target goes before the head comes round the other way.
_FASTEST_REFLEX_PER_TICK = radians(300) * TICK
_NECK_SHARE = 0.4
_IDLE_HALF_LIFE_SECONDS = 0.168
_INTENT_HALF_LIFE_SECONDS = 0.0839
# Muscles take time to build up force, which gives a turn its soft start.
_MUSCLE_HALF_LIFE_SECONDS = 0.01775
_MUSCLE_DECAY_PER_TICK = decay(TICK, _MUSCLE_HALF_LIFE_SECONDS)
_MUSCLE_DELAY_SECONDS = 0.03
_LEAD_SHARE = 0.8  # Of the spring's delay, by which its goal runs ahead.
_LONGEST_LEAD_SHARE = 0.8  # Of the distance.
_MOST_GUESSED_PARALLAX = radians(2.0)  # Where there are no eyes, their place is a guess.
# A head with no body, such as a camera, pans about the vertical unless it is mounted more steeply than this.
_STEEPEST_MOUNT_SINE = np.sin(np.radians(65))
_WIDEST_TURN = np.radians([170.0, 85.0])
_OVERHEAD_COSINE = 0.25  # Of the elevation.
_EYES_END = EYES.stop
_ARMS_START = ARM_JOINTS.start
_ARMS_END = ARM_JOINTS.stop


class Head:
    """Turns are azimuth and elevation in the chest's frame, added to those of the character's own head."""

    def __init__(self, settings: GazeSettings, body: Body, first: Pose, spine_is_free: Bools) -> None:
        agents = len(spine_is_free)
        self.eyeless = ~(body.present[:, Joint.EYE_L] | body.present[:, Joint.EYE_R])
        self._eye_share = np.where(self.eyeless, 0.0, 1 - settings.head_share)
        comfort = np.minimum(_EYE_COMFORT, _EASY_EYE_RANGE_SHARE * settings.eye_range)[:, None]
        least, most = shared_range(body.eye_reach)
        self._least_of_eyes = np.clip(_EASY_EYE_RANGE_SHARE * least, -comfort, comfort)
        self._most_of_eyes = np.clip(_EASY_EYE_RANGE_SHARE * most, -comfort, comfort)
        self._shares = _shares(settings, body, spine_is_free)
        reach = np.column_stack([settings.neck_turn / (1 - self._shares[:, CHEST, 0]), settings.neck_tilt])
        self._limits = np.minimum(reach, _WIDEST_TURN)
        bodiless = ~body.present[:, : Joint.HEAD].any(axis=1)
        self._is_level = bodiless & (np.abs(first.rotation[:, Joint.HEAD, 2, 1]) < _STEEPEST_MOUNT_SINE)
        self._limits[self._is_level, 1] = _WIDEST_TURN[1]
        self._goal, self._drive, self._reflex, self._turn, self._rate = np.zeros((5, agents, 2))
        self._half_life, self._top_speed = np.full(agents, _IDLE_HALF_LIFE_SECONDS), np.radians(settings.head_speed)
        self._target, self._engaged = np.zeros((agents, 3)), np.zeros(agents, bool)

    def follow(self, tick: Index, pose: Pose, eye: Floats, eyes: Eyes, attention: Floats, freedom: Floats) -> None:
        """Turn the spine, neck and head of `pose`, by the share `freedom` (A,).

        `eye` (A, 3) is where the eyes were at the last tick.
        """
        position, rotation = pose.position, pose.rotation
        for row in range(len(eye)):
            chest = mat_at(rotation, row, CHEST)
            if bool_at(self._is_level, row):
                chest = frame_from(chest.forward.level() + chest.up * 1e-6, UP)
            own = _angles(chest.unrotate(mat_at(rotation, row, HEAD).forward))
            if tick % TICKS_PER_THOUGHT == 0:
                half_life = by_attention(float_at(attention, row), _IDLE_HALF_LIFE_SECONDS, _INTENT_HALF_LIFE_SECONDS)
                put(half_life, self._half_life, row)
                self._decide(row, tick, self._aiming_point(row, position, vec_at(eye, row), eyes), chest, own, eyes)
            turn = self._move(row) * float_at(freedom, row)
            if turn.x or turn.y:
                self._share_out(row, position, rotation, chest, own, turn)

    def _aiming_point(self, row: Index, position: Floats, eye: Vec, eyes: Eyes) -> Vec:
        if not bool_at(self.eyeless, row):
            return eye
        pivot = vec_at(position, row, HEAD)
        return pivot + (eye - pivot).limited(_MOST_GUESSED_PARALLAX * (vec_at(eyes.fixation, row) - pivot).length())

    def _decide(self, row: Index, tick: Index, origin: Vec, chest: Mat, own: Vec, eyes: Eyes) -> None:
        was_engaged, goal, reflex = bool_at(self._engaged, row), ZERO, ZERO
        if was_engaged:
            # The vestibulo-collic reflex: what the body's own sway does to the aim is taken out at once.
            goal = self._turn_to(row, chest.unrotate(vec_at(self._target, row) - origin), own)
            reflex = (goal - vec_at(self._goal, row)) / TICKS_PER_THOUGHT
        waited = (tick + 1 - int_at(eyes.saccade_began, row)) * TICK
        # The head is not held back by the saccades that catch up with a pursued object.
        if waited >= _delay(float_at(eyes.shift, row)) or (was_engaged and bool_at(eyes.catching_up, row)):
            quarry, engaged = vec_at(eyes.quarry, row), int_at(eyes.subject, row) != IDLE
            ahead = _LEAD_SHARE * 2 / stiffness_of(float_at(self._half_life, row)) + _MUSCLE_DELAY_SECONDS
            lead = (vec_at(eyes.pursued, row) * ahead).limited(_LONGEST_LEAD_SHARE * (quarry - origin).length())
            goal = self._turn_to(row, chest.unrotate(quarry + lead - origin), own) if engaged else ZERO
            put_vec(quarry + lead, self._target, row)
            put(engaged, self._engaged, row)
        put_vec(goal, self._goal, row)
        put_vec(reflex if reflex.length() < _FASTEST_REFLEX_PER_TICK else ZERO, self._reflex, row)

    def _turn_to(self, row: Index, target: Vec, own: Vec) -> Vec:
        """The turn that suits a target in the chest's frame."""
        azimuth, elevation, turned = heading_of(target), elevation_of(target), float_at(self._turn, row, 0)
        side = sign(turned + own.x) if abs(turned) > _LOYAL_TO_SIDE else 0.0
        if azimuth * side < _LOYAL_TO_SIDE - pi:
            azimuth += 2 * pi * side
        # Overhead, azimuth swings wildly for no change of direction.
        needed = Vec(azimuth * min(cos(elevation) / _OVERHEAD_COSINE, 1.0), elevation, 0.0) - own
        of_eyes, limits = needed * float_at(self._eye_share, row), vec_at(self._limits, row)
        turn = needed - _clamped(of_eyes, vec_at(self._least_of_eyes, row), vec_at(self._most_of_eyes, row))
        # The character's own pose may exceed our limits; we then add nothing to it, and take nothing away.
        least = Vec(min(-limits.x - own.x, 0.0), min(-limits.y - own.y, 0.0), 0.0)
        most = Vec(max(limits.x - own.x, 0.0), max(limits.y - own.y, 0.0), 0.0)
        return _clamped(turn, least, most)

    def _move(self, row: Index) -> Vec:
        """A tick of a critically damped spring within the top speed. The reflex leaves it no momentum."""
        goal, reflex = vec_at(self._goal, row), vec_at(self._reflex, row)
        turn, rate = vec_at(self._turn, row), vec_at(self._rate, row)
        drive = goal + (vec_at(self._drive, row) + reflex - goal) * _MUSCLE_DECAY_PER_TICK
        stiffness = stiffness_of(float_at(self._half_life, row))
        pull = ((drive - turn - reflex) * stiffness - rate * 2) * stiffness
        velocity = (rate + pull * TICK + reflex / TICK).limited(float_at(self._top_speed, row))
        turn = turn + velocity * TICK
        put_vec(drive, self._drive, row)
        put_vec(velocity - reflex / TICK, self._rate, row)
        put_vec(turn, self._turn, row)
        return turn

    def _share_out(self, row: Index, position: Floats, rotation: Floats, chest: Mat, own: Vec, turn: Vec) -> None:
        """From the spine up, each joint is placed by the one below it and then makes its share of the turn."""
        shares, undo = self._shares, (chest * spherical_frame(own.x, own.y)).inverse()
        swing, pivot, placed = IDENTITY, ZERO, ZERO
        for joint in range(SPINE, HEAD + 1):
            made = turn.times(vec_at(shares, row, joint))
            if not (made.x or made.y):
                continue
            placed = placed + swing * (vec_at(position, row, joint) - pivot)
            pivot = vec_at(position, row, joint)
            swing = chest * spherical_frame(own.x + made.x, own.y + made.y) * undo
            _carry(position, rotation, row, joint, _EYES_END if joint == HEAD else joint + 1, swing, pivot, placed)
            if joint == CHEST:
                _carry(position, rotation, row, _ARMS_START, _ARMS_END, swing, pivot, placed)


def turning_time(angle: float, within: float) -> float:
    """Seconds from a saccade of `angle` until an unhurried head is `within` that of its goal."""
    return _delay(angle) + _MUSCLE_DELAY_SECONDS + settling_time(within / max(angle, within), _IDLE_HALF_LIFE_SECONDS)


@cython.cfunc
def _delay(shift: float) -> float:
    return lerp(_SMALL_SHIFT_DELAY_SECONDS, _LARGE_SHIFT_DELAY_SECONDS, ramp(shift, _SMALL_SHIFT, _LARGE_SHIFT))


@cython.cfunc
def _angles(direction: Vec) -> Vec:
    return Vec(heading_of(direction), elevation_of(direction), 0.0)


@cython.cfunc
def _clamped(turn: Vec, least: Vec, most: Vec) -> Vec:
    return Vec(clamp(turn.x, least.x, most.x), clamp(turn.y, least.y, most.y), 0.0)


@cython.cfunc
def _carry(
    position: Floats, rotation: Floats, row: Index, first: Index, end: Index, swing: Mat, pivot: Vec, placed: Vec
) -> None:
    """Swing some joints as one, about a `pivot` that has gone to `placed`."""
    for joint in range(first, end):
        put_vec(placed + swing * (vec_at(position, row, joint) - pivot), position, row, joint)
        put_mat(swing * mat_at(rotation, row, joint), rotation, row, joint)


def _shares(settings: GazeSettings, body: Body, spine_is_free: Bools) -> Floats:
    """(A, 5, 2) From the hips to the head: the share of azimuth and elevation made by each joint and those below it."""
    # A quadruped's back runs level, and twisting it would lift its forelegs.
    upright = body.has_legs | body.has_arms
    back = body.present[:, [Joint.SPINE, Joint.CHEST]] * (spine_is_free & upright)[:, None]
    back = settings.spine_share[:, None] * back / np.maximum(back.sum(axis=1, keepdims=True), 1)
    shares = np.zeros((len(back), HEAD + 1, 2))
    # The back twists with the turn, but bends only half as much with the tilt.
    shares[:, SPINE:NECK] = back.cumsum(axis=1)[..., None] * [1.0, 0.5]
    shares[:, NECK] = shares[:, CHEST] + (1 - shares[:, CHEST]) * _NECK_SHARE * body.present[:, Joint.NECK, None]
    shares[:, HEAD] = 1.0
    return shares
