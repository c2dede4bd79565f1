"""Whether places are in an agent's view, for what is no stimulus: walls, doors and passers-by."""

from dataclasses import dataclass

import cython
import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..perception.senses.sensor import Sensor
from ..perception.senses.settings import VisionSettings
from ..perception.senses.truth import Blocked

if not cython.compiled:
    from ..basics.vectors import bool_at, float_at, int_at, put, vec_at
    from ..perception.senses.sensor import in_frame_of
    from ..perception.senses.vision import in_field

_NO_TARGET = -2  # Neither a stimulus, nor the mark of what belongs to none.


@dataclass(frozen=True)
class Sight:
    """At one moment. It holds the scene, so nothing may keep it."""

    settings: VisionSettings
    eye: Sensor
    range_share: Floats  # (A,) See `Tuning`.
    blocked: Blocked
    known: Bools  # (A, S) The stimuli that its senses have let through.

    @property
    def delay(self) -> Floats:
        return self.settings.vision_delay

    def sees(self, agents: Ints, points: Floats, stimulus: Ints | None = None) -> Bools:
        """(n,) A point that is a part of a `stimulus` is seen only if that is known, so that its filters hold."""
        seen = np.zeros(len(agents), bool)
        for row in range(len(agents)):
            agent = int_at(agents, row)
            if stimulus is None or int_at(stimulus, row) < 0 or bool_at(self.known, agent, int_at(stimulus, row)):
                local = in_frame_of(self.eye, agent, vec_at(points, row))
                reach = float_at(self.settings.vision_range, agent) * float_at(self.range_share, agent)
                put(local.length() < reach and in_field(self.settings, agent, local, 0.0), seen, row)
        (rows,) = seen.nonzero()
        if len(rows):
            viewers = agents[rows]
            seen[rows] = ~self.blocked(
                self.eye.position[viewers], points[rows], viewers, np.full(len(rows), _NO_TARGET)
            )
        return seen


def facing(settings: VisionSettings, eye: Sensor, agents: Ints, points: Floats) -> Bools:
    """(n,) Whether each point (n, 3) is in its agent's field of view, however far or hidden."""
    faced = np.empty(len(agents), bool)
    for row in range(len(agents)):
        agent = int_at(agents, row)
        put(in_field(settings, agent, in_frame_of(eye, agent, vec_at(points, row)), 0.0), faced, row)
    return faced
