"""Blender's cameras and viewports as views."""

from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...presentation.overlays.shapes import POINTS
from ...presentation.overlays.triangles import View


def camera_view(scene: Scene, camera: Any) -> View:
    """`camera` should be evaluated."""
    top_right, _, bottom_left, _ = camera.data.view_frame(scene=scene)
    perspective = camera.data.type != "ORTHO"
    depth = -top_right.z if perspective else 1.0
    centre, extent = (top_right.xy + bottom_left.xy) / (2 * depth), (top_right.xy - bottom_left.xy) / depth
    position, rotation, _ = camera.matrix_world.decompose()
    position, rotation, centre, extent = map(np.array, (position, rotation.to_matrix(), centre, extent))
    return View(position, rotation, centre, extent, camera.data.clip_start, perspective)


def view_at(scene: Scene, key: float) -> View | None:
    """Through the camera that the timeline cuts to by that key frame, standing where it does now."""
    cuts = sorted((one for one in scene.timeline_markers if one.camera), key=lambda one: one.frame)
    camera = ([one for one in cuts if one.frame <= key] or cuts[:1])[-1].camera if cuts else scene.camera
    return camera_view(scene, camera) if camera and camera.type == "CAMERA" else None


def camera_in(context: Any) -> Object | None:
    """The camera through which this viewport looks, evaluated."""
    space = context.space_data
    camera = space.camera if space.use_local_camera else context.scene.camera
    if context.region_data.view_perspective != "CAMERA" or camera is None or camera.type != "CAMERA":
        return None
    return camera.evaluated_get(context.view_layer.depsgraph)


def free_view(context: Any) -> View:
    """A viewport that looks through no camera. A point is then one pixel of the interface, whatever the area's size."""
    space, region = context.space_data, context.region_data
    placed, width = np.array(region.view_matrix.inverted()), 2 / region.window_matrix[0][0]
    extent = np.full(2, width / context.region.width * POINTS * context.preferences.system.ui_scale)
    # An orthographic viewport sees behind itself too, so its eye is put back among the nearest things that it shows.
    setback = 0.0 if region.is_perspective else min(space.clip_end / 2, 10 * width)
    position = placed[:3, 3] + placed[:3, 2] * setback
    return View(position, placed[:3, :3], np.zeros(2), extent, space.clip_start, region.is_perspective)
