"""What goals and shots store, and which objects are goals and shots."""

import math
from collections.abc import Iterable
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Object, PropertyGroup, Scene

from ...behaviours.keeper_settings import GUESSES
from ...football.keep_goal.briefing import CHASED, FREE_KICK, LEFT, OPEN_PLAY, PENALTY
from ...football.launch import FASTEST_SHOT
from ...football.wanted_outcomes import WANTED_OUTCOMES
from ..data.clock import SceneClock
from ..data.edits import on_display, on_setting, on_structure
from ..data.members import stored
from ..data.properties import title

_OVERRIDABLE: dict[str, Any] = {"override": {"LIBRARY_OVERRIDABLE"}}
_FIXED: dict[str, Any] = {**_OVERRIDABLE, "options": set()}
_HIDDEN: dict[str, Any] = {**_OVERRIDABLE, "options": {"HIDDEN"}}
MOST_SPIN = 20.0
MOST_LOFT_RADIANS = math.radians(85)
# Files store an item's place, so only ever append.
KINDS = {
    "auto": "A penalty from the spot, and otherwise open play",
    PENALTY: "The keeper has a foot on the line, and may guess",
    OPEN_PLAY: "The keeper comes out to narrow the angle",
    FREE_KICK: "The keeper stands near the line, on the side that the wall leaves open",
    LEFT: "Open play. The keeper leaves the ball, and it gets past everyone",
    CHASED: "Open play. The keeper goes for the ball even if it is off target",
}
_TECHNIQUES = {
    "usual": "It heads a high ball, kicks any other, and dribbles one that it plays on itself",
    "header": "With the head, however low it must stoop",
    "diving_header": "It throws itself forward at the ball",
    "overhead": "With its back to the aim, over its own head",
    "backheel": "With its back to the aim, and its heel",
}
_KICKS = {
    "right": "It runs up and strikes with the right foot, or heads a high ball",
    "left": "Likewise with the left",
    "own_clip": "Its own animation has the kick. Sync to Clip times the shot to that",
}


def _items(options: dict[str, str]) -> list[tuple[str, str, str, int]]:
    return [(key, title(key), text, place) for place, (key, text) in enumerate(options.items())]


WANTED_ITEMS = _items(WANTED_OUTCOMES)


def _spin(name: str, description: str) -> Any:
    limits: dict[str, Any] = {"min": -MOST_SPIN, "max": MOST_SPIN, "soft_min": -10, "soft_max": 10, "step": 50}
    return FloatProperty(name=name, description=description, precision=1, update=on_setting, **limits, **_FIXED)


class AVA_PG_goal(PropertyGroup):
    format: IntProperty(default=1, **_HIDDEN)
    is_goal: BoolProperty(update=on_structure, **_HIDDEN)
    added_for: PointerProperty(type=Object, description="The keeper with which it is removed", **_HIDDEN)


class AVA_PG_shot(PropertyGroup):
    """On the empty at the start of the shot."""

    format: IntProperty(default=1, **_HIDDEN)
    is_shot: BoolProperty(update=on_structure, **_HIDDEN)
    ball: PointerProperty(name="Ball", description="What is kicked", type=Object, update=on_structure, **_FIXED)
    aim: PointerProperty(
        name="Aim", description="The ball's centre passes through this object", type=Object, update=on_setting, **_FIXED
    )
    frame: IntProperty(name="Frame", description="The frame of the kick", update=on_structure, **_FIXED)
    speed: FloatProperty(
        name="Speed (m/s)",
        description="As the ball leaves the foot: 10 is a pass, and a penalty is 20 to 28",
        default=22,
        min=0.1,
        max=FASTEST_SHOT,
        soft_max=40,
        step=50,
        precision=1,
        update=on_setting,
        **_FIXED,
    )
    has_loft: BoolProperty(
        name="Loft",
        description="Set the angle at which it leaves, and let that set the speed",
        update=on_setting,
        **_FIXED,
    )
    loft: FloatProperty(
        name="Loft",
        description="Above the level: 20 degrees is a cross, and 40 a chip",
        subtype="ANGLE",
        default=math.radians(25),
        min=-MOST_LOFT_RADIANS,
        max=MOST_LOFT_RADIANS,
        step=100,
        update=on_setting,
        **_FIXED,
    )
    kind: EnumProperty(
        name="Kind", description="It tells the keeper where to stand", items=_items(KINDS), update=on_setting, **_FIXED
    )
    chained: BoolProperty(
        name="Follows On",
        description="Play the ball on from the shot before, and do not put it back",
        update=on_setting,
        **_FIXED,
    )
    kicker: PointerProperty(
        name="Kicker",
        description="The character who strikes it. With none, a whistle warns the keeper",
        type=Object,
        poll=lambda shot, obj: obj.type == "ARMATURE",
        update=on_structure,
        **_FIXED,
    )
    kick: EnumProperty(
        name="Kick", description="How the kicker strikes it", items=_items(_KICKS), update=on_structure, **_FIXED
    )
    technique: EnumProperty(
        name="Technique", description="How the kicker plays it", items=_items(_TECHNIQUES), update=on_setting, **_FIXED
    )
    gets_through: BoolProperty(
        name="Gets Through",
        description="Only the keeper and the blocker can touch it, until it is settled",
        update=on_setting,
        **_FIXED,
    )
    blocker: PointerProperty(
        name="Blocker",
        description="An agent who gets in its way",
        type=Object,
        poll=lambda shot, obj: obj.type == "ARMATURE",
        update=on_structure,
        **_FIXED,
    )
    block_distance: FloatProperty(
        name="Blocked After (m)",
        description="How far the ball has gone over the ground when the blocker meets it",
        default=9.15,
        min=0.3,
        update=on_setting,
        **_FIXED,
    )
    rebound: PointerProperty(
        name="Rebound",
        description="The ball goes on through this object from the blocker or, with none, from the keeper's touch",
        type=Object,
        update=on_setting,
        **_FIXED,
    )
    rebound_speed: FloatProperty(
        name="Rebound Speed (m/s)",
        description="As the ball leaves for the rebound",
        default=15,
        min=0.1,
        max=FASTEST_SHOT,
        precision=1,
        update=on_setting,
        **_FIXED,
    )
    curl: _spin("Curl", "Sidespin, in turns a second. Positive bends the flight to the kicker's left")
    topspin: _spin("Topspin", "In turns a second. Positive makes the ball dip, and negative makes it float")
    wanted: EnumProperty(
        name="Wanted",
        description="The outcome to search for",
        items=WANTED_ITEMS,
        update=on_display,
        **_FIXED,
    )
    guess: EnumProperty(
        name="Guess",
        description="The side that the human keeper picks before this kick",
        items=_items({**GUESSES, "auto": "As the keeper's own setting says"}),
        update=on_setting,
        **_FIXED,
    )
    guess_timing: FloatProperty(
        name="Guess Timing",
        description="How many seconds later than usual the keeper acts on its guess or, with Guess at None, reacts",
        min=-0.4,
        max=0.4,
        step=1,
        update=on_setting,
        **_FIXED,
    )
    seed: IntProperty(
        name="Seed", description="Another seed gives another attempt at this shot", min=0, update=on_setting, **_FIXED
    )
    record: StringProperty(description="What a match's data says of it, as JSON", update=on_setting, **_HIDDEN)
    in_doubt: BoolProperty(description="Its wanted outcome was found with an earlier keeper", **_HIDDEN)
    baked_result: StringProperty(description="What happened in the bake", **_HIDDEN)


_GROUPS = {"ava_goal": AVA_PG_goal, "ava_shot": AVA_PG_shot}


def register() -> None:
    for name, group in _GROUPS.items():
        bpy.utils.register_class(group)
        setattr(Object, name, PointerProperty(type=group, **_OVERRIDABLE))


def unregister() -> None:
    for name, group in reversed(_GROUPS.items()):
        delattr(Object, name)
        bpy.utils.unregister_class(group)


def is_goal(obj: Object | None) -> bool:
    settings = obj and stored(obj, "ava_goal")
    return bool(settings and settings.is_goal)


def is_shot(obj: Object | None) -> bool:
    settings = obj and stored(obj, "ava_shot")
    return bool(settings and settings.is_shot)


def goals_in(scene: Scene) -> list[Any]:
    return sorted(filter(is_goal, scene.objects), key=lambda obj: obj.name_full)


def shots_in(scene: Scene) -> list[Any]:
    """In the order in which they are kicked."""
    shots: list[Any] = list(filter(is_shot, scene.objects))
    return sorted(shots, key=lambda obj: (obj.ava_shot.frame, obj.name_full))


def own_balls(stimuli: Iterable[Any]) -> list[Any]:
    """Those that the user has animated, and for which Find has chosen the keeper's attempt."""
    return [
        obj
        for obj in stimuli
        if stored(obj, "ava_shot") and not is_shot(obj) and obj.ava_shot.is_property_set("wanted")
    ]


def played_shots(scene: Scene) -> list[Any]:
    """Those that a take holds, a row each: it begins at the first frame."""
    first = SceneClock.of(scene).first_key
    return [shot for shot in shots_in(scene) if shot.ava_shot.frame >= first]
