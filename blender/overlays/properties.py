"""The overlays' switches: layers on each agent, and the look on the scene."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os.path import abspath
from typing import Any

import bpy
import numpy as np
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, Object, PropertyGroup, Scene

from ...basics.arrays import Bools
from ...presentation.overlays.channel import Channel
from ...presentation.overlays.layers import DEFAULTS, LAYERS
from ...presentation.overlays.styles import PALETTE, STYLES, Style, rgb_of, styled
from ..data import edits
from ..data.marks import IN_RENDERS
from ..data.members import stored

GROUP = "ava_overlays"
_OVERRIDABLE: dict[str, Any] = {"override": {"LIBRARY_OVERRIDABLE"}}

listeners: list[Callable[[Scene], None]] = []


@dataclass(frozen=True)
class Look:
    style: str = "broadcast"
    size: float = 1.0
    as_rendered: bool = False
    channel: Channel = Channel()

    @property
    def inks(self) -> Style:
        return styled(self.style, self.channel.palette)


def look_of(scene: Scene) -> Look:
    group = stored(scene, GROUP)
    if not group:
        return Look()
    return Look(group.style, group.size, group.as_rendered, own_channel(group) if group.use_channel else Channel())


def colour_property(name: str) -> str:
    return f"{name}_colour"


def own_channel(group: Any) -> Channel:
    """As a scene's `ava_overlays` has it, whether or not it is in use."""
    colours = ((name, getattr(group, colour_property(name))) for name in PALETTE)
    palette = tuple((name, bytes(round(255 * part) for part in colour).hex()) for name, colour in colours)
    return Channel(palette, *(path and abspath(bpy.path.abspath(path)) for path in (group.font, group.logo)))


def is_in_renders(scene: Any) -> bool:
    return bool(scene.get(IN_RENDERS))


def _set_in_renders(group: Any, value: bool) -> None:
    group.id_data[IN_RENDERS] = value


def switches_of(agents: Sequence[Object]) -> Bools:
    """(A, layers)"""
    groups = [stored(agent, GROUP) for agent in agents]
    rows = [[getattr(group, name) for name in LAYERS] if group else DEFAULTS for group in groups]
    return np.array(rows, bool).reshape(len(agents), len(LAYERS))


def _changed(group: PropertyGroup, context: Context) -> None:
    edits.on_display(group, context)
    owner = group.id_data
    for scene in owner.users_scene if isinstance(owner, Object) else [owner]:
        for listener in listeners:
            listener(scene)  # type: ignore[arg-type]


_SWITCH: dict[str, Any] = {"update": _changed, "options": set(), **_OVERRIDABLE}
# Before 4.5, a path may start with // without saying so.
RELATIVE_PATH = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
_FILE: dict[str, Any] = _SWITCH | {"subtype": "FILE_PATH", "options": RELATIVE_PATH}


class AVA_PG_layers(PropertyGroup):
    format: IntProperty(default=1, options={"HIDDEN"}, **_OVERRIDABLE)


AVA_PG_layers.__annotations__.update(
    {
        name: BoolProperty(
            name=name.replace("_", " ").title().replace(" Of ", " of "),
            description=layer.description,
            default=layer.default,
            update=_changed,
            **_OVERRIDABLE,
        )
        for name, layer in LAYERS.items()
    }
)


class AVA_PG_look(PropertyGroup):
    format: IntProperty(default=1, options={"HIDDEN"}, **_OVERRIDABLE)
    style: EnumProperty(
        name="Style",
        description="The overlays' colours and line weight",
        items=[(name, style.label, style.description, style.column) for name, style in STYLES.items()],
        default=Look.style,
        **_SWITCH,
    )
    size: FloatProperty(
        name="Size", description="Scales lines, markers, bars and text", default=Look.size, min=0.25, max=8, **_SWITCH
    )
    as_rendered: BoolProperty(
        name="Show As Rendered",
        description="Show the geometry that renders, which faces the scene's camera. Viewport renders need this",
        **_SWITCH,
    )
    in_renders: BoolProperty(
        name="Show in Renders",
        description="Show the overlays in Render Image and Render Animation too. Render Video always shows them",
        get=lambda group: is_in_renders(group.id_data),
        set=_set_in_renders,
        **_SWITCH,
    )
    show_routes: BoolProperty(
        name="Routes and Goals",
        description="Draw routes, the goals of beats and the planned way in the viewport. They never render",
        default=True,
        **_SWITCH,
    )
    use_channel: BoolProperty(
        name="Channel Style", description="Use these colours, this font and this logo in every clip", **_SWITCH
    )
    font: StringProperty(name="Font", description="For captions and labels", **_FILE)
    logo: StringProperty(name="Logo", description="A picture for the top right corner of videos", **_FILE)
    # Never stored. The modifier's driver finds it only while the extension is there to draw in the viewport.
    has_viewport: BoolProperty(default=not bpy.app.background, options={"HIDDEN"})


AVA_PG_look.__annotations__.update(
    {
        colour_property(name): FloatVectorProperty(
            name=name.title(),
            description=purpose,
            subtype="COLOR_GAMMA",
            default=rgb_of(STYLES[Look.style].hex_of(name)),
            min=0,
            max=1,
            **_SWITCH,
        )
        for name, (purpose, _) in PALETTE.items()
    }
)
_POINTERS = ((Object, AVA_PG_layers), (Scene, AVA_PG_look))


def register() -> None:
    for owner, group in _POINTERS:
        bpy.utils.register_class(group)
        setattr(owner, GROUP, PointerProperty(type=group, **_OVERRIDABLE))


def unregister() -> None:
    for owner, group in reversed(_POINTERS):
        delattr(owner, GROUP)
        bpy.utils.unregister_class(group)
