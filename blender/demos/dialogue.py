"""Three people talk. A door slams behind them, and one of them fetches a cup."""

import math
from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix, Vector

from ...basics.arrays import Floats
from .. import agents
from ..data import keys
from ..data.creation import Colour
from ..data.packed_sounds import packed_sound
from ..directing import add_beat
from ..stock import stage
from ..stock.mannequin import Colours, add_mannequin
from . import voices

_SECONDS = 30
# Where each stands, its shirt, its mood and the pitch of its voice.
_CAST: dict[str, tuple[tuple[float, float], Colour, str, float]] = {
    "Red": ((-0.8, -0.15), (0.7, 0.07, 0.05), "observer", 115.0),
    "Green": ((0.0, 0.75), (0.08, 0.42, 0.16), "calm", 150.0),
    "Blue": ((0.8, -0.15), (0.05, 0.2, 0.62), "observer", 195.0),
}
_MIDDLE = (0.0, -0.15)
# Who speaks, from when and for how many seconds.
_LINES = (
    ("Red", 0.7, 4.6),
    ("Green", 5.6, 4.4),
    ("Blue", 10.3, 2.9),
    ("Green", 15.6, 2.6),
    ("Red", 18.5, 4.2),
    ("Green", 23.0, 3.0),
    ("Blue", 26.4, 2.8),
)
_SLAM_AT_SECONDS = 13.2
_DOOR_SWING_SECONDS = 0.5
_AJAR_RADIANS = math.radians(-70)
_PICK_UP_AT_SECONDS = 21.0
_BACK_AT_SECONDS = 25.8
_HINGE_POSITION = (-2.6, 2.9, 0.0)
_DOOR_SIZE_METRES = (0.9, 0.05, 2.05)
_TABLE_POSITION = (2.5, 1.5)
_TABLE_HEIGHT_METRES = 0.78
_CUP_RADIUS_METRES = 0.038
_CUP_HEIGHT_METRES = 0.1
_WOOD_COLOUR = (0.36, 0.2, 0.09)
_PLASTER_COLOUR = (0.72, 0.68, 0.6)
# From when, the camera's place, what it is aimed at and its lens.
_WIDE = ((0.5, -5.2, 1.7), (0.35, 0.6, 1.1), 36.0)
_SHOTS = (
    (0.0, *_WIDE),
    (2.2, (1.0, -1.2, 1.68), (-0.8, -0.15, 1.6), 85.0),
    (5.2, (0.1, -1.7, 1.68), (0.0, 0.75, 1.6), 100.0),
    (10.1, (-1.0, -1.2, 1.68), (0.8, -0.15, 1.6), 85.0),
    (12.4, *_WIDE),
    (26.2, (-0.3, -2.6, 1.6), (0.1, 0.2, 1.35), 42.0),
)
_MOUTH_POSITION = (0.0, -0.096, 1.618)
_MOUTH_RADII_METRES = (0.018, 0.006, 0.009)
_OPEN_MOUTH_AMPLITUDE = 0.08


def build(scene: Scene) -> None:
    fps = scene.render.fps
    scene.frame_start, scene.frame_end = 1, _SECONDS * fps
    stage.add_ground(scene, tile=(1.0, 1.0))
    stage.add_daylight(scene)
    _add_cameras(scene)
    door, cup = _add_wall_and_door(scene), _add_table_and_cup(scene)
    cast = {name: _add_character(scene, name) for name in _CAST}
    agents.add_stimuli(scene, [door, *cast.values()])
    for name, character in cast.items():
        agents.make_agents(scene, [character], _CAST[name][2])
        agents.switch_overlays_off(character)
    # Until it slams, the door is of no interest.
    door.ava_stimulus.priority = 1
    add_beat(scene, cast["Blue"], "pick_up", _PICK_UP_AT_SECONDS * fps, cup, None)
    add_beat(scene, cast["Blue"], "go_to", _BACK_AT_SECONDS * fps, (*_CAST["Blue"][0], 0.0), None)
    cup.ava_stimulus.priority = 1


def _add_character(scene: Scene, name: str) -> Any:
    place, shirt, _, pitch = _CAST[name]
    turn = math.atan2(_MIDDLE[0] - place[0], place[1] - _MIDDLE[1])
    rig = add_mannequin(scene, name, (*place, 0.0), turn, Colours(jersey=shirt, socks=shirt, gloves=Colours.skin))
    samples = np.zeros(_SECONDS * voices.RATE)
    for seed, (speaker, start, seconds) in enumerate(_LINES):
        if speaker == name:
            line, first = voices.babble(seconds, pitch, seed), round(start * voices.RATE)
            samples[first : first + len(line)] = line
    _add_speaker(scene, f"{name} Voice", samples, rig, 1).location.z = _MOUTH_POSITION[2]
    _add_mouth(scene, rig, samples)
    return rig


def _add_speaker(scene: Scene, name: str, samples: Floats, parent: Object, frame: float) -> Any:
    context: Any = bpy.context
    # Only the operator gives a speaker the strip that starts its sound.
    with context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        scene.frame_current = round(frame)
        bpy.ops.object.speaker_add(location=(0, 0, 0))
        scene.frame_current = scene.frame_start
    speaker: Any = scene.view_layers[0].objects.active
    speaker.name, speaker.parent, speaker.data.sound = name, parent, packed_sound(name, samples, voices.RATE)
    return speaker


def _add_mouth(scene: Scene, rig: Any, samples: Floats) -> None:
    """Lip sync is the animator's. This stands for it."""
    mouth: Any = stage.add_sphere(scene, f"{rig.name} Mouth", 1.0, (0.12, 0.02, 0.02))
    mouth.data.transform(Matrix.Diagonal((*_MOUTH_RADII_METRES, 1.0)))
    head = rig.data.bones["head"]
    mouth.parent, mouth.parent_type, mouth.parent_bone, mouth.location = rig, "BONE", head.name, _MOUTH_POSITION
    mouth.matrix_parent_inverse = (head.matrix_local @ Matrix.Translation((0, head.length, 0))).inverted()
    level = np.array([one.std() for one in np.array_split(samples, scene.frame_end)])
    opening = np.clip(level / _OPEN_MOUTH_AMPLITUDE, 0.05, 1.0)
    _key(mouth, "scale", 2, np.arange(1.0, len(level) + 1), opening)


def _add_wall_and_door(scene: Scene) -> Any:
    (x, y, _), (width, thickness, height) = _HINGE_POSITION, _DOOR_SIZE_METRES
    wall: list[stage.Box] = [
        ((x - 1.5, y + 0.1, 1.4), (3.0, 0.15, 2.8)),
        ((x + width + 3.5, y + 0.1, 1.4), (7.0, 0.15, 2.8)),
        ((x + width / 2, y + 0.1, (2.8 + height) / 2), (width, 0.15, 2.8 - height)),
    ]
    stage.add_boxes(scene, "Wall", wall, _PLASTER_COLOUR)
    door = stage.add_boxes(scene, "Door", [((width / 2, 0.0, height / 2), (width, thickness, height))], _WOOD_COLOUR)
    door.location, slam = _HINGE_POSITION, _SLAM_AT_SECONDS * scene.render.fps
    swing = np.linspace(0.0, 1.0, 9)
    _key(
        door,
        "rotation_euler",
        2,
        slam + (swing - 1) * _DOOR_SWING_SECONDS * scene.render.fps,
        -_AJAR_RADIANS * (1 - swing**2),
    )
    _add_speaker(scene, "Slam", voices.slam(), door, slam).data.distance_reference = 2.0
    return door


def _add_table_and_cup(scene: Scene) -> Any:
    (x, y), top = _TABLE_POSITION, _TABLE_HEIGHT_METRES
    legs: list[stage.Box] = [
        ((x + 0.52 * a, y + 0.3 * b, top / 2 - 0.02), (0.06, 0.06, top - 0.04)) for a in (-1, 1) for b in (-1, 1)
    ]
    stage.add_boxes(scene, "Table", [((x, y, top - 0.02), (1.2, 0.75, 0.04)), *legs], _WOOD_COLOUR)
    solid = bmesh.new()
    bmesh.ops.create_cone(
        solid,
        cap_ends=True,
        segments=16,
        radius1=0.8 * _CUP_RADIUS_METRES,
        radius2=_CUP_RADIUS_METRES,
        depth=_CUP_HEIGHT_METRES,
    )
    cup = stage.add_solid(scene, "Cup", solid, (0.95, 0.75, 0.1))
    cup.location = Vector((x - 0.3, y - 0.15, top + _CUP_HEIGHT_METRES / 2))
    return cup


def _add_cameras(scene: Scene) -> None:
    for start, place, target, lens in reversed(_SHOTS):
        marker = scene.timeline_markers.new("Cut", frame=1 + round(start * scene.render.fps))
        marker.camera = stage.add_camera(scene, place, target, lens)


def _key(obj: Object, path: str, index: int, frames: Floats, values: Floats) -> None:
    keys.assign_action(obj, keys.write_curves(obj, obj.name, [keys.Curve(path, index, frames, values)]))
