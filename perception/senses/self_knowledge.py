"""What an agent knows without looking: the state of its own body, its mood and its task."""

from dataclasses import dataclass

from ...basics.arrays import Bools, Floats, Ints
from .sensor import Sensor


@dataclass(frozen=True)
class SelfKnowledge:
    eye: Sensor
    ground: Floats  # (A,) The height on which it stands.
    velocity: Floats  # (A, 3) Of its body, over the ground.
    facing: Floats  # (A, 3) Of its hips.
    liveliness: Floats  # (A,)
    alertness: Floats  # (A,)
    speaking: Bools  # (A,)
    task: Ints  # (A,) A stimulus that its task needs it to attend to, or -1.
    intercepting: Bools  # (A,) It is going for a thing, and so expects to be hit by it.
