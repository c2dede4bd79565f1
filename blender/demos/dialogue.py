"""A guest comes in and is greeted. The host hands over a cup, they sit and talk, and a picture falls off the wall.

All that the two do comes from their beats, their voices and their senses. Times are in seconds.
"""

import math
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...basics.arrays import Floats
from ...basics.geometry import smoothstep
from .. import agents
from ..data import keys
from ..data.packing import packed_sound
from ..directing import add_beat
from ..stock import stage
from ..stock.looks import HAIRS, SKINS, Look, restyle
from ..stock.mannequin import Colours, add_mannequin
from . import voices
from .room import PICTURE_HALF_HEIGHT, TABLE_TOP, Room, add_room

_SECONDS = 38
# Where each begins, its turn in degrees, its look, its clothes and the pitch of its voice.
_CAST = {
    "Host": (
        (1.3, 1.6, 0.0),
        -150.0,
        Look(SKINS[0], HAIRS[2], (0.12, 0.05, 0.02), "long", -0.007, 0.94),
        Colours(jersey=(0.07, 0.3, 0.3), trim=(0.07, 0.3, 0.3), shorts=(0.06, 0.06, 0.07)),
        195.0,
    ),
    "Guest": (
        (-1.85, 4.2, 0.0),
        0.0,
        Look(SKINS[2], HAIRS[0], (0.05, 0.03, 0.02), "short", 0.003, 1.0),
        Colours(jersey=(0.55, 0.16, 0.06), trim=(0.55, 0.16, 0.06), shorts=(0.05, 0.09, 0.2)),
        115.0,
    ),
}
# Who speaks, from when and for how long.
_LINES = (
    ("Guest", 3.0, 1.1),
    ("Host", 4.4, 1.4),
    ("Guest", 6.2, 3.8),
    ("Host", 10.2, 2.0),
    ("Guest", 19.0, 1.0),
    ("Host", 25.4, 3.5),
    ("Guest", 29.1, 2.8),
    ("Host", 34.4, 1.8),
)
_MOUTH_HEIGHT_METRES = 1.62
_DOOR_OPENS = (0.0, 0.9)
_OPEN_RADIANS = math.radians(-100)
_CRASH = 32.0
_GRAVITY = 9.81
_TOPPLING_SECONDS = 0.55
_CRASH_REFERENCE_METRES = 2.0
# From when, the camera's place, what it is aimed at and its lens.
_WIDE = ((-0.3, -3.6, 1.65), (-0.1, 1.4, 1.15), 34.0)
_SEATED = ((2.0, -3.2, 1.55), (0.85, 0.2, 1.0), 40.0)
_SHOTS = (
    (0.0, *_WIDE),
    (6.0, (1.35, -0.35, 1.58), (-0.3, 1.25, 1.38), 44.0),
    (10.1, (-1.1, 0.1, 1.6), (0.75, 1.3, 1.3), 46.0),
    (12.3, (-1.6, 0.0, 1.6), (1.0, 1.9, 1.25), 42.0),
    (16.6, (0.2, -1.0, 1.5), (0.15, 1.3, 1.36), 40.0),
    (20.0, *_SEATED),
    (25.8, (0.1, -1.5, 1.25), (1.7, -0.1, 1.0), 50.0),
    (29.0, (2.0, -1.5, 1.25), (0.4, -0.2, 1.05), 48.0),
    (31.2, *_SEATED),
)


def build(scene: Scene) -> None:
    scene.frame_start, scene.frame_end = 1, _SECONDS * scene.render.fps
    stage.add_daylight(scene)
    room = add_room(scene)
    _add_cameras(scene)
    _open_door(scene, room.door)
    _drop_picture(scene, room.picture)
    host, guest = (_add_character(scene, name) for name in _CAST)
    agents.add_stimuli(scene, [room.picture, host, guest])
    agents.make_agents(scene, [host, guest], "observer")
    for character in (host, guest):
        agents.switch_overlays_off(character)
    _direct(scene, room, host, guest)
    # Left to itself, neither is of any interest.
    room.picture.ava_stimulus.priority = room.cup.ava_stimulus.priority = 1


def _direct(scene: Scene, room: Room, host: Object, guest: Object) -> None:
    for agent, kind, seconds, target, facing in (
        (guest, "wave", 3.8, host, None),
        (guest, "go_to", 5.6, (-0.45, 1.2, 0.0), host),
        (host, "face", 3.6, (-0.45, 1.2, 0.0), None),
        (host, "wave", 4.5, guest, None),
        (host, "go_to", 6.4, (0.85, 1.35, 0.0), guest),
        (host, "pick_up", 15.2, room.cup, None),
        (host, "give", 18.8, guest, None),
        (guest, "sit", 25.3, room.chairs[0], None),
        (host, "sit", 25.0, room.chairs[1], None),
        (guest, "put_down", 28.2, (0.73, -0.42, TABLE_TOP), None),
        (host, "point", 35.0, room.picture, None),
    ):
        add_beat(scene, agent, kind, seconds * scene.render.fps, target, None, facing=facing)


def _add_character(scene: Scene, name: str) -> Any:
    place, turn, look, clothes, pitch = _CAST[name]
    rig: Any = add_mannequin(scene, name, place, math.radians(turn), look.wearing(clothes), plain_clothes=True)
    restyle(rig.children[0].data, look, None, bare_arms=False)
    rig.scale = (look.stature,) * 3
    samples = np.zeros(_SECONDS * voices.RATE)
    for seed, (speaker, start, seconds) in enumerate(_LINES):
        if speaker == name:
            line, first = voices.babble(seconds, pitch, seed), round(start * voices.RATE)
            samples[first : first + len(line)] = line
    _add_speaker(scene, f"{name} Voice", samples, rig, 1).location.z = _MOUTH_HEIGHT_METRES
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


def _open_door(scene: Scene, door: Object) -> None:
    share = np.linspace(0.0, 1.0, 12)
    frames = 1 + np.interp(share, (0, 1), _DOOR_OPENS) * scene.render.fps
    _key(door, keys.Curve("rotation_euler", 2, frames, _OPEN_RADIANS * smoothstep(share)))


def _drop_picture(scene: Scene, picture: Any) -> None:
    """It lands on its edge at the crash, and topples onto its face."""
    fps, (_, y, z), half = scene.render.fps, picture.location, PICTURE_HALF_HEIGHT
    falling = math.sqrt(2 * (z - half) / _GRAVITY)
    time = np.arange(-falling, _TOPPLING_SECONDS + 1 / fps, 1 / fps)
    fallen = _GRAVITY * np.minimum(time + falling, falling) ** 2 / 2
    tilt, frames = np.pi / 2 * np.clip(time / _TOPPLING_SECONDS, 0, 1) ** 2, (_CRASH + time) * fps
    height = z - fallen - half * (1 - np.cos(tilt)) + picture.dimensions.y / 2 * np.sin(tilt)
    _key(
        picture,
        keys.Curve("location", 1, frames, y - half * np.sin(tilt)),
        keys.Curve("location", 2, frames, height),
        keys.Curve("rotation_euler", 0, frames, tilt),
    )
    _add_speaker(
        scene, "Crash", voices.crash(), picture, _CRASH * fps
    ).data.distance_reference = _CRASH_REFERENCE_METRES


def _add_cameras(scene: Scene) -> None:
    for start, place, target, lens in reversed(_SHOTS):
        marker = scene.timeline_markers.new("Cut", frame=1 + round(start * scene.render.fps))
        marker.camera = stage.add_camera(scene, place, target, lens)


def _key(obj: Object, *curves: keys.Curve) -> None:
    keys.assign_action(obj, keys.write_curves(obj, obj.name, curves))
