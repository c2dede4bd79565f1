"""Handing the parts of a character that are the user's over to its agent, and taking them back."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bpy.types import Scene

from ..basics.errors import AvaError
from . import agents, rig
from .data import edits
from .data.members import is_agent
from .rig.lifecycle import current_plan, unrig
from .rig.ownership import owned_in
from .rig.set_aside import bring_back, has_set_aside, set_aside
from .session import states


def hand_over(scene: Scene, agent: Any) -> None:
    """Set aside the keys, pose, drivers and constraints that make parts of it the user's."""
    _check(scene, agent)
    with _rigged_again(scene, agent):
        plan = current_plan(scene, agent)
        if not plan.drive.reasons:
            raise AvaError(f"You have keyed, posed or constrained no part that '{agent.name}' could move by itself.")
        unrig(scene, [agent])
        set_aside(agent, plan.fit, owned_in(agent, plan.fit))


def take_back(scene: Scene, agent: Any) -> None:
    _check(scene, agent)
    if not has_set_aside(agent):
        raise AvaError(f"Nothing of '{agent.name}' has been handed over, so there is nothing to take back.")
    with _rigged_again(scene, agent):
        unrig(scene, [agent])
        bring_back(agent)


def _check(scene: Scene, agent: Any) -> None:
    agents.check_editable(scene, [agent], "an agent")
    if not is_agent(agent):
        raise AvaError(f"'{agent.name}' is not an agent. Use Make Agent on it first.")
    if rig.is_baked(agent):
        raise AvaError(f"'{agent.name}' is baked, and its bake lies over your animation. Click Go Live first.")


@contextmanager
def _rigged_again(scene: Scene, agent: Any) -> Iterator[None]:
    states.drop(scene)
    try:
        with edits.ignored():
            rig.repair(scene, [agent])
            yield
            rig.repair(scene, [agent])
    finally:
        edits.outdate()
