"""Minutes of uncut motion capture, carried over to other rigs."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.geometry import closest_on_segment, length
from ava_perception.blender.rig.lifecycle import current_plan
from ava_perception.blender.session import states
from ava_perception.motion.body.skeleton import THIGHS
from support.own_clips import at_rest, joints, slide
from support.rigs import import_sample, rigify_human
from support.strides import degrees_off, hardest
from support.walking import curve


def import_takes(samples):
    rigs = []
    for path in sorted((samples / "clips").glob("o3de_*.bvh")):
        bpy.ops.import_anim.bvh(filepath=str(path), use_fps_scale=True)
        rigs.append(bpy.context.object)
    return rigs


@pytest.mark.parametrize("name", ["Rocketbox", "Rigify"])
def test_captured_takes_of_another_armature_walk_a_winding_route(scene, samples, name):
    rig = rigify_human() if name == "Rigify" else at_rest(import_sample(samples, name))
    scene.render.fps, scene.frame_start, scene.frame_end = 30, 1, 520
    sources = import_takes(samples)
    api.make_agent(rig)
    api.set_clips(rig, [source.animation_data.action for source in sources])
    along = np.linspace(0, 1, 40)
    line = np.column_stack([1.5 * (1 - np.cos(2 * np.pi * along)), -8 * along, 0 * along])
    api.set_route(rig, [curve(line), (2, -7, 0), (1, -9, 0)], start=10)
    for stop in rig.ava_direction.stops:
        stop.pause = 0.7
    fit = current_plan(scene, rig).fit
    position, rotation = joints(scene, rig, fit, range(1, scene.frame_end))

    way, pelvis = np.vstack([line, (2, -7, 0), (1, -9, 0)])[:, :2], position[:, THIGHS, :2].mean(axis=1)[:, None]
    assert length(closest_on_segment(pelvis, way[:-1], way[1:]) - pelvis).min(axis=1).max() < 0.2
    assert length(pelvis[-1, 0] - way[-1]) < 0.5
    assert slide(fit, position, rotation) < 0.015
    studies = states.peek(scene).setup.clips[0].studies
    in_metres = [one.clip.poses.position * fit.body.size[0] / one.body.size[0] for one in studies]
    assert (hardest(position, 30) < 2 * np.max([hardest(one, 30) for one in in_metres], axis=0)).all()
    # Our own gait is 7 to 11 degrees from the likest captured frame.
    captured = np.concatenate([_facing_forward(one.clip.poses.position) for one in studies])
    assert (degrees_off(_facing_forward(position[::8]), captured) < 7).mean() > 0.8


def _facing_forward(position):
    across = np.diff(position[:, THIGHS, :2], axis=1)
    plan = (position[..., 0] + 1j * position[..., 1]) * np.exp(-1j * np.angle(across @ (1, 1j)))
    return np.dstack([plan.real, plan.imag, position[..., 2]])
