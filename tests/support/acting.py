"""Talks, tables and props for the tests of acting, and measures of where evaluated eyes point."""

import bpy
import numpy as np
from ava_perception import api
from mathutils import Matrix, Vector

from .rig_measures import Character
from .scenes import add_box, play, watcher

TABLE_HEIGHT, CUP_HEIGHT = 0.76, 0.1
_ARMS = tuple(tuple(f"{part}.{side}" for part in ("upper_arm", "forearm", "hand")) for side in "LR")
# Degrees from the middle of a face within which a look is on it. At 1.4 m, a head's radius is 5.
ON_A_FACE = 8.0
_TABLE_SIZES = ((1.2, 0.8), (1.6, 0.9), (0.8, 0.8), (1.2, 1.2), (2.0, 1.0))
_PICK_UP_FRAME, _PUT_DOWN_FRAME = 120, 260


def person(scene, frames, name="Mannequin", location=(0, 0, 0), facing=None, preset="observer"):
    """A mannequin that is an agent, turned toward the point `facing`."""
    rig = watcher(scene, frames, preset, name, location)
    if facing is not None:
        rig.rotation_euler.z = np.arctan2(facing[0] - location[0], location[1] - facing[1])
    bpy.context.view_layer.update()
    return Character(rig, "head", ("eye.L", "eye.R"), _ARMS)


def eyes_of(character):
    return (character.place(character.eyes[0]) + character.place(character.eyes[1])) / 2


def add_sound(obj, frame, seconds, loudness=62):
    sound = obj.ava_stimulus.sounds.add()
    sound.frame, sound.duration, sound.loudness = frame, seconds, loudness


def add_thing(scene, location, size=(0.2, 0.2, 0.2), name="Thing"):
    thing = add_box(scene, location, size, name)
    api.add_stimulus(thing)
    return thing


def add_table(scene, centre, size=(1.2, 0.8), turn=0.0):
    """Returns a function from a place on its top, in shares of its half sizes, to that place in the world."""
    frame = Matrix.Translation((*centre[:2], 0)) @ Matrix.Rotation(turn, 4, "Z")
    add_box(scene, (*centre[:2], TABLE_HEIGHT - 0.02), (*size, 0.04), "Table").rotation_euler.z = turn
    for x, y in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
        foot = frame @ Vector((x * size[0] * 0.45, y * size[1] * 0.45, TABLE_HEIGHT / 2 - 0.02))
        add_box(scene, foot, (0.05, 0.05, TABLE_HEIGHT - 0.04), "Leg")
    return lambda x, y: frame @ Vector((x * size[0] / 2, y * size[1] / 2, TABLE_HEIGHT))


def add_cup(scene, foot):
    return add_box(scene, Vector(foot) + Vector((0, 0, CUP_HEIGHT / 2)), (0.07, 0.07, CUP_HEIGHT), "Cup")


def add_mark(scene, location):
    mark = bpy.data.objects.new("Mark", None)
    mark.location = location
    scene.collection.objects.link(mark)
    return mark


def place_of(obj):
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world.translation.copy()


def misses(scene):
    return [event for event in api.events(scene) if event.kind in ("late", "skipped", "cannot")]


def three_way_talk(scene, seed, seconds):
    """Returns the three, and the first frame, last frame and speaker of each line."""
    random, fps = np.random.default_rng(seed), scene.render.fps
    angles = np.radians([90, 210, 330]) + random.uniform(-0.25, 0.25, 3)
    places = [(0.85 * np.cos(angle), 0.85 * np.sin(angle), 0) for angle in angles]
    cast = [person(scene, seconds * fps, name, place, (0, 0)) for name, place in zip("ABC", places, strict=True)]
    api.add_stimulus([one.obj for one in cast])
    for one in cast:
        one.obj.ava.seed = seed
    lines, first, speaker = [], fps // 2, 0
    while first < (seconds - 2) * fps:
        length = round(random.uniform(2.5, 7.0) * fps)
        add_sound(cast[speaker].obj, first, length / fps)
        lines.append((first, min(first + length, scene.frame_end), speaker))
        first, speaker = first + length + round(0.2 * fps), (speaker + random.integers(1, 3)) % 3
    return cast, lines


def on_faces(scene, cast):
    """(frames, viewer, other) Whether both eyes are on that face."""

    def looks():
        return [[one is not other and one.aim_error(eyes_of(other)) < ON_A_FACE for other in cast] for one in cast]

    return play(scene, looks)


def talk_figures(on, lines, fps):
    """For each person, the share of time on the speaker and on a listener; and the seconds to find each speaker."""
    listening, speaking, finding = [[] for _ in range(3)], [[] for _ in range(3)], []
    for first, last, speaker in lines:
        span = on[first - 1 : last - 1]
        speaking[speaker] += list(span[:, speaker].any(axis=1))
        for other in {0, 1, 2} - {speaker}:
            listening[other] += list(span[:, other, speaker])
            finding.append(np.append(span[:, other, speaker], True).argmax() / fps)
    return np.array([np.mean(one) for one in listening]), np.array([np.mean(one) for one in speaking]), finding


def fetch_cup(scene, rig, seed):
    """Across a seeded table. Gives what was said of beats that missed, and the metres by which it is off its mark."""
    random = np.random.default_rng(seed)
    scene.render.fps, scene.frame_start, scene.frame_end = 24, 1, _PUT_DOWN_FRAME + 40
    api.make_agent(rig)
    bearing, distance = random.uniform((-np.pi, 1.5), (np.pi, 2.4))
    centre, size = distance * np.array([np.cos(bearing), np.sin(bearing)]), _TABLE_SIZES[seed % len(_TABLE_SIZES)]
    on_table = add_table(scene, centre, size, random.uniform(0, np.pi))
    start, mark = (on_table(*random.uniform(-0.9, 0.9, 2)) for _ in range(2))
    cup = add_cup(scene, start)
    api.add_beat(rig, "pick_up", _PICK_UP_FRAME, cup)
    api.add_beat(rig, "put_down", _PUT_DOWN_FRAME, mark)
    scene.frame_set(scene.frame_end)
    error = (place_of(cup) - mark - Vector((0, 0, CUP_HEIGHT / 2))).length
    return [event.detail for event in misses(scene)], error
