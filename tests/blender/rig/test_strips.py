"""A part is the user's only while their animation plays on it, and changes hands without a jump or a slide."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.geometry import length
from ava_perception.blender.data.strip_timing import action_frame_of, strips_on
from support.performing import (
    X,
    Z,
    action_on,
    add_strip,
    arm_droop,
    hardest_acceleration,
    leap,
    performer,
    places,
    slide,
)
from support.scenes import add_ball, assert_same, key, played

MOST_SLIDE_METRES = 0.015


@pytest.mark.parametrize(
    "values",
    [
        {"extrapolation": "NOTHING", "blend_in": 3, "blend_out": 2},
        {"extrapolation": "HOLD", "scale": 1.5, "repeat": 2},
        {"extrapolation": "HOLD_FORWARD", "use_reverse": True, "blend_in": 2},
        {"extrapolation": "HOLD", "use_animated_influence": True},
    ],
)
def test_the_influence_and_time_of_a_strip_are_blenders(scene, values):
    obj = key(add_ball(scene), {1: (1, 0, 0), 7: (2, 0, 0)})
    action = obj.animation_data.action
    along = [scene.frame_set(int(at), subframe=at % 1) or obj.location.x for at in np.arange(1, 7.01, 0.05)]
    obj.animation_data.action = None
    strip = add_strip(obj, action, 5, **values)
    if strip.use_animated_influence:
        for frame, strip.influence in ((6, 0.2), (9, 0.9)):
            strip.keyframe_insert("influence", frame=frame)
    for frame in range(1, 28):
        scene.frame_set(frame)
        influence = sum(one.influence for one in strips_on(obj.animation_data, frame))
        value = np.interp(action_frame_of(strip, frame), np.arange(1, 7.01, 0.05), along)
        assert obj.location.x == pytest.approx(influence * value, abs=0.002), frame


@pytest.mark.parametrize("extrapolation", ["NOTHING", "HOLD"])
def test_a_strip_takes_over_after_a_go_to_and_the_agent_goes_on_from_its_end(scene, extrapolation):
    obj = performer(scene, 96)
    add_strip(obj, leap(obj), 54, extrapolation)
    api.make_agent(obj)
    api.add_beat(obj, "go_to", 48, (0.8, 0, 0), facing=(9, 0, 0))
    live = played(scene, obj)
    hips, droop = places(obj, live, "hips"), arm_droop(obj, live)
    assert length(hips[59, :2] - (0.8, 0)) < 0.05
    assert length(hips[-1, :2] - (1.6, 0)) < 0.05
    assert abs(droop[68]) < 2
    assert (droop[np.r_[:50, -6:0]].min() > 50) == (extrapolation == "NOTHING")
    assert slide(obj, live) < MOST_SLIDE_METRES
    assert hardest_acceleration(obj, live[50:61], "hips") < 10
    assert hardest_acceleration(obj, live[50:61], "hand_l", "hand_r") < 90
    if extrapolation == "NOTHING":
        api.bake()
        assert_same(played(scene, obj), live, 0.001, 0.1)


def test_a_route_waits_for_a_strip_that_begins_on_its_way(scene):
    obj = performer(scene, 72)
    add_strip(obj, leap(obj, 0.0), 16)
    api.make_agent(obj)
    api.set_route(obj, [(0, -20, 0)])
    live = played(scene, obj)
    speed = -np.diff(places(obj, live, "hips")[:, 1]) * 24
    assert speed.min() > -0.1 and speed[24:34].max() < 0.1 and speed[-1] > 0.8
    assert np.abs(np.diff(speed)).max() * 24 < 10
    assert slide(obj, live[12:44]) < MOST_SLIDE_METRES


def test_a_strip_fades_from_the_agents_pose_and_not_from_rest_whatever_the_time_stretching(scene):
    obj = performer(scene, 100)
    scene.render.frame_map_new = 200
    # Blender would fade to this arm the long way round.
    arms = action_on(obj, {"upper_arm_l": (X.cross(Z), {1: 290, 30: 290}), "thigh_l": (X, {1: 0, 30: 0})})
    add_strip(obj, arms, 8, blend_in=10, blend_out=10)
    api.make_agent(obj)
    live = played(scene, obj, range(2, 101, 2))
    droop = arm_droop(obj, live)
    assert droop[22] == pytest.approx(70, abs=2) and droop.min() > 60
    assert slide(obj, live) < MOST_SLIDE_METRES


@pytest.mark.parametrize("switch", ["mute", "is_solo"])
def test_a_strip_on_a_silent_track_has_nothing(scene, switch):
    obj = performer(scene, 12)
    add_strip(obj, action_on(obj, {"upper_arm_l": (Z, {1: -80, 20: -80})}), 2)
    add_strip(obj, action_on(obj, {"upper_arm_r": (Z, {1: 80, 20: 80})}), 2)
    setattr(obj.animation_data.nla_tracks[switch == "is_solo"], switch, True)
    api.make_agent(obj)
    last = played(scene, obj, [12])
    assert arm_droop(obj, last, "l") > 50 and abs(arm_droop(obj, last, "r")) < 3


def test_a_hand_is_on_its_rail_only_while_the_constraint_is_keyed_on(scene):
    obj, rail = performer(scene, 56), add_ball(scene, (0.3, -0.35, 1.3), "Rail", 0.01)
    solver = obj.pose.bones["forearm_l"].constraints.new("IK")
    solver.target, solver.chain_count = rail, 2
    for frame, solver.influence in ((10, 0), (11, 1), (32, 1), (42, 0)):
        solver.keyframe_insert("influence", frame=frame)
    api.make_agent(obj)
    api.add_stimulus(add_ball(scene, (-2, -2, 1.5)))
    live = played(scene, obj)
    assert length(places(obj, live, "hand_l")[20:32] - rail.location).max() < 0.003
    assert arm_droop(obj, live)[np.r_[:9, -5:0]].min() > 50
    assert length(np.diff(places(obj, live, "hand_l"), axis=0)).max() < 0.25
    api.bake()
    assert_same(played(scene, obj), live, 0.001, 0.1)


def test_feet_step_while_the_influence_is_between_0_and_1(scene):
    obj = performer(scene, 84)
    api.make_agent(obj)
    api.add_beat(obj, "go_to", 46, (0.4, -1.2, 0))
    key(obj, {48: 0.5, 78: 0.0}, "ava.influence_body")
    live = played(scene, obj)
    assert length(places(obj, live, "hips")[47, :2] - (0.2, -0.6)) < 0.08
    assert slide(obj, live) < MOST_SLIDE_METRES
    assert length(places(obj, live, "foot_l")[77] - obj.data.bones["foot_l"].head_local) < 1e-4


def test_rigifys_controls_are_handed_over(open_character):
    obj, scene = open_character("Rigify IK").obj, bpy.context.scene
    scene.frame_end = 30
    crouch = action_on(
        obj, shifts={"torso": {1: (0, 0, -0.2), 9: (0, 0, -0.2)}, "hand_ik.L": {1: (-0.3, -0.3, 0), 9: (-0.3, -0.3, 0)}}
    )
    add_strip(obj, crouch, 10, "HOLD_FORWARD")
    bones = [obj.pose.bones.find(name) for name in ("DEF-spine", "DEF-hand.L", "DEF-foot.L", "DEF-shin.R")]
    own = played(scene, obj, [5, 30])[:, bones]
    api.make_agent(obj)
    live = played(scene, obj, [5, 30])[:, bones]
    assert live[0, 1, 2, 3] < own[0, 1, 2, 3] - 0.1
    assert length((live - own)[1, :, :3, 3]).max() < 0.015
    api.bake()
    assert_same(played(scene, obj, [5, 30])[:, bones], live, 0.001, 0.2)


def test_a_walk_on_the_spot_ends_once_it_is_sent_somewhere(open_character):
    obj, scene = open_character("KayKit").obj, bpy.context.scene
    scene.frame_end, obj.animation_data.action = 96, None
    # Blender 4.2's importer adds the rig's name.
    (walk,) = (action for action in bpy.data.actions if action.name.startswith("Walking_A"))
    add_strip(obj, walk, 1, "HOLD", repeat=9)
    api.make_agent(obj)
    api.add_beat(obj, "go_to", 48, (0, -0.7, 0))
    last = played(scene, obj, range(84, 97))
    limbs = [places(obj, last, bone) for bone in ("foot.l", "toes.r", "handslot.l", "head")]
    assert np.ptp(limbs, axis=1).max() < 0.02
    assert length(places(obj, last, "hips")[-1, :2] - (0, -0.7)) < 0.1
