"""Giving agents the clips that they stand, walk and run by. Every check comes before the first change."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Object, Scene

from ..basics.errors import AvaError
from ..basics.progress import Work
from .agents import check_editable
from .capture.clips import bone_curves
from .data import edits, keys, stamps
from .data.members import clips_of, is_agent
from .directing import check_walkers, direction_of
from .direction.clip_sets import study_noted
from .rig import is_generated
from .rig.fitting.properties import survey
from .rig.lifecycle import current_plan

# What each kind of clip is usually called. Of several with such a name, the plainest is offered.
_USUAL_NAMES = (
    "idle|stand(ing)?",
    "walk(ing)?",
    "jog(ging)?",
    "run(ning)?",
    "sprint(ing)?",
)
_OTHER_WAYS = ("back(wards?)?|bwd", "left", "right")
_PLAIN_WORDS = re.compile(r"loop|cycle|fwd|forwards?|in|place|inplace|strafe|normal|anim|[a-z]|\d+")
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_FITTING_SHARE = 0.8  # Of an action's curves that must find their bones, for it to be the rig's own.
_SAME_REST_SHARE = 1e-3


def set_clips(scene: Scene, agents: Sequence[Any], actions: Any, source: Any) -> Work[None]:
    """With no actions, they go by our own gait."""
    listed = _checked_actions(actions)
    if source is not None and not (isinstance(source, Object) and source.type == "ARMATURE"):
        raise AvaError(
            f"{getattr(source, 'name', source)!r} is no armature. Give the one that the clips were made for."
        )
    yield from _give(scene, agents, lambda agent: [(one, source_of(one, agent, source)) for one in listed])


def add_clips(scene: Scene, agents: Sequence[Any], actions: Sequence[Action]) -> Work[None]:
    def chosen(agent: Any) -> list[tuple[Any, Any]]:
        kept = {entry.action: entry.source for entry in clips_of(agent) if entry.action}
        return list((kept | {one: source_of(one, agent) for one in actions}).items())

    yield from _give(scene, agents, chosen, checked=actions)


def likely_clips(agent: Any) -> list[Any]:
    """By their names alone, so that a panel may ask."""
    own = {action: _words_of(action.name, agent) for action in bpy.data.actions if not stamps.is_baked(action)}
    found = []
    for name in _USUAL_NAMES:
        for way in ("", *_OTHER_WAYS):
            named = (action for action, words in own.items() if _is_plainly(words, name, way))
            plainest = sorted(named, key=lambda action: (len(own[action]), action.name))
            found += next(([action] for action in plainest if _fits(action, agent)), [])
    return found


def usable_among(scene: Scene, agent: Any, actions: Iterable[Any]) -> list[Any]:
    fit = current_plan(scene, agent).fit
    return [action for action in actions if not _flaw_of(scene, agent, fit, action, source_of(action, agent))]


def source_of(action: Any, agent: Any, given: Any = None) -> Any:
    """The armature that it was made for, or None if that is the agent or has the agent's very skeleton."""
    if not given:
        others = [obj for obj in bpy.data.objects if obj.type == "ARMATURE" and not is_generated(obj)]
        players = [obj for obj in others if action in _actions_kept_by(obj) and _fits(action, obj)]
        if agent in players or (not players and _fits(action, agent)):
            return None
        given = next(iter(players or [obj for obj in others if _fits(action, obj)]), None)
    return None if given is None or _has_skeleton_of(given, agent) else given


def _give(scene: Scene, agents: Sequence[Any], choose: Any, checked: Sequence[Any] | None = None) -> Work[None]:
    check_editable(scene, agents, "an agent to give the clips to")
    for agent in agents:
        if not is_agent(agent):
            raise AvaError(f"'{agent.name}' is not an agent, so it has no use for clips. Use Make Agent on it first.")
        if agent.override_library and clips_of(agent.override_library.reference):
            raise AvaError(f"The clips of '{agent.name}' come from a linked file. Change them there.")
    chosen = {agent: choose(agent) for agent in agents}
    check_walkers([agent for agent in agents if chosen[agent]], "walk by clips")
    for done, (agent, pairs) in enumerate(chosen.items()):
        flaws, fit = [], current_plan(scene, agent).fit
        for at, (action, source) in enumerate(pairs):
            if (checked is None or action in checked) and (flaw := _flaw_of(scene, agent, fit, action, source)):
                flaws.append(f"'{action.name}' is of no use to '{agent.name}': {flaw.rstrip('.')}.")
            yield (done + (at + 1) / len(pairs)) / len(agents)
        if flaws:
            raise AvaError(" ".join(flaws))
    with edits.ignored():
        for agent, pairs in chosen.items():
            entries, dropped = direction_of(agent).clips, [entry.action for entry in clips_of(agent)]
            entries.clear()
            for action, source in pairs:
                entry = entries.add()
                entry.action, entry.source = action, source
            keys.keep_in_file(dropped)
    edits.outdate()


def _flaw_of(scene: Scene, agent: Any, fit: Any, action: Any, source: Any) -> str:
    try:
        study_noted(scene, agent, fit, action, source)
    except AvaError as error:
        return str(error)
    return ""


def _checked_actions(actions: Any) -> list[Any]:
    listed = [actions] if isinstance(actions, str | bytes) or not isinstance(actions, Iterable) else list(actions)
    for action in listed:
        if not isinstance(action, Action):
            raise AvaError(f"{action!r} is no action. Give a list of actions, such as bpy.data.actions['Walk'].")
    return list(dict.fromkeys(listed))


def _actions_kept_by(obj: Any) -> set[Any]:
    """Importers leave a rig's other actions on muted tracks."""
    animation = obj.animation_data
    if not animation:
        return set()
    return {animation.action, *(strip.action for track in animation.nla_tracks for strip in track.strips)}


def _fits(action: Any, rig: Any) -> bool:
    """An action may hold slots for other things, so the most of any slot counts."""
    found = len(bone_curves(action, rig))
    slots = action.slots if keys.HAS_SLOTS else [None]
    counts = (sum(one.data_path.startswith("pose.bones[") for one in keys.curves_of(action, slot)) for slot in slots)
    return found > 0 and found >= _FITTING_SHARE * max(counts)


def _has_skeleton_of(rig: Any, agent: Any) -> bool:
    ours, theirs = survey(agent).bones, survey(rig).bones
    return ours.names == theirs.names and np.allclose(ours.matrices, theirs.matrices, 0, _SAME_REST_SHARE * ours.extent)


def _words_of(name: str, agent: Any) -> list[str]:
    """Importers add the armature's name to a clip's own: at its end, or with a layer's name and between bars."""
    parts = re.sub(rf"_{re.escape(agent.name.partition('.')[0])}\b", "", name).split("|")
    return [word.lower() for word in _WORDS.findall(parts[min(1, len(parts) - 1)])]


def _is_plainly(words: list[str], name: str, way: str) -> bool:
    telling = [word for word in words if not _PLAIN_WORDS.fullmatch(word)]
    return bool(re.fullmatch(f"({name}) ({way})|({way}) ({name})" if way else name, " ".join(telling)))
