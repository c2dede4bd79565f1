"""Characters find their way through sets as a user builds them. All is measured on evaluated bones."""

import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.overlays import baking, holder, storage
from ava_perception.blender.overlays.artist import artist_of
from ava_perception.blender.overlays.properties import look_of
from ava_perception.blender.overlays.switches import Switches
from ava_perception.blender.session.states import drop, session_of
from ava_perception.presentation.overlays.styles import Ink
from mathutils import Matrix
from support.generated_rigs import humanoid
from support.overlay_scenes import add, only, reopened
from support.scenes import add_box, add_mesh, bmesh, fill_with_fog, key


def walker(scene, frames, place, turn=0.0, name="Walker"):
    """It faces -Y, unless it is turned by so many degrees."""
    scene.frame_end = frames
    rig = humanoid(name=name).obj
    rig.location, rig.rotation_euler.z = place, np.radians(turn)
    api.make_agent(rig)
    return rig


def floor(scene, size=(14, 14)):
    return add_box(scene, (0, 0, -0.05), (*size, 0.1), "Floor")


def at(rig, bone="hips"):
    return rig.matrix_world @ rig.pose.bones[bone].head


def over(scene, measure, step=2):
    """What it measures on every so many frames, up to the last."""
    found = []
    for frame in range(1 + (scene.frame_end - 1) % step, scene.frame_end + 1, step):
        scene.frame_set(frame)
        found.append(np.hstack(measure()))
    assert api.last_error() is None
    return np.array(found)


def gap(obj, point):
    nearest = obj.closest_point_on_mesh(obj.matrix_world.inverted() @ point)[1]
    return (obj.matrix_world @ nearest - point).length


def troubles():
    return [event.detail for event in api.events() if event.kind in ("late", "cannot", "skipped")]


def hinged_door(scene, degrees):
    """In a wall along x that crosses the whole floor. `degrees` are by frame."""
    floor(scene, (8, 10))
    for side in (-1, 1):
        add_box(scene, (2.5 * side, 0, 1.25), (4, 0.2, 2.5))
    door = add_box(scene, (-0.5, 0, 0), (1, 1, 1), "Door")
    door.data.transform(Matrix.LocRotScale((0.5, 0, 1.05), None, (1, 0.05, 2.1)))
    return key(door, {frame: (0, 0, np.radians(turn)) for frame, turn in degrees.items()}, "rotation_euler")


def test_a_beat_goes_through_a_door_that_swings_open_toward_it(scene):
    door, rig = hinged_door(scene, {15: 0, 35: 100}), walker(scene, 120, (0, 2, 0))
    api.add_beat(rig, "go_to", 115, (0, -1, 0))
    path = over(scene, lambda: (at(rig), gap(door, at(rig))))
    np.testing.assert_allclose(path[-1, :2], (0, -1), atol=0.1)
    assert path[:, 3].min() > 0.2
    assert not troubles()


def test_a_walker_stops_at_a_door_that_shuts_and_says_so(scene):
    hinged_door(scene, {10: -100, 25: 0})
    rig = walker(scene, 80, (0, 2.5, 0))
    api.set_route([rig], [(0, 2.5, 0), (0, -2, 0)])
    assert over(scene, lambda: at(rig), 4)[:, 1].min() > 0.25
    assert "no way" in troubles()[0]


def test_a_walker_lets_a_car_by_that_is_no_stimulus(scene):
    floor(scene)
    car = key(add_box(scene, (0, 0, 0), (4.2, 1.8, 1.4), "Car"), {1: (-10, 0, 0.8), 97: (10, 0, 0.8)})
    rig = walker(scene, 150, (0, 2.8, 0))
    api.set_route([rig], [(0, 2.8, 0), (0, -3, 0)])
    path = over(scene, lambda: (at(rig), (np.abs(at(rig) - car.location)[:2] - (2.1, 0.9)).max()))
    assert path[:, 3].min() > 0.25
    assert path[-1, 1] < -0.9
    assert not api.events()


def test_a_walker_gives_way_to_a_keyed_character_that_is_no_stimulus(scene):
    other, rig = humanoid(name="Extra").obj, walker(scene, 110, (0, 2.5, 0))
    other.rotation_euler.z = np.pi
    key(other, {1: (0, -2.5, 0), 110: (0, 2.5, 0)})
    api.set_route([rig], [(0, 2.5, 0), (0, -3, 0)])
    path = over(scene, lambda: (at(rig), (at(rig) - at(other)).xy.length))
    assert path[:, 3].min() > 0.4
    assert path[-1, 1] < -1
    assert not api.events()


def test_two_who_swap_ends_pass_each_other(scene):
    pair = walker(scene, 120, (0, 2, 0)), walker(scene, 120, (0.05, -2, 0), 180, "Other")
    for rig, end in zip(pair, (-2, 2), strict=True):
        api.add_beat(rig, "go_to", 115, (0, end, 0))
    path = over(scene, lambda: [at(rig).xy for rig in pair])
    assert np.linalg.norm(path[:, :2] - path[:, 2:], axis=1).min() > 0.4
    np.testing.assert_allclose(path[-1], (0, -2, 0, 2), atol=0.1)


def test_it_climbs_an_l_shaped_stair_in_a_building_of_one_mesh_in_centimetres(scene):
    boxes = [((0, 0, -0.05), (10, 10, 0.1)), ((0, -1.39, 0.36), (1.1, 1.1, 0.72)), ((2.39, -1, 1.39), (2, 3, 0.1))]
    boxes += [((0, -0.14 - 0.28 * step, 0.09 * (step + 1)), (1.1, 0.28, 0.18 * (step + 1))) for step in range(3)]
    boxes += [((0.69 + 0.28 * step, -1.39, 0.09 * (step + 5)), (0.28, 1.1, 0.18 * (step + 5))) for step in range(3)]

    def build(mesh):
        for centre, size in boxes:
            bmesh.ops.create_cube(mesh, size=1, matrix=Matrix.Scale(100, 4) @ Matrix.LocRotScale(centre, None, size))

    scene.unit_settings.scale_length, scene.frame_end = 0.01, 200
    building, rig = add_mesh(scene, "Building", build), humanoid().obj
    rig.location, rig.scale = (0, 100, 0), (100, 100, 100)
    api.make_agent(rig)
    api.add_beat(rig, "go_to", 195, (230, -100, 144))

    def lower_ankle():
        ankles = at(rig, "foot_l"), at(rig, "foot_r")
        return min(ankle.z - building.ray_cast(ankle, (0, 0, -1))[1].z for ankle in ankles)

    path = over(scene, lambda: (at(rig), lower_ankle()))
    np.testing.assert_allclose(path[-1, :3], (230, -100, 144 + 95), atol=10)
    # A heel rises, and may be over the tread below.
    assert np.median(path[:, 3]) < 12
    assert path[:, 3].max() < 40
    assert not troubles()


def test_it_takes_the_bridge_over_a_trench_on_a_moving_deck(scene):
    deck = key(add(scene, "Deck", None, (0, 0, 0)), {1: (0, 0, 0), 150: (9, 0, 0)})
    scene.frame_set(1)
    mark, rig = add(scene, "Mark", None, (0, -1.4, 0)), walker(scene, 150, (0, 1.4, 0))
    banks = [add_box(scene, (0, y, -0.05), (6, 2, 0.1), "Bank") for y in (-1.7, 1.7)]
    for part in (*banks, add_box(scene, (1.3, 0, -0.05), (1.2, 1.4, 0.1), "Bridge"), mark, rig):
        part.parent = deck
    api.add_beat(rig, "go_to", 140, mark)
    path = over(scene, lambda: at(rig) - deck.location)
    assert 0.8 < path[np.abs(path[:, 1]).argmin(), 0] < 1.8
    np.testing.assert_allclose(path[-1, :2], (0, -1.4), atol=0.1)


@pytest.mark.parametrize("is_parented", [False, True])
def test_a_lift_carries_whoever_stands_on_it_and_only_once(scene, is_parented):
    floor(scene)
    lift = key(add(scene, "Lift", None, (0, 0, 0)), {4: (0, 0, 0), 28: (0.5, 0, 1)})
    key(lift, {4: (0, 0, 0), 28: (0, 0, 1)}, "rotation_euler")
    scene.frame_set(1)
    add_box(scene, (0, 0, -0.05), (1.5, 1.5, 0.1)).parent = lift
    rig, beside = walker(scene, 34, (0.2, 0, 0)), walker(scene, 34, (-2, 0, 0), name="Beside")
    rig.parent = lift if is_parented else None

    def measure():
        return *(lift.matrix_world.inverted() @ at(rig, bone) for bone in ("foot_l", "foot_r", "hips")), at(beside)

    path = over(scene, measure)
    assert np.abs(path - path[0])[:, :6].max() < 0.005
    assert np.abs(path - path[0]).max() < 0.05
    api.bake(scene)
    np.testing.assert_allclose(over(scene, measure), path, atol=1e-3)


def test_it_walks_through_fog_onto_a_lift_and_off_it_upstairs(scene):
    floor(scene)
    fill_with_fog(add_box(scene, (0, 0, 2), (14, 0.5, 6), "Fog"))
    key(add_box(scene, (0, 0, 0), (1.6, 1.6, 0.1), "Lift"), {66: (0, -1.2, -0.04), 90: (0, -1.2, 0.95)})
    add_box(scene, (0, -3.5, 0.5), (4, 3, 1), "Landing")
    rig = walker(scene, 160, (0, 0.7, 0))
    api.add_beat(rig, "go_to", 58, (0, -1.2, 0))
    api.add_beat(rig, "go_to", 155, (0, -3, 1))
    path = over(scene, lambda: at(rig))
    assert not troubles()
    assert np.abs(path[:, 0]).max() < 0.15
    np.testing.assert_allclose(path[-1] - (0, 0, path[0, 2]), (0, -3, 1), atol=0.1)


def test_a_wall_that_is_moved_after_playing_is_gone_round_as_from_cold(scene):
    floor(scene)
    wall, rig = add_box(scene, (-0.6, 0, 1.25), (2, 0.2, 2.5)), walker(scene, 48, (0, 1.2, 0))
    api.set_route([rig], [(0, 1.2, 0), (0, -2, 0)])
    assert over(scene, lambda: at(rig), 8)[:, 0].max() > 0.55
    wall.location.x = 0.6
    edited = over(scene, lambda: at(rig), 8)
    assert edited[:, 0].min() < -0.55
    drop(scene)
    np.testing.assert_allclose(over(scene, lambda: at(rig), 8), edited, atol=1e-6)


@pytest.mark.parametrize("first", [1, 8])
def test_linear_keys_leave_a_foot_on_the_ground_and_make_no_lunge(scene, first):
    rig = key(walker(scene, 60, (0, 0, 0)), {first: (0, 0, 0), first + 35: (0, -1.8 * 35 / 24, 0)})
    toes = [rig.pose.bones[f"foot_{side}"] for side in "lr"]
    rest = toes[0].bone.tail_local.z
    path = over(
        scene, lambda: (at(rig).z, min(min(toe.tail.z, toe.head.z - toe.bone.head_local.z + rest) for toe in toes)), 1
    )
    assert path[:, 1].max() < rest + 0.03
    assert path[:, 0].min() > path[-1, 0] - 0.13


def test_the_maps_overlay_fills_as_the_floor_is_seen_live_and_from_a_stored_take(scene, tmp_path):
    floor(scene, (8, 8))
    add_box(scene, (-2, 0, 1.25), (4, 0.2, 2.5))
    rig = walker(scene, 72, (-1, 1, 0))
    rig.ava.knows_place = False
    only(rig, "voxel_map")
    api.set_route([rig], [(-1, 1, 0), (-1, -2, 0)], start=1)

    def area_behind_the_wall(shapes):
        wash = shapes.ink == Ink.FAINT_MEMORY
        start, along, across = shapes.origin[wash], shapes.first_axis[wash], shapes.second_axis[wash]
        width = np.ptp(np.minimum([start[:, 0], (start + along)[:, 0]], -1.5), axis=0)
        return (width * np.abs(across[:, 1]) / 2)[(start + across / 2)[:, 1] < -0.8].sum()

    scene.frame_set(72)
    artist, switches = artist_of(session_of(scene)), Switches.of([rig])
    live = [area_behind_the_wall(artist.draw(frame, switches.at(frame), look_of(scene), None)) for frame in (1, 72)]
    assert live[0] == 0
    assert live[1] > 2
    assert np.isfinite(session_of(scene).take.record_at(1.0).way[0, 0]).all()
    api.bake()
    scene = reopened(tmp_path / "baked.blend")
    baking.redraw(scene)
    reel = storage.read(holder.find(scene).data)
    np.testing.assert_allclose([area_behind_the_wall(reel.at(frame)) for frame in (1, 72)], live, atol=1e-3)
