"""What the head, brows and jaw do besides looking: they speak, mark stresses, nod, and jerk at a fright."""

from math import pi

import cython
import numpy as np

from ...basics.arrays import Bools, Ints
from ...basics.clock import THOUGHT, TICK
from ...basics.noise import name_key
from ..body.skeleton import Body, Feature, Pose
from .prompts import Prompts

if not cython.compiled:
    from math import sin

    from ...basics.noise import address, uniform_at
    from ...basics.rotations import turn_matrix
    from ...basics.scalars import clamp, decay, lag, lerp, pulse, smoothstep, spring, square
    from ...basics.vectors import ZERO, Flag, Index, Vec, bool_at, float_at, mat_at, put, put_vec, vec_at
    from ..body.skeleton import HEAD, NECK, turn_joint

_BROWS = Feature.BROWS
_JAW = Feature.JAW
_FRIGHT = Feature.FRIGHT
_TURN, _EXPRESSION = range(2)

_NECK_SHARE = 0.4
_HALF_LIFE_SECONDS = 0.0559
_STILL = 1e-4

_STRESSED_FROM = 0.5
_STRESS_DIP_DEGREES = 5.5
_BEARING = name_key("bearing")
_BEARING_DEGREES = Vec(2.5, 3.5, 0.0)  # The most yaw and roll that it takes up anew with each stress.
_BEARING_HALF_LIFE_SECONDS = 0.187
_BROWS_ON_STRESS = 0.7
_MOUTH_HALF_LIFE_SECONDS = 0.012

_NOD = name_key("nod")
_NOD_CHANCE = 0.8  # At a pause.
_NOD_DIP_SECONDS = 0.36
_LEAST_NOD_DEGREES = 5.0
_MOST_NOD_DEGREES = 9.0
_SECOND_DIP_SHARE = 0.55
_SECONDS_BETWEEN_NODS = 1.2
_BROWS_PER_NOD_DEGREE = 0.03

# Delays count from the blink of a startle.
_JERK_DELAY_SECONDS = 0.02
_JERK_RISE_SECONDS = 0.06
_JERK_FALL_SECONDS = 0.5
_JERK_DEGREES = 11.0
_SURPRISE_DELAY_SECONDS = 0.2
_SURPRISE_RISE_SECONDS = 0.15
_SURPRISE_FALL_SECONDS = 1.6
_SURPRISE_SECONDS = _SURPRISE_DELAY_SECONDS + _SURPRISE_RISE_SECONDS + _SURPRISE_FALL_SECONDS
_GASP = 0.55  # How far the jaw drops.
_CHIN_TUCK_DEGREES = 16.0
_AVERTING_DEGREES = 24.0


class Gestures:
    def __init__(self, keys: Ints, body: Body, expressive: Bools) -> None:
        agents = len(keys)
        self._keys, self._expressive, self._has_neck = keys, expressive, body.present[:, NECK]
        # Springs, for the turn in degrees of yaw, roll and pitch, and for the expression: the brows and the fright.
        self._goal, self._value, self._rate = np.zeros((3, agents, 2, 3))
        self._is_moving, self._stressed = np.zeros((2, agents), bool)
        self._bearing, self._next_bearing = np.zeros((2, agents, 2))
        self._nod_at, self._answered = np.full((2, agents), -np.inf)
        self._nod_depth, self._mouth = np.zeros((2, agents))

    def decide(self, tick: Index, prompts: Prompts) -> None:
        now, alarm, own = tick * TICK, prompts.alarm, prompts.own
        if not self._has_work(now, prompts):
            return
        is_threatened: Flag = now - alarm.impact_at.max() < _SURPRISE_SECONDS
        if is_threatened:
            shying, side = alarm.shying(now), alarm.side_of_miss(own.facing)
        for row in range(len(self._keys)):
            stress, nod = self._mark_stress(row, tick, prompts), self._nod(row, tick, float_at(prompts.paused_at, row))
            startle, fright = float_at(alarm.startle, row), now - float_at(alarm.startled_at, row)
            jerk = startle * pulse(fright - _JERK_DELAY_SECONDS, _JERK_RISE_SECONDS, _JERK_FALL_SECONDS)
            surprise = startle * pulse(fright - _SURPRISE_DELAY_SECONDS, _SURPRISE_RISE_SECONDS, _SURPRISE_FALL_SECONDS)
            pitch = _STRESS_DIP_DEGREES * stress + nod + _JERK_DEGREES * jerk
            turn = vec_at(self._bearing, row) + Vec(0.0, 0.0, pitch)
            if is_threatened:
                turn += Vec(_AVERTING_DEGREES * float_at(side, row), 0.0, _CHIN_TUCK_DEGREES) * float_at(shying, row)
            brows = _BROWS_ON_STRESS * smoothstep(1.6 * stress - 0.5) + _BROWS_PER_NOD_DEGREE * nod + surprise
            life = float_at(own.liveliness, row) if bool_at(self._expressive, row) else 0.0
            self._set_goals(row, turn * life, Vec(min(brows, 1.0), surprise, 0.0) * life)
            if not (bool_at(self._is_moving, row) or bool_at(own.speaking, row)):
                put_vec(ZERO, self._bearing, row)

    def add_to(self, pose: Pose, prompts: Prompts) -> None:
        """At every tick, to a pose whose face is blank."""
        face, speech, is_moving = pose.face, prompts.speech, self._is_moving
        for row in range(len(face)):
            jaw = 0.0 if speech is None else self._open_mouth(row, float_at(speech.mouth, row))
            if bool_at(is_moving, row):
                self._turn_head(row, pose, self._follow(row, _TURN))
                expression = self._follow(row, _EXPRESSION)
                fright = clamp(expression.y, 0.0, 1.0)
                jaw += (1 - jaw) * _GASP * fright
                put(clamp(expression.x, 0.0, 1.0), face, row, _BROWS)
                put(fright, face, row, _FRIGHT)
            put(jaw, face, row, _JAW)

    def _has_work(self, now: float, prompts: Prompts) -> Flag:
        startled_at, impact_at, speaking = prompts.alarm.startled_at, prompts.alarm.impact_at, prompts.own.speaking
        for row in range(len(speaking)):
            last = max(float_at(startled_at, row), float_at(impact_at, row), float_at(prompts.paused_at, row))
            if now - last < _SURPRISE_SECONDS or bool_at(speaking, row) or bool_at(self._is_moving, row):
                return True
        return False

    def _mark_stress(self, row: Index, tick: Index, prompts: Prompts) -> float:
        """How far the coming syllable stands out. The head takes a new bearing as a stress begins."""
        speaking, speech = bool_at(prompts.own.speaking, row), prompts.speech
        stress = float_at(speech.stress, row) if speaking and speech is not None else 0.0
        goal = vec_at(self._next_bearing, row) if speaking else ZERO
        if stress > _STRESSED_FROM and not bool_at(self._stressed, row):
            draw = address(self._keys.item(row), _BEARING, tick)
            goal = Vec(2 * uniform_at(draw, 0) - 1, 2 * uniform_at(draw, 1) - 1, 0.0).times(_BEARING_DEGREES)
        left = (vec_at(self._bearing, row) - goal) * decay(THOUGHT, _BEARING_HALF_LIFE_SECONDS)
        put(stress > _STRESSED_FROM, self._stressed, row)
        put_vec(goal, self._next_bearing, row)
        put_vec(goal + left, self._bearing, row)
        return stress

    def _nod(self, row: Index, tick: Index, paused_at: float) -> float:
        """In degrees. It dips twice."""
        now = tick * TICK
        if paused_at > float_at(self._answered, row) and now > float_at(self._nod_at, row) + _SECONDS_BETWEEN_NODS:
            draw = address(self._keys.item(row), _NOD, tick)
            depth = lerp(_LEAST_NOD_DEGREES, _MOST_NOD_DEGREES, uniform_at(draw, 1))
            put(depth if uniform_at(draw, 0) < _NOD_CHANCE else 0.0, self._nod_depth, row)
            put(now, self._nod_at, row)
        put(paused_at, self._answered, row)
        dips = (now - float_at(self._nod_at, row)) / _NOD_DIP_SECONDS
        if dips >= 2:
            return 0.0
        return float_at(self._nod_depth, row) * square(sin(pi * dips)) * (1.0 if dips < 1 else _SECOND_DIP_SHARE)

    def _set_goals(self, row: Index, turn: Vec, expression: Vec) -> None:
        """Each agent comes to an exact rest by itself, so that its pose depends on no other's."""
        is_still: Flag = self._is_still(row, _TURN, turn) and self._is_still(row, _EXPRESSION, expression)
        put_vec(turn, self._goal, row, _TURN)
        put_vec(expression, self._goal, row, _EXPRESSION)
        if is_still and bool_at(self._is_moving, row):
            self._value[row] = self._rate[row] = 0.0
        put(not is_still, self._is_moving, row)

    def _is_still(self, row: Index, part: Index, goal: Vec) -> Flag:
        value = vec_at(self._value, row, part)
        return max(abs(goal.x) + abs(value.x), abs(goal.y) + abs(value.y), abs(goal.z) + abs(value.z)) < _STILL

    def _follow(self, row: Index, part: Index) -> Vec:
        value, rate = vec_at(self._value, row, part), vec_at(self._rate, row, part)
        value, rate = spring(value, rate, vec_at(self._goal, row, part), TICK, _HALF_LIFE_SECONDS)
        put_vec(value, self._value, row, part)
        put_vec(rate, self._rate, row, part)
        return value

    def _turn_head(self, row: Index, pose: Pose, angles: Vec) -> None:
        frame, of_neck = mat_at(pose.rotation, row, HEAD), _NECK_SHARE if bool_at(self._has_neck, row) else 0.0
        turn_joint(pose, row, NECK, frame * turn_matrix(angles * of_neck) * frame.inverse())
        turn_joint(pose, row, HEAD, frame * turn_matrix(angles * (1 - of_neck)) * frame.inverse())

    def _open_mouth(self, row: Index, wanted: float) -> float:
        mouth = lag(float_at(self._mouth, row), wanted, TICK, _MOUTH_HALF_LIFE_SECONDS)
        mouth = mouth if mouth > _STILL else 0.0
        put(mouth, self._mouth, row)
        return mouth
