"""A digest of all that the user can set on the commonest kinds of data, for changes that Blender does not announce.

It leaves out what the playhead and the selection change, so it may be compared across frames.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
from bpy.types import ID

from . import keys, stamps
from .animated import channels_of

DIGESTED = {"OBJECT", "ACTION", "MESH", "ARMATURE"}
# Properties that follow from others, lead back up, or never reach the evaluation.
_LEFT_OUT = {
    "rna_type", "original", "matrix", "matrix_basis", "matrix_local", "matrix_world", "dimensions", "bone", "child",
    "material_slots", "display", "preview", "motion_path", "animation_visualization", "override_library", "asset_data",
    "library_weak_reference", "particles", "child_particles", "color", "tag", "show_expanded",
    "is_active", "ava_overlays", "keyframe_points", "group", "driver", "id_data",
}  # fmt: skip
# What a scene has that changes by itself, belongs to the interface, or is compared in another way.
_NOT_SETTINGS = {
    "frame_current", "frame_subframe", "frame_float", "camera", "objects", "collection", "view_layers", "name",
    "sequence_editor", "timeline_markers", "tool_settings", "cursor", "transform_orientation_slots", "keying_sets",
    "keying_sets_all", "use_fake_user", "use_extra_user", "is_runtime_data", "library",
    "sequencer_colorspace_settings", "node_tree", "use_nodes", "compositing_node_group", "compositor_effects",
}  # fmt: skip
# What only says which frames are shown, and how.
_PRESENTATION = {
    "frame_end", "frame_step", "use_preview_range", "frame_preview_start", "frame_preview_end", "show_subframe",
    "lock_frame_selection_to_range", "show_keys_from_selected_only", "sync_mode", "playback_loop_mode", "allow_preroll",
    "time_jump_unit", "time_jump_delta", "wrap_timeline_navigation", "use_audio_scrub", "use_stamp_note", "world",
    "render", "safe_areas", "view_settings", "display_settings", "display", "eevee",
    "hydra", "grease_pencil", "annotation", "grease_pencil_settings",
}  # fmt: skip
# The render settings that the evaluation reads.
_OF_RENDER = (
    "fps", "fps_base", "frame_map_old", "frame_map_new", "use_simplify", "simplify_subdivision",
    "simplify_child_particles",
)  # fmt: skip
_OF_CACHE = ("frame_start", "frame_end", "is_baked")
_OURS = "ava_"
_INTERFACE = ("select", "active", "custom_shape")
_KEY_NUMBERS = ("co", "handle_left", "handle_right", "amplitude", "back", "period", "interpolation", "easing")
_BONE_NUMBERS = (
    "matrix_local", "head", "tail", "use_deform", "use_connect", "use_inherit_rotation", "use_local_location",
    "inherit_scale",
)  # fmt: skip
_ATTRIBUTE_NUMBERS = ("value", "vector", "color")
_KINDS = {"FLOAT": np.float32, "INT": np.int32, "ENUM": np.int32, "BOOLEAN": bool}
# Reading this many vertices takes about as long as one object or bone.
_VERTICES_PER_ITEM = 2000


def digest_of(data: Any, with_settings: bool = True) -> int:
    """Of a mesh, it lacks the weights. The settings are ours, whose edits announce themselves."""
    reader = _Reader(data, with_settings)
    if data.id_type == "ACTION":
        return hash(tuple(value for curve in keys.curves_of(data) for value in reader.curve(curve)))
    if data.id_type == "OBJECT":
        return hash(tuple(reader.contents(data)))
    common = (*reader.custom(data), *reader.linked(data.animation_data))
    if data.id_type == "MESH":
        return hash((*common, *_mesh(data)))
    parents = (bone.parent and bone.parent.name for bone in data.bones)
    return hash((*common, data.pose_position, *data.bones.keys(), *parents, *_numbers(data.bones, _BONE_NUMBERS)))


def scene_digest(scene: Any, is_whole: bool) -> int:
    """Of its own settings. Unless it `is_whole`, it lacks those that only a driver could bring into a take."""
    reader, left_out = _Reader(scene, with_settings=False), _NOT_SETTINGS if is_whole else _NOT_SETTINGS | _PRESENTATION
    timing = (getattr(scene.render, name) for name in _OF_RENDER)
    return hash((*timing, *reader.contents(scene, left_out), *(reader.custom(scene) if is_whole else ())))


def effort_of(data: Any) -> float:
    """What its digest costs, in objects."""
    if data.id_type == "MESH":
        return len(data.vertices) / _VERTICES_PER_ITEM
    return 1 + len(data.pose.bones) if getattr(data, "pose", None) else 1


def _mesh(mesh: Any) -> Iterator[object]:
    yield mesh.shape_keys and mesh.shape_keys.session_uid
    yield from _numbers(mesh.polygons, ("loop_start",))
    for attribute in mesh.attributes:
        if attribute.data_type != "STRING" and not attribute.name.startswith((".select", ".hide")):
            yield from _numbers(attribute.data, _ATTRIBUTE_NUMBERS)


def _numbers(items: Any, names: Iterable[str]) -> Iterator[int]:
    """A hash of each of these properties that the items of a collection have."""
    for declared in filter(None, map(items[0].bl_rna.properties.get, names)) if len(items) else ():
        numbers: Any = np.empty(len(items) * (getattr(declared, "array_length", 0) or 1), _KINDS[declared.type])
        items.foreach_get(declared.identifier, numbers)
        yield hash(numbers.tobytes())


class _Reader:
    def __init__(self, data: Any, with_settings: bool) -> None:
        self._with_settings = with_settings
        self._visited: set[tuple[int, type]] = set()
        # By the address of what holds them and by name: the places in it that are animated.
        self._animated: dict[tuple[int, str | None], set[int]] = defaultdict(set)
        for path, place in channels_of(data):
            holder_path, name, custom = stamps.split(path)
            holder = stamps.resolved(data, holder_path) if holder_path else data
            if hasattr(holder, "as_pointer"):
                self._animated[holder.as_pointer(), name or custom].add(place)

    def contents(self, struct: Any, left_out: Container[str] = ()) -> Iterator[object]:
        if (mark := (struct.as_pointer(), type(struct))) in self._visited:
            return
        self._visited.add(mark)
        for name, kind, is_added in _properties(struct.__class__):
            # Reading an add-on's property creates it.
            if name in left_out or (is_added and not (self._with_settings and struct.is_property_set(name))):
                continue
            value = getattr(struct, name)
            if kind == "COLLECTION":
                yield len(value)
                for item in value:
                    yield from self.linked(item)
            elif kind == "POINTER":
                yield from self.linked(value)
            else:
                yield self._value(struct, name, value)
        if struct.bl_rna.identifier in ("Object", "PoseBone", "NodesModifier"):
            yield from self.custom(struct)

    def curve(self, curve: Any) -> Iterator[object]:
        points = curve.keyframe_points
        yield curve.data_path, curve.array_index, curve.mute, curve.extrapolation, curve.group and curve.group.mute
        yield from _numbers(points, _KEY_NUMBERS)
        for part in (*curve.modifiers, curve.driver):
            yield from self.linked(part)

    def custom(self, holder: Any) -> Iterator[object]:
        try:
            names = holder.keys()
        except TypeError:
            # From Blender 5.2, a modifier's inputs are properties like any other.
            return
        for name in names:
            if name not in holder.bl_rna.properties and not name.startswith(_OURS):
                value = holder[name]
                yield value.session_uid if isinstance(value, ID) else self._value(holder, name, value)

    def linked(self, value: Any) -> Iterator[object]:
        if value is None or isinstance(value, ID):
            yield value and value.session_uid
        elif value.bl_rna.identifier == "PointCache":
            yield from (getattr(value, name) for name in _OF_CACHE)
        else:
            yield from self.curve(value) if value.bl_rna.identifier == "FCurve" else self.contents(value)

    def _value(self, holder: Any, name: str, value: Any) -> object:
        animated = self._animated.get((holder.as_pointer(), name), ())
        if isinstance(value, str | bool | int | float):
            return None if animated else value
        if isinstance(value, set):
            return frozenset(value)
        if hasattr(value, "to_dict"):
            return repr(value.to_dict())
        numbers = np.ravel(value).tolist()
        return repr([number for place, number in enumerate(numbers) if place not in animated])


@cache
def _properties(kind: Any) -> list[tuple[str, str, bool]]:
    """The name and type of each that counts, and whether an add-on has added it."""
    return [
        (one.identifier, one.type, one.is_runtime)
        for one in kind.bl_rna.properties
        if (one.type in ("POINTER", "COLLECTION") or not one.is_readonly)
        and one.identifier not in _LEFT_OUT
        and not one.identifier.startswith(_INTERFACE)
    ]
