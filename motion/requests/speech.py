"""What a speaker knows of its own line."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats

# How long before an accent it is told of it.
NOTICE_SECONDS_RANGE = (0.6, 1.2)


@dataclass(frozen=True)
class Speech:
    """Each agent's own voice."""

    since: Floats  # (A,) Seconds since its turn began; negative when it has none.
    left: Floats  # (A,) Seconds until that ends, up to a few.
    stress: Floats  # (A,) From 0 to 1, how far the coming syllable stands out.
    mouth: Floats  # (A,) From 0 to 1, how far the present one opens the mouth.
    accent_at: Floats  # (A,) When the next main stress falls, or inf.
    accent: Floats  # (A,) From 0 to 1, how far that stands out.

    @classmethod
    def silent(cls, agents: int) -> "Speech":
        left, stress, mouth, accent = np.zeros((4, agents))
        return cls(np.full(agents, -1.0), left, stress, mouth, np.full(agents, np.inf), accent)


@dataclass(frozen=True)
class Delivery:
    """A line, and the manner in which it is spoken."""

    speech: Speech
    gestures: Floats  # (A,)
    alertness: Floats  # (A,)
