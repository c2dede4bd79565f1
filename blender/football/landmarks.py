"""Landmarks of the pitch, marked on footage. Each is a tracking marker of Blender's, named after its landmark."""

from collections.abc import Sequence
from typing import Any

from mathutils import Vector

from ...basics.errors import AvaError
from ...football.landmarks import LANDMARKS
from ..data.units import metres_per_unit
from ..video.footage import match_camera
from .objects import placement
from .properties import goals_in


def marked_on(clip: Any) -> list[Any]:
    return [track for track in clip.tracking.tracks if track.name in LANDMARKS]


def mark(clip: Any, landmark: str, pixel: Sequence[float], frame: int) -> None:
    """In place of any earlier mark of it. `frame` is the scene's."""
    (width, height), tracks = clip.size, clip.tracking.tracks
    if not (0 <= pixel[0] <= width and 0 <= pixel[1] <= height):
        raise AvaError(f"That is outside the picture of {width}x{height}. Mark the landmark where it shows.")
    track = tracks.get(landmark) or tracks.new(name=landmark, frame=frame - clip.frame_start + 1)
    for marker in track.markers:
        marker.co = pixel[0] / width, 1 - pixel[1] / height


def match_to_marks(scene: Any, clip: Any, lens: float | None) -> tuple[Any, float]:
    """Round the scene's first goal, or the origin. The camera shows the footage behind the scene."""
    goals, tracks, (width, height) = goals_in(scene), marked_on(clip), clip.size
    points = [Vector(LANDMARKS[track.name]) / metres_per_unit(scene) for track in tracks]
    if goals:
        location, turn, _ = placement(goals[0]).decompose()
        points = [location + turn @ point for point in points]
    places = (track.markers.find_frame(scene.frame_current - clip.frame_start + 1, exact=False).co for track in tracks)
    pixels = [(across * width, (1 - up) * height) for across, up in places]
    names = [f"'{track.name}'" for track in tracks]
    camera, error = match_camera(scene, zip(points, pixels, strict=True), (width, height), lens, names)
    backdrop = camera.data.background_images.new()
    backdrop.source, backdrop.clip, backdrop.alpha, camera.data.show_background_images = "MOVIE_CLIP", clip, 0.6, True
    # Over the stock pitch, so that its lines can be held against the real ones.
    backdrop.display_depth = "FRONT"
    return camera, error
