"""Writes the blend fixtures of a format, with every kind of stored data. Run it once, on the release that has it.

    PYTHONPATH=THE_RELEASE python make_fixtures.py FOLDER

Use the oldest Blender, so that every version opens the files. Only the public interface is called.
"""

import json
import os
import sys
from pathlib import Path

import ava_perception
import bpy
import numpy as np

ava_perception.register()
sys.path.insert(0, str(Path(ava_perception.__file__).with_name("tests")))

from ava_perception import api  # noqa: E402
from ava_perception.files.formats import FORMATS  # noqa: E402
from support.bakes import curves_of  # noqa: E402
from support.generated_rigs import humanoid  # noqa: E402
from support.scenes import add_ball, add_box, bone_matrices, key  # noqa: E402

FOLDER, FORMAT = Path(sys.argv[1]).resolve(), FORMATS["blend"]
FRAMES = (1, 12, 24, 36, 48, 60)
MOVED = ("Watcher", "Keeper", "Catcher", "Walker", "Actor", "Kicker", "Camera", "Ball", "Football", "Cup")


def character(name, place, preset):
    rig = humanoid(name=name).obj
    rig.location = place
    bpy.context.view_layer.update()
    api.make_agent(rig, preset)
    return rig


def add_watcher(scene):
    """In a collection of its own, to be linked. It has its own animation, blinking shape keys and a corrected bone."""
    rig = character("Watcher", (-6, -2, 0), "observer")
    key(rig, {1: (0, 0, 0), 48: (0, 0, 0.2)}, "rotation_euler")
    face = add_box(scene, (0, 0, 1.7), (0.1, 0.1, 0.1), "Face")
    face.parent = rig
    face.shape_key_add(name="Basis"), face.shape_key_add(name="Blink")
    collection = bpy.data.collections.new("Hero")
    scene.collection.children.link(collection)
    for obj in (rig, face):
        scene.collection.objects.unlink(obj)
        collection.objects.link(obj)
    rig.ava_rig.neck, rig.ava.alertness, rig.ava_overlays.labels = "", 0.9, True
    return rig


def add_actor(scene, bell):
    """It has beats, one of them aimed at what has since been deleted, and a reaction."""
    rig = character("Actor", (-12, -2, 0), "observer")
    add_box(scene, (-12, -2.6, 0.45), (1, 0.5, 0.9), "Table")
    api.add_beat(rig, "pick_up", 24, add_box(scene, (-12.15, -2.45, 0.95), (0.08, 0.08, 0.1), "Cup"))
    api.add_beat(rig, "look", 40, (-9, -4, 1.5), until=46)
    api.add_beat(rig, "look", 8, gone := add_ball(scene, (-12, -5, 1), "Gone"))
    bpy.data.objects.remove(gone)
    for frame, turn in ((1, 0), (4, 0.2), (8, 0)):
        key(rig, {frame: (1, turn, 0, 0)}, 'pose.bones["spine"].rotation_quaternion')
    nod, rig.animation_data.action = rig.animation_data.action, None
    nod.name = "Nod"
    api.add_reaction(rig, "heard", nod, stimulus=bell)
    scene.timeline_markers.new("Act two", frame=24)


def build():
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.frame_end = FRAMES[-1]
    watcher = add_watcher(scene)
    character("Keeper", (0, 0, 0), "goalkeeper")
    catcher = character("Catcher", (8, -2, 0), Path(__file__).with_name("fixtures") / "preset_1.toml")
    walker = character("Walker", (14, -2, 0), "paper")
    walker.ava.behaviour = "walk"
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    camera.location, camera.rotation_euler = (0, -16, 2), (np.pi / 2, 0, 0)
    scene.collection.objects.link(camera)
    scene.camera = camera
    api.make_agent(camera)

    ball = key(add_ball(scene, name="Ball"), {1: (8, -6, 1.3), 36: (8, -2.1, 1.3)})
    bell = add_ball(scene, (-4, -4, 1.6), "Bell")
    api.add_stimulus([ball, bell])
    ball.ava_stimulus.group, ball.ava_stimulus.priority, ball.ava_stimulus.take_over = "balls", 8, True
    bell.ava_stimulus.sounds.add().frame = 3
    api.set_see_through(add_box(scene, (-5, -3, 1), (2, 0.02, 2), "Glass"))
    catcher.ava.look_at = ball
    key(catcher, {1: 0.0, 12: 1.0}, "ava.look_at_weight")
    scene.ava.key_tolerance, scene.ava_overlays.style = np.radians(0.5), "paper"

    add_actor(scene, bell)
    kicker = character("Kicker", (-0.5, -12.2, 0), "observer")
    kicker.rotation_euler.z = np.pi
    api.add_shot((0, -11, 0.11), (0.2, 0.35, 1.2), speed=17, frame=26, curl=1, kicker=kicker).ava_shot.guess = "centre"
    api.add_markers(watcher)
    return scene


def save(name):
    path = FOLDER / f"{name}_{FORMAT}.blend"
    assert not path.exists(), "A fixture is never written again."
    bpy.context.scene.frame_set(20)
    assert api.last_error() is None, api.last_error()
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True)
    return path


def record_bake(scene, name):
    """What the bake played on the day: the bones of each rig, and the place of each other thing that it moves."""
    played = {}
    for frame in FRAMES:
        scene.frame_set(frame)
        for obj in map(scene.objects.get, MOVED):
            played.setdefault(obj.name, []).append(bone_matrices(obj) if obj.pose else [np.array(obj.matrix_world)])
    arrays = {name: np.array(matrices, np.float32) for name, matrices in played.items()}
    np.savez_compressed(FOLDER / f"{name}_{FORMAT}.npz", frames=FRAMES, **arrays)


def record_reports():
    """What was said of it on the day."""
    events = [[one.frame, one.kind, one.agent.name, one.stimulus and one.stimulus.name] for one in api.events()]
    results = [[one.shot.name, one.outcome, one.contact_frame, one.part] for one in api.shot_results()]
    (FOLDER / f"baked_{FORMAT}.json").write_text(json.dumps({"events": events, "results": results}) + "\n")


def keep_a_take(scene):
    """Every part of it is edited, so it is kept whole."""
    api.bake()
    for obj in map(scene.objects.get, MOVED[:7]):
        curves_of(obj.animation_data.nla_tracks["AVA Bake"].strips[0].action)[0].keyframe_points[0].co.y += 0.01
    record_bake(scene, "kept")
    scene.objects["Shot 1"].ava_shot.aim.location.x = -0.3


def override(library):
    """A shot that overrides the library's watcher, and changes one of its settings."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.frame_end = 24
    with bpy.data.libraries.load(str(library), link=True) as (_, linked):
        linked.collections = ["Hero"]
    hero = linked.collections[0].override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
    hero.objects["Watcher"].ava.reaction_time = 0.3
    api.add_stimulus(add_ball(scene, (-4, -4, 1.6), "Bell"))
    bpy.data.libraries[0].filepath = f"//{library.name}"


built = build()
live = save("live")
keep_a_take(built)
api.bake()
record_bake(built, "baked")
record_reports()
bpy.ops.ava.edit_explainer()
bpy.context.window.scene = built
save("baked")
override(live)
save("override")
sys.stdout.flush()
os._exit(0)
