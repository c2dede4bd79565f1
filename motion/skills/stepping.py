"""Steps and stances that a behaviour steers from moment to moment."""

import numpy as np

from ...basics.arrays import Bools
from ..body.parts import UPPER_BODY, WHOLE_BODY, Part, mask_of
from ..moves import jump
from ..poses.feelings import DEJECTION, TRIUMPH
from ..poses.stances import STANCES
from ..requests.kinds import Movement, Stance
from ..requests.requests import Begin, Gesture, GoHome, Halt, Hop, Request, Steer, TakeStance, Turn
from .skill import Skill

_GESTURES = {"triumph": TRIUMPH, "dejection": DEJECTION}


class Stepping(Skill):
    takes = (Steer, Turn, Halt, GoHome, Hop, Begin)
    parts = mask_of(Part.LEGS)

    def start(self, who: Bools, request: Request) -> None:
        locomotion = self._mechanics.locomotion
        match request:
            case Steer(place, heading, speed, urgency):
                locomotion.go(who, place, heading, speed, urgency)
            case Turn(heading):
                locomotion.turn_to(who, heading)
            case Halt():
                locomotion.halt(who)
            case GoHome():
                locomotion.go_home(who)
            case Hop():
                self._rig.claim(np.flatnonzero(who), Movement.HOP, WHOLE_BODY, jump.HOP_TIME)
                jump.hop(self._rig.move(np.flatnonzero(who)), STANCES.spread[self._rig.stance[who]])
            case Begin(stance, heading):
                self._rig.start(who, stance)
                locomotion.start(who, heading)


class Posing(Skill):
    takes = (TakeStance, Gesture)
    parts = UPPER_BODY

    def start(self, who: Bools, request: Request) -> None:
        match request:
            case TakeStance(stance):
                self._rig.take_stance(who, stance)
            case Gesture(feeling):
                self._rig.play(np.flatnonzero(who), Movement.GESTURE, _GESTURES[feeling])

    def cancel(self, who: Bools) -> None:
        self._rig.take_stance(who, Stance.AT_EASE)
