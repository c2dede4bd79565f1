"""A generated skin for Rigify's human, and any character's skin as Blender deforms it."""

import bpy
import numpy as np
from mathutils import Vector

RING = 16  # Vertices round a tube.
RING_SPACING = 0.025  # Metres.
BLEND_WIDTH = 0.06  # Metres to either side of a joint, over which the weight passes from bone to bone.
SEAT_RADIUS = 0.09  # Metres: of the thigh at the hip joint.

# Each bone of a tube, with the half width and half depth at its head. The last pair is for the last bone's tail.
_TRUNK = [
    ("spine", 0.16, 0.10),
    ("spine.001", 0.14, 0.10),
    ("spine.002", 0.15, 0.11),
    ("spine.003", 0.17, 0.11),
    ("spine.004", 0.06, 0.06),
    ("spine.005", 0.05, 0.05),
    ("spine.006", 0.08, 0.10),
    (None, 0.07, 0.08),
]
_LEG = [
    ("thigh.{}", SEAT_RADIUS, SEAT_RADIUS),
    ("thigh.{}.001", 0.075, 0.075),
    ("shin.{}", 0.055, 0.055),
    ("shin.{}.001", 0.05, 0.05),
    (None, 0.035, 0.035),
]
_ARM = [
    ("upper_arm.{}", 0.05, 0.05),
    ("upper_arm.{}.001", 0.045, 0.045),
    ("forearm.{}", 0.04, 0.04),
    ("forearm.{}.001", 0.035, 0.035),
    ("hand.{}", 0.025, 0.025),
    (None, 0.035, 0.035),
]
_DIGITS = ("thumb", "f_index", "f_middle", "f_ring", "f_pinky")
_DIGIT_RADIUS = 0.009
_HEEL_LENGTH = 0.06  # Metres behind the ankle.
_SHOE_HALF_WIDTH = 0.045


def add_rigify_skin(rig, fingers=False):
    """Gives `rigify_human()` a trunk, limbs and shoes, blended over its deforming bones. Returns the mesh object."""
    parts = [_tube(rig, _TRUNK, "")]
    for side in "LR":
        parts += [_tube(rig, _LEG, side, "DEF-spine"), _tube(rig, _ARM, side, f"DEF-shoulder.{side}"), _shoe(rig, side)]
        for digit in _DIGITS if fingers else ():
            sections = [*((f"{digit}.0{joint}.{{}}", _DIGIT_RADIUS, _DIGIT_RADIUS) for joint in (1, 2, 3))]
            parts.append(_tube(rig, [*sections, (None, 0.8 * _DIGIT_RADIUS, 0.8 * _DIGIT_RADIUS)], side, blend=0.005))
    points, faces, weights = [], [], []
    for rings, ring_weights in parts:
        count = len(rings[0])
        loops = len(points) + np.arange(len(rings) * count).reshape(-1, count)
        beside = np.roll(loops, -1, axis=1)
        faces += np.stack([loops[:-1], beside[:-1], beside[1:], loops[1:]], axis=-1).reshape(-1, 4).tolist()
        faces += [loops[0, ::-1].tolist(), loops[-1].tolist()]
        points += [point for ring in rings for point in ring]
        weights += [one for one in ring_weights for _ in range(count)]
    mesh = bpy.data.meshes.new("Skin")
    mesh.from_pydata(points, [], faces)
    skin = bpy.data.objects.new("Skin", mesh)
    rig.users_collection[0].objects.link(skin)
    skin.parent = skin.modifiers.new("Armature", "ARMATURE").object = rig
    for vertex, shares in enumerate(weights):
        for name, share in shares.items():
            (skin.vertex_groups.get(name) or skin.vertex_groups.new(name=name)).add([vertex], share, "REPLACE")
    bpy.context.view_layer.update()
    return skin


def skin_points(rig):
    """(n, 3) The evaluated vertices, in the world, of all meshes that the armature deforms."""
    depsgraph, found = bpy.context.evaluated_depsgraph_get(), []
    for obj in bpy.context.scene.objects:
        if any(one.type == "ARMATURE" and one.object == rig for one in obj.modifiers):
            evaluated = obj.evaluated_get(depsgraph)
            points, world = np.empty(len(evaluated.data.vertices) * 3, np.float32), np.array(evaluated.matrix_world)
            evaluated.data.vertices.foreach_get("co", points)
            found.append(points.reshape(-1, 3) @ world[:3, :3].T + world[:3, 3])
    return np.concatenate(found)


def _tube(rig, sections, side, parent=None, blend=BLEND_WIDTH):
    bones = [rig.data.bones["DEF-" + name.format(side)] for name, *_ in sections[:-1]]
    names, rings, weights = [parent, *(bone.name for bone in bones), None], [], []
    for at, bone in enumerate(bones):
        along = (bone.tail_local - bone.head_local).normalized()
        across = along.cross(Vector((0, 1, 0))).normalized()
        count = max(round(bone.length / RING_SPACING), 1)
        for share in np.arange(count + (bone == bones[-1])) / count:
            width, depth = np.array(sections[at][1:]) * (1 - share) + np.array(sections[at + 1][1:]) * share
            centre, angles = bone.head_local.lerp(bone.tail_local, share), np.arange(RING) * 2 * np.pi / RING
            rings.append(
                [centre + across * width * np.cos(one) + along.cross(across) * depth * np.sin(one) for one in angles]
            )
            other, gap = (names[at], share) if share < 0.5 else (names[at + 2], 1 - share)
            given = max(0.5 - 0.5 * gap * bone.length / blend, 0) if other else 0
            weights.append({bone.name: 1 - given} | ({other: given} if given else {}))
    return rings, weights


def _shoe(rig, side):
    """Flat on the ground, from the heel to the tip of the toes."""
    foot, toe = (rig.data.bones[f"DEF-{name}.{side}"] for name in ("foot", "toe"))
    x, ankle, height = foot.head_local
    sections = [
        (ankle + _HEEL_LENGTH, height),
        (ankle - 0.04, height),
        (toe.head_local.y, 0.04),
        (toe.tail_local.y, 0.03),
    ]
    corners = ((-1, 0), (1, 0), (1, 1), (-1, 1))
    rings = [[(x + way * _SHOE_HALF_WIDTH, y, top * up) for way, up in corners] for y, top in sections]
    return rings, [{foot.name: 1}, {foot.name: 1}, {foot.name: 0.5, toe.name: 0.5}, {toe.name: 1}]
