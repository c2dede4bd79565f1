"""Recorded tracks as animated balls that agents can perceive."""

from collections.abc import Sequence
from contextlib import ExitStack
from math import ceil
from pathlib import Path
from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Collection, Mesh, Object, Scene

from ..basics.arrays import Floats
from ..basics.errors import AvaError
from ..files.recordings.options import Options, positive
from ..files.recordings.tracks import Track, read_track_file
from ..simulation import limits
from .agents import add_stimuli
from .data import notices
from .data.clock import SceneClock
from .data.keys import Curve, assign_action, write_curves
from .data.members import agents_in, stimuli_in
from .data.units import metres_per_unit

_KEY_SPACING = 0.02  # Frames. Blender takes keys that are closer than half of this for one.
_SAME_TIME = 0.5  # Frames. Tracks that begin and end within this of the file's are there throughout.


def import_tracks(scene: Scene, path: Path, radius: float, options: Options) -> list[Object]:
    """Add a ball of `radius` metres for each track, in a new collection named after the file.

    The file's earliest time falls on the scene's first frame, and the frame range grows to hold the last.
    """
    radius = positive("radius", radius, "Give the radius of each ball in metres, above 0.")
    file = read_track_file(path, options)
    tracks = file.tracks
    limits.check_counts(len(agents_in(scene)), len(stimuli_in(scene)) + len(tracks))
    start, clock, unit = min(track.time[0] for track in tracks), SceneClock.of(scene), metres_per_unit(scene)
    frames = [clock.first_key + (track.time - start) * clock.fps for track in tracks]
    last = max(keys[-1] for keys in frames)
    if last - clock.first_key >= limits.MOST_FRAMES:
        raise AvaError(
            f"'{path}' lasts {last - clock.first_key:,.0f} frames, and the limit is {limits.MOST_FRAMES:,}. "
            "Give t in seconds, give the option 'fps' if it is not, or split the file."
        )
    with ExitStack() as undo:
        made: list[Any] = []
        undo.callback(bpy.data.batch_remove, made)
        collection, mesh = bpy.data.collections.new(path.stem), _sphere(path.stem, radius / unit)
        made += [collection, mesh]
        for track, keys in zip(tracks, frames, strict=True):
            ball = _add_ball(collection, mesh, track, unit)
            curves = [*_path_curves(keys, track.position / unit), *_presence_curves(keys, clock.first_key, last)]
            action = write_curves(ball, ball.name, curves)
            made += [ball, action]
            assign_action(ball, action)
        scene.collection.children.link(collection)
        balls = list(collection.objects)
        add_stimuli(scene, balls)
        undo.pop_all()
    scene.frame_end = max(scene.frame_end, ceil(clock.frame_of_key(last - _KEY_SPACING)))
    for warning in file.warnings:
        notices.tell(warning)
    return balls


def _sphere(name: str, radius: float) -> Mesh:
    mesh, shape = bpy.data.meshes.new(name), bmesh.new()
    bmesh.ops.create_uvsphere(shape, u_segments=24, v_segments=12, radius=radius)
    shape.to_mesh(mesh)
    shape.free()
    mesh.shade_smooth()
    return mesh


def _add_ball(collection: Collection, mesh: Mesh, track: Track, unit: float) -> Object:
    ball = bpy.data.objects.new(" ".join(track.name.split()), mesh)
    ball.location = track.position[0] / unit
    collection.objects.link(ball)
    return ball


def _path_curves(frames: Floats, position: Floats) -> Sequence[Curve]:
    _, kept = np.unique(np.round(frames / (2 * _KEY_SPACING)), return_index=True)
    kept = kept[np.diff(frames[kept], prepend=-np.inf) >= _KEY_SPACING]
    return [Curve("location", axis, frames[kept], position[kept, axis], group="Object Transforms") for axis in range(3)]


def _presence_curves(frames: Floats, first: float, last: float) -> Sequence[Curve]:
    """Hide a ball while the recording runs without it, or agents would watch it hang in the air."""
    begin, end = np.round(frames[0]), np.round(frames[-1])
    keys = [(begin, False)]
    if frames[0] > first + _SAME_TIME:
        keys.insert(0, (begin - 1, True))
    if frames[-1] < last - _SAME_TIME:
        keys.append((end + 1, True))
    at, hidden = np.array(keys).T
    values = {"hide_render": hidden, "hide_viewport": hidden, "ava_stimulus.visible": 1 - hidden}
    return [Curve(path, 0, at, value, "CONSTANT") for path, value in values.items() if len(keys) > 1]
