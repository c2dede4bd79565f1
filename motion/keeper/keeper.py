"""The goalkeeper as a behaviour."""

from ...basics.arrays import Floats, Ints
from ..behaviour import Behaviour, Intent, Knowledge
from ..skeleton import Body, Pose
from .settings import Goals, KeeperSettings


class Keeper:
    activities: tuple[str, ...] = ("ready",)

    def __init__(self, agents: int) -> None:
        self.intent = Intent.idle(agents)

    def step(self, tick: int, base: Pose, knowledge: Knowledge) -> Pose:
        return base.copy()


def make_keeper(body: Body, settings: KeeperSettings, keys: Ints, goals: Goals, cues: Floats) -> Behaviour:
    """Goalkeepers of any mix of kinds, with the noise keys `keys` (A,).

    `cues` (A, K), padded with infinity, are the times at which a kick is visibly about to be struck. They stand for
    the kicker's run-up: they time the hop and the early guess, and say nothing about the shot.
    """
    return Keeper(len(keys))
