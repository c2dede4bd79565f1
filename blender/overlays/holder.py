"""The one object, in the collection `AVA Overlays`, that carries a scene's overlays into renders."""

from typing import Any, TypeVar

import bpy
from bpy.types import ID, Object, Scene

from ...files.formats import FORMATS
from ...presentation.overlays.styles import Ink
from ..data.migration import IN_RENDERS, OVERLAY_STAMP
from . import materials, modifier
from .properties import is_in_renders, look_of

NAME = "AVA Overlays"
_SWITCH_NAME = "AVA Show in Renders"
# On our node groups: the moments that one tells apart in a frame, and the mark of the one that only switches.
_STEPS, _IS_SWITCH = "steps", "is_switch"
_UNSEEN_BY = ("diffuse", "glossy", "transmission", "volume_scatter", "shadow")

Data = TypeVar("Data", bound=ID)


def is_overlay(data: ID) -> bool:
    return data.get(OVERLAY_STAMP) is not None


def marked(data: Data) -> Data:
    data[OVERLAY_STAMP] = FORMATS["blend"]
    return data


def find(scene: Scene) -> Any:
    """The scene's holder, or None."""
    named = scene.objects.get(NAME)
    if named is not None and is_overlay(named):
        return named
    return next((obj for obj in scene.objects if is_overlay(obj) and obj.type == "MESH"), None)


def ensure(scene: Scene) -> Any:
    holder: Any = find(scene) or _create(scene)
    # Once it is stored, no overlays that come from an older file can switch it on.
    scene[IN_RENDERS] = is_in_renders(scene)
    materials.tint(scene, holder.data)
    return holder


def ensure_switch(holder: Any) -> None:
    """Have it obey `in_renders`. Those of formats 1 and 2 were made without."""
    if any(group.get(_IS_SWITCH) for group in _modifiers_of(holder).values()):
        return
    group = next((one for one in _own_groups() if one.get(_IS_SWITCH)), None)
    if group is None:
        group = modifier.build_switch(marked(bpy.data.node_groups.new(_SWITCH_NAME, "GeometryNodeTree")))
        group[_IS_SWITCH] = True
    modifier.attach(holder, group).show_viewport = False


def _modifiers_of(holder: Any) -> dict[Any, Any]:
    """Ours, each with its node group."""
    groups = {one: one.node_group for one in holder.modifiers if one.type == "NODES"}
    return {one: group for one, group in groups.items() if group and is_overlay(group)}


def _own_groups() -> list[Any]:
    return [one for one in bpy.data.node_groups if is_overlay(one) and not one.library]


def evaluate_in_viewport(holder: Any, wanted: bool) -> None:
    """The modifier takes milliseconds on every frame, even with nothing to show."""
    for one, group in _modifiers_of(holder).items():
        if not group.get(_IS_SWITCH) and one.show_viewport != wanted:
            one.show_viewport = wanted


def delete(scene: Scene) -> None:
    """Take the overlays out of the scene, and delete all of theirs that nothing else uses."""
    for parent in (scene.collection, *scene.collection.children_recursive):
        for child in list(filter(is_overlay, parent.children)):
            # What the user has put in our collection stays in the scene.
            for obj in child.objects:
                if not is_overlay(obj) and obj.name not in parent.objects:
                    parent.objects.link(obj)
            for inner in child.children:
                if inner.name not in parent.children:
                    parent.children.link(inner)
            parent.children.unlink(child)
        for obj in list(filter(is_overlay, parent.objects)):
            parent.objects.unlink(obj)
    purge()


def purge() -> None:
    """Delete all of ours that nothing uses."""
    data = bpy.data
    for kind in (data.collections, data.objects, data.cameras, data.meshes, data.materials, data.node_groups):
        data.batch_remove([one for one in kind if is_overlay(one) and not one.users])


def _create(scene: Scene) -> Object:
    purge()
    holder = new_holder()
    evaluate_in_viewport(holder, look_of(scene).as_rendered)
    collection = next(filter(is_overlay, scene.collection.children_recursive), None)
    if collection is None:
        collection = marked(bpy.data.collections.new(NAME))
        scene.collection.children.link(collection)
    collection.objects.link(holder)
    return holder


def new_holder(steps: int = 1) -> Any:
    """In no scene. It tells so many moments apart in each frame."""
    mesh = marked(bpy.data.meshes.new(NAME))
    for ink in Ink:
        mesh.materials.append(marked(materials.new_material(ink)))
    holder: Any = marked(bpy.data.objects.new(NAME, mesh))
    group = next((one for one in _own_groups() if not one.get(_IS_SWITCH) and one.get(_STEPS, 1) == steps), None)
    if group is None:
        group = modifier.build(marked(bpy.data.node_groups.new(NAME, "GeometryNodeTree")), steps)
        group[_STEPS] = steps
    modifier.attach(holder, group)
    ensure_switch(holder)
    for rays in _UNSEEN_BY:
        setattr(holder, f"visible_{rays}", False)
    holder.hide_probe_volume = holder.hide_probe_sphere = holder.hide_probe_plane = holder.hide_select = True
    holder.display.show_shadows = False
    holder.lineart.usage = "EXCLUDE"
    holder.lock_location = holder.lock_rotation = holder.lock_scale = (True,) * 3
    return holder
