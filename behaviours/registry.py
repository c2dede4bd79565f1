"""From an agent's settings to its policy."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from .catch import Catcher
from .policy import Group, Policy
from .registered import Registered
from .wander import Wander
from .watch import Watch

# By behaviour, or by a behaviour and the variant of it that has a policy of its own.
Policies: TypeAlias = Mapping[str | tuple[str, str], Callable[[Group], Policy]]

_BUILT_IN: Policies = {"look": Watch, "reach": Catcher, "walk": Wander}


def policy_for(behaviour: str, variant: str, custom_behaviour: str, group: Group, of_game: Policies) -> Policy:
    """A game brings policies of its own."""
    if custom_behaviour:
        return Registered(group, custom_behaviour)
    policies = {**_BUILT_IN, **of_game}
    return policies.get((behaviour, variant), policies[behaviour])(group)
