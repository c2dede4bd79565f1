"""Blender's cameras and viewports as views."""

from typing import Any

import numpy as np
from bpy.types import Scene

from ...overlays.triangles import View


def camera_view(scene: Scene, camera: Any) -> View:
    """`camera` should be evaluated."""
    corners = np.array(camera.data.view_frame(scene=scene))
    perspective = camera.data.type != "ORTHO"
    picture = corners[:, :2] / (-corners[:, 2:] if perspective else 1.0)
    position, rotation, _ = camera.matrix_world.decompose()
    centre, extent = picture.mean(axis=0), np.ptp(picture, axis=0)
    return View(np.array(position), np.array(rotation.to_matrix()), centre, extent, camera.data.clip_start, perspective)


def viewport_view(context: Any) -> View:
    """Looking through a camera, overlays are sized and placed as in its render."""
    space, region = context.space_data, context.region_data
    camera = space.camera if space.use_local_camera else context.scene.camera
    if region.view_perspective == "CAMERA" and camera is not None and camera.type == "CAMERA":
        return camera_view(context.scene, camera.evaluated_get(context.view_layer.depsgraph))
    placed, window = np.array(region.view_matrix.inverted()), np.array(region.window_matrix)
    position, extent = placed[:3, 3], 2 / window.diagonal()[:2]
    if region.is_perspective:
        return View(position, placed[:3, :3], np.zeros(2), extent, space.clip_start, True)
    # An orthographic viewport sees behind itself too, so its eye is put back among the nearest things that it shows.
    setback = min(space.clip_end / 2, 10 * extent.max())
    return View(position + placed[:3, 2] * setback, placed[:3, :3], np.zeros(2), extent, space.clip_start, False)
