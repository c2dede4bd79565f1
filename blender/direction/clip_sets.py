"""From the actions that agents walk by to the core's sets of clips, and what was found in each, in words."""

from typing import Any

import numpy as np
from bpy.types import Scene

from ...basics.errors import AvaError
from ...basics.geometry import heading_of, length
from ...motion.body.build import Build
from ...motion.clips.library import ClipSet
from ...motion.clips.study import Study
from ..capture.gaits import study_for, walks_in_place
from ..data.clock import SceneClock
from ..data.members import clips_of, traits_of_agent
from ..data.units import metres_per_unit
from ..rig import RigBatch
from ..rig.fitting.fit import Fit

_DIRECTIONS = ("forward", "forward left", "left", "back left", "back", "back right", "right", "forward right")
_USUAL_PERCENTILES = (5, 95)
_MOSTLY_STANDING_SHARE = 0.25  # Of a take's frames that go anywhere.
# By the session uids of an agent and an action: whether it was of use when last read, and the findings or the flaw.
_found: dict[tuple[int, int], tuple[bool, str]] = {}


def findings_of(entry: Any) -> tuple[bool, str]:
    """It reads nothing, so a panel may ask."""
    if not entry.action:
        return False, "Its action was deleted. Remove it from the list."
    return _found.get((entry.id_data.session_uid, entry.action.session_uid), (True, "Not read yet."))


def study_noted(scene: Scene, agent: Any, fit: Fit, action: Any, source: Any) -> Study:
    """As `study_for`, and keeps what it finds for the panel."""
    key = agent.session_uid, action.session_uid
    try:
        study = study_for(action, agent, source, fit, SceneClock.of(scene).fps, metres_per_unit(scene))
    except AvaError as error:
        _found[key] = False, f"It is not used: {str(error).rstrip('.')}."
        raise
    _found[key] = True, _in_words(study, float(Build.of(fit.body).tempo[0]))
    return study


def read_clips(scene: Scene, rigs: RigBatch) -> dict[int, ClipSet]:
    """By agent. A clip that an edit has made useless is left out, and the panel says why."""
    sets = {}
    for row, (agent, plan) in enumerate(zip(rigs.objects, rigs.plans, strict=True)):
        traits = traits_of_agent(agent)
        if traits.keeps_goal or not plan.fit.rig_map.has_legs:
            continue
        chosen = {entry.action: entry.source for entry in clips_of(agent) if entry.action}
        if traits.takes:
            looping = walks_in_place(agent, plan.fit, SceneClock.of(scene).fps, metres_per_unit(scene))
            chosen |= {player.action: None for player in looping}
        studies = (_usable_study(scene, agent, plan.fit, action, source) for action, source in chosen.items())
        if usable := tuple(filter(None, studies)):
            sets[row] = ClipSet(usable)
    return sets


def _usable_study(scene: Scene, agent: Any, fit: Fit, action: Any, source: Any) -> Study | None:
    try:
        return study_noted(scene, agent, fit, action, source)
    except AvaError:
        # `findings_of` now tells it.
        return None


def _in_words(study: Study, tempo: float) -> str:
    """With speeds and times as they are on the agent."""
    velocity, seconds = study.velocity * tempo, len(study.is_usable) / study.fps * tempo
    length_in_words = f"a loop of {seconds:.2f} s" if study.loops else f"{seconds:.0f} s with no loop"
    if len(velocity) <= _MOSTLY_STANDING_SHARE * len(study.is_usable):
        going = "Turns or steps on the spot" if study.contacts else "Stands"
    else:
        slow, fast = np.percentile(length(velocity), _USUAL_PERCENTILES)
        way = round(float(heading_of(velocity.mean(axis=0))) / (2 * np.pi) * len(_DIRECTIONS)) % len(_DIRECTIONS)
        speed = f"{fast:.2f}" if study.loops else f"{slow:.1f} to {fast:.1f}"
        going = f"{speed} m/s, {_DIRECTIONS[way]}{', in place' * study.is_in_place}"
    return f"{going}; {length_in_words}{f'; {study.contacts} contacts' * bool(study.contacts)}."
