"""A take is kept, brought back, flattened and reported whole, and only as it was baked."""

import csv

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.data.keys import curves_of
from ava_perception.blender.session import takes
from support.bakes import assert_alike, bake_strip, catcher, onlooker, performance
from support.generated_rigs import humanoid
from support.scenes import assert_same, difference, played, still_ball


def touch_up(rig):
    curves_of(bake_strip(rig).action)[1].keyframe_points[-1].co.y += 0.01


def add_fan(place=(3, -3, 0)):
    fan = humanoid(name="Fan").obj
    fan.location = place
    api.make_agent(fan)
    fan.ava.liveliness = 0
    return fan


def rename_and_mute(fan):
    track = fan.animation_data.nla_tracks["AVA Bake"]
    track.name, track.mute = "Kept Bake 1", True


@pytest.mark.parametrize(
    "keep",
    [
        touch_up,
        rename_and_mute,
        lambda fan: (touch_up(fan), api.flatten(fan)),
        lambda fan: (touch_up(fan), api.make_agent(fan), api.remove_agent(fan), api.make_agent(fan)),
    ],
)
def test_what_keeps_a_bystander_s_bake_keeps_the_catcher_and_the_ball(scene, keep):
    rig, ball = catcher(scene)
    fan = add_fan()
    api.bake()
    first, told = performance(rig, ball), api.events()
    keep(fan)
    ball.delta_location.x = 0.15
    api.bake()
    assert difference(first[0], performance(rig, ball)[0])[0] > 0.05
    assert api.kept_takes() == ["Kept Bake 1"]
    ball.delta_location.x = 0
    api.bring_back("Kept Bake 1")
    assert_alike(first, performance(rig, ball))
    assert api.events() == told


def test_a_ball_that_the_kept_take_did_not_fly_is_not_left_to_a_later_one(scene):
    rig, ball = catcher(scene)
    ball.ava_stimulus.take_over = False
    api.bake()
    touch_up(rig)
    first = performance(rig, ball)
    ball.ava_stimulus.take_over = True
    api.bake()
    api.bring_back("Kept Bake 1")
    assert_alike(first, performance(rig, ball))


@pytest.mark.parametrize("work", [api.flatten, lambda: api.bake(frames=(1, 5))])
def test_frames_outside_a_shortened_range_stay(scene, work):
    rig, _ = onlooker(scene, swaying=True)
    api.bake()
    baked = played(scene, rig)
    scene.frame_start, scene.frame_end = (4, 8) if work is api.flatten else (1, 5)
    work()
    assert_same(played(scene, rig, range(1, 13)), baked, 0.001, 0.1)


@pytest.mark.parametrize("work", [api.flatten, lambda: api.bake(frames=(3, 6))])
@pytest.mark.parametrize("part", ["track", "strip"])
def test_a_muted_bake_is_neither_unmuted_nor_lost(scene, work, part):
    rig, _ = onlooker(scene, 8)
    api.bake()
    muted = rig.animation_data.nla_tracks["AVA Bake"] if part == "track" else bake_strip(rig)
    muted.mute = True
    with pytest.raises(api.AvaError, match=r"is muted.*Unmute it"):
        work()
    assert muted.mute


def test_a_muted_group_of_channels_is_an_edit(scene):
    rig, _ = onlooker(scene)
    api.bake()
    curves_of(bake_strip(rig).action)[0].group.mute = True
    api.go_live()
    assert api.kept_takes() == ["Kept Bake 1"]


def table(folder):
    api.export_take(folder / "take.csv")
    return list(csv.DictReader((folder / "take.csv").read_text(encoding="utf-8-sig").splitlines()))


def test_all_that_is_said_of_a_bake_is_what_was_said_live_whatever_has_changed(scene, tmp_path):
    scene.frame_end = 40
    api.make_agent(keeper := humanoid().obj, "goalkeeper")
    shot = api.add_shot((0, -11, 0.11), (0.2, 0, 1.2), speed=20, frame=8).ava_shot
    shot.guess = "centre"
    api.add_beat(add_fan(), "go_to", 2, (9, -9, 0))

    def said():
        api.add_markers()
        marked = [(one.name, one.frame) for one in scene.timeline_markers if not one.name.startswith("»")]
        return api.events(), api.shot_results(), table(tmp_path), marked

    live = said()
    assert "late" in [event.kind for event in live[0]] and live[1][0].part
    api.bake()
    assert said() == live
    shot.aim.location.x, shot.frame = 3, 10
    keeper.ava.vision_range = 0.1
    still_ball(scene, name="Newcomer")
    assert said() == live
    api.go_live()
    assert all(now != then for now, then in zip(said(), live, strict=True))


def test_each_frame_of_a_range_bake_is_told_by_its_own_take(scene, tmp_path):
    _, ball = onlooker(scene)
    api.bake()
    before = [row["true_z"] for row in table(tmp_path)]
    ball.delta_location.z = 1
    api.bake(frames=(5, 9))
    scene.frame_end = 20
    risen = np.subtract([float(row["true_z"]) for row in table(tmp_path)], np.array(before, float))
    assert risen.round(3).tolist() == [0] * 4 + [1] * 5 + [0] * 3


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:99] + b"?" + data[100:], lambda data: 7])
def test_a_damaged_take_is_refused_and_a_new_bake_mends_it(scene, tmp_path, damage):
    onlooker(scene, 6)
    api.bake()
    told, carrier = api.events(), bpy.data.meshes["AVA Take"]
    carrier["take"] = damage(carrier["take"])
    takes._read.cache_clear()
    for work in (api.events, api.shot_results, lambda: table(tmp_path), lambda: api.bake(frames=(2, 5))):
        with pytest.raises(api.AvaError, match=r"is damaged\. Bake again"):
            work()
    api.bake()
    assert api.events() == told
