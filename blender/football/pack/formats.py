"""Writes the workshop's scene with Blender's own exporters, and tells whether a file of theirs is whole."""

import io
import struct
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from ....basics.errors import AvaError
from ....files.output import Reader
from ...data import notices
from ...data.scratch import scratch_data
from ...data.second_blender import run_apart
from .game_rig import GameRig
from .workshop import Workshop

_GLB_HEADER = struct.Struct("<4sII")  # Its kind, its version and the file's length.
_FBX_FOOTER = bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")
_SAVE_AS_ORDINARY = (
    "bpy.ops.wm.open_mainfile(filepath={path}, load_ui=False, use_scripts=False);"
    "bpy.context.preferences.filepaths.save_version = 0;"
    "bpy.ops.wm.save_mainfile(compress=True)"
)
_SAVING_SECONDS = 300


class Format(NamedTuple):
    write: Callable[[Workshop, GameRig, str], None]
    is_whole: Reader
    exporter: str = ""  # Its operator, if an add-on provides that.


def format_of(path: Path) -> Format:
    if not (found := _FORMATS.get(path.suffix.lower())):
        raise AvaError(f"Clips cannot be written as '{path.name}'. End the name in one of: {', '.join(SUFFIXES)}.")
    if found.exporter and found.exporter not in dir(bpy.ops.export_scene):
        raise AvaError(f"Blender's {path.suffix} exporter is switched off. Enable it in Preferences > Add-ons.")
    return found


def write(shop: Workshop, rig: GameRig, draft: Path, path: Path) -> None:
    # The exporters would announce the draft's name, and every bone.
    with shop.named(), shop.entered(), redirect_stdout(io.StringIO()):
        try:
            format_of(path).write(shop, rig, str(draft))
        except RuntimeError as error:
            cause = str(error).strip().splitlines()[-1]
            raise AvaError(f"Blender could not write '{path}' ({cause}). Choose a folder with free space.") from error


def _write_blend(shop: Workshop, rig: GameRig, path: str) -> None:
    rig.lay_out(plays_tracks=False)
    shop.evaluated(rig.obj)
    bpy.data.libraries.write(path, {shop.scene}, path_remap="ABSOLUTE", compress=True)
    # That is a library, which has no window and no scene to open with. Only a Blender that has it open can add those.
    if not run_apart(_SAVE_AS_ORDINARY.format(path=ascii(path)), _SAVING_SECONDS):
        notices.tell("A second Blender could not be started, so the .blend file is a library. Append its scene, Clips.")


def _write_glb(shop: Workshop, rig: GameRig, path: str) -> None:
    rig.lay_out(plays_tracks=True)
    operators: Any = bpy.ops.export_scene
    operators.gltf(
        filepath=path,
        export_format="GLB",
        use_active_scene=True,
        export_apply=True,
        export_animation_mode="ACTIONS",
        export_anim_single_armature=False,
        export_morph_animation=False,
    )


def _write_fbx(shop: Workshop, rig: GameRig, path: str) -> None:
    rig.lay_out(plays_tracks=True)
    for modifier in (one for skin in rig.skins for one in skin.modifiers if one.type == "ARMATURE"):
        # The exporter plays every frame, and needs no skinning for that.
        modifier.show_viewport, modifier.show_render = False, True
    operators: Any = bpy.ops.export_scene
    operators.fbx(
        filepath=path,
        add_leaf_bones=False,
        bake_anim_use_all_actions=False,
        bake_anim_simplify_factor=0.0,
        path_mode="COPY",
        embed_textures=True,
    )


def _is_whole_blend(path: Path) -> bool:
    try:
        with scratch_data() as scratch, scratch.libraries.load(str(path)) as (found, _):
            return bool(found.scenes and found.actions)
    except OSError:
        return False


def _is_whole_glb(path: Path) -> bool:
    with path.open("rb") as file:
        header = file.read(_GLB_HEADER.size)
    return len(header) == _GLB_HEADER.size and _GLB_HEADER.unpack(header)[2] == path.stat().st_size


def _is_whole_fbx(path: Path) -> bool:
    return path.read_bytes().endswith(_FBX_FOOTER)


_FORMATS = {
    ".glb": Format(_write_glb, _is_whole_glb, "gltf"),
    ".fbx": Format(_write_fbx, _is_whole_fbx, "fbx"),
    ".blend": Format(_write_blend, _is_whole_blend),
}
SUFFIXES = tuple(_FORMATS)
