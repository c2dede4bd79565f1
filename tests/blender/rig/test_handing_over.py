"""The Character panel says which parts are the user's and why. One click hands them over, and loses nothing."""

import bpy
import pytest
from ava_perception import api
from ava_perception.blender.data import notices
from ava_perception.blender.rig.ownership_words import ownership_lines
from support.generated_rigs import humanoid
from support.rig_measures import go_to, key_bones, push_down, state_of_file, theirs, turn_bone
from support.scenes import add_ball, assert_same, key, played


def wave(obj, names=("forearm_l",)):
    for frame in (1, 4):
        turn_bone(obj, "forearm_l", "Y", -40)
        key_bones(obj, [frame], names)
    obj.animation_data.action.name = "Wave"


def sit(obj):
    for side in "lr":
        turn_bone(obj, f"thigh_{side}", "X", -90), turn_bone(obj, f"shin_{side}", "X", 90)


def tie(obj):
    solver = obj.pose.bones["forearm_r"].constraints.new("IK")
    solver.target, solver.chain_count = add_ball(bpy.context.scene, (-0.4, -0.3, 1.2), "Rail"), 2


def drive(obj):
    obj.pose.bones["chest"].driver_add("rotation_quaternion", 1).driver.expression = "frame / 20"


def wave_on_a_path(obj):
    wave(obj)
    key(obj, {1: (0, 0, 0), 4: (0, -0.1, 0)})


ARM = "The left arm is yours, because of the action 'Wave'."
STRIP = "The left arm is yours, because of the NLA strip 'Wave'."
SEATED = "The legs are yours, because of a pose."
DRIVEN = "The spine is yours, because of a driver on 'chest'."
TIED = "The right arm is yours, because of the constraint 'IK' on 'forearm_r'."
CASES = {
    "a pose": ([sit], [SEATED]),
    "a strip": ([wave, push_down], [STRIP]),
    "a clip": ([sit, lambda obj: wave(obj, None)], ["The legs and left arm are yours, because of the action 'Wave'."]),
    "an action with a path": ([wave_on_a_path], [ARM]),
    "a strip with a path": ([wave_on_a_path, push_down], [STRIP]),
    "all at once": ([sit, wave, drive, tie], [SEATED, DRIVEN, ARM, TIED]),
}


def character(scene, *steps):
    obj, scene.frame_end = humanoid().obj, 4
    for step in steps:
        step(obj)
    scene.frame_set(4)
    return obj


def reopened(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.open_mainfile(filepath=str(path))
    return bpy.context.scene, bpy.data.objects["Rig"]


@pytest.mark.parametrize("case", CASES)
def test_parts_are_named_handed_over_and_taken_back_after_saving(scene, tmp_path, case):
    steps, said = CASES[case]
    obj = character(scene, *steps)
    own, before, end = played(scene, obj), state_of_file(), obj.location.copy()
    api.make_agent(obj, "catcher" if "all" in case else "observer")
    live = played(scene, obj)
    assert ownership_lines(obj) == said
    bpy.ops.ava.hand_over()
    assert not ownership_lines(obj) and theirs(scene) == set()
    go_to(scene, 1), go_to(scene, 4)
    bones = obj.pose.bones
    assert (
        obj.location == end and max(bones["hand_l"].head.z, bones["hand_r"].head.z) < 1 and bones["foot_l"].head.z < 0.2
    )
    api.bake()
    scene, obj = reopened(tmp_path / "handed.blend")
    assert not bpy.ops.ava.take_back.poll()
    api.go_live()
    bpy.ops.ava.take_back()
    assert_same(live, played(scene, obj), 1e-4, 0.05)
    assert ownership_lines(obj) == said
    bpy.ops.ava.hand_over()
    api.remove_agent(obj)
    assert_same(own, played(scene, obj), 1e-4, 0.05)
    after = state_of_file()
    assert [after[name] for name in ("actions", "keys", "Rig")] == [before[name] for name in ("actions", "keys", "Rig")]


def test_a_character_that_shares_the_action_plays_on(scene):
    obj = character(scene, wave_on_a_path)
    scene.collection.objects.link(twin := obj.copy())
    own = played(scene, twin)
    api.make_agent(obj)
    bpy.ops.ava.hand_over()
    assert_same(own, played(scene, twin))


def test_taking_back_replaces_no_later_work(scene, tmp_path):
    obj = character(scene, sit, wave_on_a_path)
    api.make_agent(obj)
    bpy.ops.ava.hand_over()
    obj.keyframe_insert("scale", frame=2)
    obj.pose.bones["shin_l"].rotation_quaternion = later = (0.8, 0.6, 0, 0)
    with notices.collected() as told:
        bpy.ops.ava.take_back()
    assert len(told) == 2 and all("stays on the muted NLA track" in one for one in told)
    _, obj = reopened(tmp_path / "kept.blend")
    assert obj.pose.bones["shin_l"].rotation_quaternion[:] == pytest.approx(later)
    assert obj.pose.bones["shin_r"].rotation_quaternion.angle > 1
    assert set(bpy.data.actions.keys()) == {"Wave", "Wave (no body)", "Rig Pose"}


def test_the_size_of_a_character_is_not_handed_over(scene):
    obj = character(scene, sit)
    obj.pose.bones["hips"].scale = (0.5,) * 3
    api.make_agent(obj)
    bpy.ops.ava.hand_over()
    assert theirs(scene) == set() and obj.pose.bones["hips"].scale.x == 0.5


@pytest.mark.parametrize(("operator", "cause"), [("hand_over", "no part"), ("take_back", "nothing to take back")])
def test_with_nothing_to_do_it_says_so(scene, operator, cause):
    api.make_agent(character(scene))
    with pytest.raises(RuntimeError, match=cause):
        getattr(bpy.ops.ava, operator)()
