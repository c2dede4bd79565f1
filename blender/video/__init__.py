"""Renders a scene, with its overlays, to a video or an image sequence."""

from .options import VideoOptions
from .render import render_video

__all__ = ["VideoOptions", "render_video"]
