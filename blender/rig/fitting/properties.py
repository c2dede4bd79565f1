"""`Object.ava_rig`: the bones that were found, the user's corrections to them, and what we hold of the rig."""

import json
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np
from bpy.props import EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Context, Object

from ....basics.arrays import Floats
from ....basics.errors import AvaError
from ....basics.geometry import unit
from ....files import formats
from ...data import edits
from ...data.members import stored
from ..armature.bones import NO_BONE, NO_BONES, Bones, bones_of
from ..armature.mechanism import ties_of
from ..armature.rig_map import ROLES, Axes, Direction, RigMap, label_of, other_side
from ..armature.weights import bare_bones, forget_weights
from ..armature.wiring import Wiring
from ..detection.corrections import corrected, without_stuck
from ..detection.creatures import called_head
from ..detection.posture import standing_pose, stands
from ..detection.skeletons import is_whole_rigify, read_skeleton

_GROUP = "ava_rig"
_OVERRIDABLE: dict[str, Any] = {"override": {"LIBRARY_OVERRIDABLE"}, "options": set()}
_HIDDEN: dict[str, Any] = {**_OVERRIDABLE, "options": {"HIDDEN"}}
_AXES: dict[str, Direction] = {
    "X": (1, 0, 0), "Y": (0, 1, 0), "Z": (0, 0, 1), "-X": (-1, 0, 0), "-Y": (0, -1, 0), "-Z": (0, 0, -1),
}  # fmt: skip
_AXIS_ITEMS = [("AUTO", "Automatic", "As found"), *((axis, axis, f"Along {axis}") for axis in _AXES)]


@dataclass(frozen=True)
class Survey:
    bones: Bones
    skeleton: Bones  # In which the parts were looked for.
    found: RigMap
    corrections: dict[str, str]  # The user's, by role.
    bare: frozenset[str] = frozenset()  # The bones that carry no skin.
    pose: list[Any] | None = None  # The matrices that stand in for a rest pose that is no body's.


def _on_axis(group: Any, context: Context) -> None:
    """Turning the character round swaps its sides, which the panel should show at once."""
    edits.on_structure(group, context)
    if not edits.is_ignoring() and group.id_data.mode != "EDIT":
        remember(group.id_data, group.drive)


class AVA_PG_rig(bpy.types.PropertyGroup):
    format: IntProperty(default=1, **_HIDDEN)
    drive: StringProperty(**_HIDDEN)
    # JSON. The last detection: a role that differs from it is the user's correction.
    found: StringProperty(default="{}", **_HIDDEN)
    # JSON. What live playback has switched off or overwritten, and must give back.
    borrowed: StringProperty(default="{}", **_HIDDEN)
    # Its world rotation and scale as they were measured. Unset while the object's own are true on every frame.
    shape: FloatVectorProperty(size=9, **_HIDDEN)
    # By how much its pose scales the whole body, as that was measured.
    growth: FloatProperty(**_HIDDEN)
    wiring: StringProperty(default="{}", **_HIDDEN)
    # JSON. What of the user's has been muted or moved to a muted track, so that the agent has its parts.
    set_aside: StringProperty(default="[]", **_HIDDEN)
    up: EnumProperty(
        name="Up",
        description="The object's own axis that is up for the character at rest",
        items=_AXIS_ITEMS,
        update=_on_axis,
        **_OVERRIDABLE,
    )
    forward: EnumProperty(
        name="Faces",
        description="The object's own axis along which the character faces at rest",
        items=_AXIS_ITEMS,
        update=_on_axis,
        **_OVERRIDABLE,
    )


AVA_PG_rig.__annotations__.update(
    {
        role: StringProperty(
            name=label_of(role),
            description=f"The bone that acts as the {label_of(role).lower()}. Clear it if the rig has none",
            update=edits.on_structure,
            **_OVERRIDABLE,
        )
        for role in ROLES
    }
)


def register() -> None:
    bpy.utils.register_class(AVA_PG_rig)
    setattr(Object, _GROUP, PointerProperty(type=AVA_PG_rig, override={"LIBRARY_OVERRIDABLE"}))


def unregister() -> None:
    delattr(Object, _GROUP)
    bpy.utils.unregister_class(AVA_PG_rig)


def detect(obj: Object) -> RigMap:
    """The object's parts, with the user's corrections. Changes nothing; raises AvaError if there is no head."""
    return as_tried(obj, parts_in(obj, survey(obj)))


def parts_in(obj: Object, seen: Survey) -> RigMap:
    """As `detect`, but whether or not they follow their controls."""
    if obj.type != "ARMATURE":
        return seen.found
    chosen = corrected(seen.bones, seen.skeleton, seen.found, seen.corrections) if seen.corrections else seen.found
    if not chosen["head"]:
        raise AvaError(
            f"No head was found in '{obj.name}': its shape shows none, and no bone is called head or neck. "
            "Rename the bone that should look to 'head'."
        )
    return chosen


def as_tried(obj: Object, chosen: RigMap) -> RigMap:
    wiring = wiring_of(obj)
    return without_stuck(chosen, wiring) if wiring.roles == chosen.bones else chosen


def wiring_of(obj: Object) -> Wiring:
    group = stored(obj, _GROUP)
    return Wiring.from_text(group.wiring) if group else Wiring()


def remember(obj: Any, drive: str) -> None:
    """Store what was found, so that the panel shows it and corrections can be told from it."""
    seen = survey(obj)
    group, bones = obj.ava_rig, dict(zip(ROLES, seen.found.bones, strict=True))
    facts = {"bones": bones, "up": _world_up(obj), "bare": sorted(seen.bare)}
    record = json.dumps(facts | ({"pose": seen.pose} if seen.pose else {}))
    values = {"format": formats.FORMATS["blend"], "drive": drive, "found": record} | bones | seen.corrections
    with edits.ignored():
        for name, value in values.items():
            if getattr(group, name) != value or (name == "format" and not group.is_property_set(name)):
                setattr(group, name, value)


def shape_of(obj: Any) -> Floats:
    """(3, 3) The world rotation and scale at which a body is fitted to it."""
    group = stored(obj, _GROUP)
    if group and group.is_property_set("shape"):
        return np.reshape(group.shape, (3, 3))
    return np.array(obj.matrix_world)[:3, :3]


def keep_shape(obj: Any, shape: Floats | None) -> None:
    """None goes back to the object's own."""
    if shape is None:
        obj.ava_rig.property_unset("shape")
    else:
        obj.ava_rig.shape = shape.ravel().tolist()


def keep_growth(obj: Any, growth: float) -> None:
    if obj.ava_rig.growth != np.float32(growth):
        obj.ava_rig.growth = growth


def forget_corrections(obj: Any) -> None:
    """Take the skeleton as it now stands. If no head is found in it, raise AvaError and keep the corrections."""
    detect(obj)
    forget_weights()
    group = obj.ava_rig
    kept = {name: getattr(group, name) for name in ("found", "forward", "up", *ROLES)}
    with edits.ignored():
        for name in kept:
            setattr(group, name, {"found": "{}", "forward": "AUTO", "up": "AUTO"}.get(name, ""))
        try:
            detect(obj)
        except AvaError:
            for name, value in kept.items():
                setattr(group, name, value)
            raise
    remember(obj, group.drive)
    edits.on_structure(group, bpy.context)


def survey(obj: Any) -> Survey:
    group = stored(obj, _GROUP)
    if group:
        formats.check("blend", group.format, obj.name)
    forward, up = (_AXES.get(group.forward), _AXES.get(group.up)) if group else (None, None)
    if obj.type != "ARMATURE":
        forward = forward or _AXES["-Z" if obj.type in ("CAMERA", "LIGHT", "SPEAKER") else "-Y"]
        up = up if up and not np.dot(up, forward) else _AXES["Y" if forward[2] else "Z"]
        return Survey(NO_BONES, NO_BONES, RigMap(("",) * len(ROLES), forward, up), {})
    if obj.mode == "EDIT":
        raise AvaError(f"'{obj.name}' is in Edit Mode. Switch to Object or Pose Mode.")
    bones, record = bones_of(obj.data), json.loads(group.found) if group else {}
    if not len(bones):
        raise AvaError(f"'{obj.name}' has no bones, so no head was found. Add a bone named 'head'.")
    seen = _read(obj, bones, Axes(_world_up(obj), forward, up), record)
    found = seen.found
    if np.linalg.det(shape_of(obj)) < 0:
        found = replace(found, bones=tuple(found[other_side(role)] for role in ROLES))
    last = record.get("bones", {})
    changed = {role: name for role in ROLES if group and (name := getattr(group, role)) != last.get(role, "")}
    # A head is always needed, and a bone that has been renamed or deleted is looked for again.
    corrections = {role: name for role, name in changed.items() if name in bones.index or not (name or role == "head")}
    return replace(seen, found=found, corrections=corrections)


def _read(obj: Any, bones: Bones, axes: Axes, record: dict[str, Any]) -> Survey:
    """Its skin, and a pose that stands in for the rest, are read when it is first seen. Later keys change nothing."""
    ties = () if is_whole_rigify(bones, axes) else ties_of(obj, bones)
    bare = frozenset(record["bare"] if "bare" in record else bare_bones(obj, bones))
    skeleton, found = read_skeleton(bones, ties, axes, bare)
    pose = record.get("pose")
    if not (record or found.is_control_rig or stands(skeleton, found)) and obj.pose:
        pose = standing_pose(obj, bones, axes.up or axes.world_up).round(6).tolist()
    if pose and len(pose) == len(bones):
        posed, in_pose = read_skeleton(bones.posed(np.array(pose)), (), axes, bare)
        # A bird that rears up in its clip is no human.
        if stands(posed, in_pose) and called_head(bones) in (NO_BONE, bones.index[in_pose["head"]]):
            return Survey(bones, posed, in_pose, {}, bare, pose)
    return Survey(bones, skeleton, found, {}, bare)


def _world_up(obj: Any) -> Direction:
    """In the object's space, as it stood when first seen: its animation must not change what is found."""
    group = stored(obj, _GROUP)
    if group and (up := json.loads(group.found).get("up")):
        return tuple(up)
    return tuple((unit(np.array(obj.matrix_world)[2, :3]).round(4) + 0.0).tolist())
