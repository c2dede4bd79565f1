"""How far a VRM character says that its eyes turn. The VRM add-on keeps that; Blender's own importer would drop it."""

from typing import Any, NamedTuple

import bpy

# Custom properties of an armature, in degrees: the user's one limit, and the four of the file that was imported.
_OWN_RANGE = "ava_eye_range"
_IMPORTED_RANGES = "ava_vrm_eye_ranges"
_ADD_ON = "vrm_addon_extension"
_USUAL_DEGREES = 10.0
# In the order of `Body.eye_reach`.
_WAYS = ("horizontal_inner", "horizontal_outer", "vertical_up", "vertical_down")

# Degrees by way, of the ways that are stated.
Ranges = dict[str, float]


class _Layout(NamedTuple):
    """The add-on's names for the eyes' settings. A file has the same in camel case."""

    extension: str  # In a file.
    group: str
    kind: str
    map_prefix: str
    end: str


_LAYOUTS = {
    "0": _Layout("VRM", "first_person", "look_at_type_name", "look_at", "y_range"),
    "1": _Layout("VRMC_vrm", "look_at", "type", "range_map", "output_scale"),
}


def declared_degrees(armature: Any) -> tuple[float, ...] | None:
    """Inward, outward, up and down. None if it declares none, or if its eyes are expressions."""
    if (own := armature.get(_OWN_RANGE)) is not None:
        return (float(own),) * len(_WAYS) if isinstance(own, int | float) and own > 0 else None
    edited = _in_add_on(getattr(armature, _ADD_ON, None))
    if edited is None or not (ranges := dict(armature.get(_IMPORTED_RANGES, {})) | edited):
        return None
    return tuple(abs(ranges.get(way, _USUAL_DEGREES)) for way in _WAYS)


def _in_add_on(settings: Any) -> Ranges | None:
    """It gives every armature its defaults, so only what its importer or the user has set counts."""
    if settings is None or (version := settings.spec_version[:1]) not in _LAYOUTS:
        return {}
    layout = _LAYOUTS[version]
    group = getattr(getattr(settings, f"vrm{version}"), layout.group)
    if getattr(group, layout.kind).lower() != "bone":
        return None
    maps = {way: getattr(group, f"{layout.map_prefix}_{way}") for way in _WAYS}
    return {way: getattr(one, layout.end) for way, one in maps.items() if one.is_property_set(layout.end)}


def _in_file(extensions: Any, layout: _Layout) -> Ranges:
    group = _at(_at(extensions, layout.extension), layout.group)
    if str(_at(group, layout.kind) or "bone").lower() != "bone":
        return {}
    ends = {way: _at(_at(group, f"{layout.map_prefix}_{way}"), layout.end) for way in _WAYS}
    return {way: float(end) for way, end in ends.items() if isinstance(end, int | float)}


def _at(value: Any, name: str) -> Any:
    """A member of a JSON object, or None."""
    first, *others = name.split("_")
    camel_case = first + "".join(map(str.title, others))
    return value.get(name, value.get(camel_case)) if isinstance(value, dict) else None


class ImportHooks:
    """Blender's glTF importer calls these while the extension is enabled."""

    def __init__(self) -> None:
        self._before = set(bpy.data.armatures)

    def gather_import_scene_after_nodes_hook(self, gltf_scene: Any, scene: Any, gltf: Any) -> None:
        for layout in _LAYOUTS.values():
            if ranges := _in_file(gltf.data.extensions, layout):
                for armature in set(bpy.data.armatures) - self._before:
                    armature[_IMPORTED_RANGES] = ranges
