"""What the head, brows and jaw do besides looking: they speak, mark stresses, nod, and jerk at a fright."""

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT, TICK
from ...basics.geometry import clamp, inverse, smoothstep, stacked, turn_matrix
from ...basics.springs import Spring, lag, pulse
from ..body.skeleton import Body, Feature, Joint, Pose
from .prompts import Prompts

_HALF_LIFE_SECONDS = 0.0559
_STILL = 1e-4

_STRESSED_FROM = 0.5
_STRESS_DIP_DEGREES = 5.5
_BEARING_DEGREES = np.array([2.5, 3.5])  # The most yaw and roll that it takes up anew with each stress.
_BEARING_HALF_LIFE_SECONDS = 0.187
_BROWS_ON_STRESS = 0.7
_MOUTH_HALF_LIFE_SECONDS = 0.012

_NOD_CHANCE = 0.8  # At a pause.
_NOD_DIP_SECONDS = 0.36
_NOD_DEGREES_RANGE = (5.0, 9.0)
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
        self._keys, self._expressive = keys, expressive
        self._neck_share = 0.4 * body.present[:, Joint.NECK, None]
        # Degrees of yaw, roll and pitch, and then the brows and the fright.
        self._goal, self._spring = np.zeros((agents, 5)), Spring(np.zeros((agents, 5)), half_life=_HALF_LIFE_SECONDS)
        self._bearing, self._next_bearing = np.zeros((2, agents, 2))
        self._stressed: Bools = np.zeros(agents, bool)
        self._nod_at, self._answered = np.full((2, agents), -np.inf)
        self._nod_depth = np.zeros(agents)
        self._mouth: Floats = np.zeros(agents)
        self._is_moving = False

    def face(self, prompts: Prompts) -> Floats:
        """At every tick: a `Pose.face` that lacks only the lids."""
        face = np.zeros((len(self._keys), len(Feature)))
        if prompts.speech:
            self._mouth = lag(self._mouth, prompts.speech.mouth, TICK, half_life=_MOUTH_HALF_LIFE_SECONDS)
            face[:, Feature.JAW] = self._mouth = self._mouth * (self._mouth > _STILL)
        if self._is_moving:
            face[:, [Feature.BROWS, Feature.FRIGHT]] = clamp(self._spring.value[:, 3:], 0.0, 1.0)
            face[:, Feature.JAW] += (1 - face[:, Feature.JAW]) * _GASP * face[:, Feature.FRIGHT]
        return face

    def decide(self, tick: int, prompts: Prompts) -> None:
        now, alarm = tick * TICK, prompts.alarm
        last = np.maximum(np.maximum(alarm.startled_at, alarm.impact_at), prompts.paused_at)
        is_due = (now - last < _SURPRISE_SECONDS) | prompts.own.speaking
        if not (self._is_moving or is_due.any()):
            return
        stress = self._mark_stresses(tick, prompts)
        nod, fright = self._nod(tick, prompts), now - alarm.startled_at
        jerk = alarm.startle * pulse(fright - _JERK_DELAY_SECONDS, _JERK_RISE_SECONDS, _JERK_FALL_SECONDS)
        surprise = alarm.startle * pulse(
            fright - _SURPRISE_DELAY_SECONDS, _SURPRISE_RISE_SECONDS, _SURPRISE_FALL_SECONDS
        )
        shying = alarm.shying(now)
        away = -alarm.side_of_miss(prompts.own.facing)
        self._goal = (
            stacked(
                self._bearing[:, 0] - _AVERTING_DEGREES * shying * away,
                self._bearing[:, 1],
                _STRESS_DIP_DEGREES * stress + nod + _JERK_DEGREES * jerk + _CHIN_TUCK_DEGREES * shying,
                np.minimum(
                    _BROWS_ON_STRESS * smoothstep(1.6 * stress - 0.5) + _BROWS_PER_NOD_DEGREE * nod + surprise, 1.0
                ),
                surprise,
            )
            * (prompts.own.liveliness * self._expressive)[:, None]
        )
        # Each comes to an exact rest by itself, so that no agent's pose depends on another's.
        still = (np.abs(self._goal) + np.abs(self._spring.value)).max(axis=1) < _STILL
        self._goal[still] = self._spring.value[still] = self._spring.rate[still] = 0.0
        self._bearing[still & ~prompts.own.speaking] = 0.0
        self._is_moving = not still.all()

    def add_to(self, pose: Pose) -> None:
        if not self._is_moving:
            return
        angles, frame = self._spring.follow(self._goal, TICK)[:, :3], pose.rotation[:, Joint.HEAD].copy()
        for joint, share in ((Joint.NECK, self._neck_share), (Joint.HEAD, 1 - self._neck_share)):
            pose.turn(joint, frame @ turn_matrix(angles * share) @ inverse(frame))

    def _mark_stresses(self, tick: int, prompts: Prompts) -> Floats:
        speaking = prompts.own.speaking
        stress = speaking * (0.0 if prompts.speech is None else prompts.speech.stress)
        (rows,) = ((stress > _STRESSED_FROM) & ~self._stressed).nonzero()
        if len(rows):
            self._next_bearing[rows] = (2 * noise.uniform(self._keys[rows], "bearing", tick, 2) - 1) * _BEARING_DEGREES
        self._stressed = stress > _STRESSED_FROM
        self._next_bearing[~speaking] = 0.0
        self._bearing = lag(self._bearing, self._next_bearing, THOUGHT, half_life=_BEARING_HALF_LIFE_SECONDS)
        return stress

    def _nod(self, tick: int, prompts: Prompts) -> Floats:
        now = tick * TICK
        (rows,) = ((prompts.paused_at > self._answered) & (now > self._nod_at + _SECONDS_BETWEEN_NODS)).nonzero()
        self._answered = prompts.paused_at.copy()
        if len(rows):
            chance, depth = noise.uniform(self._keys[rows], "nod", tick, 2).T
            self._nod_at[rows] = now
            self._nod_depth[rows] = (chance < _NOD_CHANCE) * np.interp(depth, (0, 1), _NOD_DEGREES_RANGE)
        dips = np.minimum((now - self._nod_at) / _NOD_DIP_SECONDS, 2.0)
        return self._nod_depth * np.sin(np.pi * dips) ** 2 * np.where(dips < 1, 1.0, _SECOND_DIP_SHARE) * (dips < 2)
