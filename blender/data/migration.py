"""The one place where what we store in a .blend file is brought to the present format.

Linked data is upgraded too, in memory and anew at every load. A library override then differs from its original only
where the user has changed it. Never change a released step.
"""

import json
from collections.abc import Callable, Iterable
from hashlib import sha1
from typing import Any

import bpy
from bpy.types import Object, Scene

from ...files import formats
from . import edits, marker_book
from .marks import IN_RENDERS, OVERLAY_STAMP
from .members import objects_shown, stored
from .old_explainers import adopt_old_explainers

GROUPS = ("ava", "ava_stimulus", "ava_rig", "ava_overlays", "ava_goal", "ava_shot", "ava_direction")
# From Blender 5.0, declared properties are stored apart from custom ones.
_HAS_SYSTEM_PROPERTIES = hasattr(Object, "bl_system_properties_get")
_FIRST_WITH_IN_RENDERS = 3


def _keep_agent_still(settings: Any) -> None:
    """Format 1 had no liveliness, and its agents did not idle. The override of an old agent may since have got one."""
    if isinstance(settings.id_data, Object) and not settings.is_property_set("liveliness"):
        settings.liveliness = 0.0


def _keep_hands_quiet(settings: Any) -> None:
    """Up to format 2 nobody talked with their hands. The override of an old agent may since have been told to."""
    if isinstance(settings.id_data, Object) and not settings.is_property_set("gestures"):
        settings.gestures = 0.0


def _doubt_found_outcome(shot: Any) -> None:
    """Find stores only the keeper's guess and seed, and the keeper of formats 1 and 2 moved differently."""
    if shot.is_property_set("wanted") and not shot.is_property_set("in_doubt"):
        shot.in_doubt = True


def _book_event_markers(settings: Any) -> None:
    """Format 2 listed an agent's markers on it, by name."""
    if listed := _taken_from(settings, "markers"):
        made = {(name, frame) for name, frame in json.loads(listed)}
        owner = marker_book.EVENTS + str(settings.identity)
        _book(settings.id_data, lambda marker: owner if (marker.name, marker.frame) in made else "")


def _forget_names(direction: Any) -> None:
    """Format 2 kept the names of targets, and knew a beat's marker by its name."""
    owners = {}
    for beat in direction.beats:
        _taken_from(beat, "marker_frame")
        if _taken_from(beat, "target_name"):
            beat.is_aimed = True
        # The mark follows from the name, so that an override and its original still agree.
        if (name := beat.marker).startswith("»"):
            beat.marker = sha1(name.encode()).hexdigest()
            owners[name] = marker_book.BEAT + beat.marker
    for reaction in direction.reactions:
        if _taken_from(reaction, "stimulus_name"):
            reaction.is_aimed = True
    _book(direction.id_data, lambda marker: owners.get(marker.name, ""))


def _book(agent: Any, owner_of: Callable[[Any], str]) -> None:
    for scene in (one for one in agent.users_scene if not one.library):
        entries, booked = marker_book.read(scene), set()
        for entry in entries:
            owner = entry.owner or owner_of(entry.marker)
            entry.owner = "" if owner in booked and owner.startswith(marker_book.BEAT) else owner
            booked.add(owner)
        marker_book.write(scene, entries)


def _taken_from(group: Any, name: str) -> Any:
    """Remove and return the value of a property that is no longer declared."""
    return (group.bl_system_properties_get() if _HAS_SYSTEM_PROPERTIES else group).pop(name, None)


def _keep_overlays_in_renders(scene: Any) -> None:
    """Up to format 2 they were in every render. The look tells no scene's age, since it may never have been set."""
    if IN_RENDERS in scene:
        return
    numbers = [number for obj in objects_shown(scene) if (number := obj.get(OVERLAY_STAMP))]
    if (settings := stored(scene, "ava")) and settings.is_property_set("format"):
        numbers.append(settings.format)
    if any(number < _FIRST_WITH_IN_RENDERS for number in numbers):
        scene[IN_RENDERS] = True


# By group and old format: these edit the group into the next format. A group that is not listed is the same in both.
_STEPS: dict[tuple[str, int], tuple[Callable[[Any], None], ...]] = {
    ("ava", 1): (_keep_agent_still,),
    ("ava_shot", 1): (_doubt_found_outcome,),
    ("ava", 2): (_book_event_markers, _keep_hands_quiet),
    ("ava_shot", 2): (_doubt_found_outcome,),
    ("ava_direction", 2): (_forget_names,),
}


def upgrade_file() -> None:
    """Upgrade every scene and object, except those that a newer release wrote. They are refused when they are used."""
    adopt_old_explainers()
    for owner in (*bpy.data.scenes, *bpy.data.objects):
        if not is_newer(owner):
            _upgrade(owner)


def upgrade(owners: Iterable[Any]) -> None:
    """Upgrade scenes and objects that are about to be used. If any is newer, refuse, and touch none."""
    owners = list(owners)
    for owner in owners:
        for number in _formats_on(owner):
            formats.check("blend", number, owner.name)
    for owner in owners:
        _upgrade(owner)


def is_newer(owner: Any) -> bool:
    return any(number > formats.FORMATS["blend"] for number in _formats_on(owner))


def _upgrade(owner: Any) -> None:
    present = formats.FORMATS["blend"]
    if isinstance(owner, Scene):
        _keep_overlays_in_renders(owner)
    for name, group in _groups_on(owner).items():
        if _HAS_SYSTEM_PROPERTIES:
            # Blender 5 opens an older file with each group also as a custom property, which never changes again.
            owner.pop(name, None)
        if group.format < present and _is_in_use(name, group):
            with edits.ignored():
                for old in range(group.format, present):
                    for step in _STEPS.get((name, old), ()):
                        step(group)
                group.format = present
    if owner.get(OVERLAY_STAMP, present) < present:
        owner[OVERLAY_STAMP] = present


def _formats_on(owner: Any) -> list[int]:
    stamps = [owner[OVERLAY_STAMP]] if OVERLAY_STAMP in owner else []
    return [group.format for group in _groups_on(owner).values()] + stamps


def _groups_on(owner: Any) -> dict[str, Any]:
    return {name: group for name in GROUPS if hasattr(type(owner), name) and (group := stored(owner, name))}


def _is_in_use(name: str, group: Any) -> bool:
    """Reading a group creates it. A format number on such a linked group would hide its override's own number."""
    if name == "ava" and isinstance(group.id_data, Object):
        return group.is_agent
    return any(group.is_property_set(one.identifier) for one in group.bl_rna.properties if one.is_runtime)
