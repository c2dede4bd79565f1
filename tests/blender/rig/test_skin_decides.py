"""Bones are judged by the skin that they carry, whatever an export has done to their flags, parents and tails."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender import rig
from mathutils import Vector
from support.generated_rigs import add_skin, chain_rig, edit, humanoid, quadruped
from support.rig_measures import Character, go_to
from support.scenes import add_box, still_ball

ARM, LEG = ("upper_arm", "forearm", "hand"), ("thigh", "shin", "foot")
LIMBS = [[f"{part}_{side}" for part in parts] for parts in (ARM, LEG) for side in "lr"]


def rename(obj, rng):
    """Scrambles the names, and returns the new ones by the old."""
    bones = {bone.name: bone for bone in obj.data.bones}
    for bone, number in zip(bones.values(), rng.permutation(len(bones)), strict=True):
        bone.name = f"n{number}"
    return {name: bone.name for name, bone in bones.items()}


def robot(seed):
    """As exported: an IK and an FK chain beside each limb, a target for each, and all flagged as deforming."""
    rng = np.random.default_rng(seed)
    obj = humanoid(["floor_root", "no_fingers", "no_eyes", *["no_toes"] * (seed % 2)], seed, shuffled=True).obj
    body = [name for name in obj.data.bones.keys() if name != "root"]  # noqa: SIM118

    def add_chains(bones):
        for limb in LIMBS:
            for kind in rng.permutation(["mech", "spare"]):
                parent = bones[limb[0]].parent
                for name in limb:
                    twin = bones.new(f"{kind} {name}")
                    twin.head, twin.tail, twin.parent = bones[name].head, bones[name].tail, parent
                    parent = twin
                # A marker makes the chain reach further than the skinned one.
                marker = bones.new(f"{kind} marker {limb[2]}")
                marker.head, marker.tail, marker.parent = parent.tail, parent.tail + parent.vector, parent
            goal = bones.new(f"goal {limb[2]}")
            goal.head, goal.tail, goal.parent = bones[limb[2]].head, bones[limb[2]].tail, bones["root"]

    edit(obj, add_chains)
    if seed % 3:
        add_skin(obj, body)
    else:
        for name in body:
            part = add_box(bpy.context.scene, (0, 0, 0), (0.01,) * 3)
            part.parent, part.parent_type, part.parent_bone = obj, "BONE", name
    return obj, rename(obj, rng) if seed > 2 else {name: name for name in body}


@pytest.mark.parametrize("seed", range(9))
def test_of_three_chains_the_one_with_skin_is_the_limb(scene, seed):
    obj, called = robot(seed)
    scene.frame_end = 2
    api.make_agent(obj)
    found, character = rig.detect(obj), Character(obj, called["head"])
    assert [[found[role] for role in limb] for limb in LIMBS] == [[called[role] for role in limb] for limb in LIMBS]
    assert not [doubt for doubt in found.doubts if doubt.role != "forward"]
    go_to(scene, 2)
    for upper, _, hand in LIMBS[:2]:
        assert (character.place(called[upper]) - character.place(called[hand])).normalized().z > 0.9


def test_detect_again_reads_the_skin_again(scene):
    obj, _ = robot(1)
    api.make_agent(obj)
    groups = bpy.data.objects["Skin"].vertex_groups
    for name in LIMBS[0] + LIMBS[1]:
        groups.remove(groups[f"spare {name}"])
        groups[name].name = f"spare {name}"
    bpy.ops.ava.detect_rig()
    assert rig.detect(obj)["hand_r"] == "spare hand_r"


@pytest.mark.parametrize(("scrambled", "marked"), [(False, False), (True, False), (True, True)])
@pytest.mark.parametrize("quirks", [(), ("askew_tails",), ("floor_root", "no_toes"), ("cartoon", "a_pose")])
def test_hands_and_feet_that_hang_from_no_limb_stay_on_it(scene, quirks, scrambled, marked):
    obj = humanoid(quirks).obj
    body = [name for name in obj.data.bones.keys() if name != "root"]  # noqa: SIM118

    def loosen(bones):
        for _, lower, end in LIMBS:
            bones[end].parent = bones.get("root")
            bones[lower].length *= 0.85
            if marked:
                marker = bones.new(f"{lower}_end")
                marker.head, marker.tail = bones[lower].tail, bones[lower].tail + bones[lower].vector
                marker.parent = bones[lower]

    edit(obj, loosen)
    add_skin(obj, body)
    called = rename(obj, np.random.default_rng(1)) if scrambled else {name: name for name in body}
    character, rest = Character(obj, called["head"]), obj.data.bones
    scene.frame_end = 10
    api.make_agent(obj)
    api.add_beat(obj, "go_to", 10, (0, -1, 0))
    go_to(scene, 10)
    assert character.place(called["hips"]).y < -0.02
    for _, lower, end in ([called[role] for role in limb] for limb in LIMBS):
        carried = character.matrix(lower) @ rest[lower].matrix_local.inverted() @ rest[end].head_local
        assert (carried - character.place(end)).length < 0.002


@pytest.mark.parametrize("beside", [False, True])
@pytest.mark.parametrize("body", ["dog", "human"])
def test_a_bone_that_shapes_the_skull_is_not_the_head(scene, body, beside):
    """Named and laid out as by Auto-Rig Pro."""
    obj = quadruped() if body == "dog" else humanoid(["no_eyes"]).obj

    def add_skull(bones):
        head = bones["b4" if body == "dog" else "head"]
        head.name, parent = "head.x", head.parent if beside else head
        for at in range(3):
            skull = bones.new(f"c_skull_0{at + 1}.x")
            skull.head, skull.tail = (head.head + head.vector * (at + end) / 3 for end in (0, 1))
            skull.parent, parent = parent, skull
        middle = bones["c_skull_02.x"]
        for side, x in (("l", 0.04), ("r", -0.04)):
            ear = bones.new(f"c_ear_01.{side}")
            ear.head, ear.tail, ear.parent = middle.head + Vector((x, 0, 0.04)), middle.tail + Vector((x, 0, 1)), middle

    edit(obj, add_skull)
    character = Character(obj, "head.x")
    point = character.place("head.x") + Vector((3, -3, 0))
    still_ball(scene, point)
    api.make_agent(obj)
    go_to(scene, 24)
    character.assert_looks_at(point)


def test_a_skull_is_the_head_where_there_is_no_other(scene):
    assert rig.detect(chain_rig(["a", "Skull", "b"]))["head"] == "Skull"


@pytest.mark.parametrize(("kind", "cause"), [("go_to", "legs with knees"), ("pick_up", "arms with elbows")])
def test_a_rig_without_jointed_limbs_says_what_it_lacks(scene, kind, cause):
    obj = chain_rig(["torso", "head"])
    scene.frame_end = 12
    api.make_agent(obj)
    api.add_beat(obj, kind, 6, still_ball(scene, (0, -1, 1)))
    (said,) = [event for event in api.events() if event.kind in ("late", "cannot", "skipped")]
    assert said.kind == "cannot" and cause in said.detail
