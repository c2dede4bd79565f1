"""Which objects a scene renders: on any of its view layers, in its background scenes, and as instances."""

from collections.abc import Iterable, Sequence
from typing import Any

from bpy.types import Collection, LayerCollection, Object, Scene, ViewLayer

from .members import background_scenes


def renders(obj: Object) -> bool:
    """By its own switches, which can be keyed."""
    return not obj.hide_render and obj.visible_camera


def included_objects(layer: ViewLayer, rendered: bool = False) -> set[Object]:
    """Unlike `layer.objects`, this is up to date straight after a script has linked an object.

    `rendered` leaves out the collections that do not render. An object's own switch can be keyed, so it is not asked.
    """
    # A new scene's layer has no tree until it is first evaluated.
    scene: Any = layer.id_data
    return objects_within(scene.collection, layer.layer_collection, rendered)


def objects_within(collection: Collection, branch: LayerCollection | None = None, rendered: bool = True) -> set[Object]:
    if rendered and collection.hide_render:
        return set()
    own = () if branch and branch.exclude else collection.objects
    branches = {one.collection: one for one in branch.children if one} if branch else {}
    return set(own).union(*(objects_within(child, branches.get(child), rendered) for child in collection.children))


def enabled_objects(layer: ViewLayer) -> set[Object]:
    """Those in no collection that is disabled in viewports."""
    scene: Any = layer.id_data
    disabled = [one for one in scene.collection.children_recursive if one.hide_viewport]
    return included_objects(layer).difference(*(one.all_objects for one in disabled))


def present_objects(scene: Scene) -> set[Object]:
    """All but those that are excluded from every view layer."""
    return set().union(*map(included_objects, (*scene.view_layers, *_background_layers(scene))))


def rendered_objects(scene: Scene) -> set[Object]:
    layers = (*_rendered_layers(scene), *_background_layers(scene))
    return set().union(*(included_objects(layer, rendered=True) for layer in layers))


def instanced_collections(objects: Iterable[Object]) -> set[Collection]:
    """Those of which the objects are instances, and so on down."""
    found: set[Collection] = set()
    while new := set(filter(None, map(instanced_by, objects))) - found:
        found |= new
        objects = [obj for collection in new for obj in collection.all_objects]
    return found


def instanced_by(obj: Object) -> Collection | None:
    return obj.instance_collection if obj.instance_type == "COLLECTION" else None


def layer_with(scene: Scene, objects: Sequence[Object]) -> ViewLayer:
    """The view layer that holds the most of them; among equals, the first that renders."""
    wanted = set(objects)
    return max(scene.view_layers, key=lambda layer: (len(wanted & included_objects(layer)), layer.use))


def _rendered_layers(scene: Scene) -> list[ViewLayer]:
    return [layer for layer in scene.view_layers if layer.use] or [scene.view_layers[0]]


def _background_layers(scene: Scene) -> list[ViewLayer]:
    """Blender shows one layer of each background scene."""
    return [_rendered_layers(background)[0] for background in background_scenes(scene)]
