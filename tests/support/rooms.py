"""Seeded rooms with two people and random beats, and how deep their evaluated skins get into things."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from operator import gt

import bpy
import numpy as np
from ava_perception import api
from ava_perception.blender.rig.lifecycle import current_plan
from ava_perception.blender.rig.skin import skins_of
from ava_perception.blender.rig.skin_figure import is_worn, joints_of_bones, joints_of_vertices
from ava_perception.blender.stock.mannequin import add_mannequin
from ava_perception.motion.body.skeleton import Joint
from mathutils import Matrix

from .acting import add_cup
from .rigs import import_sample

FPS = 24
BEAT_FRAMES = 100  # From one beat to the next.
TRUNK = ("hips", "belly", "chest", "head")
HANDS = ("left hand", "right hand")
_PARTS = {
    "hips": (Joint.HIPS,),
    "belly": (Joint.SPINE,),
    "chest": (Joint.CHEST, Joint.CLAVICLE_L, Joint.CLAVICLE_R),
    "head": (Joint.HEAD,),
    "left hand": (Joint.HAND_L,),
    "right hand": (Joint.HAND_R,),
    "left forearm": (Joint.FOREARM_L,),
    "right forearm": (Joint.FOREARM_R,),
    "left thigh": (Joint.THIGH_L,),
    "right thigh": (Joint.THIGH_R,),
}
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_ON_THE_SPOT = ("face", "cheer", "despair", "point", "wave")
_GIVING_SHARE = 0.4  # Of the rounds in which just one holds a cup.
_SUIT_METRES = 0.13
_SCALES = {"KayKit": 0.72}  # It is 2.5 m tall in its helmet.


def _spiral(count):
    height, turn = 1 - (2 * np.arange(count) + 1) / count, np.arange(count) * np.pi * (3 - np.sqrt(5))
    return np.column_stack([np.sqrt(1 - height**2) * np.cos(turn), np.sqrt(1 - height**2) * np.sin(turn), height])


_WAYS, _NUDGES = _spiral(120), _spiral(24)


class Hull:
    """The convex hull of some points."""

    def __init__(self, points):
        self.points, self.low, self.high = (
            points,
            points.T.copy().min(axis=1).tolist(),
            points.T.copy().max(axis=1).tolist(),
        )

    @cached_property
    def span(self):
        along = _WAYS @ self.points.T
        return along.min(axis=1), along.max(axis=1)

    def overlap(self, other, axes=_WAYS[:0], least=0.0):
        """The least move that parts the two, with an error on the high side; or 0, if that is not over `least`."""
        if any(map(gt, self.low + other.low, other.high + self.high)):
            return 0.0
        depths = self.span[1] - other.span[0]
        depth, ways = depths.min(), np.vstack([_WAYS[depths.argmin()], axes, -axes])
        for step in (0.25, 0.12, 0.06, 0.03, 0.015, 0.0):
            if depth <= least:
                return 0.0
            depths = (ways @ self.points.T).max(axis=1) - (ways @ other.points.T).min(axis=1)
            depth, best = depths.min(), ways[depths.argmin()]
            ways = np.vstack([best, best + step * _NUDGES])
            ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        return float(depth)


def fatten(rig):
    """Pads a mannequin's trunk and thighs, as a fat suit does."""
    mesh = rig.children[0].data
    for vertex in mesh.vertices:
        x, y, z = vertex.co
        if abs(x) < 0.23:
            padding = _SUIT_METRES * np.interp(z, (0.6, 0.95, 1.2, 1.42), (0, 1, 1, 0)) / max(np.hypot(x, y), 0.1)
            vertex.co = x * (1 + padding), y * (1 + padding), z


def add_person(scene, kind, place, turn=0.0, samples=None):
    """An agent at rest, which faces -Y unless it is turned. `kind` is Mannequin, Fat or a sample."""
    if kind in ("Mannequin", "Fat"):
        rig = add_mannequin(scene, kind)
        if kind == "Fat":
            fatten(rig)
    else:
        kept = scene.frame_start, scene.frame_end
        rig = import_sample(samples, kind)
        scene.render.fps, (scene.frame_start, scene.frame_end) = FPS, kept
        rig.animation_data_clear()
        for bone in rig.pose.bones:
            bone.matrix_basis.identity()
        rig.scale *= _SCALES.get(kind, 1.0)
        bpy.context.view_layer.update()
    rig.matrix_world = Matrix.Translation((*place[:2], 0)) @ Matrix.Rotation(turn, 4, "Z") @ rig.matrix_world
    bpy.context.view_layer.update()
    api.make_agent(rig)
    return rig


class Skin:
    """A character's evaluated vertices, by the part of the body that carries them."""

    def __init__(self, scene, rig):
        fit, self.meshes, joints = current_plan(scene, rig).fit, [], []
        for mesh in skins_of([rig], scene)[0]:
            count = len(mesh.data.vertices)
            if not is_worn(rig, mesh):
                joints.append(joints_of_vertices(fit, mesh, range(count)))
            elif (joint := joints_of_bones(fit).get(mesh.parent_bone)) == Joint.HEAD:
                joints.append(np.full(count, joint))
            else:
                continue
            self.meshes.append(mesh)
        parts = {name: np.flatnonzero(np.isin(np.concatenate(joints), own)) for name, own in _PARTS.items()}
        self._parts = {name: rows for name, rows in parts.items() if len(rows)}

    def parts(self):
        depsgraph, found = bpy.context.evaluated_depsgraph_get(), []
        for mesh in self.meshes:
            evaluated = mesh.evaluated_get(depsgraph)
            points, world = np.empty(len(evaluated.data.vertices) * 3, np.float32), np.array(evaluated.matrix_world)
            evaluated.data.vertices.foreach_get("co", points)
            found.append(points.reshape(-1, 3) @ world[:3, :3].T + world[:3, 3])
        points = np.concatenate(found)
        return {name: Hull(points[rows]) for name, rows in self._parts.items()}


@dataclass
class Room:
    scene: bpy.types.Scene
    people: list = field(default_factory=list)
    boxes: list = field(default_factory=list)  # The name, hull and axes of each.
    story: list = field(default_factory=list)

    def add(self, name, boxes, place, turn=0.0):
        """One piece of furniture, of boxes that are each a middle and a size. Returns it, and its frame."""
        frame = Matrix.Translation((*place[:2], 0)) @ Matrix.Rotation(turn, 4, "Z")
        axes, mesh = np.array(frame)[:3, :3].T, bpy.data.meshes.new(name)
        corners = np.array([middle + _CORNERS * size for middle, size in boxes])
        faces = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
        faces = np.concatenate([faces + 8 * box for box in range(len(boxes))])
        mesh.from_pydata(corners.reshape(-1, 3).tolist(), [], faces.tolist())
        obj = bpy.data.objects.new(name, mesh)
        obj.matrix_world = frame
        self.scene.collection.objects.link(obj)
        self.boxes += [(name, Hull(one @ axes + (*place[:2], 0)), axes) for one in corners]
        return obj, lambda *local: tuple(np.array(local) @ axes + (*place[:2], 0))

    def beat(self, person, kind, frame, target=None, **more):
        api.add_beat(self.people[person], kind, int(frame), target, **more)
        self.story.append((person, kind, int(frame), getattr(target, "name", None)))

    def depths(self, frames):
        """For each kind of fault, its worst: the metres, the frame, and what was in what."""
        skins, worst = [Skin(self.scene, rig) for rig in self.people], {}
        for frame in frames:
            self.scene.frame_set(frame)
            for kind, first, second, axes, words in self._pairs([skin.parts() for skin in skins]):
                least = worst.setdefault(kind, (0.0, 0, ""))[0]
                if (depth := first.overlap(second, axes, least)) > least:
                    worst[kind] = depth, frame, words
        assert api.last_error() is None
        return worst

    def _pairs(self, bodies):
        for person, parts in enumerate(bodies):
            for name in (name for name in (*TRUNK, *HANDS) if name in parts):
                hull, kind = parts[name], "trunk" if name in TRUNK else "hand"
                for thing, box, axes in self.boxes:
                    yield f"{kind} in furniture", hull, box, axes, f"{person} {name} in {thing}"
                for other, theirs in enumerate(bodies):
                    if other != person:
                        where, against = "other", TRUNK if kind == "trunk" else _PARTS
                    else:
                        where, against = "self", () if kind == "trunk" else (*TRUNK, "left thigh", "right thigh")
                    for part in (part for part in against if part in theirs):
                        yield f"{kind} in {where}", hull, theirs[part], _WAYS[:0], f"{person} {name} in {other} {part}"


def table(width, depth, height=0.76):
    legs = [
        ((x * width * 0.9, y * depth * 0.9, height / 2 - 0.02), (0.05, 0.05, height - 0.04))
        for x, y, _ in _CORNERS[::2]
    ]
    return [((0, 0, height - 0.02), (width, depth, 0.04)), *legs]


def chair(height=0.45):
    return [*table(0.45, 0.45, height), ((0, 0.21, height + 0.3), (0.45, 0.03, 0.26))]


def empty_room(scene, frames):
    scene.render.fps, scene.frame_start, scene.frame_end = FPS, 1, frames
    room = Room(scene)
    room.add("Floor", [((0, 0, -0.25), (12, 12, 0.5))], (0, 0))
    return room


def seeded_room(scene, seed, kinds=("Mannequin", "Mannequin"), samples=None, rounds=4):
    """In each round both have a beat, at much the same time, and often at much the same place; or one gives."""
    random, room = np.random.default_rng(seed), empty_room(scene, rounds * BEAT_FRAMES + 50)
    places, seats = _furnish(room, random)
    for kind, x in zip(kinds, (-1.6, 1.6), strict=True):
        room.people.append(add_person(scene, kind, (x, random.uniform(-1.6, -1.0)), random.uniform(-3, 3), samples))
    holds, sits = [False, False], [False, False]
    for number in range(1, rounds + 1):
        where, spot = places[random.integers(len(places))], (*random.choice((-1, 1), 2) * (1.4, 1.2), 0.0)
        if sum(holds) == 1 and random.random() < _GIVING_SHARE:
            giver = holds.index(True)
            room.beat(giver, "give", number * BEAT_FRAMES, room.people[1 - giver])
            holds, sits[giver] = holds[::-1], False
            continue
        for person in range(2):
            frame = number * BEAT_FRAMES + random.integers(-8, 9)
            where = where if random.random() < 0.75 else places[random.integers(len(places))]
            handles = "put_down" if holds[person] else "pick_up"
            others = ["stand" if sits[person] else "sit"] * 2 + ["go_to", "meet", "jump", *_ON_THE_SPOT]
            kind = handles if random.random() < 0.45 else str(random.choice(others + ["throw"] * holds[person]))
            target = {
                "put_down": where,
                "pick_up": lambda where=where: add_cup(scene, where()),
                "point": where,
                "sit": lambda person=person: seats[person],
                **dict.fromkeys(("go_to", "throw"), lambda spot=spot: spot),
                **dict.fromkeys(("meet", "face", "wave"), lambda person=person: room.people[1 - person]),
            }.get(kind, lambda: None)()
            room.beat(person, "go_to" if kind == "meet" else kind, frame, target)
            holds[person] = kind == "pick_up" or (holds[person] and kind not in ("put_down", "throw"))
            sits[person] = kind == "sit" or (sits[person] and kind in _ON_THE_SPOT)
    return room


def _furnish(room, random):
    """Returns functions that each draw a place for a cup on one piece of furniture, and two seats."""
    between = random.uniform
    for turn in np.arange(4) * np.pi / 2:
        room.add("Wall", [((0, 2.85, 1.3), (5.8, 0.1, 2.6))], (0, 0), turn)
    width, depth, height = between(0.7, 1.4), between(0.6, 0.9), random.choice((0.45, 0.76, 0.76))
    _, on_table = room.add("Table", table(width, depth, height), (0, 0), between(-0.4, 0.4))
    room.add("Lamp", [((0, 0, between(1.55, 1.8)), (0.35, 0.35, 0.2))], (0, 0))
    room.add("Lamp", [((0, 0, between(2.05, 2.2)), (0.4, 0.4, 0.2))], (1.4, 1.2))
    cupboard = ((0, 0.125, between(1.75, 1.85)), (1.6, 0.35, 0.7))
    _, on_counter = room.add("Counter", [((0, 0, 0.45), (1.6, 0.6, 0.9)), cupboard], (between(-1, 1), 2.5))
    boards = [((0, 0, level - 0.015), (1.2, 0.32, 0.03)) for level in (0.4, 0.85, 1.3, 1.75)]
    sides = [((x, 0, 0.875), (0.03, 0.32, 1.75)) for x in (-0.6, 0.6)]
    _, on_shelf = room.add("Shelves", boards + sides, (-2.64, between(-0.5, 0.5)), np.pi / 2)
    seats = [
        room.add("Chair", chair(), on_table(0, -depth / 2 - 0.5, 0), np.pi)[0],
        room.add("Chair", chair(), (2.5, between(-0.5, 0.5)), -np.pi / 2)[0],
    ]
    return [
        lambda: on_table(width * between(-0.4, 0.4), depth * between(-0.4, 0.4), height),
        lambda: on_table(width * between(-0.2, 0.2), depth * between(-0.2, 0.2), height),
        lambda: on_counter(between(-0.6, 0.6), between(-0.22, 0.05), 0.9),
        lambda: on_shelf(between(-0.4, 0.4), -0.08, random.choice((0.4, 0.85, 1.3))),
        lambda: (between(1.2, 1.7), between(-2.5, -2.0), 0.0),
    ], seats
