"""Goals and shots."""

from dataclasses import dataclass

from ...basics.arrays import Floats
from ...motion.keeper import Goals


@dataclass(frozen=True)
class Pitch:
    kept: Goals  # A row per agent: the goal that it keeps. Other agents' rows are ignored.
    cues: Floats  # (A, K) When each keeper can tell that a kick is coming; padded with inf.
