"""Which objects stand for a character, agent or not, and which ride on an agent's bone."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...basics.errors import AvaError
from ...simulation.scene.riders import NOTHING
from ..rig.detection.hints import hint_of
from ..rig.fitting.fit import Fit, fit_of
from ..rig.joints import joint_carrying
from .carriers import CARRYING

# A mesh with fewer vertex groups is a hat or a sword, and not the body.
_BODY_GROUPS = 8
_HOLDS = ("CHILD_OF", "COPY_TRANSFORMS", "COPY_LOCATION")


def armature_of(obj: Any) -> Any:
    """The armature for which it stands: as itself, its skin, the empty at its root or a speaker that it carries."""
    if obj.type == "MESH":
        return obj.find_armature() if len(obj.vertex_groups) >= _BODY_GROUPS else None
    if obj.type == "EMPTY":
        armatures = [child for child in obj.children_recursive if child.type == "ARMATURE"]
        return armatures[0] if len(armatures) == 1 else None
    if obj.type == "SPEAKER":
        return obj.parent and armature_of(obj.parent)
    return obj if obj.type == "ARMATURE" else None


def character_fit(armature: Any, unit: float) -> Fit | None:
    """None for a rigged thing, such as a car or a ball."""
    try:
        fit = fit_of(armature, unit)
    except AvaError:
        # It has no head, or no size.
        return None
    found = fit.rig_map
    return fit if found.has_arms or found.has_legs or found["eye_l"] or hint_of(found["head"]).part == "head" else None


def holds_of(obj: Any) -> list[Any]:
    """Its constraints by which another object may carry it."""
    return [one for one in obj.constraints if one.type in _HOLDS and one.target]


def holders_of(evaluated: Any) -> Iterator[tuple[Any, str]]:
    """Each object and bone that it hangs from, by parents or constraints, from the nearest on."""
    seen = set()
    while evaluated is not None and evaluated not in seen:
        seen.add(evaluated)
        if holds := [one for one in holds_of(evaluated) if not one.mute and one.influence >= CARRYING]:
            evaluated, bone = holds[-1].target, holds[-1].subtarget
        else:
            evaluated, bone = evaluated.parent, evaluated.parent_bone * (evaluated.parent_type == "BONE")
        if evaluated is not None:
            yield evaluated, bone


def ride_of(evaluated: Any, agents: Mapping[Any, tuple[int, Fit]]) -> tuple[int, int]:
    """The agent and the joint that it hangs from. `agents` gives the row and fit of each."""
    for holder, bone in holders_of(evaluated):
        if holder.original in agents:
            row, fit = agents[holder.original]
            joint = joint_carrying(fit, bone)
            return NOTHING if joint is None else (row, joint)
    return NOTHING
