"""Cameras that last only while a video renders: an agent's own view, and a stand-in for a scene that has none."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...basics.arrays import Floats
from ...basics.geometry import UP, frame_from, length, unit
from ...presentation.overlays.framing import stand_for
from ...presentation.replay.footage import Footage
from ..data.marks import marked
from ..overlays.artist import Artist
from ..overlays.views import camera_view
from .changes import Changes

# From a character's frame, which looks along y, to a camera's, which looks along -z.
_TO_CAMERA = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
_OWN_LENS_MILLIMETRES = 20.0
_OVERVIEW_LENS_MILLIMETRES = 35.0
# In the agent's own sizes: nearer than this is its own face.
FACE = 0.13
_CLIP_END_METRES = 2000.0
# The overview looks from the agent's front left and a little above, in its own frame.
_OVERVIEW_FROM = unit(np.array([-1.0, 0.7, 0.45]))
_OVERVIEW_SAMPLES = 24
_OVERVIEW_FILL_SHARE = 0.85


def has_camera(scene: Scene) -> bool:
    return scene.camera is not None or any(marker.camera for marker in scene.timeline_markers)


def use_own_view(changes: Changes, scene: Scene, artist: Artist, agent: int) -> Callable[[float], None]:
    """Returns a function that puts the camera in the agent's eye at a key frame."""
    latest, identity = artist.pieces[agent][-1].footage, artist.identities[agent]
    nearest = FACE * latest.facts.size[latest.row_of(identity)]
    camera = _stand_in(changes, scene, new_camera(_OWN_LENS_MILLIMETRES, nearest, latest.unit))

    def follow(key: float) -> None:
        footage = artist.footage_at(agent, key) or latest
        put(camera, *eye_at(footage, footage.row_of(identity), footage.time_of(key)))

    return follow


def eye_at(footage: Footage, agent: int, time: float) -> tuple[Floats, Floats]:
    """Its position, in Blender units, and its rotation."""
    record = footage.take.record_at(time)
    # People see the horizon level when they tilt their heads. The eye's own up only decides when it looks straight up.
    _, line, up = record.eye_rotation[agent].T
    return record.eye[agent] / footage.unit, frame_from(line, UP + 0.05 * up)


def use_overview(changes: Changes, scene: Scene, footage: Footage, first: float, last: float) -> None:
    """Frame the agents, and what they attend to, over these key frames."""
    take, stature = footage.take, footage.facts.stature[:, None]
    points = []
    for key in np.linspace(first, last, _OVERVIEW_SAMPLES):
        record = take.record_at(footage.time_of(key))
        attended = take.stimuli_at(footage.time_of(key))[record.focus[record.focus >= 0]]
        points += [record.eye + 0.3 * stature * UP, record.eye - stature * UP, attended]
    ahead = take.record_at(0.0).eye_rotation[0, :, 1] * (1, 1, 0)
    facing = frame_from(ahead if length(ahead) > 0.1 else np.array([0.0, -1, 0]), UP)
    rotation = frame_from(-facing @ _OVERVIEW_FROM, UP)
    camera = _stand_in(changes, scene, new_camera(_OVERVIEW_LENS_MILLIMETRES, 0.05 * stature.min(), footage.unit))
    edge = _OVERVIEW_FILL_SHARE * camera_view(scene, camera).extent / 2
    put(camera, stand_for(np.concatenate(points), rotation, np.array([-edge, edge])) / footage.unit, rotation)


def new_camera(lens: float, nearest: float, metres_per_unit: float) -> Any:
    data = marked(bpy.data.cameras.new("AVA Camera"))
    data.lens, data.clip_start, data.clip_end = lens, nearest / metres_per_unit, _CLIP_END_METRES / metres_per_unit
    return marked(bpy.data.objects.new("AVA Camera", data))


def _stand_in(changes: Changes, scene: Scene, camera: Any) -> Any:
    changes.callback(bpy.data.batch_remove, [camera, camera.data])
    scene.collection.objects.link(camera)
    for marker in scene.timeline_markers:
        changes.set(marker, camera=None)
    changes.set(scene, camera=camera)
    return camera


def put(camera: Object, position: Floats, rotation: Floats) -> None:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation @ _TO_CAMERA, position
    camera.matrix_world = Matrix(matrix.tolist())
