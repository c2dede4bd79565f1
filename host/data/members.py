"""Which objects take part. Reading a pointer property creates it, so every question here looks before it reads."""

from typing import Any

from bpy.types import Object, Scene

from ...behaviours.traits import Traits, traits_of


def stored(owner: Any, group: str) -> Any:
    """The property group of that name, or None if `owner` has never had one."""
    return getattr(owner, group) if owner.is_property_set(group) else None


def is_agent(obj: Object | None) -> bool:
    settings = obj and stored(obj, "ava")
    return bool(settings and settings.is_agent)


def traits_of_agent(agent: Any) -> Traits:
    return traits_of(agent.ava.behaviour, agent.ava.custom_behaviour)


def is_stimulus(obj: Object | None) -> bool:
    settings = obj and stored(obj, "ava_stimulus")
    return bool(settings and settings.is_stimulus)


def is_marked_see_through(obj: Object) -> bool:
    settings = stored(obj, "ava_stimulus")
    return bool(settings and settings.see_through)


def agents_in(scene: Scene) -> list[Object]:
    return sorted(filter(is_agent, scene.objects), key=lambda obj: obj.name_full)


def stimuli_in(scene: Scene) -> list[Object]:
    return sorted(filter(is_stimulus, scene.objects), key=lambda obj: obj.name_full)
