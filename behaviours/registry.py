"""From the name of a behaviour to its policy."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from .catch import Catch
from .policy import Group, Policy
from .registered import Registered
from .wander import Wander
from .watch import Watch

Policies: TypeAlias = Mapping[str, Callable[[Group], Policy]]

_BUILT_IN: Policies = {"look": Watch, "reach": Catch, "walk": Wander}


def policy_for(behaviour: str, custom_behaviour: str, group: Group, of_game: Policies) -> Policy:
    """From an agent's two settings. A game brings policies of its own."""
    return Registered(group, custom_behaviour) if custom_behaviour else {**_BUILT_IN, **of_game}[behaviour](group)
