"""Other people's rigs strike the ball on its frame."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender import rig
from ava_perception.motion.body.skeleton import Joint
from mathutils import Vector
from support.rig_measures import at_rest


@pytest.mark.parametrize("name", ["Quaternius", "Rocketbox", "KayKit", "Rigify IK"])
def test_the_foot_is_on_the_ball(open_character, name):
    kicker, scene = at_rest(open_character(name)), bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = 30, 1, 100
    ahead = (kicker.obj.matrix_world.to_3x3() @ Vector(kicker.forward)).normalized()
    start = (kicker.place(kicker.head) + 3.5 * ahead).xy.to_3d() + Vector((0, 0, 0.11))
    api.add_shot(start, start + 11 * ahead + Vector((0, 0, 1)), speed=22, frame=90, kicker=kicker.obj)
    api.bake()
    rigs, gaps = rig.RigBatch(scene, [kicker.obj]), []
    for frame in (88, 90):
        scene.frame_set(frame)
        pose = rigs.read(bpy.context.evaluated_depsgraph_get())
        toe = pose.rotation[0, Joint.FOOT_R] @ rigs.body.toe[0, 1]
        foot = pose.position[0, Joint.FOOT_R] + np.linspace(0, 1, 11)[:, None] * toe
        gaps.append(np.linalg.norm(foot - start, axis=1).min() - 0.11)
    assert gaps[0] > 0.15
    # The line runs inside the boot, and a cartoon's boot is thick.
    assert abs(gaps[1]) < max(0.06, -rigs.body.toe[0, 1, 2] / 2)
