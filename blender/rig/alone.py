"""A copy of a rig in a scene of its own, for reading what a pose does to its joints without touching the user's."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import TINY, inverse, rotate, to_rotation_vector
from ...motion.body.skeleton import JOINTS, Pose
from ..data import edits
from .armature import names
from .armature.bones import NO_BONE
from .armature.frames import as_matrices, rotation_of
from .copy_constraints import take_off
from .fitting.fit import Fit
from .joints import pose_on


@contextmanager
def copy_at_rest(agent: Any) -> Iterator[Any]:
    """With only the rig's own mechanism at work."""
    with edits.ignored(), ExitStack() as undo:
        scene, copy = bpy.data.scenes.new(names.data_name("pose")), agent.copy()
        undo.callback(bpy.data.batch_remove, [copy, scene])
        take_off(copy, [])
        if copy.animation_data:
            copy.animation_data.use_tweak_mode = False
            copy.animation_data.action, copy.animation_data.use_nla = None, False
        for constraint in copy.constraints:
            constraint.mute = True
        for bone in copy.pose.bones:
            bone.matrix_basis = np.eye(4).tolist()
        copy.parent, copy.hide_viewport, copy.matrix_world = None, False, agent.matrix_world
        scene.collection.objects.link(copy)
        yield copy


def pose_of(copy: Any, fit: Fit, unit: float) -> Pose:
    """Of a `copy_at_rest` that has been posed since."""
    return poses_of(copy, fit, unit, [None])


def poses_of(copy: Any, fit: Fit, unit: float, posings: Iterable[object]) -> Pose:
    """A row for each of the `posings`, which poses the copy as it is drawn."""
    layer = copy.users_scene[0].view_layers[0]
    # The rotation vector of each finger in a fist, and of the first toe when it bends up by a radian.
    bends = [*(hand.curls for hand in fit.hands)] or [{}, {}]
    bends += [dict.fromkeys(foot.toes[:1], foot.bend) for foot in fit.feet] or [{}, {}]
    small = [bone for bend in bends for bone in bend]
    read = [*fit.carriers.tolist(), *small, *(fit.bones.parents[bone] for bone in small)]
    # The last row stands for the object itself.
    buffer = np.tile(np.eye(4, dtype=np.float32).ravel(), (len(fit.bones) + 1, 1))
    places = [NO_BONE if bone == NO_BONE else copy.pose.bones.find(fit.bones.names[bone]) for bone in read]
    worlds, matrices = [], []
    for _ in posings:
        copy.update_tag()
        layer.update()
        evaluated = copy.evaluated_get(layer.depsgraph)
        evaluated.pose.bones.foreach_get("matrix", buffer[:-1].ravel())
        worlds.append(np.array(evaluated.matrix_world))
        matrices.append(buffer[places])
    carriers, posed, parents = np.split(as_matrices(np.array(matrices)), [JOINTS, JOINTS + len(small)], axis=1)
    poses = pose_on(np.array(worlds)[:, None] @ carriers, fit.offsets, fit.turns, unit)
    if small:
        poses.grip, poses.toes = np.split(
            _amounts(fit, bends, inverse(rotation_of(parents)) @ rotation_of(posed)), 2, 1
        )
    return poses


def _amounts(fit: Fit, bends: list[dict[int, Floats]], in_parents: Floats) -> Floats:
    """(F, bends) The share of each bend that comes nearest to its bones' rotations, which are (F, n, 3, 3) in all."""
    small, rests = (
        [bone for bend in bends for bone in bend],
        rotation_of(np.concatenate([fit.bones.matrices, [np.eye(4)]])),
    )
    at_rest = inverse(rests[[fit.bones.parents[bone] for bone in small]]) @ rests[small]
    turns = rotate(rotation_of(fit.rests[small]), to_rotation_vector(inverse(at_rest) @ in_parents))
    whole = np.array([[bend.get(bone, np.zeros(3)) for bone in small] for bend in bends])
    return np.einsum("fnk,hnk->fh", turns, whole) / np.maximum((whole * whole).sum(axis=(1, 2)), TINY)
