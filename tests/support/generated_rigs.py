"""Seeded humanoids with the quirks of real rigs, and the truth about which bone is which."""

from dataclasses import dataclass, field

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

QUIRKS = (
    "a_pose", "twists_in_chain", "twist_leaves", "ik_decoys", "leaf_bones", "hair", "tail", "prop", "cape", "ears",
    "skirt", "wings", "floor_root", "loose_feet", "biped", "long_spine", "three_necks", "hip_joints", "cartoon",
    "no_neck", "no_eyes", "no_fingers", "no_clavicles", "no_toes", "askew_tails",
)  # fmt: skip


@dataclass
class Generated:
    obj: bpy.types.Object
    roles: dict  # Bone names by role.
    frame: Matrix  # The character's right, forward and up at rest, as columns in the armature's space.
    quirks: frozenset


@dataclass
class _Skeleton:
    """In the character's frame: x right, y forward, z up. A bone's name starts as its role."""

    heads: dict = field(default_factory=dict)
    tails: dict = field(default_factory=dict)
    parents: dict = field(default_factory=dict)
    controls: set = field(default_factory=set)

    def chain(self, parent, names, points, control=False):
        """`points` has one more than `names`: the last tail."""
        for name, head, tail in zip(names, points, points[1:], strict=False):
            self.heads[name], self.tails[name], self.parents[name] = (
                np.array(head, float),
                np.array(tail, float),
                parent,
            )
            parent = name
        if control:
            self.controls.update(names)
        return parent

    def strand(self, parent, name, start, step, count):
        points = [np.array(start) + np.array(step) * at for at in range(count + 1)]
        self.chain(parent, [f"{name}.{at}" for at in range(count)], points)


def random_rig(seed, names="scrambled"):
    """Quirks, proportions, rolls, scale, axes and facing all come from the seed."""
    rng = np.random.default_rng(seed)
    quirks = [quirk for quirk in QUIRKS if rng.random() < 0.22]
    return humanoid(quirks, seed=seed, names=names, shuffled=True)


def humanoid(quirks=(), seed=0, names="plain", shuffled=False, name="Rig"):
    """`names` is "plain", "scrambled" or "lying". Unless `shuffled`, it stands in metres at the origin, facing -Y."""
    quirks, rng = frozenset(quirks), np.random.default_rng(seed)
    assert quirks <= {*QUIRKS, "twists_apart"}
    skeleton = _skeleton(quirks, rng.uniform(0.9, 1.1, 5) if shuffled else np.ones(5))
    frame, size = Matrix.Rotation(np.pi, 3, "Z"), 1.0
    obj = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    bpy.context.scene.collection.objects.link(obj)
    if shuffled:
        lying = Matrix.Rotation(-np.pi / 2 * rng.integers(2), 3, "X")
        yaw = rng.choice([0, np.pi / 2, np.pi, rng.uniform(0, 2 * np.pi)])
        frame, size = lying @ Matrix.Rotation(yaw, 3, "Z"), rng.choice([1.0, 100.0, 0.1, 39.37])
        obj.scale = [rng.uniform(0.6, 1.5) / size] * 3
        obj.rotation_euler = (Matrix.Rotation(rng.uniform(0, 2 * np.pi), 3, "Z") @ lying.inverted()).to_euler()
        obj.location = (*rng.uniform(-3, 3, 2), 0)

    own = list(skeleton.heads)
    given = {"plain": own, "scrambled": [f"n{at}" for at in rng.permutation(len(own))], "lying": rng.permutation(own)}
    called = dict(zip(own, map(str, given[names]), strict=True))
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode="EDIT")
    bones = {one: obj.data.edit_bones.new(called[one]) for one in (rng.permutation(own) if shuffled else own)}
    for one, bone in bones.items():
        head, tail = skeleton.heads[one], skeleton.tails[one]
        if "askew_tails" in quirks:
            tail = head + np.array(Euler(rng.uniform(-3, 3, 3)).to_matrix().col[1]) * 0.08
        bone.head, bone.tail = frame @ Vector(head * size), frame @ Vector(tail * size)
        bone.roll = rng.uniform(-np.pi, np.pi) * shuffled
        bone.parent, bone.use_deform = bones.get(skeleton.parents[one]), one not in skeleton.controls
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.update()
    return Generated(obj, called, frame, quirks)


def chain_rig(names, step=(0, 0, 0.2)):
    """One bone on top of another."""
    skeleton = _Skeleton()
    skeleton.chain(None, names, [np.array(step) * at + (0, 0, 1) for at in range(len(names) + 1)])
    return _build(skeleton)


def quadruped():
    """Faces -Y, with forelegs that are named as arms and a tail as long as its neck."""
    skeleton = _Skeleton()
    back = [(0, 0.3, 0.5), (0, 0.05, 0.52), (0, -0.2, 0.52), (0, -0.35, 0.55), (0, -0.45, 0.68), (0, -0.62, 0.66)]
    skeleton.chain(None, ["b0", "b1", "b2", "b3", "b4"], back)
    skeleton.strand("b0", "b5", (0, 0.4, 0.5), (0, 0.12, 0.03), 3)
    for side, x in (("l", 0.08), ("r", -0.08)):
        front = [(x, -0.27, 0.47), (x, -0.24, 0.26), (x, -0.26, 0.06), (x, -0.32, 0.0)]
        skeleton.chain("b2", [f"upper_arm_{side}", f"forearm_{side}", f"hand_{side}"], front)
        hind = [(x, 0.32, 0.47), (x, 0.25, 0.3), (x, 0.37, 0.16), (x, 0.33, 0.02), (x, 0.28, 0.0)]
        skeleton.chain("b0", [f"c{at}_{side}" for at in range(4)], hind)
    return _build(skeleton)


def creature(kind):
    """A "bird", "ostrich", "dinosaur" or "spider" that faces -Y. Of its trunk, only the head has a telling name."""
    skeleton = _Skeleton()
    hip = {"bird": 0.4, "ostrich": 1.1, "dinosaur": 2.0, "spider": 0.15}[kind]
    size, rise = max(hip, 0.5), 0.9 if kind == "ostrich" else 0.1
    back = [(0, 0.2, 0), (0, -0.1, 0), (0, -0.35, 0.02), (0, -0.5, rise / 2), (0, -0.6, rise), (0, -0.8, rise)]
    skeleton.chain(None, ["b0", "b1", "b2", "b3", "head"], np.array(back) * size + (0, 0, hip))
    skeleton.strand("b0", "b4", (0, 0.35 * size, hip), (0, 0.2 * size, 0), 4)
    for side, x in (("l", 1), ("r", -1)):
        for pair in range(4 * (kind == "spider")):
            out = np.array([x * np.cos(pair * 0.5 - 0.8), np.sin(pair * 0.5 - 0.8), 0])
            points = [
                out * far + (0, 0, high) for far, high in ((0.1, hip), (0.5, 0.5), (1.0, 0.4), (1.3, 0), (1.35, 0))
            ]
            skeleton.chain("b1", [f"leg_{pair}_{at}_{side}" for at in range(4)], points)
        if kind != "spider":
            leg = [(0.15, 0.2, 0.95), (0.17, 0.05, 0.55), (0.17, 0.25, 0.1), (0.17, 0.05, 0.0), (0.17, -0.1, 0.0)]
            names = [f"{part}_{side}" for part in ("thigh", "shin", "foot", "toe")]
            skeleton.chain("b0", names, np.array(leg) * (x * size, size, hip))
            step = np.array((0.02 * x, -0.05, -0.12) if kind == "dinosaur" else (0.4 * x, 0.05, 0.0)) * size
            points = [np.array((0.12 * x * size, -0.35 * size, hip)) + at * step for at in range(4)]
            skeleton.chain("b2", [f"{part}_{side}" for part in ("upper_arm", "forearm", "hand")], points)
    return _build(skeleton)


def _build(skeleton):
    obj = bpy.data.objects.new("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.scene.collection.objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode="EDIT")
    for name, head in skeleton.heads.items():
        bone = obj.data.edit_bones.new(name)
        bone.head, bone.tail = head, skeleton.tails[name]
        bone.parent = obj.data.edit_bones.get(skeleton.parents[name] or "")
    bpy.ops.object.mode_set(mode="OBJECT")
    return obj


def _skeleton(quirks, proportions):
    cartoon = "cartoon" in quirks
    leg, torso, arm, width, skull = proportions * ([0.5, 1.05, 0.85, 1.1, 1.25] if cartoon else 1.0)
    hip = 0.08 + 0.86 * leg
    shoulder = hip + 0.52 * torso
    top = shoulder + 0.15 * skull
    skeleton = _Skeleton()
    root = skeleton.chain(None, ["root"], [(0, 0, 0), (0, 0.2, 0)], control=True) if "floor_root" in quirks else None
    back = ["spine", "spine.1", "spine.2", "chest"] if "long_spine" in quirks else ["spine", "chest"]
    necks = [] if "no_neck" in quirks else ["neck", "neck.1", "neck.2"] if "three_necks" in quirks else ["neck"]
    heights = [hip + 0.04, *np.linspace(hip + 0.15, shoulder - 0.17, len(back))]
    heights += [*np.linspace(shoulder + 0.05, top, len(necks) + 1)[:-1], top, top + 0.2 * skull]
    skeleton.chain(root, ["hips", *back, *necks, "head"], [(0, 0, height) for height in heights])
    if "leaf_bones" in quirks:
        skeleton.strand("head", "head_end", (0, 0, top + 0.2 * skull), (0, 0, 0.05), 1)
    if "tail" in quirks:
        skeleton.strand("hips", "tail", (0, -0.1, hip), (0, -0.13, -0.08), 6)
    for side, sign in (("l", -1), ("r", 1)):
        mirror = np.array([sign, 1, 1])
        carrier = "neck" if "biped" in quirks and len(necks) == 1 else "chest"
        _arm(skeleton, quirks, side, mirror, carrier, np.array([0.19 * width, 0, shoulder]), arm)
        _leg(skeleton, quirks, side, mirror, root, hip, 0.095 * width)
        if "no_eyes" not in quirks:
            eye = mirror * (0.033 * skull, 0.08 * skull, top + 0.08 * skull)
            skeleton.chain("head", [f"eye_{side}"], [eye, np.add(eye, (0, 0.03, 0))])
            skeleton.chain("head", [f"lid_{side}"], eye + np.array([(0, 0.012, 0.005), (0, 0.03, 0.01)]))
        extras = {
            "ears": ("head", (0.085, -0.01, top + 0.07), (0.02, -0.01, 0.03), 2),
            "hair": ("head", (0.08, -0.07, top + 0.15), (0.04, -0.02, -0.15), 5),
            "cape": ("chest", (0.12, -0.13, shoulder), (0.02, -0.03, -0.26), 4),
            "skirt": ("hips", (0.15, 0.03, hip), (0.04, 0.01, -0.17 * leg), 3),
            "wings": ("chest", (0.07, -0.13, shoulder - 0.08), (0.33, -0.12, 0.1), 4),
        }
        for quirk, (parent, start, step, count) in extras.items():
            if quirk in quirks:
                skeleton.strand(parent, f"{quirk}_{side}", mirror * start, mirror * step, count)
    if "prop" in quirks:
        skeleton.strand("hand_r", "sword", skeleton.tails["hand_r"] - (0, 0, 0.03), (0, 0.4, 0), 3)
    return skeleton


def _limb(skeleton, quirks, parent, names, points):
    if "twists_in_chain" in quirks:
        names = [names[0], f"{names[0]}_twist", names[1], f"{names[1]}_twist", *names[2:]]
        points = [points[0], (points[0] + points[1]) / 2, points[1], (points[1] + points[2]) / 2, *points[2:]]
    elif "twist_leaves" in quirks:
        for at in (0, 1):
            skeleton.chain(names[at], [f"{names[at]}_twist"], [(points[at] + points[at + 1]) / 2, points[at + 1]])
    elif "twists_apart" in quirks:
        # As on a Biped: two to a segment, the first of which starts at the joint and hangs from the bone above.
        for at, above in enumerate((parent, names[0])):
            twists = [f"{names[at]}_twist", f"{names[at]}_twist.1"]
            skeleton.chain(above, twists, np.linspace(points[at], points[at + 1], 3))
    skeleton.chain(parent, names, points)


def _arm(skeleton, quirks, side, mirror, parent, shoulder, size):
    droop = np.radians(50) if "a_pose" in quirks else 0.0
    out, down = mirror * (np.cos(droop), 0, -np.sin(droop)), mirror * (-np.sin(droop), 0, -np.cos(droop))
    shoulder, ahead = mirror * shoulder, np.array([0, 1, 0])
    elbow, wrist = shoulder + out * 0.3 * size - ahead * 0.03 * bool(droop), shoulder + out * 0.57 * size
    if "no_clavicles" not in quirks:
        parent = skeleton.chain(parent, [f"clavicle_{side}"], [shoulder * (0.15, 1, 1), shoulder])
    names = [f"{part}_{side}" for part in ("upper_arm", "forearm", "hand")]
    _limb(skeleton, quirks, parent, names, [shoulder, elbow, wrist, wrist + out * 0.09])
    if "no_fingers" not in quirks:
        joints = 3 + ("leaf_bones" in quirks)
        for at, finger in enumerate(("index", "middle", "ring", "pinky")):
            skeleton.strand(
                names[2], f"{finger}_{side}", wrist + out * 0.09 + ahead * (0.03 - 0.02 * at), out * 0.03, joints
            )
        step = out * 0.02 + ahead * 0.02 + down * 0.008
        skeleton.strand(names[2], f"thumb_{side}", wrist + out * 0.025 + ahead * 0.025, step, joints)
    if "ik_decoys" in quirks:
        skeleton.chain(None, [f"hand_ik_{side}"], [wrist, wrist + out * 0.1], control=True)
        skeleton.chain(None, [f"elbow_pole_{side}"], [elbow - ahead * 0.4, elbow - ahead * 0.5], control=True)
        decoys = [f"{name}_ik_chain" for name in names]
        skeleton.chain(parent, decoys, [shoulder, elbow, wrist, wrist + out * 0.09], control=True)


def _leg(skeleton, quirks, side, mirror, root, hip, width):
    points = [
        (width, 0, hip),
        (width, 0.015, (hip + 0.08) / 2),
        (width, 0, 0.08),
        (width, 0.13, 0.02),
        (width, 0.2, 0.02),
    ]
    points = [mirror * point for point in points]
    parent = "hips"
    if "hip_joints" in quirks:
        parent = skeleton.chain(parent, [f"hip_joint_{side}"], [skeleton.heads["hips"], points[0]])
    names = [f"{part}_{side}" for part in ("thigh", "shin", "foot", "toe")]
    _limb(skeleton, quirks, parent, names[: 4 - ("no_toes" in quirks)], points)
    if "ik_decoys" in quirks:
        skeleton.chain(root, [f"knee_pole_{side}"], [points[1] + (0, 0.5, 0), points[1] + (0, 0.6, 0)], control=True)
    if "loose_feet" in quirks and "askew_tails" not in quirks:
        control = skeleton.chain(root, [f"foot_ik_{side}"], [points[2], points[2] - (0, 0.1, 0)], control=True)
        skeleton.parents[names[2]] = control


def edit(obj, change):
    """`change` is given the armature's edit bones."""
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode="EDIT")
    change(obj.data.edit_bones)
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.update()


def add_skin(obj, bones):
    """One triangle on each of those bones. As from an importer, every bone has a group."""
    mesh = bpy.data.meshes.new("Skin")
    corners = [obj.data.bones[name].head_local + Vector(corner) for name in bones for corner in np.eye(3) / 100]
    mesh.from_pydata(corners, [], np.arange(len(corners)).reshape(-1, 3).tolist())
    skin = bpy.data.objects.new("Skin", mesh)
    bpy.context.scene.collection.objects.link(skin)
    skin.parent = skin.modifiers.new("Armature", "ARMATURE").object = obj
    groups = {bone.name: skin.vertex_groups.new(name=bone.name) for bone in obj.data.bones}
    for at, name in enumerate(bones):
        groups[name].add(range(3 * at, 3 * at + 3), 1, "ADD")
    return skin
