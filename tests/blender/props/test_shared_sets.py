"""Each scene moves a shared prop in its own way, and changes nothing in another."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from support.generated_rigs import humanoid
from support.scenes import add_box, assert_same, difference, run_script

FRAMES = (1, 20, 32)  # A cup comes straight up at first, whoever takes it.
SHOT_END = 26


def show(scene):
    bpy.context.window.scene = scene
    bpy.context.view_layer.update()
    return scene


def path_in(scene, prop):
    show(scene)
    found = []
    for frame in FRAMES:
        scene.frame_set(frame)
        assert api.last_error(scene) is None
        found.append(np.array(prop.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world))
    return np.array(found)


def add_actor(scene, place=(0, 0, 0), turn=0.0):
    show(scene).frame_end = FRAMES[-1]
    rig = humanoid().obj
    rig.location, rig.rotation_euler.z = place, turn
    bpy.context.view_layer.update()
    api.make_agent(rig)
    rig.ava.liveliness = 0
    return rig


@pytest.fixture
def shot(scene):
    """The agent, the cup that it picks up, and the set that holds the cup and its table."""
    furniture = bpy.data.collections.new("Set")
    scene.collection.children.link(furniture)
    table, cup = add_box(scene, (0, -0.5, 0.45), (1, 0.3, 0.9)), add_box(scene, (-0.15, -0.45, 0.95), (0.08, 0.08, 0.1))
    for obj in (table, cup):
        furniture.objects.link(obj)
        scene.collection.objects.unlink(obj)
    api.add_beat(rig := add_actor(scene), "pick_up", 14, cup)
    return rig, cup, furniture


def scene_with(*collections):
    other = bpy.data.scenes.new("Other")
    for collection in collections:
        other.collection.children.link(collection)
    return other


def is_still(path):
    return difference(path, path[:1])[0] < 1e-6


def test_two_scenes_bake_one_prop_and_each_plays_its_own_without_the_extension(scene, shot, tmp_path):
    _, cup, furniture = shot
    first = path_in(scene, cup)
    other = scene_with(furniture)
    guest = add_actor(other, (0, -0.95, 0), np.pi)
    assert not is_still(first) and is_still(path_in(other, cup))
    api.bake(other)
    assert_same(path_in(scene, cup), first)
    api.bake(scene)
    api.add_beat(guest, "pick_up", 14, cup)
    api.bake(show(other))
    second = path_in(other, cup)
    assert not is_still(second) and difference(first, second)[0] > 0.05
    assert_same(path_in(scene, cup), first, 0.001, 0.1)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shots.blend"))
    script = """
        import sys, bpy
        bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
        for scene in map(bpy.data.scenes.get, ("Scene", "Other")):
            scene.frame_set(32)
            cup = scene.objects[sys.argv[2]].evaluated_get(scene.view_layers[0].depsgraph)
            print("AT", *cup.matrix_world.translation)
    """
    lines = run_script(script, tmp_path / "shots.blend", cup.name).splitlines()
    places = [list(map(float, line.split()[1:])) for line in lines if line.startswith("AT")]
    np.testing.assert_allclose(places, [first[-1, :3, 3], second[-1, :3, 3]], atol=0.001)
    for leave in (lambda: api.go_live(other), lambda: api.remove_agent(guest)):
        show(other), leave()
        assert_same(path_in(scene, cup), first, 0.001, 0.1)
    assert len(cup.constraints) == 2


def test_a_scene_without_agents_sees_nothing_of_a_live_take(scene, shot):
    _, cup, furniture = shot
    resting = path_in(scene, cup)[:1]
    assert_same(path_in(scene_with(furniture), cup), resting)


def test_a_scene_that_shares_the_actor_too_shows_its_bake_and_outlives_the_first(scene, shot):
    rig, cup, furniture = shot
    furniture.objects.link(rig)
    api.bake()
    baked, lighting = path_in(scene, cup), scene_with(furniture)
    lighting.frame_end = FRAMES[-1]
    assert_same(path_in(lighting, cup), baked)
    bpy.data.scenes.remove(scene)
    api.go_live(lighting)
    assert_same(path_in(lighting, cup), baked, 0.001, 0.1)
    assert len(cup.constraints) == 2


def test_a_linked_copy_that_drops_the_prop_leaves_the_original_its_flight(scene, shot):
    _, cup, furniture = shot
    api.bake()
    baked, copy = path_in(scene, cup), show(scene.copy())
    copy.collection.children.unlink(furniture)
    add_actor(copy, (3, 0, 0))
    copy.frame_set(2)
    assert_same(path_in(scene, cup), baked)


def test_a_shared_agent_is_posed_for_the_scene_on_show(scene, shot):
    _, cup, _ = shot
    copy, last = scene.copy(), path_in(scene, cup)[-1]
    show(copy).frame_set(1)
    show(scene).frame_set(FRAMES[-1])
    assert_same(np.array(cup.matrix_world), last)


def test_a_constraint_that_is_added_later_is_a_part_of_the_prop_s_own_motion(scene, shot):
    _, cup, _ = shot
    wanted = path_in(scene, cup)
    cup.location.x -= 1
    offset = cup.constraints.new("COPY_LOCATION")
    offset.target, offset.use_offset = bpy.data.objects.new("Tray", None), True
    scene.collection.objects.link(offset.target)
    offset.target.location.x = 1
    assert_same(path_in(scene, cup), wanted, 0.001, 0.1)


def test_a_copy_of_a_carrier_is_the_user_s_with_its_flight(scene, shot):
    rig, cup, _ = shot
    api.bake()
    scene.collection.objects.link(copy := cup.constraints[0].target.copy())
    name, flown = copy.name, path_in(scene, copy)
    api.bake()
    api.remove_agent(rig)
    assert_same(path_in(scene, scene.objects[name]), flown)


@pytest.fixture
def stadium(scene):
    """A keeper, and the collection with its goal."""
    scene.frame_end = SHOT_END
    api.make_agent(keeper := humanoid().obj, "goalkeeper")
    scene.collection.children.link(ground := bpy.data.collections.new("Stadium"))
    for name in ("Goal", "Net"):
        ground.objects.link(scene.objects[name])
        scene.collection.objects.unlink(scene.objects[name])
    return keeper, ground


def test_a_goal_in_one_scene_bulges_no_net_in_another(scene, stadium):
    other = scene_with(stadium[1])
    api.add_shot((0, -6, 0.11), (3.2, 0.35, 2), speed=25, frame=2)
    api.bake()

    def bulge_in(shown):
        depths = []
        for frame in range(1, SHOT_END):
            show(shown).frame_set(frame)
            net = shown.objects["Net"].evaluated_get(bpy.context.evaluated_depsgraph_get())
            depths.append([vertex.co[:] for vertex in net.data.vertices])
        return np.ptp(depths, axis=0).max()

    assert bulge_in(scene) > 0.05
    assert bulge_in(other) == 0
    assert bulge_in(scene) > 0.05


@pytest.mark.parametrize("is_shared", [False, True])
def test_removing_a_keeper_or_a_shot_spares_copies_and_what_another_scene_has(scene, stadium, is_shared):
    keeper, ground = stadium
    shot = api.add_shot(frame=9)
    for obj in (scene.objects["Goal"], shot.ava_shot.ball):
        scene.collection.objects.link(copy := obj.copy())
        copy.location.y -= 40
    shot.ava_shot.ball = copy
    if is_shared:
        scene_with(ground)
    api.remove_shot(shot)
    api.remove_agent(keeper)
    assert {"Goal.001", "Football.001"} <= set(scene.objects.keys())
    assert ("Goal" in scene.objects) == is_shared
