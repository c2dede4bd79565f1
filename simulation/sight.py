"""Whether places are in an agent's view, for what is no stimulus: walls, doors and passers-by."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, select
from ..basics.geometry import to_spherical, unrotate
from ..perception.senses.sensor import Sensor
from ..perception.senses.settings import VisionSettings
from ..perception.senses.truth import Blocked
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
        settings, start = select(self.settings, agents), self.eye.position[agents]
        azimuth, elevation, distance = to_spherical(unrotate(self.eye.rotation[agents], points - start))
        seen = in_field(settings, azimuth[:, None], elevation[:, None])[:, 0]
        seen &= distance < settings.vision_range * self.range_share[agents]
        if stimulus is not None:
            seen &= (stimulus < 0) | self.known[agents, stimulus]
        seen[seen] = ~self.blocked(start[seen], points[seen], agents[seen], np.full(seen.sum(), _NO_TARGET))
        return seen
