"""Props to hold, and measures of a hand on one by the evaluated bones, skin and mesh."""

import re
from typing import NamedTuple

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

_DIGIT = re.compile(r"thumb|index|middle|ring|pinky|finger", re.IGNORECASE)


def add_prop(scene, kind, foot, turn=0.0):
    """It stands or lies on `foot`, where its origin is. The mug is a scaled empty with two meshes under it."""
    mesh = bmesh.new()

    def tube(radius, depth, matrix, top=None):
        top = top or radius
        bmesh.ops.create_cone(mesh, cap_ends=True, segments=24, radius1=radius, radius2=top, depth=depth, matrix=matrix)

    def block(*size, at=None):
        matrix = Matrix.Translation(at or (0, 0, size[2] / 2)) @ Matrix.Diagonal((*size, 1))
        bmesh.ops.create_cube(mesh, size=1, matrix=matrix)

    def made(name):
        obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
        mesh.to_mesh(obj.data)
        mesh.clear()
        scene.collection.objects.link(obj)
        return obj

    def up(height):
        return Matrix.Translation((0, 0, height))

    if kind in ("cup", "mug"):
        tube(0.034, 0.1, up(0.05), top=0.04)
    elif kind == "bottle":
        tube(0.035, 0.18, up(0.09))
        tube(0.035, 0.1, up(0.23), top=0.012)
    elif kind == "stick":
        tube(0.015, 0.6, up(0.015) @ Matrix.Rotation(np.pi / 2, 4, "Y"))
    elif kind == "ball":
        bmesh.ops.create_icosphere(mesh, subdivisions=3, radius=0.04, matrix=up(0.04))
    else:
        block(*{"book": (0.15, 0.22, 0.03), "box": (0.34, 0.26, 0.22)}[kind])
    prop = made(kind)
    if kind == "mug":
        for size, at in (((0.035, 0.012, 0.008), 0.08), ((0.035, 0.012, 0.008), 0.025)):
            block(*size, at=(0.05, 0, at))
        block(0.008, 0.012, 0.063, at=(0.068, 0, 0.0525))
        parts, prop = [prop, made("handle")], bpy.data.objects.new("Mug", None)
        scene.collection.objects.link(prop)
        prop.scale = (2, 2, 2)
        for part in parts:
            part.parent, part.scale = prop, (0.55, 0.55, 0.55)
    prop.location, prop.rotation_euler.z = foot, turn
    bpy.context.view_layer.update()
    return prop


def evaluated(obj):
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get())


def surface_of(prop):
    """Its vertices in the world, and the tree of its faces."""
    points, faces = [], []
    for part in (evaluated(one) for one in (prop, *prop.children_recursive) if one.type == "MESH"):
        faces += [[len(points) + corner for corner in face.vertices] for face in part.data.polygons]
        points += [part.matrix_world @ vertex.co for vertex in part.data.vertices]
    return np.array(points), BVHTree.FromPolygons(points, faces)


def gaps(tree, points):
    """Negative within the mesh."""
    found = [(Vector(point), *tree.find_nearest(point)) for point in points]
    # From within, the nearest place is square on a face. From without it may be on an edge, whose face looks any way.
    return np.array([-far if (point - on).dot(normal) < -0.99 * far else far for point, on, normal, _, far in found])


def last_bones(rig, hand):
    """The last bone of each digit of that hand, without the markers that some rigs have at their tips."""
    below = rig.data.bones[hand.replace("DEF-hand", "ORG-hand")].children_recursive
    is_rigify = hand.startswith("DEF-hand")
    digits = [
        bone
        for bone in (*below, *rig.data.bones[hand].children_recursive)
        if _DIGIT.search(bone.name) and "leaf" not in bone.name and (bone.use_deform or not is_rigify)
    ]
    return sorted({bone.name for bone in digits if not any(child in digits for child in bone.children)})


def tails(rig, bones):
    posed = evaluated(rig)
    return [posed.matrix_world @ posed.pose.bones[name].tail for name in bones]


def skin_of(rig, bones):
    """A function that gives, for each bone, the evaluated vertices that it mostly carries."""
    meshes = [obj for obj in bpy.data.objects if any(getattr(one, "object", None) == rig for one in obj.modifiers)]
    rows = [
        (
            name,
            obj,
            [v.index for v in obj.data.vertices if any(g.group == group.index and g.weight > 0.5 for g in v.groups)],
        )
        for name in bones
        for obj in meshes
        if (group := obj.vertex_groups.get(name))
    ]

    def now():
        found = {name: [] for name in bones}
        for name, obj, vertices in rows:
            posed = evaluated(obj)
            found[name] += [posed.matrix_world @ posed.data.vertices[at].co for at in vertices]
        return [points for points in found.values() if points]

    return now


class Held(NamedTuple):
    """Over some frames, in metres."""

    tails: np.ndarray  # (frames, digits) From the end of each last bone to the surface; negative within.
    skin: np.ndarray  # (frames, digits) The same of the nearest or deepest vertex of each.
    slip: float  # The furthest that a vertex of the prop moves against the hand bone.
    points: np.ndarray  # (frames, vertices, 3) Of the prop.


def held(rig, hands, prop, frames):
    """By whichever of the bones `hands` is nearer to it on the first of the frames."""
    scene = bpy.context.scene
    scene.frame_set(frames[0])
    hand = min(hands, key=lambda one: np.linalg.norm(tails(rig, [one])[0] - Vector(surface_of(prop)[0].mean(axis=0))))
    bones = last_bones(rig, hand)
    skin, rows = skin_of(rig, bones), []
    for frame in frames:
        scene.frame_set(frame)
        (points, tree), posed = surface_of(prop), evaluated(rig)
        place, turn, _ = (posed.matrix_world @ posed.pose.bones[hand].matrix).decompose()
        in_hand = (points - place) @ np.array(turn.to_matrix())
        rows.append((gaps(tree, tails(rig, bones)), [gaps(tree, one).min() for one in skin()], in_hand, points))
    ends, pads, in_hand, points = map(np.array, zip(*rows, strict=True))
    return Held(ends, pads, np.linalg.norm(in_hand - in_hand[0], axis=-1).max(), points)
