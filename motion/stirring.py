"""All that is laid over the curves, on the parts that no keyed move has: idling, the gait, talk and flinches."""

import cython
import numpy as np

from ..basics.arrays import Floats
from .body.controls import HAND, HOLD, REACH
from .body.parts import ARMS, ENGAGE_TIME, PARTS, RELAX_TIME, Part
from .locomotion.gait_layer import hang_arms
from .moves.flinch import Flinch
from .moves.gesticulation import Gesticulation
from .moves.idle import Idle
from .moves.mechanics import Mechanics
from .poses.stances import STANCES
from .requests.speech import Delivery

if not cython.compiled:
    from ..basics.scalars import clamp, lerp, smoothstep
    from ..basics.vectors import bool_at, float_at, int_at, put

# A wrist begins to hang from so far below its shoulder, and hangs wholly this much lower.
_HANGING_FROM_ARMS = 0.425
_HANGING_OVER_ARMS = 0.5
_RAISED_SWING_SHARE = 0.25  # Of the gait's swing, for an arm that does not hang.
_LEGS = int(Part.LEGS)
_SPINE = int(Part.SPINE)
_FIRST_ARM = int(Part.ARM_L)
_HOLD = int(HOLD[0])


class Stirring:
    def __init__(self, mechanics: Mechanics) -> None:
        self._mechanics, self.flinch = mechanics, Flinch(mechanics.rig)
        self._idle, self._gesticulation = Idle(mechanics.setup.keys, mechanics.rig.step), Gesticulation(mechanics)
        self._stirs: Floats = np.ones((mechanics.agents, PARTS))  # How far each part does, before that is smoothed.

    def add_to(self, controls: Floats, now: float, delivery: Delivery | None) -> Floats | float:
        """Returns how far each arm talks or flinches, (A, 2)."""
        mechanics, free = self._mechanics, self._free_parts()
        if np.count_nonzero(mechanics.liveliness):
            self._idle.add_to(controls, mechanics.rig.now, self._planted(), free, mechanics.locomotion.played)
        swinging, hanging = self._loose_arms(controls)
        mechanics.locomotion.add_to(controls, swinging)
        hang_arms(controls, hanging)
        talking = self._gesticulation.add_to(controls, now, delivery, free[:, ARMS]) if delivery else 0.0
        return np.maximum(talking, self.flinch.add_to(controls, free)) if self.flinch.is_on(now) else talking

    def _free_parts(self) -> Floats:
        """Take a step, and return how far each part (A, PARTS) may move by its own life."""
        mechanics, rig, stirs, free = self._mechanics, self._mechanics.rig, self._stirs, np.zeros(self._stirs.shape)
        owner, steps, in_posture = rig.claims.owner, rig.step, rig.holds_posture
        lent, kept, liveliness = mechanics.lent_parts, mechanics.kept_parts, mechanics.liveliness
        for row in range(len(stirs)):
            is_keyed, step = int_at(owner, row, _LEGS) != 0, float_at(steps, row)
            breathes, life = bool_at(in_posture, row) and not int_at(owner, row, _SPINE), float_at(liveliness, row)
            for part in range(PARTS):
                # A keyed move begins from the body as it was shown, so the layers stop at once; they come back gently.
                if is_keyed and (part == _LEGS or not breathes):
                    put(0.0, stirs, row, part)
                    continue
                change = -1 / ENGAGE_TIME if int_at(owner, row, part) else 1 / RELAX_TIME
                share = clamp(float_at(stirs, row, part) + change * step, 0.0, 1.0)
                put(share, stirs, row, part)
                if bool_at(lent, row, part) or bool_at(kept, row, part):
                    put(smoothstep(share) * life, free, row, part)
        return free

    def _planted(self) -> Floats:
        """(A,) How far each may rest its weight on one leg."""
        mechanics, stirs, planted = self._mechanics, self._stirs, np.zeros(len(self._stirs))
        settled, owner, stance = (
            mechanics.locomotion.footsteps.settled,
            mechanics.rig.claims.owner,
            mechanics.rig.stance,
        )
        lent, kept, liveliness, spread = (
            mechanics.lent_parts,
            mechanics.kept_parts,
            mechanics.liveliness,
            STANCES.spread,
        )
        for row in range(len(stirs)):
            stands = bool_at(settled, row) and float_at(spread, int_at(stance, row)) < 1
            has_legs = float_at(liveliness, row) > 0 and (bool_at(lent, row, _LEGS) or bool_at(kept, row, _LEGS))
            if stands and has_legs and not int_at(owner, row, _SPINE):
                put(smoothstep(float_at(stirs, row, _LEGS)), planted, row)
        return planted

    def _loose_arms(self, controls: Floats) -> tuple[Floats, Floats]:
        """(A, 2) How far each swings with the gait, and how far it hangs by its weight."""
        stirs = self._stirs
        swinging, hanging = np.empty((len(stirs), 2)), np.empty((len(stirs), 2))
        for side in range(2):
            reach, wrist_height = int_at(REACH, side, 0), int_at(HAND, side, 2)
            for row in range(len(stirs)):
                busy = max(float_at(controls, row, reach), float_at(controls, row, _HOLD))
                hangs = smoothstep((-float_at(controls, row, wrist_height) - _HANGING_FROM_ARMS) / _HANGING_OVER_ARMS)
                loose = smoothstep(float_at(stirs, row, _FIRST_ARM + side)) * (1 - busy)
                put(loose * lerp(_RAISED_SWING_SHARE, 1.0, hangs), swinging, row, side)
                put(hangs * smoothstep(float_at(stirs, row, _LEGS)), hanging, row, side)
        return swinging, hanging
