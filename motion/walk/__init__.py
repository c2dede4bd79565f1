"""Walking among obstacles."""

from dataclasses import dataclass

from ...basics.arrays import Floats, Ints
from ...basics.settings import number
from ..behaviour import Intent, Knowledge
from ..skeleton import Body, Pose


@dataclass(frozen=True)
class WalkSettings:
    walk_speed: Floats = number(1.1, 0.1, 2, "m/s", "Its pace when nothing slows it, for an adult")


class Walk:
    activities: tuple[str, ...] = ("standing",)

    def __init__(self, body: Body, settings: WalkSettings, keys: Ints) -> None:
        self.intent = Intent.idle(len(keys))

    def step(self, tick: int, base: Pose, knowledge: Knowledge) -> Pose:
        return base.copy()
