"""Lays the user's corrections, and what a trial has shown, over what was found."""

from dataclasses import replace

from ....basics.geometry import length
from ..armature.bones import Bones
from ..armature.rig_map import ARM, LEG, ROLES, SIDE_NAMES, Doubt, RigMap, label_of, other_side
from ..armature.wiring import STUCK, Wiring


def corrected(bones: Bones, skeleton: Bones, found: RigMap, corrections: dict[str, str]) -> RigMap:
    """`corrections` gives a bone's name for a role, or an empty one to leave the role out."""
    doubts = [doubt for doubt in found.doubts if doubt.role not in corrections]
    chosen = dict(zip(ROLES, found.bones, strict=True))
    for role, picked in corrections.items():
        name = _in_skeleton(bones, skeleton, picked)
        if name and name == chosen["head"] and role != "head":
            doubts.append(Doubt(role, f"'{name}' is the head, so it cannot be the {label_of(role).lower()} too."))
            continue
        for other in [other for other, bone in chosen.items() if name and bone == name and other != role]:
            chosen[other] = ""
            if other not in corrections:
                doubts.append(Doubt(other, f"The {label_of(other).lower()} is left out: '{name}' has another part."))
        chosen[role] = name

    for limb in (ARM, LEG):
        for side in SIDE_NAMES:
            for near, far in ((f"{limb[at]}_{side}", f"{limb[at + 1]}_{side}") for at in (0, 1)):
                if chosen[near] and chosen[far] and not _follows(skeleton, chosen[near], chosen[far]):
                    text = f"The {label_of(far).lower()} must start further along than the {label_of(near).lower()}."
                    doubts.append(Doubt(far, text))
                    chosen[far] = ""
    for role in ("eye_l", "eye_r"):
        if chosen[role] and not chosen[other_side(role)]:
            doubts.append(Doubt(role, "Only one eye is set."))
    return replace(found, bones=tuple(chosen.values()), doubts=tuple(doubts))


def without_stuck(chosen: RigMap, wiring: Wiring) -> RigMap:
    doubts, left_out = [doubt for doubt in chosen.doubts if doubt.role not in wiring.stuck], set[str]()
    for part in wiring.stuck:
        subject, left_alone, roles = STUCK[part]
        doubts.append(Doubt(part, f"{subject} not follow any control, so {left_alone} left alone."))
        left_out.update(roles)
    bones = tuple("" if role in left_out else name for role, name in zip(ROLES, chosen.bones, strict=True))
    return replace(chosen, bones=bones, doubts=tuple(doubts), wiring=wiring)


def _in_skeleton(bones: Bones, skeleton: Bones, name: str) -> str:
    """A control that is picked stands for the deforming bone that starts nearest to it."""
    if not name or name in skeleton.index:
        return name
    return skeleton.names[length(skeleton.heads - bones.heads[bones.index[name]]).argmin()]


def _follows(bones: Bones, near: str, far: str) -> bool:
    first, second = bones.index[near], bones.index[far]
    return bones.distance(first, second) > 1e-3 * bones.extent and not bones.carries(second, first)
