"""Goals, shots and the balls that the simulation flies, as Blender data."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from bpy.types import Depsgraph, Object, Scene

from ...simulation.ball.pitch import Pitch
from ...simulation.take import Take


def register() -> None:
    pass


def unregister() -> None:
    pass


def ensure_goal(scene: Scene, keeper: Object) -> None:
    pass


def remove_goal_of(scene: Scene, keeper: Object) -> None:
    pass


def pitch_of(scene: Scene, agents: Sequence[Object], stimuli: Sequence[Object]) -> Pitch | None:
    return None


def is_see_through(obj: Object) -> bool:
    return False


def go_live(scene: Scene) -> None:
    pass


def release(scene: Scene) -> None:
    pass


class BallDriver:
    def __init__(self, scene: Scene, stimuli: Sequence[Object]) -> None:
        self.driven: set[int] = set()

    def suspended(self) -> AbstractContextManager[None]:
        return nullcontext()

    def live(self) -> AbstractContextManager[None]:
        return nullcontext()

    def show(self, take: Take, time: float) -> None:
        pass

    def sample(self, frame: int, depsgraph: Depsgraph) -> None:
        pass

    def commit(self) -> None:
        pass
