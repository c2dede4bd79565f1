"""A root that the user has left alone travels and turns with the body, level and smooth, and changes nothing else."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.geometry import length
from ava_perception.blender.bake.recording import Recording
from ava_perception.blender.data import notices
from ava_perception.blender.rig import choosing
from mathutils import Vector
from support.control_rigs import control_rig
from support.generated_rigs import edit, humanoid
from support.rig_measures import at_rest, key_bones, keyed_bones, state_of_file, turn_bone
from support.scenes import add_ball, add_box, assert_same, bone_matrices, key, play, played, still_ball
from support.skins import add_rigify_skin, skin_points

FRAMES, FPS = 72, 24
# The root, and a bone at the hips.
SAMPLES = {
    "Quaternius": ("root", "pelvis"),
    "KayKit": ("root", "hips"),
    "VRM": ("root", "Hips"),
    "Rigify IK": ("root", "DEF-spine"),
    "Rigify FK": ("root", "DEF-spine"),
    "CloudRig": ("root", "DEF-Spine1"),
    "AutoRigPro": ("c_traj", "root.x"),
}


def rooted():
    return humanoid(["floor_root", "no_fingers"]).obj


def send(obj, goal=(2.0, 0.5, 0.0), frames=FRAMES, preset="observer"):
    """From where its object is. For one that faces -Y, the default is a turn of 104 degrees to the left."""
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = FPS, 1, frames
    api.make_agent(obj, preset)
    api.add_beat(obj, "go_to", frames - 10, obj.location + Vector(goal))
    return scene


def track(obj, matrices, name):
    return matrices[..., obj.pose.bones.find(name), :, :]


def motion_of(obj, matrices, rest, name="root"):
    """(frames, 4, 4) What takes the bone from its rest to where it is."""
    return track(obj, matrices, name) @ np.linalg.inv(track(obj, rest, name))


def headings(motion):
    return np.degrees(np.unwrap(np.arctan2(motion[:, 1, 0], motion[:, 0, 0])))


def assert_follows(obj, matrices, rest, root="root", hips="hips", reach=0.3):
    """On level ground."""
    motion = motion_of(obj, matrices, rest, root)
    assert np.abs(motion[:, 2] - (0, 0, 1, 0)).max() < 1e-4
    under = (motion @ track(obj, rest, hips))[:, :2, 3]
    assert length(under[-1] - under[0]) > 1.0
    assert length(under - track(obj, matrices, hips)[:, :2, 3]).max() < reach
    assert abs((headings(motion) - headings(motion_of(obj, matrices, rest, hips)) + 180)[-1] % 360 - 180) < 15


def leave_roots_behind(monkeypatch):
    """As the releases did."""
    monkeypatch.setattr(choosing, "free_root", lambda *_: "")


@pytest.mark.parametrize("name", SAMPLES)
def test_it_travels_live_and_baked_and_the_body_is_as_without_it(open_character, monkeypatch, name):
    obj, (root, hips) = at_rest(open_character(name)).obj, SAMPLES[name]
    rest, before = bone_matrices(obj), state_of_file()
    body = [at for at, one in enumerate(obj.pose.bones) if one.bone.use_deform and one.name != root]
    if name == "KayKit":
        # Its IK controls are flagged as deforming.
        body = [at for at in body if "hips" in [one.name for one in obj.pose.bones[at].parent_recursive]]
    with monkeypatch.context() as patch:
        leave_roots_behind(patch)
        without = played(send(obj), obj)
        api.remove_agent(obj)
    scene = send(obj)
    live = played(scene, obj)
    assert_follows(obj, live, rest, root, hips)
    assert_same(live[:, body], without[:, body], 1e-3, 0.2)
    api.bake()
    baked = played(scene, obj)
    assert_follows(obj, baked, rest, root, hips)
    assert_same(baked[:, body], live[:, body], 1e-3, 0.2)
    api.go_live()
    assert_same(played(scene, obj, [FRAMES])[:, body], live[-1:, body], 1e-4, 0.05)
    api.remove_agent(obj)
    assert {**state_of_file(), "active": None} == {**before, "active": None}


@pytest.mark.parametrize("seed", range(3))
def test_the_root_of_a_control_rig_is_found_without_its_name(scene, seed):
    made = control_rig(seed)
    obj = made.character.obj
    root = max(
        (one for one in obj.pose.bones if not one.parent),
        key=lambda one: len(one.children_recursive) * (one.name in made.controls),
    )
    rest = bone_matrices(obj)
    live = played(send(obj), obj)
    assert_follows(obj, live, rest, root.name, made.skin["hips"], 0.4)
    api.bake()
    shown = [obj.pose.bones.find(name) for name in (root.name, *made.skin.values())]
    assert_same(played(scene, obj)[:, shown], live[:, shown], 1e-3, 0.2)


def _askew(obj):
    def change(bones):
        bones["root"].head, bones["root"].tail, bones["root"].roll = (0.3, 0.2, 0.1), (0.5, 0.1, 0.4), 0.7

    edit(obj, change)
    obj.pose.bones["root"].rotation_mode = "XYZ"


def _chained(obj):
    def change(bones):
        top, centre = bones.new("top"), bones.new("centre")
        top.tail, centre.head, centre.tail = (0, 0, 0.3), (0, 0, 0.95), (0, 0.2, 0.95)
        bones["root"].parent, centre.parent, bones["hips"].parent = top, bones["root"], centre

    edit(obj, change)


def _placed_by_the_top(obj):
    _chained(obj)
    obj.pose.bones["top"].location.x = 0.5


def _grown(obj):
    obj.pose.bones["root"].scale = (1.2,) * 3


def _mirrored(obj):
    obj.scale.x = -1


def _limited(obj):
    obj.pose.bones["spine"].constraints.new("LIMIT_SCALE")


def _imported(obj):
    key_bones(obj, (1, 30))


def _imported_off_its_rest(obj):
    turn_bone(obj, "root", "Z", 30)
    key_bones(obj, (1, 30))


@pytest.mark.parametrize(
    ("change", "is_direct"),
    [
        (_askew, True),
        (_chained, True),
        (_placed_by_the_top, True),
        (_grown, True),
        (_imported, True),
        (_imported_off_its_rest, True),
        (_mirrored, False),
        (_limited, False),
    ],
)
def test_any_root_keeps_its_offset_through_either_way_of_baking(scene, monkeypatch, change, is_direct):
    obj, sampled, sample = rooted(), [], Recording.sample
    change(obj)
    rest = bone_matrices(obj)
    live = played(send(obj), obj)
    assert_follows(obj, live, rest)
    monkeypatch.setattr(Recording, "sample", lambda *arguments: sampled.append(sample(*arguments)))
    api.bake()
    assert len(sampled) == (0 if is_direct else FRAMES)
    assert_same(played(scene, obj), live, 1e-3, 0.1)
    assert keyed_bones(obj) & {"top", "root"} == {"top" if change is _chained else "root"}


def _keyed(obj):
    key_bones(obj, (1, 30), ["root"])


def _moving_in_a_clip(obj):
    key_bones(obj, [1])
    obj.pose.bones["root"].location.y = 0.1
    key_bones(obj, [30])


def _posed(obj):
    turn_bone(obj, "root", "Z", 30)


def _driven(obj):
    obj.pose.bones["root"].driver_add("location", 0).driver.expression = "0"


def _constrained(obj):
    obj.pose.bones["root"].constraints.new("COPY_LOCATION").target = add_ball(bpy.context.scene)


def _keyed_under_a_free_one(obj):
    _chained(obj)
    _keyed(obj)


def _holding_a_child_of_a_prop(obj):
    def change(bones):
        handle = bones.new("handle")
        handle.head, handle.tail, handle.parent, handle.use_deform = (1, 0, 1), (1, 0, 1.1), bones["root"], False

    edit(obj, change)
    obj.pose.bones["handle"].constraints.new("CHILD_OF").target = add_ball(bpy.context.scene)


@pytest.mark.parametrize(
    "change",
    [_keyed, _moving_in_a_clip, _posed, _driven, _constrained, _keyed_under_a_free_one, _holding_a_child_of_a_prop],
)
def test_a_root_of_the_users_is_left_alone(scene, change):
    obj = rooted()
    change(obj)
    scene.frame_end = FRAMES
    own = track(obj, played(scene, obj), "root")
    api.make_agent(obj)
    obj.ava.behaviour = "walk"
    live = played(scene, obj)
    assert np.ptp(track(obj, live, "hips")[:, :2, 3], axis=0).max() > 0.5
    assert_same(track(obj, live, "root"), own)
    api.bake()
    assert keyed_bones(obj).isdisjoint({"root", "top"})


def test_hips_that_are_the_top_bone_travel_by_themselves(scene):
    obj = humanoid(["no_fingers"]).obj
    send(obj)
    api.bake()
    assert track(obj, played(scene, obj, [FRAMES]), "hips")[0, 0, 3] == pytest.approx(2.0, abs=0.15)
    assert obj.location.length == 0


def test_it_neither_sways_nor_surges_with_the_strides(scene):
    obj = rooted()
    rest = bone_matrices(obj)
    motion = motion_of(obj, played(send(obj, (0, -7, 0), 170), obj), rest)
    steady = motion[50:100]
    assert np.ptp(steady[:, 0, 3]) < 0.01
    assert np.ptp(headings(steady)) < 1.0
    assert np.ptp(np.diff(steady[:, 1, 3])) * FPS < 0.1
    assert length(np.diff(motion[:, :3, 3], 2, axis=0)).max() * FPS**2 < 8.0


def test_it_stands_still_while_the_character_idles_and_looks(scene):
    obj, scene.frame_end = rooted(), 300
    rest = bone_matrices(obj)
    api.add_stimulus(key(add_ball(scene), {1: (-1, -3, 1), 150: (1, -3, 2), 300: (-1, -3, 1)}))
    api.make_agent(obj)
    api.bake()
    assert "hips" in keyed_bones(obj)
    assert "root" not in keyed_bones(obj)
    assert_same(track(obj, played(scene, obj, [150, 300]), "root"), track(obj, rest, "root"))


def test_an_object_that_is_keyed_along_a_path_takes_its_root_along(scene):
    obj, scene.frame_end = key(rooted(), {10: (0, 0, 0), 70: (0, -3, 0)}), 90
    api.make_agent(obj)
    api.bake()
    assert "root" not in keyed_bones(obj)


@pytest.mark.parametrize("way", [1, -1])
def test_it_takes_stairs_as_a_slope(scene, way):
    obj, rise, going = rooted(), 0.17 * way, 0.28
    add_box(scene, (0, 0, -2), (4, 2, 4))
    for step in range(6):
        depth = going if step < 5 else 4
        add_box(scene, (0, -1 - going * step - depth / 2, rise * (step + 1) - 2), (4, depth, 4))
    rest = bone_matrices(obj)
    motion = motion_of(obj, played(send(obj, (0, -3.6, 6 * rise), 170), obj), rest)
    ahead, height = -motion[:, 1, 3], motion[:, 2, 3]
    assert np.abs(motion[:, 2, :3] - (0, 0, 1)).max() < 1e-4
    assert height[-1] == pytest.approx(6 * rise, abs=0.01)
    assert (np.diff(height) * way).min() > -1e-3
    assert np.abs(np.diff(height, 2)).max() * FPS**2 < 4.0
    assert np.abs(height - rise * np.clip((ahead - 1) / going + 0.5, 0, 6)).max() < 0.17


def test_it_stays_level_on_the_ground_under_a_dive(scene):
    obj, scene.frame_end = rooted(), 80
    rest = bone_matrices(obj)
    api.make_agent(obj, "goalkeeper")
    api.add_shot((0, -11, 0.11), (2.2, 0.3, 1.2), frame=20)
    live = played(scene, obj)
    motion, hips = motion_of(obj, live, rest), track(obj, live, "hips")[:, :3, 3]
    assert hips[:, 2].min() < 0.4
    assert np.abs(motion[:, 2] - (0, 0, 1, 0)).max() < 1e-4
    assert length(motion[:, :2, 3] - hips[:, :2]).max() < 0.45
    assert np.abs(headings(motion)[: hips[:, 2].argmin() + 1]).max() < 30


@pytest.mark.parametrize("influence", [0.0, 0.5])
def test_it_goes_as_far_as_the_bodys_influence_lets_the_hips(scene, influence):
    obj = rooted()
    rest = bone_matrices(obj)
    send(obj, (0, -3, 0), 90)
    key(obj, {30: 1.0, 60: influence}, "ava.influence_body")
    end = played(scene, obj, [90])
    assert motion_of(obj, end, rest)[0, 1, 3] == pytest.approx(-3 * influence, abs=0.2 * influence + 1e-5)


def test_scrubbed_resumed_and_cold_takes_agree(scene):
    obj = rooted()
    send(obj)
    ball = key(still_ball(scene), {60: (2, -2, 1.5), FRAMES: (2, -2, 1.5)})
    played(scene, obj, [FRAMES])
    key(ball, {FRAMES: (3, -2, 1.5)})
    resumed = played(scene, obj, (np.random.default_rng(0).permutation(FRAMES) + 1).tolist())
    api.remove_agent(obj)
    assert_same(played(send(obj), obj), resumed)


def test_a_range_joins_a_bake_without_a_trace(scene):
    obj = rooted()
    send(obj)
    api.bake()
    whole = played(scene, obj)
    api.bake(frames=(30, 60))
    assert_same(played(scene, obj), whole, 1e-3, 0.1)


def test_a_range_gives_root_motion_to_a_bake_that_stood_still(scene):
    obj, scene.frame_end = rooted(), FRAMES
    rest = bone_matrices(obj)
    api.make_agent(obj)
    api.bake()
    api.add_beat(obj, "go_to", 60, (2, 0.5, 0))
    api.bake(frames=(2, FRAMES - 1))
    assert_follows(obj, played(scene, obj, range(10, 64)), rest)


def test_a_bake_without_root_motion_gains_it_only_when_all_is_baked_again(scene, monkeypatch):
    obj = rooted()
    rest = bone_matrices(obj)
    with monkeypatch.context() as patch:
        leave_roots_behind(patch)
        send(obj)
        api.bake()
        old = played(scene, obj)
    with notices.collected() as told:
        api.bake(frames=(40, 65))
    assert any("no root motion" in one for one in told)
    assert_same(played(scene, obj), old, 1e-3, 0.1)
    api.bake()
    assert_follows(obj, played(scene, obj), rest)


@pytest.mark.parametrize("kind", ["glb", "fbx"])
def test_an_export_has_the_roots_motion(scene, tmp_path, kind):
    obj, path = rooted(), str(tmp_path / f"walk.{kind}")
    send(obj)
    api.bake()
    baked = played(scene, obj)
    api.flatten(obj)
    assert_same(played(scene, obj), baked, 1e-4, 0.05)
    way = track(obj, baked, "root")[:, :3, 3]
    (bpy.ops.export_scene.gltf if kind == "glb" else bpy.ops.export_scene.fbx)(filepath=path)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=path) if kind == "glb" else bpy.ops.import_scene.fbx(filepath=path)
    obj = next(one for one in bpy.data.objects if one.type == "ARMATURE")
    first = round(obj.animation_data.action.frame_range[0])
    imported = played(bpy.context.scene, obj, range(first, first + FRAMES))
    assert length(track(obj, imported, "root")[:, :3, 3] - way).max() < 1e-3


@pytest.mark.parametrize("name", ["Quaternius", "Rigify IK"])
def test_no_skin_stays_behind(open_character, name):
    character = at_rest(open_character(name))
    obj = character.obj
    if name.startswith("Rigify"):
        obj.data.bones["root"].use_deform = True
        add_rigify_skin(obj)
    for skin in (one for one in obj.children if one.vertex_groups):
        heels = [one.index for one in skin.data.vertices if one.co.z < 0.01 and one.co.y > 0]
        (skin.vertex_groups.get("root") or skin.vertex_groups.new(name="root")).add(heels, 0.3, "REPLACE")
    scene = send(obj, (0, -4, 0), 110)
    api.bake()
    scene.frame_start = scene.frame_end
    (points,) = play(scene, lambda: skin_points(obj))
    assert length(points[:, :2] - character.place(SAMPLES[name][1]).xy).max() < 0.5
