"""Goals, shots and the balls that the simulation flies, as Blender data.

This offers what a session needs. `editing` and `outcomes` build on sessions, and so are imported by name.
"""

from ..props.carriers import is_generated
from ..props.driver import BallDriver, bring_back, go_live, hand_over, release
from .goals import ensure_goal, is_see_through, remove_goal_of
from .kickers import kicks_of
from .pitch import pitch_of, takes_over
from .properties import register, unregister

__all__ = [
    "BallDriver",
    "bring_back",
    "ensure_goal",
    "go_live",
    "hand_over",
    "is_generated",
    "is_see_through",
    "kicks_of",
    "pitch_of",
    "register",
    "release",
    "remove_goal_of",
    "takes_over",
    "unregister",
]
