"""Seeded control rigs with scrambled names: a generated humanoid's bones carry the skin, under layers of machinery."""

from dataclasses import dataclass
from itertools import pairwise

import bpy
import numpy as np
from mathutils import Vector

from .generated_rigs import humanoid
from .rig_measures import Character

_PARTS = (("upper_arm", "forearm", "hand"), ("thigh", "shin", "foot"))
LIMBS = [tuple(f"{part}_{side}" for part in parts) for parts in _PARTS for side in "lr"]
_UPPERS = {limb[0] for limb in LIMBS}
_QUIRKS = ("a_pose", "hair", "tail", "long_spine", "no_neck", "no_eyes", "no_fingers", "no_clavicles", "no_toes")


@dataclass
class ControlRig:
    character: Character
    skin: dict  # The deforming bones' names, by role.
    controls: set
    switches: list  # The paths of the properties that take each limb from FK at 0 to IK at 1.


def control_rig(seed, cut=None):
    """`cut` is a role whose skin follows no control, nor does anything beyond it."""
    rng = np.random.default_rng(seed)
    generated = humanoid([quirk for quirk in _QUIRKS if rng.random() < 0.3], seed, shuffled=True)
    obj, roles = generated.obj, list(generated.roles)
    layers = ["skin", *(f"layer{at}" for at in range(rng.integers(1, 4))), "fk"]
    is_flat, has_poles, has_widgets, has_spaces = rng.random(4) < (0.4, 0.8, 0.7, 0.5)
    parents = {bone.name: bone.parent and bone.parent.name for bone in obj.data.bones}
    _add_bones(obj, roles, parents, layers, generated.frame, is_flat, has_spaces)

    bones = obj.pose.bones
    for role in roles:
        for follower, leader in pairwise(layers):
            whole = is_flat or role == "hips" or rng.random() < 0.7
            # Where FK and IK are blended, a limb must hold together by its own parents.
            whole &= leader != "fk" or _UPPERS.isdisjoint(_lineage(parents, role))
            _constrain(
                bones[_named(follower, role)], "COPY_TRANSFORMS" if whole else "COPY_ROTATION", f"{leader}:{role}"
            )
    switches = [_add_ik(obj, limb, layers[-2], has_poles, has_spaces, rng) for limb in LIMBS]
    if "eye_l" in roles:
        for side in "lr":
            _constrain(bones[f"{layers[-2]}:eye_{side}"], "DAMPED_TRACK", f"target:eye_{side}")
    for role in (role for role in roles if cut in _lineage(parents, role)):
        for constraint in bones[f"layer0:{role}"].constraints[:]:
            constraint.driver_remove("influence")
            bones[f"layer0:{role}"].constraints.remove(constraint)
    controls = [bone for bone in bones if bone.name.startswith(("fk:", "target:", "pole:", "root"))]
    widget = bpy.data.objects.new("Widget", None) if has_widgets else None
    for bone in controls:
        bone.custom_shape = widget
        bone.rotation_mode = rng.choice(["QUATERNION", "XYZ", "ZXY"])

    skin = {role: obj.data.bones[role] for role in roles}
    for bone, number in zip(list(obj.data.bones), rng.permutation(len(bones)), strict=True):
        bone.name = f"n{number}"
    generated.roles = {role: bone.name for role, bone in skin.items()}
    obj.update_tag()
    bpy.context.view_layer.update()
    return ControlRig(Character.of(generated), generated.roles, {bone.name for bone in controls}, switches)


def _named(layer, role):
    return role if layer == "skin" else f"{layer}:{role}"


def _lineage(parents, role):
    return [role, *_lineage(parents, parents[role])] if role else []


def _add_bones(obj, roles, parents, layers, frame, is_flat, has_spaces):
    bpy.ops.object.mode_set(mode="EDIT")
    bones = obj.data.edit_bones
    size, ahead = (bones["head"].head - bones["foot_l"].head).length / 1.5, frame.col[1]

    def add(name, like, parent, shift=None):
        bone = bones.new(name)
        bone.head, bone.tail, bone.roll = like.head + (shift or Vector()), like.tail + (shift or Vector()), like.roll
        bone.parent, bone.use_deform = bones.get(parent or ""), False

    # A real limb is modelled with a slight bend, which tells its IK which way to fold.
    for (upper, lower, _), way in zip(LIMBS, (-1, -1, 1, 1), strict=True):
        bones[upper].tail = bones[lower].head = bones[lower].head + ahead * 0.02 * way * size
    add("root", bones["hips"], None, -bones["hips"].head)
    for layer in layers[1:]:
        for role in sorted(roles, key=lambda role: len(_lineage(parents, role))):
            add(f"{layer}:{role}", bones[role], f"{layer}:{parents[role]}" if parents[role] else "root")
    for upper, lower, end in LIMBS:
        add(f"ik:{upper}", bones[upper], f"fk:{parents[upper]}")
        add(f"ik:{lower}", bones[lower], f"ik:{upper}")
        add(f"target:{end}", bones[end], None if has_spaces else "root")
        line = (bones[end].head - bones[upper].head).normalized()
        bend = bones[lower].head - bones[upper].head
        add(f"pole:{lower}", bones[lower], "root", (bend - bend.project(line)).normalized() * 0.5 * size)
    for eye in {"eye_l", "eye_r"}.intersection(roles):
        add(f"target:{eye}", bones[eye], "fk:head", ahead * 0.4 * size)
    for role in roles if is_flat else ():
        bones[role].parent = bones["root"]
    bpy.ops.object.mode_set(mode="OBJECT")


def _constrain(bone, kind, target):
    constraint = bone.constraints.new(kind)
    holder = constraint.targets.new() if kind == "ARMATURE" else constraint
    holder.target, holder.subtarget = bone.id_data, target
    return constraint


def _add_ik(obj, limb, layer, has_pole, has_space, rng):
    (upper, lower, end), bones = limb, obj.pose.bones
    solver = _constrain(bones[f"ik:{lower}"], "IK", f"target:{end}")
    solver.chain_count = 2
    if has_pole:
        solver.pole_target, solver.pole_subtarget = obj, f"pole:{lower}"
        start = obj.data.bones[f"ik:{upper}"]
        pole = start.matrix_local.inverted() @ obj.data.bones[f"pole:{lower}"].head_local
        solver.pole_angle = np.arctan2(pole.z, pole.x)
    if has_space:
        space = _constrain(bones[f"target:{end}"], rng.choice(["CHILD_OF", "ARMATURE"]), "root")
        if space.type == "CHILD_OF":
            space.inverse_matrix = obj.data.bones["root"].matrix_local.inverted()
    switch = f"switch{LIMBS.index(limb)}"
    obj[switch] = float(rng.random() < 0.6)
    for role, leader in zip(limb, (f"ik:{upper}", f"ik:{lower}", f"target:{end}"), strict=True):
        driver = _constrain(bones[f"{layer}:{role}"], "COPY_ROTATION", leader).driver_add("influence").driver
        driver.type, target = "SUM", driver.variables.new().targets[0]
        target.id, target.data_path = obj, f'["{switch}"]'
    return f'["{switch}"]'
