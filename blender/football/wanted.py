"""Whether a shot still ends as the animator wanted."""

from collections.abc import Iterable
from typing import Any

from .results import outcome_in

# The results that each wanted outcome has. Only a search tells a near miss and a wrong-way dive from any other goal.
_RESULTS = {
    **{name: (name,) for name in ("catch", "parry", "goal")},
    **dict.fromkeys(("near_miss", "wrong_way"), ("goal",)),
    "save": ("catch", "parry"),
}


def warning_for(shot: Any, outcome: str | None) -> str | None:
    """Why the shot needs Find again. `outcome` is how it ends in the present take, if that has played it."""
    settings = shot.ava_shot
    if not settings.is_property_set("wanted"):
        return None
    name = settings.wanted.replace("_", " ") + " dive" * (settings.wanted == "wrong_way")
    baked, results = outcome_in(settings.baked_result), _RESULTS[settings.wanted]
    if outcome not in (None, *results):
        if baked in results:
            return f"The bake plays as it was, but a new one would not end in a {name}. Click Find."
        return f"It does not end in the {name} that is wanted. Click Find."
    if baked not in ("", *results):
        return f"The bake does not end in the {name} that is wanted. Bake again once Find has found one."
    if settings.in_doubt and outcome != settings.wanted:
        return f"Its {name} was found with an earlier keeper, so a new take may end otherwise. Click Find."
    return None


def confirm(results: Iterable[Any]) -> None:
    """A shot that a new bake has played is no longer in doubt, if its result alone tells whether it is as wanted."""
    for result in results:
        settings = result.shot.ava_shot
        if settings.in_doubt and settings.wanted in _RESULTS[settings.wanted] and not result.shot.library:
            settings.in_doubt = False
