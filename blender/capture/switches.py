"""We read the viewport's evaluation. These switch it, for a while, to hold what a render would, and little else."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
from bpy.types import ID, Object, Scene, ViewLayer

from ..data.keys import curves_of
from ..data.members import background_scenes
from ..data.other_add_ons import is_alive
from ..data.visibility import included_objects, instanced_collections
from ..rig.skin import is_eye_object

# These only round a surface off, and multiply its cost.
_SMOOTHING = ("SUBSURF", "MULTIRES")


@contextmanager
def revealed(layer: ViewLayer, objects: Iterable[Object]) -> Iterator[None]:
    """Blender does not evaluate what is disabled in viewports or is on another view layer, although it renders."""
    scene: Any = layer.id_data
    wanted = set(objects)
    elsewhere = wanted.intersection(scene.objects) - included_objects(layer)
    instanced = instanced_collections(wanted)
    wanted.update(obj for collection in instanced for obj in collection.all_objects)
    roots = [*instanced, *(one.collection for one in (scene, *background_scenes(scene)))]
    collections = {one for root in roots for one in (root, *root.children_recursive) if one.hide_viewport}
    holders = [one for one in collections if not wanted.isdisjoint(one.all_objects)]
    with ExitStack() as undo:
        for obj in elsewhere:
            scene.collection.objects.link(obj)
            undo.callback(_unlink, scene, obj)
        for obj in wanted:
            for place, curve in enumerate(_hiding_curves(obj)):
                if not curve.mute:
                    undo.callback(_unmute_hiding, obj, place)
                    curve.mute = True
        for owner in (*wanted, *holders):
            if owner.hide_viewport:
                undo.callback(_set_hidden, owner, True)
                owner.hide_viewport = False
        yield


@contextmanager
def render_modifiers(objects: Iterable[Object]) -> Iterator[None]:
    """Within this, the objects and what they instance have the modifiers that they render with."""
    owners = set(objects)
    owners.update(obj for collection in instanced_collections(owners) for obj in collection.all_objects)
    with ExitStack() as undo:
        for obj in owners:
            for modifier in obj.modifiers:
                if modifier.show_viewport != modifier.show_render and modifier.type not in _SMOOTHING:
                    undo.callback(_show_modifier, obj, modifier.name, modifier.show_viewport)
                    modifier.show_viewport = modifier.show_render
        yield


@contextmanager
def hidden(skins: Iterable[Object]) -> Iterator[None]:
    """Skinning is most of a frame's cost, and we read only bones. What else depends on a skin still gets it."""
    # Lids may be shape keys, and eyes objects on a bone, which only animate while they are evaluated.
    shown = (skin for skin in skins if not skin.hide_viewport and skin.mode == "OBJECT")
    plain = {skin for skin in shown if not (getattr(skin.data, "shape_keys", None) or is_eye_object(skin))}
    with ExitStack() as undo:
        for scene in bpy.data.scenes:
            for layer in scene.view_layers:
                # Disabling an object deselects it.
                if selected := list(plain.intersection(layer.objects.selected)):
                    undo.callback(_select, scene, layer.name, selected)
        for skin in plain:
            undo.callback(_set_hidden, skin, False)
            skin.hide_viewport = True
        yield


def _hiding_curves(obj: Any) -> list[Any]:
    """The keys and drivers that would disable it in viewports again."""
    animation = obj.animation_data
    curves = [*animation.drivers, *(curves_of(animation.action) if animation.action else ())] if animation else []
    return [curve for curve in curves if curve.data_path == "hide_viewport"]


def _unmute_hiding(obj: Object, place: int) -> None:
    for curve in _hiding_curves(obj)[place : place + 1] if is_alive(obj) else ():
        curve.mute = False


def _set_hidden(owner: ID, value: bool) -> None:
    if is_alive(owner):
        owner.hide_viewport = value  # type: ignore[attr-defined]


def _show_modifier(obj: Object, name: str, value: bool) -> None:
    if is_alive(obj) and (modifier := obj.modifiers.get(name)):
        modifier.show_viewport = value


def _unlink(scene: Scene, obj: Object) -> None:
    if is_alive(obj) and scene.collection in obj.users_collection:
        scene.collection.objects.unlink(obj)


def _select(scene: Scene, layer_name: str, objects: list[Object]) -> None:
    if is_alive(scene) and (layer := scene.view_layers.get(layer_name)):
        # Nothing may be evaluated here: on the last frame that we read, cloth would cache a frame out of order.
        for obj in set(filter(is_alive, objects)) & included_objects(layer):
            obj.select_set(True, view_layer=layer)
