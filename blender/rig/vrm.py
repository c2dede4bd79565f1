"""How far a VRM character says that its eyes turn. The VRM add-on keeps that; Blender's own importer would drop it."""

from collections.abc import Iterator
from typing import Any

import bpy

# A custom property of an armature, in degrees.
DECLARED_RANGE = "ava_eye_range"
_ADD_ON = "vrm_addon_extension"
# By version: where the add-on keeps the eyes' settings, their kind, the outward map and its end.
_ADD_ON_PATHS = {
    "0": (("vrm0", "first_person"), "look_at_type_name", ("look_at_horizontal_outer", "y_range")),
    "1": (("vrm1", "look_at"), "type", ("range_map_horizontal_outer", "output_scale")),
}
# The same in a file.
_FILE_PATHS = (
    (("VRM", "firstPerson"), "lookAtTypeName", ("lookAtHorizontalOuter", "yRange")),
    (("VRMC_vrm", "lookAt"), "type", ("rangeMapHorizontalOuter", "outputScale")),
)


def declared_degrees(armature: Any) -> float | None:
    """None if it declares none, or if its eyes are expressions, whose range is a weight."""
    if (own := armature.get(DECLARED_RANGE)) is not None:
        return float(own) if isinstance(own, int | float) and own > 0 else None
    settings = getattr(armature, _ADD_ON, None)
    # The add-on gives every armature its settings, and only a real VRM has a bone mapped to the hips.
    version = str(_at(settings, ("spec_version",)))[:1]
    if version not in _ADD_ON_PATHS or not any(_mapped_bones(settings, version)):
        return None
    return _degrees(settings, *_ADD_ON_PATHS[version])


def _mapped_bones(settings: Any, version: str) -> Iterator[Any]:
    bones = _at(settings, (f"vrm{version}", "humanoid", "human_bones"))
    for bone in (bones or ()) if version == "0" else [_at(bones, ("hips",))]:
        yield _at(bone, ("node", "bone_name"))


def _degrees(root: Any, place: tuple[str, ...], kind: str, end: tuple[str, ...]) -> float | None:
    settings = _at(root, place)
    degrees, is_bone = _at(settings, end), str(_at(settings, (kind,))).lower() == "bone"
    return float(degrees) if is_bone and isinstance(degrees, int | float) and degrees > 0 else None


def _at(value: Any, path: tuple[str, ...]) -> Any:
    """None where the path ends early."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else getattr(value, name, None)
    return value


class ImportHooks:
    """Blender's glTF importer calls these while the extension is enabled."""

    def __init__(self) -> None:
        self._before = set(bpy.data.armatures)

    def gather_import_scene_after_nodes_hook(self, gltf_scene: Any, scene: Any, gltf: Any) -> None:
        if degrees := next(filter(None, (_degrees(gltf.data.extensions, *paths) for paths in _FILE_PATHS)), None):
            for armature in set(bpy.data.armatures) - self._before:
                armature[DECLARED_RANGE] = degrees
