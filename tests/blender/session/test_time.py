"""Time is Blender's time: it stretches, it fills physics caches in order, and the playhead changes no result."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.session import states
from support.generated_rigs import humanoid
from support.scenes import assert_same, difference, key, passing_ball, played


@pytest.fixture
def rig(scene):
    scene.frame_end = 12
    rig = humanoid().obj
    passing_ball(scene)
    api.make_agent(rig)
    rig.ava.liveliness = 0
    return rig


def stretch(scene, new):
    scene.render.frame_map_new, scene.frame_end = new, scene.frame_end * new // 100


@pytest.mark.parametrize("new", [50, 150])
def test_an_agent_stretches_with_the_scene_and_bakes_as_it_plays(scene, rig, new):
    plain, seen = played(scene, rig, range(2, 13, 2)), api.events()[0].frame
    assert difference(plain[0], plain[-1])[1] > 5
    stretch(scene, new)
    assert_same(played(scene, rig, [frame * new // 100 for frame in range(2, 13, 2)]), plain, 1e-4, 0.02)
    assert api.events()[0].frame == pytest.approx(seen * new / 100)
    live = played(scene, rig)
    api.bake()
    assert_same(played(scene, rig), live, 1e-3, 0.1)


def test_a_shot_stays_with_the_keys_when_time_stretches(scene, rig):
    ball = api.add_shot((3, -9, 0.11), (3, 0, 1), speed=20, frame=4).ava_shot.ball

    def flight(frames):
        return np.array([scene.frame_set(frame) or ball.matrix_world.translation[:] for frame in frames])

    plain = flight(range(1, 13))
    assert plain[-1, 1] > -4
    stretch(scene, 200)
    live = flight(range(1, 25))
    assert live[1::2] == pytest.approx(plain, abs=1e-4)
    api.bake()
    assert flight(range(1, 25)) == pytest.approx(live, abs=1e-3)


def _it_grows(scene, rig):
    key(rig, {1: (1, 1, 1), 12: (1.4, 1.4, 1.4)}, "scale")


def _its_parent_pops_in(scene, rig):
    rig.parent = bpy.data.objects.new("Parent", None)
    scene.collection.objects.link(rig.parent)
    key(rig.parent, {1: (0.01, 0.01, 0.01), 3: (1, 1, 1)}, "scale")


def _an_aim_moves(scene, rig):
    shot = api.add_shot((3, -9, 0.11), (3, 0, 1), speed=20, frame=2)
    key(shot.ava_shot.aim, {1: (3, 0, 1), 12: (-3, 0, 2)})


@pytest.mark.parametrize("animate", [_it_grows, _its_parent_pops_in, _an_aim_moves])
def test_the_playhead_changes_no_take(scene, rig, animate):
    animate(scene, rig)
    takes = []
    for playhead in (1, 12):
        scene.frame_set(playhead)
        states.drop(scene)
        api.events()
        # A changed setting starts a take too.
        rig.ava.seed = 0
        api.events()
        assert scene.frame_current == playhead
        take = states.peek(scene).take
        takes.append((played(scene, rig), take.stimuli_at(0.4), take.setup.body.size))
    assert_same(takes[0][0], takes[1][0])
    assert takes[0][1] == pytest.approx(takes[1][1])
    assert takes[0][2] == takes[1][2] > 0.8


def test_cloth_caches_the_same_on_a_live_agent_as_on_its_bake(scene, rig):
    scene.frame_end = 30
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=2, y_subdivisions=2, size=1)
    veil = bpy.context.object
    veil.vertex_groups.new(name="Pin").add([0, 1, 2], 1, "REPLACE")
    cloth = veil.modifiers.new("Cloth", "CLOTH")
    cloth.settings.vertex_group_mass, cloth.point_cache.frame_end = "Pin", 30
    veil.parent, veil.parent_type, veil.parent_bone = rig, "BONE", "head"

    def cached():
        scene.frame_set(1)
        veil.location = veil.location
        bpy.ops.ptcache.bake_all(bake=True)
        scene.frame_set(29)
        shown = veil.evaluated_get(bpy.context.evaluated_depsgraph_get())
        points = np.array([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])
        bpy.ops.ptcache.free_bake_all()
        return points

    # Outside a change of frame, an evaluation on a later frame would leave that frame in the cache.
    evaluated_on = set()
    bpy.app.handlers.depsgraph_update_post.append(lambda scene, depsgraph: evaluated_on.add(scene.frame_current))
    live = cached()
    bpy.app.handlers.depsgraph_update_post.pop()
    assert evaluated_on <= {1, 29}
    api.bake()
    assert cached() == pytest.approx(live, abs=0.005)
