"""Every mesh that renders is solid, but for agents and what we move."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.equality import Equality
from ava_perception.basics.geometry import length, unit
from ava_perception.blender.capture.capture import Capture
from ava_perception.blender.data.members import agents_in, stimuli_in
from ava_perception.blender.football.goals import add_goal
from ava_perception.blender.stock.mannequin import add_mannequin
from support.generated_rigs import humanoid
from support.scenes import add_box, fill_with_fog, key, still_ball, watcher
from support.terrain import FLOOR, slope, stairs, terrain


def surfaces_of(scene, frame=1):
    capture = Capture(scene, agents_in(scene), stimuli_in(scene), [], {}, None)
    list(capture.record(frame))
    return capture.samples((frame - 1) / capture.samples.fps).surfaces


def top_at(surfaces, x, y, footing=False):
    share, _ = surfaces.cast(np.array([[x, y, 5.0]]), np.array([[x, y, -5.0]]), footing)
    return 5 - 10 * share[0]


def test_an_agent_alone_has_no_surfaces(scene):
    watcher(scene)
    assert surfaces_of(scene) is None


@pytest.mark.parametrize("others", [0, 30])
def test_what_is_solid_and_what_gives_footing(scene, others):
    rig = watcher(scene)
    add_box(scene, (0, 0, -0.5), (40, 40, 1), "Floor")
    for index in range(others):
        add_box(scene, (index, 30, 0), (0.5, 0.5, 0.5))
    glass, hat, crate, cup, flown = (add_box(scene, (x, 0, 0.5), (0.3, 0.3, 1)) for x in range(1, 6))
    cup.scale.z = 0.3
    hat.parent = rig
    api.set_see_through(glass)
    api.add_stimulus([crate, cup, flown])
    flown.ava_stimulus.take_over = True
    add_goal(scene, (0, 10, 0))
    surfaces = surfaces_of(scene)
    places = [(x, 0) for x in range(6)] + [(0, 10), (0, 10.9)]
    assert [top_at(surfaces, *place) for place in places] == pytest.approx([0, 1, 0, 1, 0.65, 0, 0, 0], abs=1e-5)
    assert [top_at(surfaces, x, 0, footing=True) for x in (1, 3, 4)] == pytest.approx([1, 1, 0], abs=1e-5)
    assert top_at(surfaces, 50, 50) == -np.inf


def test_fog_is_not_solid_and_hides_nothing_even_as_an_instance_unless_it_has_a_surface(scene):
    watcher(scene)
    fog, murky, instanced = (add_box(scene, (x, 0, 0.5), (0.5, 0.5, 1)) for x in (1, 2, 3))
    tree = [fill_with_fog(one) for one in (fog, murky, instanced)][1].node_tree
    tree.links.new(tree.nodes.new("ShaderNodeBsdfGlass").outputs[0], tree.get_output_node("ALL").inputs["Surface"])
    instance = bpy.data.objects.new("Instance", None)
    instance.instance_type, instance.instance_collection = "COLLECTION", bpy.data.collections.new("Bank")
    instance.instance_collection.objects.link(instanced)
    instance.location.x = 1
    scene.collection.objects.link(instance)
    surfaces = surfaces_of(scene)
    assert [top_at(surfaces, x, 0) for x in range(1, 5)] == pytest.approx([-np.inf, 1, -np.inf, -np.inf])
    start, nobody = np.array([[x, -1, 0.5] for x in range(1, 5)]), np.full(4, -2)
    assert surfaces.scenery(start, start * (1, -1, 1), nobody, nobody).tolist() == [False, True, False, False]


def test_a_moving_mesh_is_met_where_it_is_on_that_frame(scene):
    watcher(scene)
    still_ball(scene)
    key(add_box(scene, (0, 0, 0), (2, 2, 1)), {1: (5, 0, 0), 5: (5, 0, 2)})
    assert top_at(surfaces_of(scene, frame=3), 5, 0) == pytest.approx(1.5, abs=1e-5)


def test_the_edition_changes_only_when_a_mesh_does(scene):
    watcher(scene)
    key(add_box(scene, (0, 0, 0), (2, 2, 1)), {2: (5, 0, 0), 3: (5, 0, 2)})
    capture = Capture(scene, agents_in(scene), stimuli_in(scene), [], {}, None)
    list(capture.record(4))
    editions = [capture.samples(frame / capture.samples.fps).surfaces.edition for frame in range(4)]
    assert editions[0] == editions[1] != editions[2] == editions[3]


def test_scaled_meshes_and_the_analytic_terrain_agree(scene):
    watcher(scene)
    boxes = np.array(stairs(0.17, 0.28, 4, start=1.0)).clip(-3, 3)
    for low, high in boxes:
        add_box(scene, (low + high) / 2, (high - low) * [-1, 1, 1])
    add_box(scene, (0, 0, -0.01), (50, 50, 0))
    add_box(scene, (0, 2, 0), (20, 20, 0)).rotation_euler.x = np.radians(40)
    captured, analytic = surfaces_of(scene), terrain(boxes, [((0, 0, -0.01), (0, 0, 1)), slope(40, start=2)])
    random = np.random.default_rng(1)
    start = random.uniform([-2, 0, 0.7], [2, 2.9, 1.2], (300, 3))
    end = start + random.uniform([-1, -1, -1.5], [1, 1, 0], (300, 3))
    end[0] = start[0]
    for found, expected in zip(captured.cast(start, end), analytic.cast(start, end), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-3)
    assert 100 < np.isfinite(captured.cast(start, end)[0]).sum() < 250
    row, corners = captured.triangles_near(np.array([[0, 0.5, 0.3], [0, 0.97, 0.12]]), np.array([0.05, 0.04]))
    assert set(row) == {1}
    assert np.isclose(corners[..., 1], 1.0).all(axis=1).any()
    assert captured.cast(start[:0], end[:0])[1].shape == (0, 3)


def test_the_terrain_helpers_climb_toward_y():
    places = np.array([[0, y, 0] for y in (0.5, 1.1, 1.4, 9)])
    assert terrain(stairs(0.2, 0.3, 3, 1.0), [FLOOR]).height(places) == pytest.approx([0, 0.2, 0.4, 0.6])
    assert terrain(planes=[FLOOR, slope(45, 1.0)]).height(places) == pytest.approx([0, 0.1, 0.4, 8])


def frames_of(scene, count, shapes=None):
    capture = Capture(scene, agents_in(scene), stimuli_in(scene), [], shapes or {}, None)
    list(capture.record(count))
    return [capture.samples[frame].surfaces for frame in range(count)], capture


def fixed_at(surfaces):
    """The x of the middle of each fixture."""
    found = surfaces.fixtures.within(np.full(3, -99.0), np.full(3, 99.0))
    return sorted(round((solid.low[0] + solid.high[0]) / 2) for solid in found)


def test_a_mesh_is_a_fixture_until_it_moves_comes_or_goes(scene):
    rig = watcher(scene)
    names = "Wall", "Crate", "Van", "Door", "Ghost", "Hat", "Flown", "Sword"
    _, crate, van, door, ghost, hat, flown, sword = (
        add_box(scene, (x, 0, 1), (0.4, 0.2, 2), name) for x, name in enumerate(names, 1)
    )
    api.add_stimulus([crate, flown, van])
    hat.parent, flown.ava_stimulus.take_over = rig, True
    sword.constraints.new("CHILD_OF").target = rig
    key(van, {1: (3, 0, 1), 5: (3, 4, 1)})
    key(door, {3: (0, 0, 0), 5: (0, 0, 0.2)}, "rotation_euler")
    for frame in (1, 5):
        ghost.hide_render = frame == 5
        ghost.keyframe_insert("hide_render", frame=frame)
    frames, capture = frames_of(scene, 6)
    assert [fixed_at(one) for one in frames] == [[1, 2, 3, 4, 5], *[[1, 2, 4, 5]] * 2, [1, 2, 5], *[[1, 2]] * 2]
    assert frames[0].movers is None
    assert frames[1].fixtures is frames[2].fixtures
    assert frames[0].meshed.tolist() == frames[5].meshed.tolist() == [0, 2]
    movers, fps = frames[4].movers, capture.samples.fps
    assert movers.names.tolist() == ["Van", "Door", "Ghost"]
    assert (movers.is_there.tolist(), movers.stimulus.tolist()) == ([True, True, False], [2, -1, -1])
    np.testing.assert_allclose(movers.centre[0], (3, 4, 1), atol=1e-5)
    np.testing.assert_allclose(movers.axes[0], np.diag([0.2, 0.1, 1]), atol=1e-5)
    np.testing.assert_allclose(movers.velocity, [(0, fps, 0), (0, 0, 0), (0, 0, 0)], atol=1e-3)
    np.testing.assert_allclose(frames[3].movers.spin, [0, 0.1 * fps], atol=1e-3)
    assert not frames[5].movers.velocity.any()
    assert [movers.solid(row) is None for row in range(3)] == [False, False, True]
    assert [movers.first_solid(row) is None for row in range(3)] == [True, False, False]
    assert movers.first_solid(1).key != movers.solid(1).key == frames[5].movers.solid(1).key
    assert Equality().alike(frames, frames_of(scene, 6, capture.first_shapes)[0])


def test_only_the_part_of_an_instance_that_moves_is_a_mover(scene):
    watcher(scene)
    house = bpy.data.collections.new("House")
    for part in (add_box(scene, (1, 0, 1), (1, 1, 2)), door := add_box(scene, (2, 0, 1), (1, 1, 2))):
        scene.collection.objects.unlink(part)
        house.objects.link(part)
    key(door, {2: (2, 0, 1), 3: (2, 1, 1)})
    instance = bpy.data.objects.new("House", None)
    instance.instance_type, instance.instance_collection = "COLLECTION", house
    scene.collection.objects.link(instance)
    last = frames_of(scene, 3)[0][-1]
    assert (fixed_at(last), last.movers.names.tolist()) == ([1], ["House"])


@pytest.mark.parametrize("kind", ["skinned", "bare", "hidden armature", "stimulus"])
def test_a_character_that_is_no_agent_is_one_box_round_its_trunk(scene, kind):
    watcher(scene)
    other = humanoid().obj if kind == "bare" else add_mannequin(scene)
    key(other, {2: (3, 0, 0), 4: (3, 0.2, 0)})
    if kind != "bare":
        add_box(scene, (0.5, 0, 1), (0.3, 0.3, 0.3), "Bag").parent = other
    other.hide_render = other.hide_viewport = kind == "hidden armature"
    if kind == "stimulus":
        api.add_stimulus(other)
    frames, capture = frames_of(scene, 4)
    for surfaces in frames:
        movers = surfaces.movers
        assert (fixed_at(surfaces), movers.names.tolist(), movers.solid(0)) == ([], [other.name], None)
        assert movers.is_there[0] and movers.is_character[0]
        assert movers.stimulus[0] == (0 if kind == "stimulus" else -1)
        assert surfaces.meshed.tolist() == [0] * (kind == "stimulus")
    np.testing.assert_allclose(movers.centre[0], (3, 0.2, 0.88), atol=0.06)
    np.testing.assert_allclose(np.abs(movers.axes[0]), np.diag([0.22, 0.16, 0.88]), atol=0.06)
    np.testing.assert_allclose(movers.velocity[0], (0, 0.1 * capture.samples.fps, 0), atol=1e-3)
    other.delta_location.x = 1
    assert not Equality().alike(frames[0], frames_of(scene, 1, capture.first_shapes)[0][0])


@pytest.mark.parametrize("seed", range(3))
def test_a_characters_box_fits_it_whatever_its_axes_and_scale(scene, seed):
    watcher(scene)
    other = humanoid(seed=seed, shuffled=True).obj
    left, right = (np.array(other.matrix_world @ other.pose.bones[f"thigh_{side}"].head) for side in "lr")
    movers = surfaces_of(scene).movers
    centre, (across, _, up) = movers.centre[0], movers.axes[0].T
    np.testing.assert_allclose(centre[:2], (left + right)[:2] / 2, atol=0.05)
    np.testing.assert_allclose(unit(across), unit(right - left), atol=0.01)
    assert centre[2] == pytest.approx(up[2], abs=0.01)
    assert length(across) / up[2] == pytest.approx(0.22 / 0.9, rel=0.05)


def test_a_rig_that_follows_an_agents_bones_is_not_in_its_way(scene):
    rig, double = watcher(scene), add_mannequin(scene)
    for bone in double.pose.bones:
        copy = bone.constraints.new("COPY_TRANSFORMS")
        copy.target, copy.subtarget = rig, bone.name
    surfaces = surfaces_of(scene)
    assert (fixed_at(surfaces), surfaces.movers) == ([], None)
