"""Where a real shot is staged: its goal, its ground, the light and a camera."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Scene
from mathutils import Vector

from ....basics.arrays import Floats
from ....basics.geometry import UP, length, unit
from ...data.units import metres_per_unit
from ...stock.stage import add_camera
from .. import goals
from ..objects import placement
from ..properties import goals_in, shots_in
from .ground import add_ground, add_match_day
from .kits import Kits

# Where the origin is taken, a new goal stands this far to the side of the last.
_PITCH_SPACING_METRES = 135.0
# Round a goal at the origin: a thing that lies within it, and is this tall, would be in the way.
_PENALTY_AREA_METRES = np.array([(-20.0, -17.0), (20.0, 3.0)])
_OBSTACLE_HEIGHT_METRES = 0.3
_LENS_MILLIMETRES = 35.0
# By the radius of the play: how far the camera is from its middle, and how high.
_CAMERA_BACK_RADII = 2.7
_CAMERA_HEIGHT_RADII = 0.75
_LEAST_RADIUS_METRES = 7.0
_FURTHEST_ASIDE_METRES = 36.0  # Any further, it would be among the spectators.
_GOAL_MOUTH = np.array([(-4.0, 0.0, 0.0), (4.0, 0.0, 0.0)])


class Venue:
    """The scene's own goal, unless it has shots already. A new one comes with a ground."""

    def __init__(self, scene: Scene, kits: Kits) -> None:
        self._scene, self._unit, existing = scene, metres_per_unit(scene), goals_in(scene)
        if not existing or shots_in(scene):
            last = max((goal.location.x for goal in existing), default=0.0)
            is_taken = bool(existing) or any(map(self._is_in_the_way, scene.objects))
            existing = [goals.add_goal(scene, (last + is_taken * _PITCH_SPACING_METRES / self._unit, 0, 0))]
            add_ground(scene, kits, placement(existing[0]))
            for part in (existing[0], *existing[0].children):
                # Workbench is slow to draw a net's.
                part.display.show_shadows = False
        frames = goals.measure_goals(scene, existing[:1])
        self._centre, self.facing = frames.centre[0], frames.facing[0]

    def in_metres(self, place: Floats) -> Floats:
        """From the goal's frame."""
        return self._centre + self.facing @ place

    def in_scene(self, place: Floats) -> list[float]:
        return list(map(float, self.in_metres(place) / self._unit))

    def light(self) -> None:
        """Unless the scene has a sun. Its world stays in the file."""
        scene = self._scene
        lights: list[Any] = [obj.data for obj in scene.objects if obj.type == "LIGHT"]
        if not any(light.type == "SUN" for light in lights):
            if scene.world and not scene.world.library:
                scene.world.use_fake_user = True
            add_match_day(scene)

    def film(self, places: Sequence[Floats]) -> None:
        """From behind the play, with those places and the goal in view."""
        scene, points = self._scene, np.vstack([*places, _GOAL_MOUTH]) * (1 - UP)
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        radius = max(float(length(points - middle).max()), _LEAST_RADIUS_METRES)
        back = unit(unit(places[-1] * (1 - UP)) + np.array([0.0, 1.0, 0.0]))
        eye = middle + radius * (_CAMERA_BACK_RADII * back + _CAMERA_HEIGHT_RADII * UP)
        eye[0] = np.clip(eye[0], -_FURTHEST_ASIDE_METRES, _FURTHEST_ASIDE_METRES)
        render, had_camera = scene.render, scene.camera is not None
        size = render.resolution_x, render.resolution_y, render.resolution_percentage
        camera: Any = add_camera(scene, self.in_scene(eye), self.in_scene(middle + UP), _LENS_MILLIMETRES)
        camera.data.clip_end /= self._unit
        if had_camera:
            render.resolution_x, render.resolution_y, render.resolution_percentage = size

    def _is_in_the_way(self, obj: Any) -> bool:
        """As the cube of a new file is."""
        if obj.type != "MESH" or obj.parent or obj.find_armature():
            return False
        corners = np.array([placement(obj) @ Vector(corner) for corner in obj.bound_box]) * self._unit
        low, high = _PENALTY_AREA_METRES
        return bool(
            ((corners[:, :2] > low) & (corners[:, :2] < high)).all() and corners[:, 2].max() > _OBSTACLE_HEIGHT_METRES
        )
