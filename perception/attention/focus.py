"""What the mind hands to the body: its belief about the one object that it attends to."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Focus:
    """World space, with sensor delays compensated. Where `stimulus` is -1 the rest is finite but means nothing."""

    stimulus: Ints  # (A,)
    position: Floats  # (A, 3) Where it is believed to be now.
    velocity: Floats  # (A, 3)
    spread: Floats  # (A,) Standard deviation of the position.
    radius: Floats  # (A,)
    perceived: Floats  # (A, 3) Its last percept as it came: delayed, noisy and not extrapolated.
    age: Floats  # (A,) Seconds since that percept arrived.
    floor: Floats  # (A,) Height of its centre when it lies on the surface known to be under it.
    moving: Bools  # (A,)
    identified: Bools  # (A,)
    attention: Floats  # (A,) The attention factor, 1 to 10.
    heard_at: Floats  # (A,) When it was last heard to start a sound; -inf if never.
    felt_at: Floats  # (A,) When it was last felt; -inf if never.
    is_character: Bools  # (A,) Then its position is that of its face.
    lost: Bools  # (A,) It was seen once, and no sense has it now.

    @classmethod
    def unfilled(cls, stimulus: Ints, attention: Floats) -> Focus:
        count = len(stimulus)
        return cls(
            stimulus=stimulus,
            position=np.empty((count, 3)),
            velocity=np.empty((count, 3)),
            spread=np.empty(count),
            radius=np.empty(count),
            perceived=np.empty((count, 3)),
            age=np.empty(count),
            floor=np.empty(count),
            moving=np.empty(count, bool),
            identified=np.empty(count, bool),
            attention=attention,
            heard_at=np.empty(count),
            felt_at=np.empty(count),
            is_character=np.empty(count, bool),
            lost=np.empty(count, bool),
        )
