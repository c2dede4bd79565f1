"""The world as it really is, which only the senses may read. A counts agents and S stimuli."""

from dataclasses import dataclass
from typing import Protocol

from ...basics.arrays import Bools, Floats, Ints


class Blocked(Protocol):
    def __call__(self, start: Floats, end: Floats, viewer: Ints, target: Ints) -> Bools:
        """Which of the segments (n, 3) meet something other than their own viewer (agent) and target (stimulus)."""


@dataclass(frozen=True)
class Truth:
    position: Floats  # (A, S, 3)
    axes: Floats  # (A, S, 3, 3) Columns run from the centre to the faces of the object's own bounding box.
    radius: Floats  # (A, S) The longest of those.
    exists: Bools  # (A, S) False also for an agent's own body.
    visible: Bools  # (A, S) Could be seen, were nothing in the way.
    loudness: Floats  # (A, S) Decibels at 1 m; -inf when silent.
    blocked: Blocked
    held: Ints  # (A, 2) The stimulus in each hand, or -1.
    look: Floats | None  # (S, 3) The way in which each character stares at something; otherwise zero.


@dataclass(frozen=True)
class Touches:
    """Contacts between stimuli and bodies during one tick; one row for the first of each pair."""

    agent: Ints  # (n,)
    stimulus: Ints  # (n,)
    part: Ints  # (n,) Index into the body's parts.
    time: Floats  # (n,)
    point: Floats  # (n, 3) On the body's surface.
    normal: Floats  # (n, 3) Out of the body.
    centre: Floats  # (n, 3) Of the stimulus, at that time.
    velocity: Floats  # (n, 3) Of the body at that point.
