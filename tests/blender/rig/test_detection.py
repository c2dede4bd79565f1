"""Finding a rig's parts, naming doubts, and taking corrections."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender import rig
from ava_perception.blender.rig.armature.rig_map import JOINT_ROLES
from ava_perception.blender.rig.detection.hints import hint_of
from support.generated_rigs import QUIRKS, chain_rig, humanoid, random_rig
from support.rig_measures import Character, go_to, state_of_file
from support.rigs import SAMPLES
from support.scenes import still_ball


def assert_found(generated):
    found = rig.detect(generated.obj)
    assert {role: found[role] for role in JOINT_ROLES} == {role: generated.roles.get(role, "") for role in JOINT_ROLES}
    assert np.dot(found.forward, generated.frame.col[1]) > 0.9999
    assert np.dot(found.up, generated.frame.col[2]) > 0.9999


def test_each_quirk_alone_is_seen_through_without_names(scene):
    for seed, quirk in enumerate(QUIRKS):
        assert_found(humanoid([quirk], seed, "scrambled", shuffled=True))


def test_hundreds_of_strands_hide_neither_limbs_nor_eyes(scene):
    generated = humanoid()
    bpy.ops.object.mode_set(mode="EDIT")
    bones = generated.obj.data.edit_bones
    for root, radius in ((bones[generated.roles["head"]], 0.16), (bones[generated.roles["hips"]], 0.2)):
        for strand in range(100):
            parent = root
            for link in range(3):
                bone = bones.new("strand")
                bone.head = np.add(root.head, (radius * np.cos(strand), radius * np.sin(strand), -0.08 * link))
                bone.tail, bone.parent, parent = np.add(bone.head, (0, 0, -0.08)), parent, bone
    bpy.ops.object.mode_set(mode="OBJECT")
    assert_found(generated)


@pytest.mark.parametrize("names", ["plain", "scrambled", "lying"])
def test_seeded_mixes_of_quirks(scene, names):
    for seed in range(1000, 1010):
        assert_found(random_rig(seed, names))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_found_alike_with_its_bones_numbered(open_character, name):
    character = open_character(name)
    named = rig.detect(character.obj)
    assert not named.doubts
    assert (named.has_arms, named.has_legs) == (name != "Fox",) * 2
    character.obj.animation_data_clear()
    old = {"": ""}
    for number, bone in enumerate(character.obj.data.bones):
        old[f"n{number}"], bone.name = bone.name, f"n{number}"
    numbered = rig.detect(character.obj)
    assert [old[numbered[role]] for role in JOINT_ROLES] == [named[role] for role in JOINT_ROLES]
    assert np.allclose(numbered.forward, character.forward, atol=0.01)


@pytest.mark.parametrize(
    ("name", "part", "side"),
    [
        ("mixamorig:LeftForeArm", "forearm", -1),
        ("mixamorig:RightUpLeg", "thigh", 1),
        ("mixamorig:HeadTop_End", "auxiliary", 0),
        ("J_Adj_L_FaceEye", "eye", -1),
        ("CC_Base_R_Upperarm", "upper_arm", 1),
        ("lowerarm_twist_01_l", "auxiliary", -1),
        ("Bip01 REyeBlinkBottom", "lower_lid", 1),
        ("eyebrow.L", "ornament", -1),
    ],
)
def test_naming_conventions(name, part, side):
    assert (hint_of(name).part, hint_of(name).side) == (part, side)


@pytest.mark.parametrize(
    ("kind", "head", "arms"),
    [("human", "spine.006", True), ("basic_human", "spine.006", True), ("wolf", "spine.011", False)],
)
def test_a_rigify_metarig_used_as_it_is(scene, kind, head, arms):
    bpy.ops.preferences.addon_enable(module="rigify")
    getattr(bpy.ops.object, f"armature_{kind}_metarig_add")()
    found = rig.detect(bpy.context.object)
    assert (found["head"], found.has_arms) == (head, arms)
    assert np.allclose(found.forward, (0, -1, 0), atol=0.01)


def edit(obj, change):
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode="EDIT")
    change(obj.data.edit_bones)
    bpy.ops.object.mode_set(mode="OBJECT")


@pytest.mark.parametrize("names", ["plain", "scrambled"])
@pytest.mark.parametrize(
    ("lost", "arms", "legs"),
    [
        (("thigh", "shin", "foot", "toe"), True, False),
        (("clavicle", "upper_arm", "forearm", "hand"), False, True),
        (("hand", "foot", "toe"), True, True),
    ],
)
def test_missing_limbs_degrade_gently(scene, names, lost, arms, legs):
    generated = humanoid(["no_fingers", "no_eyes"], names=names)
    gone = [name for role, name in generated.roles.items() if role.startswith(lost)]
    edit(generated.obj, lambda bones: [bones.remove(bones[name]) for name in gone])
    found = rig.detect(generated.obj)
    assert (found["head"], found.has_arms, found.has_legs) == (generated.roles["head"], arms, legs)
    ball = still_ball(scene)
    api.make_agent(generated.obj, "catcher")
    go_to(scene, 18)
    Character(generated.obj, found["head"]).assert_looks_at(ball.location)


def test_a_flat_hierarchy_is_found_by_its_names_and_holds_together(scene):
    character = Character.of(humanoid(["no_fingers"]))
    edit(character.obj, lambda bones: [setattr(bone, "parent", None) for bone in bones])
    assert rig.detect(character.obj).has_arms
    apart = (character.place("eye_l") - character.place("head")).length
    ball = still_ball(scene)
    api.make_agent(character.obj)
    go_to(scene, 18)
    character.assert_looks_at(ball.location)
    assert (character.place("eye_l") - character.place("head")).length == pytest.approx(apart, abs=1e-4)


@pytest.mark.parametrize("names", [[], ["Bone"], ["base", "boom", "jib", "hook"]])
def test_a_rig_with_no_head_is_refused_and_nothing_changes(scene, names):
    good, headless = humanoid().obj, chain_rig(names)
    before = state_of_file()
    with pytest.raises(api.AvaError, match=r"(?i)no head was found.*'head'"):
        api.make_agent([good, headless])
    assert state_of_file() == before


def test_a_guess_is_named_until_it_is_corrected(scene):
    obj = chain_rig(["neck", "head"])
    api.make_agent(obj)
    assert [doubt.role for doubt in rig.detect(obj).doubts] == ["forward"]
    obj.ava_rig.forward = "X"
    assert not rig.detect(obj).doubts
    ball = still_ball(scene, (2, 2, 1.4))
    go_to(scene, 18)
    Character(obj, "head", forward=(1, 0, 0)).assert_looks_at(ball.location)


def test_a_correction_wins_until_detect_again(scene):
    character = Character.of(humanoid())
    obj, ball = character.obj, still_ball(scene)
    api.make_agent(obj)
    obj.ava_rig.eye_l = obj.ava_rig.eye_r = obj.ava_rig.neck = ""
    go_to(scene, 18)
    assert not obj.pose.bones["eye_l"].constraints and not obj.pose.bones["neck"].constraints
    Character(obj, "head").assert_looks_at(ball.location)

    assert bpy.ops.ava.detect_rig() == {"FINISHED"}
    go_to(scene, 18)
    assert (obj.ava_rig.eye_l, obj.ava_rig.neck) == ("eye_l", "neck")
    character.assert_looks_at(ball.location)


@pytest.mark.parametrize(
    ("role", "bone"),
    [("forearm_l", "clavicle_l"), ("hand_r", "head"), ("head", "neck"), ("hips", "toe_l"), ("eye_l", "no such bone")],
)
def test_a_senseless_correction_breaks_nothing(scene, role, bone):
    obj = humanoid().obj
    still_ball(scene)
    api.make_agent(obj, "catcher")
    setattr(obj.ava_rig, role, bone)
    go_to(scene, 3)
    assert np.isfinite([bone.matrix for bone in obj.pose.bones]).all()


def test_a_renamed_bone_is_found_again(scene):
    character, ball = Character.of(humanoid()), still_ball(scene)
    api.make_agent(character.obj)
    go_to(scene, 5)
    character.obj.data.bones["head"].name = "noggin"
    character.obj.data.update_tag()
    go_to(scene, 18)
    assert character.obj.ava_rig.head == "noggin"
    character.assert_looks_at(ball.location)


def test_a_newer_format_is_refused_and_left_alone(scene):
    obj = humanoid().obj
    obj.ava_rig.format = 99
    with pytest.raises(api.AvaError, match="newer format"):
        api.make_agent(obj)
    assert obj.ava_rig.format == 99
