"""Points that can be found in a picture of a pitch, which lies toward -Y. Metres from the middle of the goal line."""

import math

from .goal_frame import GOAL_HEIGHT, GOAL_WIDTH
from .pitch import PENALTY_DISTANCE

PITCH_LENGTH = 105.0
PITCH_WIDTH = 68.0
# The goal area and the penalty area reach this far from the posts and from the goal line.
GOAL_AREA = 5.5
PENALTY_AREA = 16.5
CIRCLE_RADIUS = 9.15

_POST = GOAL_WIDTH / 2
# Those on the right of a player who faces the goal. Each has a twin on the left.
# The Laws fix them all, as they do not the corner flags. A post is marked on its inside, and under the bar.
_PAIRED = {
    "post, foot": (_POST, 0.0, 0.0),
    "post, top": (_POST, 0.0, GOAL_HEIGHT),
    "goal area, on the goal line": (_POST + GOAL_AREA, 0.0, 0.0),
    "goal area, corner": (_POST + GOAL_AREA, -GOAL_AREA, 0.0),
    "penalty area, on the goal line": (_POST + PENALTY_AREA, 0.0, 0.0),
    "penalty area, corner": (_POST + PENALTY_AREA, -PENALTY_AREA, 0.0),
    "end of the arc": (math.sqrt(CIRCLE_RADIUS**2 - (PENALTY_AREA - PENALTY_DISTANCE) ** 2), -PENALTY_AREA, 0.0),
}
LANDMARKS = {
    f"{side} {name}": (sign * x, y, z)
    for name, (x, y, z) in _PAIRED.items()
    for side, sign in (("Left", -1), ("Right", 1))
} | {"Penalty spot": (0.0, -PENALTY_DISTANCE, 0.0)}
