"""What a behaviour wants attended to, looked at and ignored. The needs of a task come first."""

import numpy as np

from ...basics.arrays import Bools
from ..body.parts import Part, mask_of
from ..moves.mechanics import Mechanics
from ..requests.requests import Attend, Ignore, LookAt, Request
from .skill import Situation, Skill


class Attention(Skill):
    takes = (Attend, LookAt, Ignore)
    parts = mask_of(Part.SPINE)

    def __init__(self, mechanics: Mechanics) -> None:
        super().__init__(mechanics)
        self._stimulus, self._place = np.full(mechanics.agents, -1), np.full((mechanics.agents, 3), np.nan)

    def start(self, who: Bools, request: Request) -> None:
        match request:
            case Attend(stimulus):
                np.copyto(self._stimulus, stimulus, where=who)
            case LookAt(place):
                np.copyto(self._place, place, where=who[:, None])
            case Ignore(stimulus, is_ignored):
                self._mechanics.intent.ignored[who, stimulus] = is_ignored

    def cancel(self, who: Bools) -> None:
        self._stimulus[who], self._place[who] = -1, np.nan

    def decide(self, situation: Situation) -> None:
        intent = self._mechanics.intent
        np.copyto(intent.attend, self._stimulus, where=intent.attend < 0)
        np.copyto(intent.look, self._place, where=np.isnan(intent.look))
