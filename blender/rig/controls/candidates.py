"""Which bones of a control rig may be the animator's controls, and which of those can turn and move."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from ...data.animated import working_drivers
from ..armature.bones import Bones
from ..armature.mechanism import SOLVERS, moved_by, own_constraints

# The machinery of Rigify, CloudRig and Auto-Rig Pro, and of rigs that are named in their manner.
_MACHINERY = re.compile(r"(MCH|ORG|DEF|VIS|DSP|LINE|SNAP|P|IK-M|IK-R|STR-H|RIK)[-_]|c_p_|.*_ref(\.\w+)?$")
_CALLED_CONTROL = re.compile(r"(?<![a-z])([fi]k|ctrl|ctl|control|torso|chst|master)(?![a-z])", re.IGNORECASE)
# A rig with this many has given one to each control.
_FEWEST_WIDGETS = 8
# With these a control still answers to its own channels.
_HARMLESS = ("CHILD_OF", "ARMATURE", "COPY_SCALE", "MAINTAIN_VOLUME", "LIMIT_", "FLOOR")


@dataclass(frozen=True)
class Abilities:
    """Under one setting of the rig's switches."""

    turning: set[int]
    moving: set[int]
    swivelling: set[int]  # The first bones of IK chains that have no pole.


def possible_controls(obj: Any, bones: Bones) -> set[int]:
    holders = [holder for holder in obj.pose.bones if not _MACHINERY.match(holder.name)]
    shaped = [holder for holder in holders if holder.custom_shape]
    return {bones.index[holder.name] for holder in (shaped if len(shaped) >= _FEWEST_WIDGETS else holders)}


def hidden_among(obj: Any, bones: Bones, controls: Iterable[int]) -> set[int]:
    """Riggers put machinery in collections that they hide."""
    collections = {bone: obj.data.bones[bones.names[bone]].collections for bone in controls}
    return {bone for bone, own in collections.items() if own and not any(one.is_visible for one in own)}


def is_called_control(name: str) -> bool:
    return bool(_CALLED_CONTROL.search(name))


def abilities_of(evaluated: Any, bones: Bones, controls: Collection[int]) -> Abilities:
    driven = {curve.data_path for curve in working_drivers(evaluated.original)}
    turning, moving, swivelling, solved = set[int](), set[int](), set[int](), set[int]()
    for holder in evaluated.pose.bones:
        bone = bones.index[holder.name]
        working = [one for one in own_constraints(holder) if not one.mute and one.influence > 0]
        for solver in (one for one in working if one.type in SOLVERS):
            solved.update(chain := moved_by(bones, bone, solver))
            if solver.type == "IK" and not solver.pole_target:
                swivelling.add(chain[-1])
        if bone not in controls:
            continue
        kinds = {one.type for one in working if not one.type.startswith(_HARMLESS)}
        prefix = holder.path_from_id()
        is_turned = any(f"{prefix}.rotation_{mode}" in driven for mode in ("euler", "quaternion", "axis_angle"))
        if not (kinds - {"COPY_LOCATION"} or is_turned or all(holder.lock_rotation)):
            turning.add(bone)
        if not (kinds or bones.connected[bone] or f"{prefix}.location" in driven or all(holder.lock_location)):
            moving.add(bone)
    return Abilities(turning - solved, moving - solved, swivelling.intersection(controls))
