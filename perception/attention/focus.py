"""What the mind hands to the body: its belief about the one object that it attends to."""

from dataclasses import dataclass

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
