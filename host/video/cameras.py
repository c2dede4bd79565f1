"""Cameras that last only while a video renders: an agent's own view, and a stand-in for a scene that has none."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...basics.arrays import Floats
from ...basics.geometry import UP, frame_from, length, unit
from ...motion.body.skeleton import Joint
from ...motion.gaze.gaze import eye_of
from ..overlays.holder import marked
from ..session.session import Session
from .changes import Changes

# From a character's frame, which looks along y, to a camera's, which looks along -z.
_TO_CAMERA = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
_OWN_LENS, _OVERVIEW_LENS = 20.0, 35.0  # mm
# In the agent's own sizes: nearer than this is its own face.
_FACE = 0.13
_FARTHEST = 2000.0
# The overview looks from the agent's front left and a little above, in its own frame.
_OVERVIEW_FROM = unit(np.array([-1.0, 0.7, 0.45]))
_OVERVIEW_SAMPLES = 24


def has_camera(scene: Scene) -> bool:
    return scene.camera is not None or any(marker.camera for marker in scene.timeline_markers)


def use_own_view(changes: Changes, session: Session, agent: int) -> Object:
    return _add(changes, session, _OWN_LENS, _FACE * session.setup.body.size[agent])


def follow_eye(camera: Object, session: Session, agent: int, frame: float) -> None:
    eye = eye_of(session.take.pose_at(session.time_of(frame)))
    # People see the horizon level when they tilt their heads. The eye's own up only decides when it looks straight up.
    _, line, up = eye.rotation[agent].T
    _put(camera, eye.position[agent] / session.unit, frame_from(line, UP + 0.05 * up))


def use_overview(changes: Changes, session: Session, first: float, last: float) -> None:
    """Frame the agents, and what they attend to, over these frames."""
    take, stature = session.take, session.setup.body.stature[:, None]
    points = []
    for frame in np.linspace(first, last, _OVERVIEW_SAMPLES):
        time = session.time_of(frame)
        record = take.record_at(time)
        attended = take.stimuli_at(time)[record.focus[record.focus >= 0]]
        points += [record.eye + 0.3 * stature * UP, record.eye - stature * UP, attended]
    cloud = np.concatenate(points)
    centre = (cloud.min(axis=0) + cloud.max(axis=0)) / 2
    ahead = take.pose_at(0.0).rotation[0, Joint.HIPS, :, 1] * (1, 1, 0)
    facing = frame_from(ahead if length(ahead) > 0.1 else np.array([0.0, -1, 0]), UP)
    rotation = frame_from(-facing @ _OVERVIEW_FROM, UP)
    camera: Any = _add(changes, session, _OVERVIEW_LENS, 0.05 * stature.min())
    corner = camera.data.view_frame(scene=session.scene)[0]
    local = (cloud - centre) @ rotation
    setback = np.abs(local[:, ::2] / np.array(corner[:2]) * corner[2]).max(axis=1) - local[:, 1]
    _put(camera, (centre - rotation[:, 1] * 1.15 * setback.max()) / session.unit, rotation)


def _add(changes: Changes, session: Session, lens: float, nearest: float) -> Object:
    scene, data = session.scene, marked(bpy.data.cameras.new("AVA Camera"))
    changes.callback(bpy.data.cameras.remove, data)
    data.lens, data.clip_start, data.clip_end = lens, nearest / session.unit, _FARTHEST / session.unit
    camera = marked(bpy.data.objects.new("AVA Camera", data))
    changes.callback(bpy.data.objects.remove, camera)
    scene.collection.objects.link(camera)
    for marker in scene.timeline_markers:
        changes.set(marker, camera=None)
    changes.set(scene, camera=camera)
    return camera


def _put(camera: Object, position: Floats, rotation: Floats) -> None:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation @ _TO_CAMERA, position
    camera.matrix_world = Matrix(matrix.tolist())
