"""Which objects take part. Reading a pointer property creates it, so every question here looks before it reads."""

from typing import Any

from bpy.types import Object, Scene

from ...basics.noise import name_key
from ...behaviours.traits import Traits, traits_of
from ...files.formats import FORMATS
from ...simulation.direction.beats import BODY_KINDS
from .explainers import filmed_by


def stored(owner: Any, group: str) -> Any:
    """The property group of that name, or None if `owner` has never had one."""
    return getattr(owner, group) if owner.is_property_set(group) else None


def is_agent(obj: Object | None) -> bool:
    settings = obj and stored(obj, "ava")
    return bool(settings and settings.is_agent)


def traits_of_agent(agent: Any) -> Traits:
    return traits_of(agent.ava.behaviour, agent.ava.custom_behaviour, is_directed(agent))


def beats_of(agent: Any) -> Any:
    direction = stored(agent, "ava_direction")
    return direction.beats if direction else ()


def reactions_of(agent: Any) -> Any:
    direction = stored(agent, "ava_direction")
    return direction.reactions if direction else ()


def clips_of(agent: Any) -> Any:
    direction = stored(agent, "ava_direction")
    return direction.clips if direction else ()


def actions_of(agent: Any) -> list[Any]:
    """All that its body may play."""
    own = (one for one in clips_of(agent) if not one.source)
    return list(dict.fromkeys(one.action for one in (*reactions_of(agent), *beats_of(agent), *own) if one.action))


def stops_of(agent: Any) -> Any:
    direction = stored(agent, "ava_direction")
    return direction.stops if direction else ()


def is_in(scene: Scene, obj: Object | None) -> bool:
    return obj is not None and (scene in obj.users_scene or obj in objects_shown(scene))


def is_directed(agent: Any) -> bool:
    """Whether its beats, reactions, route or kicks, or another's give, may need its whole body."""
    direction = stored(agent, "ava_direction")
    return bool(direction and (direction.reactions or direction.stops or direction.kicks or direction.takes)) or any(
        beat.kind in BODY_KINDS for beat in beats_of(agent)
    )


def stamp(settings: Any, name: str) -> None:
    settings.format, settings.identity = FORMATS["blend"], name_key(name)


def mark_as_stimulus(obj: Any) -> None:
    stamp(obj.ava_stimulus, obj.name)
    obj.ava_stimulus.is_stimulus = True


def is_stimulus(obj: Object | None) -> bool:
    settings = obj and stored(obj, "ava_stimulus")
    return bool(settings and settings.is_stimulus)


def is_marked_see_through(obj: Object) -> bool:
    settings = stored(obj, "ava_stimulus")
    return bool(settings and settings.see_through)


def agents_in(scene: Scene) -> list[Object]:
    """An explainer's stage has none of its own: it only films those of the scene that it explains."""
    if filmed_by(scene):
        return []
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


def takes_over(stimulus: Any) -> bool:
    return stimulus.ava_stimulus.take_over and not is_agent(stimulus)
