"""Small scenes in real Blender, and readings of their evaluated state."""

import subprocess
import sys
import textwrap
import wave

import bpy

# isort: split
# Outside Blender, importing bpy is what makes bmesh exist.
import bmesh
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.data.keys import curves_of
from ava_perception.blender.stock.mannequin import add_mannequin

EYE_HEIGHT = 1.69

needs_audio = pytest.mark.skipif(not bpy.app.build_options.audaspace, reason="this Blender was built without audio")


def add_mesh(scene, name, build, location=(0, 0, 0), scale=(1, 1, 1)):
    surface, mesh = bmesh.new(), bpy.data.meshes.new(name)
    build(surface)
    surface.to_mesh(mesh)
    surface.free()
    obj = bpy.data.objects.new(name, mesh)
    obj.location, obj.scale = location, scale
    scene.collection.objects.link(obj)
    return obj


def add_ball(scene, location=(0, 0, 0), name="Ball", radius=0.11):
    return add_mesh(scene, name, lambda mesh: bmesh.ops.create_icosphere(mesh, subdivisions=2, radius=radius), location)


def add_box(scene, location, size, name="Wall"):
    return add_mesh(scene, name, lambda mesh: bmesh.ops.create_cube(mesh, size=1), location, size)


def fill_with_fog(obj):
    """Returns its new material."""
    fog = bpy.data.materials.new("Fog")
    if fog.node_tree is None:
        fog.use_nodes = True
    tree = fog.node_tree
    tree.links.clear()
    tree.links.new(tree.nodes.new("ShaderNodeVolumeScatter").outputs[0], tree.get_output_node("ALL").inputs["Volume"])
    obj.data.materials.append(fog)
    return fog


def key(obj, values, path="location"):
    """Linear keys from {frame: value}."""
    for frame, value in values.items():
        holder, _, name = path.rpartition(".")
        setattr(obj.path_resolve(holder) if holder else obj, name, value)
        obj.keyframe_insert(path, frame=frame)
    for curve in curves_of(obj.animation_data.action):
        for point in curve.keyframe_points:
            if curve.data_path == path and point.interpolation == "BEZIER":
                point.interpolation = "LINEAR"
    return obj


def watcher(scene, frames=24, preset="observer", name="Mannequin", location=(0, 0, 0)):
    """An agent that faces -Y."""
    scene.frame_start, scene.frame_end = 1, frames
    rig = add_mannequin(scene, name, location)
    api.make_agent(rig, preset)
    return rig


def passing_ball(scene, start=(-2, -3, 1.5), end=(2, -2, 1.2)):
    ball = key(add_ball(scene), {scene.frame_start: start, scene.frame_end: end})
    api.add_stimulus(ball)
    return ball


def still_ball(scene, location=(2, -2, EYE_HEIGHT), name="Ball"):
    ball = add_ball(scene, location, name)
    api.add_stimulus(ball)
    return ball


def bone_matrices(rig, depsgraph=None):
    """(bones, 4, 4) in world space, as evaluated."""
    evaluated = rig.evaluated_get(depsgraph or bpy.context.evaluated_depsgraph_get())
    columns = np.empty((len(evaluated.pose.bones), 4, 4), np.float32)
    evaluated.pose.bones.foreach_get("matrix", columns.ravel())
    return np.array(evaluated.matrix_world) @ columns.swapaxes(1, 2)


def play(scene, measure):
    measured = []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        measured.append(measure())
    assert api.last_error() is None
    return np.array(measured)


def played(scene, rig, frames=None):
    """(frames, bones, 4, 4), sorted by frame whatever the order of the visit."""
    poses = {}
    for frame in range(scene.frame_start, scene.frame_end + 1) if frames is None else frames:
        scene.frame_set(frame)
        assert not hasattr(bpy.types.Object, "ava") or api.last_error(scene) is None, api.last_error(scene)
        poses[frame] = bone_matrices(rig)
    return np.array([poses[frame] for frame in sorted(poses)])


def difference(first, second):
    """The largest between two sets of matrices, in metres and degrees."""
    axes = [
        matrices[..., :3, :3] / np.linalg.norm(matrices[..., :3, :3], axis=-2)[..., None, :]
        for matrices in (first, second)
    ]
    chord = np.linalg.norm(axes[0] - axes[1], axis=(-2, -1)).max()
    distance = np.linalg.norm(first[..., :3, 3] - second[..., :3, 3], axis=-1).max()
    return distance, np.degrees(2 * np.arcsin(min(chord / 8**0.5, 1)))


def assert_same(first, second, metres=1e-5, degrees=0.005):
    distance, angle = difference(first, second)
    assert distance < metres, distance
    assert angle < degrees, angle


def head_turn(rig):
    """Degrees about Z from its rest: positive toward +X, the mannequin's left."""
    bone = rig.evaluated_get(bpy.context.evaluated_depsgraph_get()).pose.bones["head"]
    turn = bone.matrix.to_3x3() @ bone.bone.matrix_local.to_3x3().inverted()
    return np.degrees(np.arctan2(-turn[0][1], turn[1][1]))


def happenings(scene, kind):
    return [event for event in api.events(scene) if event.kind == kind]


def inventory():
    """What a file holds, for comparing before and after."""
    kinds = ("objects", "actions", "armatures", "meshes", "collections", "materials", "node_groups", "curves", "texts")
    found = {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}
    for obj in bpy.data.objects:
        animation = obj.animation_data
        found[obj.name] = (
            obj.hide_viewport,
            [name for name in ("ava", "ava_stimulus") if obj.is_property_set(name)],
            animation and (animation.action and animation.action.name, animation.nla_tracks.keys()),
            [(bone.name, bone.constraints.keys()) for bone in (obj.pose.bones if obj.pose else ())],
        )
    scene = bpy.context.scene
    found["scene"] = scene.frame_current, scene.render.use_lock_interface, len(scene.timeline_markers)
    return found


def write_wave(path, levels, seconds_each=0.25, rate=8000):
    """A tone whose amplitude takes each of `levels` in turn."""
    amplitude = np.repeat(levels, round(seconds_each * rate))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((32767 * amplitude * np.sin(np.arange(len(amplitude)) * 0.6)).astype("<i2").tobytes())
    return path


def run_script(script, *arguments, python=(sys.executable,), **options):
    """The output of a script in a process of its own, which must succeed."""
    whole = textwrap.dedent(script) + "\nimport os, sys\nsys.stdout.flush()\nos._exit(0)\n"
    done = subprocess.run(
        [*python, "-c", whole, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def ava(*words, **options):
    command = [sys.executable, "-m", "ava_perception.cli", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
