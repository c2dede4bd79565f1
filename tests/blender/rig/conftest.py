"""The sample rigs and Rigify's human, each imported or generated once and then opened from a file."""

import shutil

import bpy
import pytest
from support.rig_measures import Character
from support.rigs import import_sample, rigify_human


def _sides(*patterns, sides="LR"):
    return tuple(tuple(pattern.format(side) for pattern in patterns) for side in sides)


_CESIUM_ARMS = (
    ("Skeleton_arm_joint_L__4_", "Skeleton_arm_joint_L__3_", "Skeleton_arm_joint_L__2_"),
    ("Skeleton_arm_joint_R", "Skeleton_arm_joint_R__2_", "Skeleton_arm_joint_R__3_"),
)
# Head, eyes, arms, and the way that it faces.
_TRUTH = {
    "Quaternius": ("head", (), _sides("upperarm_{}", "lowerarm_{}", "hand_{}", sides="lr")),
    "CesiumMan": ("Skeleton_neck_joint_2", (), _CESIUM_ARMS),
    "Rocketbox": (
        "Bip01 Head",
        ("Bip01 LEye", "Bip01 REye"),
        _sides("Bip01 {} UpperArm", "Bip01 {} Forearm", "Bip01 {} Hand"),
        (1, 0, 0),
    ),
    "KayKit": ("head", (), _sides("upperarm.{}", "lowerarm.{}", "wrist.{}", sides="lr")),
    "VRM": ("Head", ("eye_L", "eye_R"), _sides("Arm_{}", "forearm_{}", "hand_{}"), (0, 1, 0)),
    "Fox": ("b_Head_05",),
    "CMU": ("Head", (), _sides("{}Arm", "{}ForeArm", "{}Hand", sides=("Left", "Right"))),
    "MakeHuman": ("head", ("eye.L", "eye.R"), _sides("upperarm01.{}", "lowerarm01.{}", "wrist.{}")),
    "CloudRig": ("DEF-Head", (), _sides("DEF-UpperArm_1.{}", "DEF-Forearm_1.{}", "DEF-Wrist.{}")),
    "AutoRigPro": ("head.x", (), _sides("c_arm_twist_offset.{}", "forearm_stretch.{}", "hand.{}", sides="lr")),
    "Rigify": (
        "DEF-spine.006",
        ("ORG-eye.L", "ORG-eye.R"),
        _sides("DEF-upper_arm.{}", "DEF-forearm.{}", "DEF-hand.{}"),
    ),
}


@pytest.fixture(scope="session")
def open_character(request, tmp_path_factory, extension):
    """A function from a sample's name, "Rigify IK" or "Rigify FK" to that character, alone in a new file."""
    folder = tmp_path_factory.mktemp("rigs")

    def opened(title):
        name, _, limbs = title.partition(" ")
        file = folder / f"{name}.blend"
        if name in ("CloudRig", "AutoRigPro"):
            shutil.copyfile(request.getfixturevalue("samples") / "rigs" / f"{name}_human.blend", file)
        elif not file.exists():
            bpy.ops.wm.read_homefile(use_empty=True)
            rigify_human() if name == "Rigify" else import_sample(request.getfixturevalue("samples"), name)
            bpy.ops.wm.save_as_mainfile(filepath=str(file))
        bpy.ops.wm.open_mainfile(filepath=str(file), use_scripts=False, load_ui=False)
        obj = next(obj for obj in bpy.context.scene.objects if obj.type == "ARMATURE")
        for bone in obj.pose.bones:
            if "IK_FK" in bone:
                bone["IK_FK"] = float(limbs == "FK")
        obj.update_tag()
        bpy.context.scene.frame_set(1)
        return Character(obj, *_TRUTH[name])

    return opened
