"""From the name of a behaviour to its policy."""

from collections.abc import Callable

from .catch import Catch
from .keep_goal.keeper import KeepGoal
from .policy import Group, Policy
from .registered import Registered
from .wander import Wander
from .watch import Watch

_BUILT_IN: dict[str, Callable[[Group], Policy]] = {"look": Watch, "reach": Catch, "keep": KeepGoal, "walk": Wander}


def policy_for(behaviour: str, custom_behaviour: str, group: Group) -> Policy:
    """From an agent's two settings."""
    return Registered(group, custom_behaviour) if custom_behaviour else _BUILT_IN[behaviour](group)
