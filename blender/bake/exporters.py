"""Keeps our helpers and overlays out of the files that Blender's glTF and FBX exporters write.

By default both write every object, hidden or not. The scene is never changed for their sake.
"""

from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from bpy.types import Object

from ..capture.inputs import is_ours

_WITH_EXTRAS = ("nodes", "scenes", "animations", "meshes", "materials")
_undo = ExitStack()


class GltfFilter:
    """What the glTF exporter calls a user extension."""

    def gather_tree_filter_tag_hook(self, tree: Any, settings: Any) -> None:
        for node in tree.nodes.values():
            if isinstance(node.blender_object, Object) and is_ours(node.blender_object):
                node.keep_tag = False

    def gather_gltf_extensions_hook(self, gltf: Any, settings: Any) -> None:
        """With Custom Properties on, it would write our settings and notes too."""
        for part in (one for kind in _WITH_EXTRAS for one in getattr(gltf, kind) or () if one.extras):
            part.extras = {name: value for name, value in part.extras.items() if not _is_our_name(name)} or None


def _is_our_name(name: str) -> bool:
    return name == "ava" or name.startswith("ava_")


def register() -> None:
    if find_spec("io_scene_gltf2"):
        # It looks for extensions in the modules of enabled add-ons. A package that pip installed is none, but it is.
        extensions = vars(import_module("io_scene_gltf2")).setdefault("glTF2ExportUserExtensions", [])
        extensions.append(GltfFilter)
        _undo.callback(extensions.remove, GltfFilter)
    if find_spec("io_scene_fbx"):
        # The FBX exporter has no hooks.
        fbx: Any = import_module("io_scene_fbx.export_fbx_bin")
        _undo.callback(setattr, fbx, "save_single", fbx.save_single)
        fbx.save_single = _without_ours(fbx.save_single)


def unregister() -> None:
    _undo.close()


def _without_ours(save: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(save)
    def filtered(*arguments: Any, **options: Any) -> Any:
        if objects := options.get("context_objects"):
            options["context_objects"] = [obj for obj in objects if not is_ours(obj)]
        return save(*arguments, **options)

    return filtered
