"""An action played by a beat or a reaction: whole, with all its bones, and with its travel."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.geometry import length
from ava_perception.blender.session import states
from support.acting import add_thing
from support.performing import X, Y, Z, action_on, arm_droop, leap, local_matrices, performer, places, slide
from support.scenes import assert_same, happenings, inventory, key, play, played

MOST_SLIDE_METRES = 0.015


def test_it_walks_to_the_mark_plays_there_and_goes_on_from_the_end(scene, tmp_path):
    obj = performer(scene, 96)
    api.make_agent(obj)
    api.add_beat(obj, "play", 50, (1, 0, 0), action=leap(obj), facing=(9, 0, 0))
    api.add_beat(obj, "face", 140, (0, 9, 0))
    assert scene.timeline_markers[0].name == "» Rig: play Clip"
    live = played(scene, obj)
    hips = places(obj, live, "hips")
    assert length(hips[49, :2] - (1, 0)) < 0.09
    assert length(hips[56, :2] - (1, 0)) < 0.01
    assert hips[:, 2].argmax() + 1 == 50 + 12
    assert length(hips[-1, :2] - (1.8, 0)) < 0.05
    assert slide(obj, live) < MOST_SLIDE_METRES
    assert not happenings(scene, "late")

    obj.ava_direction.beats[1].frame = 150
    assert_same(played(scene, obj, [80, 55, 66]), live[[54, 65, 79]])
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "play.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "play.blend"))
    scene, obj = bpy.context.scene, bpy.data.objects["Rig"]
    api.bake()
    assert_same(played(scene, obj), live, 0.001, 0.1)


def test_a_reaction_stays_where_it_has_gone_at_any_frame_rate(scene):
    obj = performer(scene, 50)
    scene.render.fps = 25
    add_thing(scene, (0, -6, 1.6))
    api.make_agent(obj)
    api.add_reaction(obj, "first seen", leap(obj))
    live = played(scene, obj)
    assert np.abs(places(obj, live, "hips")[26:, 1] + 0.8).max() < 0.05
    assert arm_droop(obj, live)[-1] > 50
    assert slide(obj, live) < MOST_SLIDE_METRES


def test_the_next_beat_waits_for_the_action_to_end(scene):
    obj = performer(scene, 24)
    api.make_agent(obj)
    api.add_beat(obj, "play", 2, action=leap(obj))
    api.add_beat(obj, "go_to", 60, (3, 0, 0))
    assert length(places(obj, played(scene, obj, [21]), "hips")[0, :2] - (0, -0.8)) < 0.02


def test_all_its_bones_play_live_and_baked_and_the_lids_still_blink(scene):
    obj = performer(scene, 40, ("tail", "long_spine"))
    bent = {1: 0, 12: 40, 24: 40}
    turns = {
        "tail.2": (Z, bent),
        "spine.1": (X, bent),
        "index_l.1": (Y, bent),
        "forearm_l": (Z, bent),
        "head": (Z, bent),
    }
    shifts = {"tail.3": {1: (0, 0, 0.05), 24: (0, 0, 0.1)}, "upper_arm_l": {1: (0, 0, 0.04), 24: (0, 0, 0.04)}}
    action = obj.animation_data.action = action_on(obj, turns | {"lid_l": (X, {1: 5, 24: 5})}, shifts)
    for frame, obj.pose.bones["tail.4"].scale in ((1, (1, 1, 1)), (12, (1, 2, 0.5))):
        obj.pose.bones["tail.4"].keyframe_insert("scale", frame=frame)
    scene.frame_set(18)
    own, obj.animation_data.action = local_matrices(obj), None
    for bone in obj.pose.bones:
        bone.matrix_basis.identity()
    api.make_agent(obj)
    obj.ava.blink_rate = 60
    api.add_beat(obj, "play", 3, action=action)
    for step in (lambda: None, api.bake):
        step()
        scene.frame_set(20)
        shown = local_matrices(obj)
        assert [name for name in (*turns, *shifts, "tail.4") if np.abs(shown[name] - own[name]).max() > 0.01] == []
        scene.frame_set(40)
        assert np.abs(local_matrices(obj)["tail.2"] - np.eye(4)).max() < 1e-4
    lids = play(scene, lambda: local_matrices(obj)["lid_l"])[10:26]
    assert np.ptp(lids, axis=0).max() > 0.01


def test_a_hand_that_holds_keeps_its_grip(scene):
    obj = performer(scene, 72, ())
    spread = {f"index_{side}.1": (Z, {1: 30, 24: 30}) for side in "lr"}
    action = action_on(obj, spread | {f"forearm_{side}": (Z, {1: 20, 24: 20}) for side in "lr"})
    api.make_agent(obj)
    api.add_beat(obj, "pick_up", 30, add_thing(scene, (0.25, -0.4, 1.1), (0.06,) * 3))
    scene.frame_set(70)
    before = local_matrices(obj)
    api.add_beat(obj, "play", 56, action=action)
    scene.frame_set(70)
    changes = [np.abs(local_matrices(obj)[bone] - before[bone]).max() for bone in spread]
    assert min(changes) < 0.01 and max(changes) > 0.2


def test_an_agent_without_clips_records_none(scene):
    obj = performer(scene, 4)
    api.make_agent(obj)
    api.add_beat(obj, "go_to", 40, (1, 0, 0))
    scene.frame_set(4)
    session = states.session_of(scene)
    assert not session.take.layers_at(0.1) and not session.rigs.plans[0].drive.played
    assert session.samples[2].plays is session.samples[2].own_bases is None


def test_bad_play_beats_are_refused_and_one_without_its_action_is_skipped(scene):
    obj = performer(scene, 4)
    action, path = leap(obj), key(add_thing(scene, (0, -3, 0)), {1: (0, -3, 0), 4: (1, -3, 0)}).animation_data.action
    api.make_agent(obj)
    before = inventory()
    for kind, options, cause in (
        ("play", {}, "needs an action"),
        ("play", {"action": "Clip"}, "not an action"),
        ("play", {"action": path}, "moves no bone"),
        ("play", {"action": action, "until": 9}, "has no end"),
        ("stand", {"action": action}, "plays no action"),
    ):
        with pytest.raises(api.AvaError, match=cause):
            api.add_beat(obj, kind, 2, **options)
    assert inventory() == before and not obj.ava_direction.beats
    bpy.context.view_layer.objects.active = obj
    bpy.ops.ava.add_beat(kind="play", action="Clip")
    assert obj.ava_direction.beats[0].action == action and not happenings(scene, "skipped")
    bpy.data.actions.remove(action)
    assert "it has no action" in happenings(scene, "skipped")[0].detail
