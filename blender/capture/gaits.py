"""What an action holds for an agent that is to stand, walk or run by it."""

from functools import lru_cache
from typing import Any

from ...basics.errors import AvaError
from ...motion.clips.clip import Clip
from ...motion.clips.study import Study, study_of
from ..data.animated import curves_played_by
from ..data.members import clips_of
from ..rig.armature.own_animation import own_players
from ..rig.fitting.fit import Fit, fit_of
from .clips import LONGEST_CLIP_SECONDS, bone_curves, clip_of

_STUDIES_KEPT = 256
_LONGEST_LOOP_SECONDS = 10.0  # Of a strip that may be a walk. Nothing longer is read to find out.


def study_for(action: Any, agent: Any, source: Any, fit: Fit, fps: float, unit: float) -> Study:
    """`source` is the armature that it was made for, or None for the agent. Raises AvaError if it is of no use."""
    rig, (first, last) = source or agent, action.frame_range
    if not bone_curves(action, rig):
        raise AvaError(f"it moves no bone of '{rig.name}'. Give the armature that it was made for as its source")
    if last - first > LONGEST_CLIP_SECONDS * fps:
        raise AvaError(f"it is over {LONGEST_CLIP_SECONDS / 60:.0f} minutes long. Give it a shorter Manual Frame Range")
    fit = fit_of(source, unit) if source else fit
    if not fit.rig_map.has_legs:
        raise AvaError(f"no two legs were found on '{rig.name}'. Choose a clip of a character that walks upright")
    study = _study(clip_of(action, rig, fit, fps, unit), fit, not source)
    if study.flaw:
        raise AvaError(study.flaw)
    return study


def walks_in_place(agent: Any, fit: Fit, fps: float, unit: float) -> list[Any]:
    """Its strips, and its animation data for an active action, that walk on the spot over and over."""
    chosen = {entry.action for entry in clips_of(agent)}

    def repeats(player: Any) -> bool:
        cycles = (one.type == "CYCLES" for curve in curves_played_by(player) for one in curve.modifiers)
        return getattr(player, "repeat", 1) > 1 or player.action in chosen or any(cycles)

    def walks(action: Any) -> bool:
        first, last = action.frame_range
        is_readable = last - first < _LONGEST_LOOP_SECONDS * fps and bone_curves(action, agent)
        return bool(is_readable) and _study(clip_of(action, agent, fit, fps, unit), fit, True).walks_in_place

    players = own_players(agent) if fit.rig_map.has_legs else []
    return [player for player in players if repeats(player) and walks(player.action)]


@lru_cache(maxsize=_STUDIES_KEPT)
def _study(clip: Clip, fit: Fit, is_own: bool) -> Study:
    return study_of(clip, fit.body, is_own)
