"""Each beat for the body as the request that it is."""

from typing import Any

import numpy as np

from ...basics.arrays import Floats
from ...motion.requests.kinds import Manner
from ...motion.requests.tasks import Task
from ..scene.source import Marks
from .beats import Beat
from .marks import facing_of, target_of


def task_of(beat: Beat, marks: Marks | None, speed: float, load: Floats | None) -> Task:
    """`load` is the foot of what its agent holds."""
    if strike := beat.strike:
        return Task(
            beat.kind,
            np.array([strike.place]),
            np.full((1, 3), strike.radius),
            is_still=strike.is_at_rest,
            deadline=beat.time,
            manner=Manner.USUAL if strike.side > 0 else Manner.LEFT_FOOT,
            technique=strike.technique,
            launch=np.array([strike.velocity]),
        )
    clips = np.empty(1, object)
    clips[0] = beat.clip
    given: dict[str, Any] = {} if load is None else {"load": load[None]}
    if target := target_of(beat, marks):
        place, half_size = target.position[None], target.half_size[None]
        given.update(place=place, half_size=half_size, stimulus=target.stimulus, is_person=target.face > 0)
    if facing := facing_of(beat, marks):
        given.update(facing=facing.position[None])
    return Task(beat.kind, speed=speed, deadline=beat.time, clip=clips, **given)
