"""The sample rigs and a Rigify human, for tests."""

import bpy

SAMPLES = {
    "Quaternius": "Quaternius_male_UEnames.glb",
    "CesiumMan": "CesiumMan.glb",
    "Rocketbox": "Rocketbox_Male_Adult_04_Biped.fbx",
    "KayKit": "KayKit_Knight.glb",
    "VRM": "VRM0_triangle_eyes.vrm",
    "Fox": "Fox.glb",
    "CMU": "CMU_02_01_walk.bvh",
    "MakeHuman": "MakeHuman_tpose.bvh",
}


def import_sample(samples, name, untouched=False):
    """Import the sample rig `name`, a key of SAMPLES or its path from `rigs/`, and return its armature object."""
    file = SAMPLES.get(name, name)
    path = str(samples / "rigs" / file)
    before = set(bpy.data.objects)
    if file.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=path)
    elif file.startswith("MakeHuman"):
        bpy.ops.import_anim.bvh(filepath=path, axis_up="Z", axis_forward="Y")
        if not untouched:
            bpy.context.object.animation_data_clear()
            # The action has already folded the skeleton up.
            for bone in bpy.context.object.pose.bones:
                bone.matrix_basis.identity()
    elif file.endswith(".bvh"):
        bpy.ops.import_anim.bvh(filepath=path)
    else:
        bpy.ops.import_scene.gltf(filepath=path)
    bpy.context.view_layer.update()
    return next(obj for obj in bpy.data.objects if obj not in before and obj.type == "ARMATURE")


def rigify_human(upgraded_face=False):
    """Generate Rigify's human, which takes several seconds, and return the control rig."""
    bpy.ops.preferences.addon_enable(module="rigify")
    bpy.ops.object.armature_human_metarig_add()
    metarig = bpy.context.object
    if upgraded_face:
        bpy.ops.pose.rigify_upgrade_face()
    bpy.ops.pose.rigify_generate()
    rig = metarig.data.rigify_target_rig
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.data.objects.remove(metarig)
    return rig
