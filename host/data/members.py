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
    """Also those of its background scenes, except a ball that such a scene's own agents take over."""
    behind: list[Any] = [obj for one in background_scenes(scene) for obj in filter(is_stimulus, one.objects)]
    stimuli = {*filter(is_stimulus, scene.objects), *(obj for obj in behind if not obj.ava_stimulus.take_over)}
    return sorted(stimuli, key=lambda obj: obj.name_full)


def background_scenes(scene: Scene) -> list[Scene]:
    """Its background scene, that one's, and so on."""
    background = scene.background_set
    return [background, *background_scenes(background)] if background else []


def objects_shown(scene: Scene) -> list[Object]:
    """Its own, and those of its background scenes."""
    return [obj for one in (scene, *background_scenes(scene)) for obj in one.objects]
