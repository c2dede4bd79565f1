"""A copy of a rig in a scene of its own, for reading what a pose does to its joints without touching the user's."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import rotate, to_rotation_vector
from ...motion.body.skeleton import Pose
from ..data import edits
from .armature import names
from .armature.frames import rotation_of
from .copy_constraints import take_off
from .fitting.fit import Fit
from .joints import joints_of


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
    layer = copy.users_scene[0].view_layers[0]
    copy.update_tag()
    layer.update()
    evaluated = copy.evaluated_get(layer.depsgraph)
    return replace(joints_of(evaluated, fit, unit), grip=_grips(evaluated, fit)[None])


def _grips(rig: Any, fit: Fit) -> Floats:
    """(2,) For each hand, the share of a fist that comes nearest to how its fingers are posed."""
    grips = np.zeros(2)
    for side, hand in enumerate(fit.hands):
        if hand.curls:
            own = [_local_matrix(rig, fit.bones.names[bone]) for bone in hand.curls]
            turns = rotate(rotation_of(fit.rests[list(hand.curls)]), to_rotation_vector(rotation_of(np.array(own))))
            fist = np.array(list(hand.curls.values()))
            grips[side] = (turns * fist).sum() / (fist * fist).sum()
    return grips


def _local_matrix(rig: Any, name: str) -> Any:
    """With its constraints, so that a control which bends a whole finger counts too."""
    bone = rig.pose.bones[name]
    return rig.convert_space(pose_bone=bone, matrix=bone.matrix, from_space="POSE", to_space="LOCAL")
