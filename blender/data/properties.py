"""What we store on objects and scenes. The model's settings derive from their declarations."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Object, PropertyGroup, Scene

from ...basics.settings import DEGREES, Setting
from ...behaviours.registered import registered_names
from ...perception.attention.priorities import CONTEXT, PRIORITY
from ...perception.senses.pipeline import FilterUse
from ...simulation.settings import SETTINGS
from .edits import on_display, on_setting, on_structure

# These decide what is driven on a rig, so a change of either rigs it again.
BEHAVIOUR_SETTINGS = ("behaviour", "custom_behaviour")
_KEYED_SETTINGS = ("alertness", "priority")
KEYABLE: dict[str, Any] = {"override": {"LIBRARY_OVERRIDABLE"}}
FIXED: dict[str, Any] = {**KEYABLE, "options": set()}
HIDDEN: dict[str, Any] = {**KEYABLE, "options": {"HIDDEN"}}
LIST: dict[str, Any] = {"override": {"LIBRARY_OVERRIDABLE", "USE_INSERTION"}, "options": set()}


def title(name: str) -> str:
    return name.replace("_", " ").title()


def sentence(text: str) -> str:
    """With a capital, and any names in it as they are."""
    return text[:1].upper() + text[1:]


def property_for(name: str, setting: Setting) -> Any:
    # Lengths stay in metres whatever the scene's units are, so the label states the unit.
    unit = f" ({setting.unit})" if setting.unit not in ("", DEGREES) else ""
    update = on_structure if name in BEHAVIOUR_SETTINGS else on_setting
    common: dict[str, Any] = {"name": title(name) + unit, "description": setting.description, "update": update}
    common |= KEYABLE if name in _KEYED_SETTINGS else FIXED
    default: Any = setting.internal(setting.default)
    if setting.options:
        items = [(key, title(key), text, place) for place, (key, text) in enumerate(setting.options.items())]
        return EnumProperty(items=items, default=default, **common)
    if isinstance(default, str):
        return StringProperty(default=default, **common)
    if isinstance(default, bool):
        return BoolProperty(default=default, **common)
    if isinstance(default, int):
        return IntProperty(default=default, min=int(setting.low), max=int(setting.high), **common)
    low, high = (float(setting.internal(limit)) for limit in (setting.low, setting.high))
    subtype: Any = "ANGLE" if setting.unit == DEGREES else "NONE"
    return FloatProperty(default=default, min=low, max=high, subtype=subtype, **common)


def _weight(name: str, description: str) -> Any:
    return FloatProperty(
        name=name, description=description, default=1, min=0, max=1, subtype="FACTOR", update=on_structure, **KEYABLE
    )


class AVA_PG_filter(PropertyGroup):
    kind: StringProperty(
        name="Filter", description="The name of a built-in or registered filter", update=on_setting, **FIXED
    )
    value: FloatProperty(
        name="Value", description="The filter's number", default=FilterUse.value, update=on_setting, **FIXED
    )
    text: StringProperty(name="Groups", description="Group names, separated by commas", update=on_setting, **FIXED)


class AVA_PG_priority(PropertyGroup):
    group: StringProperty(
        name="Group", description="The group of stimuli that this rule is for", update=on_setting, **FIXED
    )
    priority: property_for("priority", PRIORITY)
    context: property_for("context", CONTEXT)


class AVA_PG_agent(PropertyGroup):
    format: IntProperty(default=1, **HIDDEN)
    is_agent: BoolProperty(update=on_structure, **HIDDEN)
    identity: IntProperty(description="Addresses its noise, so that renaming it keeps the take", **HIDDEN)
    q_table: StringProperty(description="Its own Q-table, as JSON", update=on_setting, **HIDDEN)
    vision_filters: CollectionProperty(type=AVA_PG_filter, **LIST)
    hearing_filters: CollectionProperty(type=AVA_PG_filter, **LIST)
    touch_filters: CollectionProperty(type=AVA_PG_filter, **LIST)
    priorities: CollectionProperty(type=AVA_PG_priority, **LIST)
    influence_gaze: _weight("Gaze", "How far the agent's gaze replaces the character's own animation")
    influence_arms: _weight("Arms", "How far the agent's arms replace the character's own animation")
    influence_body: _weight("Body", "How far the agent's trunk and legs replace the character's own animation")
    look_at: PointerProperty(
        name="Look At", description="Look at this, whatever it attends to", type=Object, update=on_structure, **FIXED
    )
    look_at_weight: _weight("Look Now", "Key this from 0 to 1 to make it look at the chosen object")
    context: IntProperty(
        name="Context",
        description="Key this to choose which priority rules hold",
        min=int(CONTEXT.low),
        max=int(CONTEXT.high),
        update=on_structure,
        **KEYABLE,
    )


AVA_PG_agent.__annotations__.update({name: property_for(name, setting) for name, setting in SETTINGS.items()})
AVA_PG_agent.__annotations__["custom_behaviour"] = StringProperty(
    name="Custom Behaviour",
    description=SETTINGS["custom_behaviour"].description,
    search=lambda group, context, text: registered_names(),
    update=on_structure,
    **FIXED,
)
# A keyed liveliness changes what is driven on the rig.
AVA_PG_agent.__annotations__["liveliness"] = _weight("Liveliness", SETTINGS["liveliness"].description)
AVA_PG_agent.__annotations__["gestures"] = _weight("Gestures", SETTINGS["gestures"].description)


class AVA_PG_sound(PropertyGroup):
    frame: IntProperty(name="Frame", description="The frame on which it sounds", update=on_structure, **FIXED)
    loudness: FloatProperty(
        name="Loudness (dB)",
        description="At one metre: 60 is speech, 90 a kick and 120 a starting pistol",
        default=90,
        min=0,
        max=180,
        precision=0,
        step=100,
        update=on_structure,
        **FIXED,
    )
    duration: FloatProperty(
        name="Duration (s)", description="How long it lasts", default=0.1, min=0, update=on_structure, **FIXED
    )


class AVA_PG_stimulus(PropertyGroup):
    format: IntProperty(default=1, **HIDDEN)
    is_stimulus: BoolProperty(update=on_structure, **HIDDEN)
    identity: IntProperty(description="Addresses its noise, so that renaming it keeps the take", **HIDDEN)
    group: StringProperty(name="Group", description="A name for filters and priority rules", update=on_setting, **FIXED)
    priority: property_for("priority", PRIORITY)
    visible: BoolProperty(
        name="Visible", description="Off, it can only be heard and felt", default=True, update=on_structure, **KEYABLE
    )
    impacts: BoolProperty(
        name="Impacts Sound", description="It sounds when it hits a mesh", default=True, update=on_structure, **FIXED
    )
    sounds: CollectionProperty(type=AVA_PG_sound, **LIST)
    take_over: BoolProperty(
        name="Take Over",
        description="Let agents, props and moving meshes move it, on a layer above its own animation",
        update=on_structure,
        **FIXED,
    )
    see_through: BoolProperty(
        name="See-Through", description="It blocks neither sight nor sound", update=on_structure, **FIXED
    )


class AVA_PG_scene(PropertyGroup):
    format: IntProperty(default=1, **HIDDEN)
    locked_interface: BoolProperty(description="We turned Lock Interface on, and will turn it off again", **HIDDEN)
    key_curves: EnumProperty(
        name="Curves",
        description="How baked keys are joined",
        items=[
            ("linear", "Linear", "Straight lines", 0),
            ("bezier", "Bézier", "Few keys with handles, to edit by hand. A tolerance of 0 then means 0.5°", 1),
        ],
        update=on_display,
        **FIXED,
    )
    key_tolerance: FloatProperty(
        name="Key Tolerance",
        description="Drop baked keys while no bone strays further than this; 0 keeps a key on every frame",
        subtype="ANGLE",
        min=0,
        max=0.2,
        step=10,
        precision=2,
        update=on_display,
        **FIXED,
    )


_CLASSES = (AVA_PG_filter, AVA_PG_priority, AVA_PG_agent, AVA_PG_sound, AVA_PG_stimulus, AVA_PG_scene)
_POINTERS = ((Object, "ava", AVA_PG_agent), (Object, "ava_stimulus", AVA_PG_stimulus), (Scene, "ava", AVA_PG_scene))


def register() -> None:
    for group in _CLASSES:
        bpy.utils.register_class(group)
    for owner, name, pointed in _POINTERS:
        setattr(owner, name, PointerProperty(type=pointed, **KEYABLE))


def unregister() -> None:
    for owner, name, _ in _POINTERS:
        delattr(owner, name)
    for group in reversed(_CLASSES):
        bpy.utils.unregister_class(group)
