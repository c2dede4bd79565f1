"""How far each part of each body is ours, and how far it is left to the character's own animation."""

import cython
import numpy as np

from ..basics import geometry
from ..basics.arrays import Bools, Floats
from .body.parts import ENGAGE_TIME, PARTS, RELAX_TIME, Part
from .moves.mechanics import Mechanics
from .requests.kinds import Stance

if not cython.compiled:
    from ..basics.scalars import clamp, smoothstep
    from ..basics.vectors import Flag, bool_at, float_at, int_at, put

_AWAKE_LIVELINESS = 0.15  # From here up, the parts that are at rest are wholly ours.
_LEGS = int(Part.LEGS)
_SPINE = int(Part.SPINE)
_FIRST_ARM = int(Part.ARM_L)
_AT_EASE = int(Stance.AT_EASE)


@cython.cfunc
def _handed_over(share: float, wanted: float, step: float) -> float:
    """A share after a `step` toward what is `wanted`."""
    return clamp(wanted, share - step / RELAX_TIME, share + step / ENGAGE_TIME)


class Shares:
    """Arrays are (A, PARTS)."""

    def __init__(self, mechanics: Mechanics) -> None:
        self._mechanics, self._has_begun = mechanics, False
        self._unsmoothed: Floats = np.zeros((mechanics.agents, PARTS))
        self._taken: Floats = np.zeros((mechanics.agents, PARTS))  # From an animation that plays on it.
        self.ours: Floats = np.zeros((mechanics.agents, PARTS))

    @property
    def yielded(self) -> Floats:
        """How far it leaves each part to the user's animation, where that is theirs only as it plays."""
        return self._mechanics.sources.theirs * (1 - geometry.smoothstep(self._taken))

    def advance(self) -> None:
        mechanics, busy = self._mechanics, self._busy_parts()
        wanted, sources, steps = self._wanted(busy), mechanics.sources, mechanics.rig.step
        unsmoothed, taken, takable = self._unsmoothed, self._taken, mechanics.takable_parts
        has_sources: Flag = sources.is_in_use
        has_begun: Flag = self._has_begun
        switched, played = (sources.switched_parts, sources.played_parts) if has_sources else (busy, busy)
        self.ours = ours = np.empty_like(unsmoothed)
        for row in range(len(steps)):
            step = float_at(steps, row)
            for part in range(PARTS):
                share = float_at(wanted, row, part)
                # Where a source has been switched, a transition hides the jump.
                if has_begun and not (has_sources and bool_at(switched, row, part)):
                    share = _handed_over(float_at(unsmoothed, row, part), share, step)
                put(share, unsmoothed, row, part)
                share = smoothstep(share)
                if has_sources:
                    # Whoever takes the legs ends the animation's hold on them.
                    takes = part != _LEGS and bool_at(busy, row, part) and bool_at(takable, row, part)
                    put(_handed_over(float_at(taken, row, part), 1.0 if takes else 0.0, step), taken, row, part)
                    yielded = float_at(sources.theirs, row, part) * (1 - smoothstep(float_at(taken, row, part)))
                    share = 0.0 if bool_at(played, row, part) else share * (1 - yielded)
                put(share, ours, row, part)
        self._has_begun = True

    def _busy_parts(self) -> Bools:
        """Those that have something to do."""
        mechanics, rig = self._mechanics, self._mechanics.rig
        owner, stance, holding, in_posture = rig.claims.owner, rig.stance, rig.holding, rig.holds_posture
        free, away, played = mechanics.free_parts, mechanics.locomotion.away, mechanics.locomotion.played
        busy, bend = np.empty_like(free), rig.rest.bend
        for row in range(len(owner)):
            is_keyed, is_away = int_at(owner, row, _LEGS) != 0, bool_at(away, row)
            is_posed = int_at(stance, row) != _AT_EASE or (is_keyed and bool_at(in_posture, row))
            walks_by_clips = float_at(played, row) > 0
            is_any_busy: Flag = False
            for part in range(PARTS):
                is_busy: Flag = (
                    is_posed
                    or int_at(owner, row, part) != 0
                    or (part >= _FIRST_ARM and bool_at(holding, row, part - _FIRST_ARM))
                    or (walks_by_clips and bool_at(free, row, part))
                )
                put(is_busy, busy, row, part)
                is_any_busy = is_any_busy or is_busy
            put(is_keyed or is_away or (is_any_busy and bool_at(free, row, _LEGS)), busy, row, _LEGS)
            if is_away or float_at(bend, row, 0) != 0:
                put(True, busy, row, _SPINE)
        return busy

    def _wanted(self, busy: Bools) -> Floats:
        mechanics, wanted = self._mechanics, np.zeros(busy.shape)
        kept, lent, liveliness = mechanics.kept_parts, mechanics.lent_parts, mechanics.liveliness
        free, takable, can_walk = mechanics.free_parts, mechanics.takable_parts, mechanics.can_walk
        for row in range(len(busy)):
            alive = smoothstep(float_at(liveliness, row) / _AWAKE_LIVELINESS)
            for part in range(PARTS):
                if part == _LEGS and not bool_at(can_walk, row):
                    continue
                is_used = bool_at(busy, row, part) and (bool_at(free, row, part) or bool_at(takable, row, part))
                if is_used or bool_at(kept, row, part):
                    put(1.0, wanted, row, part)
                elif alive > 0 and bool_at(lent, row, part):
                    put(1.0 if part == _LEGS else alive, wanted, row, part)
        return wanted
