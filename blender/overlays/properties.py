"""The overlays' switches: layers on each agent, and the look on the scene."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty
from bpy.types import Context, Object, PropertyGroup, Scene

from ...basics.arrays import Bools
from ...presentation.overlays.layers import DEFAULTS, LAYERS
from ...presentation.overlays.styles import STYLES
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


def look_of(scene: Scene) -> Look:
    group = stored(scene, GROUP)
    return Look(group.style, group.size, group.as_rendered) if group else Look()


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
    # Never stored. The modifier's driver finds it only while the extension is there to draw in the viewport.
    has_viewport: BoolProperty(default=not bpy.app.background, options={"HIDDEN"})


_POINTERS = ((Object, AVA_PG_layers), (Scene, AVA_PG_look))


def register() -> None:
    for owner, group in _POINTERS:
        bpy.utils.register_class(group)
        setattr(owner, GROUP, PointerProperty(type=group, **_OVERRIDABLE))


def unregister() -> None:
    for owner, group in reversed(_POINTERS):
        delattr(owner, GROUP)
        bpy.utils.unregister_class(group)
