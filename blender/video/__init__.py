"""Renders a scene, with its overlays, to a video or an image sequence."""

from .footage import match_camera
from .options import VideoOptions
from .render import render_video

__all__ = ["VideoOptions", "match_camera", "render_video"]
