"""`Object.ava_direction`: an agent's beats, reactions, route and clips."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Action, Context, Object, PropertyGroup

from ...behaviours.responses import RESPONSES
from ...simulation.direction.beats import KINDS
from ...simulation.direction.reactions import EVENTS, PLAY
from ..data import edits
from ..data.members import is_agent, is_stimulus, mark_as_stimulus
from ..data.properties import FIXED, HIDDEN, KEYABLE, LIST, title
from .markers import match_markers_of


def prepare_target(beat: Any) -> None:
    """What is to be picked up must be a stimulus that can be taken over. Giver and taker must see each other."""
    target = beat.target
    beat.is_aimed = target is not None
    if target and beat.kind == "pick_up" and not target.library:
        if not is_stimulus(target):
            mark_as_stimulus(target)
        target.ava_stimulus.take_over = True
    if beat.kind == "give" and is_agent(target):
        for one in (beat.id_data, target):
            if not (is_stimulus(one) or one.library):
                mark_as_stimulus(one)


def _on_aim(beat: Any, context: Context) -> None:
    if not edits.is_ignoring():
        prepare_target(beat)
        match_markers_of(beat.id_data)
        edits.on_structure(beat, context)


def _on_frame(beat: Any, context: Context) -> None:
    if not edits.is_ignoring():
        match_markers_of(beat.id_data, moved=beat)
        edits.on_setting(beat, context)


def _on_cause(reaction: Any, context: Context) -> None:
    if not edits.is_ignoring():
        reaction.is_aimed = reaction.stimulus is not None
        edits.on_structure(reaction, context)


def _on_stop(stop: Any, context: Context) -> None:
    if not edits.is_ignoring():
        stop.is_aimed = stop.target is not None
        edits.on_structure(stop, context)


def _items(described: dict[str, str]) -> list[tuple[str, str, str, int]]:
    """Files store an item's place, so only ever append."""
    return [(name, title(name), text, place) for place, (name, text) in enumerate(described.items())]


BEAT_ITEMS = _items({name: offer.beat for name, offer in KINDS.items()})
EVENT_ITEMS = _items(EVENTS)
RESPONSE_ITEMS = _items({PLAY: "Plays an action of your own, once", **RESPONSES})


class AVA_PG_beat(PropertyGroup):
    kind: EnumProperty(name="Beat", description="What it does", items=BEAT_ITEMS, update=_on_aim, **FIXED)
    frame: IntProperty(
        name="Frame", description="When it lands. The movement starts as early as it must", update=_on_frame, **FIXED
    )
    target: PointerProperty(name="Target", description="What it is aimed at", type=Object, update=_on_aim, **FIXED)
    has_end: BoolProperty(
        name="Until",
        description="End on a chosen frame. Otherwise a look holds for two seconds, and ignoring goes on",
        update=edits.on_setting,
        **FIXED,
    )
    until: IntProperty(name="Until", description="The frame on which it ends", update=edits.on_setting, **FIXED)
    place: FloatVectorProperty(
        name="Place",
        description="Where it is aimed, with no target",
        subtype="XYZ",
        unit="LENGTH",
        update=edits.on_setting,
        **FIXED,
    )
    facing: PointerProperty(
        name="Facing", description="What it ends up facing", type=Object, update=edits.on_structure, **FIXED
    )
    facing_place: FloatVectorProperty(
        name="Facing Place",
        description="Where it ends up facing, with no object to face",
        subtype="XYZ",
        unit="LENGTH",
        update=edits.on_setting,
        **FIXED,
    )
    action: PointerProperty(name="Action", description="What it plays", type=Action, update=_on_aim, **FIXED)
    is_aimed: BoolProperty(description="Tells a target that was deleted from one that was never set", **HIDDEN)
    marker: StringProperty(description="The mark by which scenes know its timeline marker", **HIDDEN)


class AVA_PG_reaction(PropertyGroup):
    event: EnumProperty(
        name="When", description="What sets it off", items=EVENT_ITEMS, update=edits.on_structure, **FIXED
    )
    stimulus: PointerProperty(
        name="Stimulus",
        description="Only an event about this one. Empty, any will do",
        type=Object,
        poll=lambda reaction, obj: is_stimulus(obj),
        update=_on_cause,
        **FIXED,
    )
    response: EnumProperty(
        name="Response", description="What it does", items=RESPONSE_ITEMS, update=edits.on_structure, **FIXED
    )
    action: PointerProperty(name="Action", description="What it plays", type=Action, update=edits.on_structure, **FIXED)
    is_aimed: BoolProperty(description="Tells a stimulus that was deleted from none", **HIDDEN)


class AVA_PG_stop(PropertyGroup):
    target: PointerProperty(
        name="Object", description="What it walks to, or a curve to walk along", type=Object, update=_on_stop, **FIXED
    )
    place: FloatVectorProperty(
        name="Place",
        description="Where it walks to, with no object",
        subtype="XYZ",
        unit="LENGTH",
        update=edits.on_setting,
        **FIXED,
    )
    pause: FloatProperty(
        name="Pause (s)", description="How long it stands there", min=0, max=3600, update=edits.on_setting, **FIXED
    )
    is_aimed: BoolProperty(description="Tells an object that was deleted from a place", **HIDDEN)


class AVA_PG_clip(PropertyGroup):
    action: PointerProperty(
        name="Action", description="What it stands, walks or runs by", type=Action, update=edits.on_structure, **FIXED
    )
    source: PointerProperty(
        name="Made For",
        description="The armature that it was made for, if that is another. It stays in the file when you delete it",
        type=Object,
        poll=lambda clip, obj: obj.type == "ARMATURE" and obj != clip.id_data,
        update=edits.on_structure,
        **FIXED,
    )


class AVA_PG_direction(PropertyGroup):
    format: IntProperty(default=1, **HIDDEN)
    kicks: BoolProperty(description="A shot has it run up and strike the ball", **HIDDEN)
    takes: BoolProperty(description="Another agent's beat gives it something", **HIDDEN)
    beats: CollectionProperty(type=AVA_PG_beat, **LIST)
    active_beat: IntProperty(name="Beat", min=0, update=edits.on_display, **FIXED)
    reactions: CollectionProperty(type=AVA_PG_reaction, **LIST)
    clips: CollectionProperty(type=AVA_PG_clip, **LIST)
    stops: CollectionProperty(type=AVA_PG_stop, **LIST)
    active_stop: IntProperty(name="Stop", min=0, update=edits.on_display, **FIXED)
    loop: BoolProperty(
        name="Loop", description="After the last stop, go on to the first", update=edits.on_setting, **FIXED
    )
    join_nearest: BoolProperty(
        name="Join Nearest",
        description="Join the route where it passes by, if that is much nearer than the first stop",
        update=edits.on_setting,
        **FIXED,
    )
    has_start: BoolProperty(
        name="Start",
        description="Set off on a chosen frame. Otherwise it is already under way on the first",
        update=edits.on_setting,
        **FIXED,
    )
    start: IntProperty(
        name="Start", description="The frame on which it sets off", default=1, update=edits.on_setting, **FIXED
    )


_CLASSES = (AVA_PG_beat, AVA_PG_reaction, AVA_PG_stop, AVA_PG_clip, AVA_PG_direction)


def register() -> None:
    for group in _CLASSES:
        bpy.utils.register_class(group)
    Object.ava_direction = PointerProperty(type=AVA_PG_direction, **KEYABLE)  # type: ignore[attr-defined]


def unregister() -> None:
    delattr(Object, "ava_direction")
    for group in reversed(_CLASSES):
        bpy.utils.unregister_class(group)
