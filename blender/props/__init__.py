"""Loose props as Blender data: the layer by which we move each, live and as keys."""

from .carriers import is_generated
from .driver import BallDriver, bring_back, go_live, hand_over, release

__all__ = ["BallDriver", "bring_back", "go_live", "hand_over", "is_generated", "release"]
