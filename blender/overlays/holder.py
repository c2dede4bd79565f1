"""The one object, in the collection `AVA Overlays`, that carries a scene's overlays into renders."""

from collections.abc import Collection
from typing import Any

import bpy
from bpy.types import Object, Scene

from ...presentation.overlays.styles import Ink
from ..data.explainers import filmed_by
from ..data.marks import IN_RENDERS, IS_FIXED, is_overlay, marked
from ..data.members import agents_in
from . import materials, modifier
from .properties import is_in_renders, look_of

NAME = "AVA Overlays"
_SWITCH_NAME = "AVA Show in Renders"
# On a node group: how many moments it tells apart in a frame.
_STEPS = "steps"
# On the node group that only switches.
_IS_SWITCH = "is_switch"
_UNSEEN_BY = ("diffuse", "glossy", "transmission", "volume_scatter", "shadow")


def find(scene: Scene) -> Any:
    """The scene's holder, or None. A duplicate has the stamp too, but a longer name."""
    named = scene.objects.get(NAME)
    if named is not None and _may_hold(named):
        return named
    return min(filter(_may_hold, scene.objects), key=lambda obj: (len(obj.name), obj.name), default=None)


def _may_hold(obj: Object) -> bool:
    return obj.type == "MESH" and is_overlay(obj) and not obj.get(IS_FIXED)


def own(scene: Scene) -> Any:
    """As `find`, for a change to the holder: what another scene would see of that is first made the scene's own."""
    if filmed_by(scene) or (holder := find(scene)) is None:
        return None
    for duplicate in filter(_may_hold, scene.objects):
        if duplicate != holder and len(duplicate.users_scene) == 1:
            duplicate[IS_FIXED] = True
    others = [one for one in holder.users_scene if one != scene and agents_in(one)]
    # Scenes go on sharing it for as long as all that draw into it would draw the same.
    if any((agents_in(one), look_of(one)) != (agents_in(scene), look_of(scene)) for one in others):
        holder = _parted(scene, holder)
    return holder


def _parted(scene: Any, shared: Any) -> Any:
    """A copy in its place, unless the user has put it into a collection of theirs, which the scenes share."""
    homes = [one for one in scene.collection.children_recursive if shared.name in one.objects]
    if shared.library or not all(is_overlay(one) and one.name in scene.collection.children for one in homes):
        return shared
    holder = shared.copy()
    holder.data = shared.data.copy()
    holder.data.materials.clear()
    for material in shared.data.materials:
        holder.data.materials.append(material and material.copy())
    _take_out(scene, shared)
    _put_in(scene, holder)
    return holder


def ensure(scene: Scene) -> Any:
    holder: Any = own(scene) or _create(scene)
    # Once it is stored, no overlays that come from an older file can switch it on.
    scene[IN_RENDERS] = is_in_renders(scene)
    tint(scene, holder)
    return holder


def tint(scene: Scene, holder: Any) -> None:
    """A full copy of a scene has a mesh of its own, but shares the materials."""
    mesh = holder.data
    if materials.stale_in(scene, mesh):
        others = {find(one) for one in bpy.data.scenes} - {holder, None}
        shared = {material for other in others for material in other.data.materials} - {None}
        for slot, material in enumerate(mesh.materials):
            if material in shared:
                mesh.materials[slot] = material.copy()
        materials.tint(scene, mesh)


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
    """Take the holder out of the scene, and delete all of ours that nothing else uses."""
    _take_out(scene, own(scene))
    purge()


def _take_out(scene: Any, holder: Any) -> None:
    for parent in (scene.collection, *scene.collection.children_recursive):
        for child in list(filter(is_overlay, parent.children)):
            if child.objects and holder not in child.objects[:]:
                continue
            # What the user has put in our collection stays in the scene.
            for obj in child.objects:
                if obj != holder and obj.name not in parent.objects:
                    parent.objects.link(obj)
            for inner in child.children:
                if inner.name not in parent.children:
                    parent.children.link(inner)
            parent.children.unlink(child)
        if not is_overlay(parent) and holder in parent.objects[:]:
            parent.objects.unlink(holder)


def purge() -> None:
    """Delete all of ours that nothing uses."""
    data = bpy.data
    # Blender 4.2 goes on counting a deleted copy of a scene among a collection's users.
    parents = (*data.collections, *(scene.collection for scene in data.scenes))
    held = {child for parent in parents for child in parent.children}
    instanced = {obj.instance_collection for obj in data.objects}
    ours = (one for one in data.collections if is_overlay(one) and not one.use_fake_user)
    data.batch_remove([one for one in ours if one not in held | instanced])
    for kind in (data.objects, data.meshes, data.materials, data.node_groups):
        data.batch_remove([one for one in kind if is_overlay(one) and not one.users])


def _create(scene: Scene) -> Object:
    purge()
    holder = _new_holder(steps=1)
    ensure_switch(holder)
    evaluate_in_viewport(holder, look_of(scene).as_rendered)
    _put_in(scene, holder)
    return holder


def _put_in(scene: Scene, holder: Object) -> None:
    unshared = (one for one in scene.collection.children_recursive if is_overlay(one) and one.users == 1)
    if (collection := next(unshared, None)) is None:
        collection = marked(bpy.data.collections.new(NAME))
        scene.collection.children.link(collection)
    collection.objects.link(holder)


def new_fixed_holder(steps: int) -> Any:
    """In no scene. It tells so many moments apart in each frame, and shows in every viewport and render."""
    holder = _new_holder(steps, undriven=[modifier.HAS_VIEWPORT])
    holder[IS_FIXED] = True
    return holder


def _new_holder(steps: int, undriven: Collection[str] = ()) -> Any:
    mesh = marked(bpy.data.meshes.new(NAME))
    for ink in Ink:
        mesh.materials.append(marked(materials.new_material(ink)))
    holder: Any = marked(bpy.data.objects.new(NAME, mesh))
    group = next((one for one in _own_groups() if not one.get(_IS_SWITCH) and one.get(_STEPS, 1) == steps), None)
    if group is None:
        group = modifier.build(marked(bpy.data.node_groups.new(NAME, "GeometryNodeTree")), steps)
        group[_STEPS] = steps
    modifier.attach(holder, group, undriven)
    for rays in _UNSEEN_BY:
        setattr(holder, f"visible_{rays}", False)
    holder.hide_probe_volume = holder.hide_probe_sphere = holder.hide_probe_plane = holder.hide_select = True
    holder.display.show_shadows = False
    holder.lineart.usage = "EXCLUDE"
    holder.lock_location = holder.lock_rotation = holder.lock_scale = (True,) * 3
    return holder
