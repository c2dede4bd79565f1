"""Routes as Blender data: how they are made, refused, kept and drawn."""

from itertools import product

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.geometry import closest_on_segment, length
from ava_perception.blender.capture.curves import line_of
from ava_perception.blender.data.members import stops_of
from ava_perception.blender.overlays.guides import guides_in
from support.generated_rigs import quadruped
from support.scenes import add_box, assert_same, bone_matrices, inventory, played
from support.walking import FPS, curve, empty, person

ZIGZAG = [(0, 0, 0), (2, 1, 0), (3, -1, 0.5), (5, 2, 0), (4, 4, 0), (1, 5, 1), (-1, 3, 0)]


def select(*objects):
    """The last is active."""
    bpy.context.view_layer.update()
    for obj in bpy.context.scene.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[-1]


def hips_on(scene, rig, frame):
    scene.frame_set(frame)
    assert api.last_error(scene) is None
    return bone_matrices(rig)[rig.pose.bones.find("hips"), :2, 3]


def apart(points, line):
    return length(closest_on_segment(points[:, None], line[:-1], line[1:]) - points[:, None]).min(axis=1).max()


def test_every_kind_of_curve_is_read_as_blender_draws_it(scene):
    kinds = [
        ("POLY", 4, False, False),
        ("BEZIER", 4, False, False),
        *product(["NURBS"], (2, 3, 4), *[(False, True)] * 2),
    ]
    for (kind, order, has_ends, is_bezier), is_cyclic in product(kinds, (False, True)):
        obj = curve(ZIGZAG[:6] if is_cyclic else ZIGZAG, kind, is_cyclic)
        spline, obj.scale = obj.data.splines[0], (2, 1, 1)
        spline.order_u, spline.use_endpoint_u, spline.use_bezier_u, spline.resolution_u = order, has_ends, is_bezier, 48
        if kind == "NURBS":
            spline.points[2].co.w = 3
        depsgraph = bpy.context.evaluated_depsgraph_get()
        drawn = np.array([vertex.co for vertex in obj.evaluated_get(depsgraph).to_mesh().vertices]) * obj.scale
        drawn, obj.data.bevel_depth = np.vstack([drawn, drawn[: int(is_cyclic)]]), 0.3
        line = line_of(obj, bpy.context.evaluated_depsgraph_get())
        assert max(apart(line, drawn), apart(drawn, line)) < 0.2, (kind, order, has_ends, is_bezier, is_cyclic)


def test_a_curve_is_read_as_it_is_being_edited(scene):
    select(obj := curve([(0, 0, 0), (1, 0, 0)]))
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.curve.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(0, 2, 0))
    assert line_of(obj, bpy.context.evaluated_depsgraph_get()).tolist() == [[0, 2, 0], [1, 2, 0]]


def test_a_patrol_is_built_with_operators_and_properties_alone(scene):
    scene.frame_end = 6 * FPS
    guard, intruder = person("Guard", preset=None), person("Intruder", 4, -4, preset=None)
    select(guard, intruder)
    bpy.ops.ava.make_agent()
    select(intruder)
    bpy.ops.ava.add_stimulus()
    select(guard)
    for scene.cursor.location in ((-3, 0, 0), (9, 9, 0), (0, -3, 0)):
        bpy.ops.ava.add_stop()
    bpy.ops.ava.remove_stop(index=1)
    bpy.ops.ava.move_stop(index=1, by=-1)
    guard.ava_direction.loop = True
    assert hips_on(scene, guard, 2 * FPS)[1] < -1
    bpy.ops.ava.add_reaction(event="first seen")
    guard.ava_direction.reactions[0].response = "follow"
    live = hips_on(scene, guard, scene.frame_end)
    assert 0.6 < length(live - (4, -4)) < 1.5
    bpy.ops.ava.bake()
    assert length(hips_on(scene, guard, scene.frame_end) - live) < 0.002


def test_a_selection_gets_a_route_from_selected_objects_or_from_the_active_agent(scene):
    one, other, third = (person(name, x) for x, name in enumerate(("One", "Other", "Third")))
    stops = [empty(name, (0, -2, 0)) for name in ("Post 2", "Post 10")]
    select(*stops, one, other)
    bpy.ops.ava.set_route()
    assert [stop.target for stop in stops_of(other)] == stops
    assert not one.ava_direction.loop
    select(ring := curve(ZIGZAG, is_cyclic=True), one)
    bpy.ops.ava.set_route()
    select(third, one)
    bpy.ops.ava.copy_route()
    assert ([stop.target for stop in stops_of(third)], third.ava_direction.loop) == ([ring], True)
    bpy.ops.ava.clear_route()
    assert [len(stops_of(rig)) for rig in (one, other, third)] == [0, 2, 0]
    api.set_route(one, [(1, 2, 0)])
    bpy.ops.ava.make_stop_draggable(index=0)
    assert tuple(stops_of(one)[0].target.location) == (1, 2, 0)


def test_bad_input_is_refused_before_anything_changes(scene):
    rig, keeper, statue = person("Walker"), person("Keeper", 3, preset="goalkeeper"), person("Statue", 6, preset=None)
    api.make_agent(dog := quadruped())
    api.set_route(rig, [(0, -2, 0)])
    good, away, dot = [(1, 1, 0)], bpy.data.objects.new("Away", None), curve(ZIGZAG[:1])
    refusals = {
        "not an agent": lambda: api.set_route([rig, statue], good),
        "goalkeeper keeps": lambda: api.set_route([rig, keeper], good),
        "no pair of human legs": lambda: api.set_route([rig, dog], good),
        "No object was given": lambda: api.set_route([], good),
        "is no route": lambda: api.set_route(rig, None),
        "is no stop": lambda: api.set_route(rig, (1, 1, 0)),
        "nan, 0, 0.* is no stop": lambda: api.set_route(rig, [*good, (np.nan, 0, 0)]),
        "its own route": lambda: api.set_route(rig, [rig]),
        "not in the scene": lambda: api.set_route(rig, [away]),
        "fewer than two points": lambda: api.set_route(rig, dot),
        "not a frame": lambda: api.set_route(rig, good, start="soon"),
        "True or False": lambda: api.set_route(rig, good, loop="no"),
        "face, follow, flee": lambda: api.add_reaction(rig, "heard", "chase"),
        "nothing to flee": lambda: api.add_reaction(rig, "cannot", "flee"),
        "cannot follow": lambda: api.add_reaction(dog, "heard", "follow"),
    }
    before = inventory()
    for words, call in refusals.items():
        with pytest.raises(api.AvaError, match=words):
            call()
    assert inventory() == before
    assert [tuple(stop.place) for stop in stops_of(rig)] == [(0, -2, 0)]
    assert not rig.ava_direction.reactions


def test_a_route_outlasts_saving_copying_and_the_loss_of_a_stop(scene, tmp_path):
    scene.frame_end, rig = FPS, person("Walker")
    api.set_route(rig, [empty("Gate", (0, -5, 0)), curve([(5, 0, 0), (9, 0, 0)])])
    poses = played(scene, rig, [FPS])
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "route.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "route.blend"))
    scene, rig = bpy.context.scene, bpy.data.objects["Walker"]
    assert_same(played(scene, rig, [FPS]), poses)

    select(rig)
    bpy.ops.object.duplicate()
    twin = bpy.context.object
    twin.location.x = -3
    assert hips_on(scene, twin, FPS)[1] < -0.15
    bpy.data.objects.remove(bpy.data.objects["Gate"])
    x, y = hips_on(scene, rig, FPS)
    assert x > 0.1 and y > -0.3

    bpy.ops.scene.new(type="FULL_COPY")
    copy = bpy.context.scene
    walker = next(obj for obj in copy.objects if obj.ava.is_agent and obj.location.x == 0)
    assert copy in stops_of(walker)[1].target.users_scene
    assert hips_on(copy, walker, FPS)[0] > 0.1


def test_the_viewport_has_the_route_the_goal_of_a_beat_and_the_way_round_a_wall(scene):
    scene.frame_end, rig = 4, person("Walker")
    add_box(scene, (0.5, -2, 1), (3, 0.2, 2))
    api.set_route(rig, [gate := empty("Gate", (0, -4, 0)), (3, -4, 0)])
    api.add_beat(rig, "look", 3, (5, 5, 1))
    hips_on(scene, rig, 4)
    select(gate)
    before = inventory()
    drawn = {guide.kind: guide for guide in guides_in(scene, bpy.context.evaluated_depsgraph_get())}
    assert inventory() == before
    assert drawn["route"].is_selected
    assert [(tuple(place), text) for kind in ("route", "beat") for place, text in drawn[kind].labels] == [
        ((0, -4, 0), "1"),
        ((3, -4, 0), "2"),
        ((5, 5, 1), "3: Look"),
    ]
    (way,) = drawn["way"].lines
    assert way[:, 0].min() < -1.1
    assert length(way[-1] - (0, -4, 0)) < 0.1
