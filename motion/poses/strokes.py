"""The strokes of a hand that talks. Each goes from where it was made ready, away from the body."""

from typing import NamedTuple

from ...basics.arrays import Floats
from .key_pose import hand


class Stroke(NamedTuple):
    ready: Floats
    apex: Floats
    flat: float  # How flat the fingers are at the apex. They are loose before.
    pointing: float
    elbow_out: float
    both_chance: float  # That both hands make it.


_CHOP = Stroke(
    hand(wrist=(0.04, 0.37, -0.53), fingers=(-0.25, 0.75, 0.65), palm=(-0.95, -0.25, 0.0)),
    hand(wrist=(0.06, 0.63, -0.45), fingers=(-0.1, 1.0, 0.25), palm=(-0.9, 0.0, 0.4)),
    flat=0.7,
    pointing=0.0,
    elbow_out=0.05,
    both_chance=0.25,
)
_OFFER = Stroke(
    hand(wrist=(0.02, 0.38, -0.61), fingers=(-0.45, 0.85, 0.25), palm=(-0.8, -0.45, 0.3)),
    hand(wrist=(0.19, 0.59, -0.5), fingers=(0.35, 0.95, 0.1), palm=(-0.4, 0.1, 0.9)),
    flat=0.45,
    pointing=0.0,
    elbow_out=-0.1,
    both_chance=0.25,
)
_SPREAD = Stroke(
    hand(wrist=(0.08, 0.38, -0.61), fingers=(-0.3, 0.9, 0.25), palm=(-0.85, -0.35, 0.3)),
    hand(wrist=(0.32, 0.5, -0.49), fingers=(0.7, 0.7, 0.15), palm=(-0.45, 0.3, 0.85)),
    flat=0.6,
    pointing=0.0,
    elbow_out=-0.15,
    both_chance=0.8,
)
_PRESS = Stroke(
    hand(wrist=(0.06, 0.37, -0.57), fingers=(-0.3, 0.9, 0.3), palm=(-0.7, 0.0, -0.7)),
    hand(wrist=(0.14, 0.62, -0.48), fingers=(0.0, 0.85, 0.5), palm=(-0.3, 0.5, -0.8)),
    flat=0.8,
    pointing=0.0,
    elbow_out=0.2,
    both_chance=0.35,
)
_INSIST = Stroke(
    hand(wrist=(0.02, 0.38, -0.53), fingers=(-0.2, 0.6, 0.8), palm=(-0.95, -0.2, -0.1)),
    hand(wrist=(0.02, 0.61, -0.38), fingers=(-0.1, 0.85, 0.5), palm=(-0.95, 0.0, -0.2)),
    flat=0.0,
    pointing=0.75,
    elbow_out=0.05,
    both_chance=0.0,
)
STROKES = (_CHOP, _OFFER, _SPREAD, _PRESS, _INSIST)
USUAL_SHARES = (1.0, 1.2, 0.7, 0.5, 0.4)
USUAL_READY_WRIST = (0.05, 0.38, -0.58)
# From a hand that lies on a lap or a table to one that is ready.
ABOVE_SUPPORT = (0.0, 0.02, 0.17)
