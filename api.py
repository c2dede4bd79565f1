"""What the operators do, for scripts: with explicit objects, and no need of a selection or a window.

Bad input raises `AvaError`, whose message gives the cause and the remedy, and changes nothing. Where a function takes
`objects`, one object will do too. `scene` defaults to the context's, or to the one that holds the objects.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

import bpy
from bpy.types import Object, Scene

from .basics.errors import AvaError
from .basics.progress import Report, finish
from .host import agents as _agents
from .host import bake as _bake
from .host import handlers as _handlers
from .host import members as _members
from .host import profiles as _profiles
from .host import reports as _reports
from .host.reports import SceneEvent
from .perception.senses.filters import Candidates, register_filter
from .simulation import presets as _presets

__all__ = [
    "AvaError",
    "Candidates",
    "SceneEvent",
    "add_markers",
    "add_stimulus",
    "bake",
    "events",
    "export_take",
    "go_live",
    "last_error",
    "make_agent",
    "register_filter",
    "remove_agent",
    "remove_stimulus",
    "save_preset",
    "set_see_through",
]

Objects: TypeAlias = Object | Iterable[Object]


def make_agent(objects: Objects, preset: str | Path = "observer", *, scene: Scene | None = None) -> None:
    """Make agents of armatures, or observers of other objects. `preset` is a shipped name or a TOML file's path."""
    _agents.make_agents(*_located(objects, scene), preset)


def remove_agent(objects: Objects, *, scene: Scene | None = None) -> None:
    """Take back all that was added for these agents, their bakes too."""
    _agents.remove_agents(*_located(objects, scene))


def add_stimulus(objects: Objects, *, scene: Scene | None = None) -> None:
    """Let agents perceive these objects."""
    _agents.add_stimuli(*_located(objects, scene))


def remove_stimulus(objects: Objects, *, scene: Scene | None = None) -> None:
    _agents.remove_stimuli(*_located(objects, scene))


def set_see_through(objects: Objects, see_through: bool = True, *, scene: Scene | None = None) -> None:
    """Choose whether these objects let sight and sound pass."""
    _agents.set_see_through(*_located(objects, scene), see_through)


def bake(scene: Scene | None = None, *, progress: Report | None = None) -> None:
    """Bake every agent over the frame range. `progress` gets the fraction done, and cancels by raising."""
    finish(_bake.bake(_scene(scene)), progress)


def go_live(scene: Scene | None = None) -> None:
    """Remove the bakes, so that the agents answer to the scene again."""
    _bake.go_live(_scene(scene))


def last_error(scene: Scene | None = None) -> str | None:
    """What kept the live agents from acting on the last frame. Blender lets no error out of a frame change."""
    return _handlers.error_in(_scene(scene))


def save_preset(agent: Object, path: str | Path) -> None:
    """Write an agent's whole set-up as TOML."""
    if not _members.is_agent(_located(agent, None)[1][0]):
        raise AvaError(f"'{agent.name}' is not an agent, so it has no settings. Make it one first.")
    _presets.write(_path(path), _profiles.read_profile(agent))


def events(scene: Scene | None = None) -> list[SceneEvent]:
    """What every agent notices and does over the frame range, in order."""
    return finish(_reports.events_in(_scene(scene)))


def add_markers(agents: Objects | None = None, *, scene: Scene | None = None) -> None:
    """Put a timeline marker on each event of these agents, or of all, in place of their earlier markers."""
    finish(_reports.add_markers(*_agents_or_all(agents, scene)))


def export_take(path: str | Path, agents: Objects | None = None, *, scene: Scene | None = None) -> None:
    """Write a CSV row for each frame, agent and stimulus."""
    scene, listed = _agents_or_all(agents, scene)
    finish(_reports.export_take(scene, _path(path), listed))


def _scene(scene: Scene | None) -> Scene:
    if not hasattr(Object, "ava"):
        raise AvaError("The extension is not enabled. Call ava_perception.register() first.")
    scene = bpy.context.scene if scene is None else scene
    if not isinstance(scene, Scene):
        raise AvaError(f"{scene!r} is not a scene. Pass one of bpy.data.scenes, or nothing for the present one.")
    return scene


def _located(objects: Any, scene: Scene | None) -> tuple[Scene, list[Object]]:
    many = isinstance(objects, Iterable) and not isinstance(objects, Object | str)
    listed = list(dict.fromkeys(objects)) if many else [objects]
    for obj in listed:
        if not isinstance(obj, Object):
            raise AvaError(f"{obj!r} is not an object. Pass objects from bpy.data.objects.")
    if scene is None and listed and bpy.context.scene not in listed[0].users_scene:
        scene = next(iter(listed[0].users_scene), None)
    return _scene(scene), listed


def _agents_or_all(agents: Objects | None, scene: Scene | None) -> tuple[Scene, list[Object]]:
    return (_scene(scene), _members.agents_in(_scene(scene))) if agents is None else _located(agents, scene)


def _path(path: str | Path) -> Path:
    return Path(bpy.path.abspath(str(path)))
