"""Making and removing agents and stimuli. Every check comes before the first change."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import starmap
from pathlib import Path
from typing import Any

from bpy.types import Object, Scene

from ..basics.errors import AvaError
from ..behaviours.traits import Traits, traits_of
from ..files.formats import FORMATS
from ..presentation.overlays.layers import LAYERS
from ..simulation import limits, presets
from ..simulation.scene_setup import Profile
from ..simulation.settings import SETTINGS
from . import overlays, props, rig
from .capture.inputs import is_ours
from .data import edits, keys, notices
from .data.games import game
from .data.members import (
    agents_in,
    clips_of,
    is_agent,
    is_marked_see_through,
    is_stimulus,
    mark_as_stimulus,
    reactions_of,
    stamp,
    stimuli_in,
)
from .data.migration import upgrade
from .data.profiles import read_profile, write_profile
from .data.properties import BEHAVIOUR_SETTINGS
from .direction.markers import match_markers
from .rig.armature.own_animation import animated_paths
from .session import states, takes
from .session.interface_lock import lock_interface, unlock_interface
from .session.renamed import hand_over_renamed
from .session.reports import remove_markers
from .session.validate import check_able, check_present

_FEW = 4
_SINGLE_PRECISION = 1e-5


def make_agents(scene: Scene, objects: Sequence[Any], preset: str | Path | Profile = "observer") -> None:
    """Make each object an agent. One that already is takes the preset's settings."""
    profile = preset if isinstance(preset, Profile) else presets.find(preset)
    values = {name: setting.default for name, setting in SETTINGS.items()} | dict(profile.values)
    traits = traits_of(str(values["behaviour"]), str(values["custom_behaviour"]))
    check_editable(scene, objects, "an armature to make an agent")
    check_present(scene, objects)
    limits.check_counts(len({*agents_in(scene), *objects}), len(stimuli_in(scene)))
    fresh = [obj for obj in objects if not is_agent(obj)]
    # An armature that a script has only just added has no pose until it is evaluated.
    if any(obj.type == "ARMATURE" and obj.pose is None for obj in fresh):
        for layer in scene.view_layers:
            layer.update()
    with rig.tried(objects):
        for obj in objects:
            check_able(obj, traits)
        _make_agents(scene, objects, fresh, profile, traits, float(values["liveliness"]))
    for obj in fresh:
        found = rig.detect(obj)
        for doubt in (one for one in found.doubts if one.role in found.wiring.stuck):
            notices.tell(f"'{obj.name}': {doubt.text} See the Rig panel.")


def _make_agents(
    scene: Scene, objects: Sequence[Any], fresh: Sequence[Any], profile: Profile, traits: Traits, liveliness: float
) -> None:
    with _editing(scene), ExitStack() as undo:
        if fresh:
            rig.set_up(scene, fresh, traits, liveliness)
            undo.callback(_unmake, scene, fresh)
        for obj in fresh:
            stamp(obj.ava, obj.name)
            obj.ava.is_agent = True
        for obj in objects:
            write_profile(obj, profile)
        game().equip(scene, objects, traits)
        _spare_a_crowd_overlays(scene, fresh)
        overlays.ensure(scene)
        lock_interface(scene)
        undo.pop_all()


def remove_agents(scene: Scene, objects: Sequence[Object]) -> None:
    check_editable(scene, objects, "an agent to remove")
    for obj in objects:
        if not is_agent(obj):
            raise AvaError(f"'{obj.name}' is not an agent, so there is nothing to remove. Choose an agent.")
    with _editing(scene):
        hand_over_renamed(scene)
        _unmake(scene, objects)


def add_stimuli(scene: Scene, objects: Sequence[Any]) -> None:
    check_editable(scene, objects, "an object to make a stimulus")
    limits.check_counts(len(agents_in(scene)), len({*stimuli_in(scene), *objects}))
    with _editing(scene):
        for obj in objects:
            if not is_stimulus(obj):
                mark_as_stimulus(obj)


def remove_stimuli(scene: Scene, objects: Sequence[Any]) -> None:
    check_editable(scene, objects, "a stimulus to remove")
    for obj in objects:
        if not is_stimulus(obj):
            raise AvaError(f"'{obj.name}' is not a stimulus, so there is nothing to remove. Choose a stimulus.")
    with _editing(scene):
        for obj in objects:
            see_through = is_marked_see_through(obj)
            obj.property_unset("ava_stimulus")
            if see_through:
                set_see_through(scene, [obj], True)


def copy_settings(scene: Scene, source: Any, targets: Sequence[Any], names: Sequence[str] = ()) -> None:
    """Give agents the named settings of `source`; with no names, all of its set-up except the seed."""
    check_editable(scene, targets, "the agents to copy to")
    profile = read_profile(source)
    if not names:
        seeds = [target.ava.seed for target in targets]
        make_agents(scene, targets, profile)
        for target, seed in zip(targets, seeds, strict=True):
            target.ava.seed = seed
        return
    for name in names:
        if name not in SETTINGS:
            raise AvaError(f"There is no setting '{name}'. See the manual's list of settings.")
    for target in targets:
        chosen = (getattr((source if name in names else target).ava, name) for name in BEHAVIOUR_SETTINGS)
        check_able(target, traits_of(*chosen))
    for target in targets:
        for name in names:
            setattr(target.ava, name, getattr(source.ava, name))


def set_mood(scene: Scene, objects: Sequence[Any], mood: str) -> None:
    """Give agents the settings in which moods differ, and leave them the rest. The observer's mood is the usual one."""
    check_editable(scene, objects, "an agent to give a mood")
    for obj in objects:
        for name, value in presets.moods()[mood].items():
            setattr(obj.ava, name, value)


def mood_of(agent: Any) -> str | None:
    """The mood whose settings it has, if any. A keyed setting says nothing of that."""
    keyed = animated_paths(agent)

    def has(name: str, value: Any) -> bool:
        return f"ava.{name}" in keyed or math.isclose(getattr(agent.ava, name), value, rel_tol=_SINGLE_PRECISION)

    return next((mood for mood, values in presets.moods().items() if all(starmap(has, values.items()))), None)


def set_see_through(scene: Scene, objects: Sequence[Any], see_through: bool) -> None:
    check_editable(scene, objects, "an object to see through")
    with _editing(scene):
        for obj in objects:
            obj.ava_stimulus.format, obj.ava_stimulus.see_through = FORMATS["blend"], see_through
            if not (see_through or is_stimulus(obj)):
                obj.property_unset("ava_stimulus")


def check_editable(scene: Scene, objects: Sequence[Object], wanted: str) -> None:
    if not objects:
        raise AvaError(f"No object was given. Choose {wanted}.")
    members = set(scene.objects)
    for obj in objects:
        if obj not in members:
            raise AvaError(f"'{obj.name}' is not in the scene '{scene.name}'. Link it to the scene first.")
        if is_ours(obj):
            raise AvaError(f"'{obj.name}' is one of AVA's own helpers. Choose {wanted}.")
        if obj.library or (obj.override_library and obj.override_library.is_system_override):
            raise AvaError(
                f"'{obj.name}' is linked from another file, so nothing can be stored on it. "
                "Use Object > Library Override > Make on it first."
            )
    upgrade([scene, *objects])


@contextmanager
def _editing(scene: Scene) -> Iterator[None]:
    states.drop(scene)
    states.clear_error(scene)
    try:
        with edits.ignored():
            yield
    finally:
        edits.outdate()


def _spare_a_crowd_overlays(scene: Scene, fresh: Sequence[Any]) -> None:
    """The overlays of many agents hide the scene, so in a crowd only the first agent starts with any."""
    agents = len(agents_in(scene))
    for obj in fresh[agents == len(fresh) :] if agents > _FEW else ():
        switch_overlays_off(obj)


def switch_overlays_off(agent: Any) -> None:
    for name in LAYERS:
        setattr(agent.ava_overlays, name, False)


def _unmake(scene: Scene, objects: Sequence[Object]) -> None:
    overlays.remove(scene, objects)
    scenes = {one for obj in objects for one in obj.users_scene if not one.library}
    for one in scenes:
        remove_markers(one, objects)
    for obj in objects:
        game().unequip(scene, obj)
    rig.tear_down(scene, objects)
    takes.drop_unused()
    played = [one.action for obj in objects for one in (*reactions_of(obj), *clips_of(obj))]
    for obj in objects:
        obj.property_unset("ava")
        obj.property_unset("ava_direction")
    keys.keep_in_file(played)
    for one in scenes:
        match_markers(one)
    if not agents_in(scene):
        props.release(scene)
        unlock_interface(scene)
