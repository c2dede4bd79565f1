"""The scenes of an explainer. Its stages share the user's objects, and have their own cameras, timing and overlays."""

from collections.abc import Iterator
from typing import Any

import bpy
from bpy.types import Scene

from ...explainer.plan import Stage
from ..data import edits
from ..data.members import EXPLAINS, STAGE
from ..data.sequencer import all_strips
from ..overlays import holder

_COLOUR = ("view_transform", "look", "exposure", "gamma")


def source_of(scene: Scene) -> Any:
    """The scene that this one helps to explain, or else itself."""
    return scene.get(EXPLAINS) or scene


def scenes_of(scene: Scene) -> list[Any]:
    return [one for one in bpy.data.scenes if one.get(EXPLAINS) == source_of(scene)]


def edit_of(scene: Scene) -> Any:
    """Or None."""
    return next((one for one in (scene, *scenes_of(scene)) if one.get(EXPLAINS) and not one.get(STAGE)), None)


def new_edit(source: Any, pixels: tuple[int, int], pictures: int) -> Any:
    edit: Any = bpy.data.scenes.new(f"{source.name} Explainer")
    edit[EXPLAINS], edit.frame_start, edit.frame_end = source, 1, pictures
    _set_size(edit, pixels)
    edit.render.fps, edit.render.fps_base, edit.render.engine = (
        source.render.fps,
        source.render.fps_base,
        "BLENDER_WORKBENCH",
    )
    # A scene strip's light reaches the edit before any view transform.
    edit.display_settings.display_device = source.display_settings.display_device
    for name in _COLOUR:
        setattr(edit.view_settings, name, getattr(source.view_settings, name))
    edit.render.dither_intensity = source.render.dither_intensity
    edit.sync_mode = "AUDIO_SYNC"
    return edit


def new_stage(source: Any, kind: Stage, pixels: tuple[int, int], keys: range, slowing: int) -> Any:
    """Frame n of its timeline shows key frame n / slowing."""
    stage = source.copy()
    stage[EXPLAINS], stage[STAGE], stage.name = source, kind.value, f"{source.name} {kind.value}"
    stage.timeline_markers.clear()
    stage.sequence_editor_clear()
    _leave_out_overlays(stage)
    _set_size(stage, pixels)
    render = stage.render
    render.use_sequencer = render.use_compositing = render.use_border = render.use_multiview = False
    render.film_transparent = render.use_stamp = stage.use_preview_range = False
    render.frame_map_old = render.frame_map_new = 1
    stage.frame_start, stage.frame_end = min(keys[0], source.frame_start), max(keys[-1], source.frame_end)
    _fill_physics_cache(stage)
    render.frame_map_new, render.motion_blur_shutter = slowing, render.motion_blur_shutter / slowing
    stage.frame_start, stage.frame_end = max(keys[0] * slowing, 0), (keys[-1] + 1) * slowing
    stage.audio_volume, stage.camera = 0.0, None
    return stage


def remove_explainer(scene: Scene) -> None:
    """Its edit, its stages, and all of ours that only they used."""
    source, scenes = source_of(scene), scenes_of(scene)
    strips = [strip for one in scenes for strip in all_strips(one)]
    used = {strip.sound for strip in strips if strip.type == "SOUND" and strip.sound}
    used |= {one.input_mask_id for strip in strips for one in getattr(strip, "modifiers", ()) if one.type == "MASK"}
    used |= {obj.animation_data.action for one in scenes for obj in one.objects if obj.animation_data}
    used |= {strip.font for strip in strips if strip.type == "TEXT"}
    made = [data for data in used if data and holder.is_overlay(data)]
    for manager in bpy.data.window_managers:
        for window in manager.windows:
            if window.scene in scenes:
                window.scene = source
    with edits.ignored():
        bpy.data.batch_remove(scenes)
        holder.purge()
        bpy.data.batch_remove([data for data in made if data.users == data.use_fake_user])


def _set_size(scene: Any, pixels: tuple[int, int]) -> None:
    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = *pixels, 100
    render.pixel_aspect_x = render.pixel_aspect_y = 1.0


def _leave_out_overlays(stage: Any) -> None:
    """Only the stage's own collection can be changed. All others are the user's too."""
    for members in (stage.collection.children, stage.collection.objects):
        for member in list(filter(holder.is_overlay, members)):
            for obj in getattr(member, "all_objects", ()):
                if not holder.is_overlay(obj) and obj.name not in stage.collection.objects:
                    stage.collection.objects.link(obj)
            members.unlink(member)
    for layer in stage.view_layers:
        for branch in _branches(layer.layer_collection):
            branch.exclude |= holder.is_overlay(branch.collection)


def _branches(branch: Any) -> Iterator[Any]:
    for child in branch.children:
        yield child
        yield from _branches(child)


def _fill_physics_cache(stage: Any) -> None:
    """A copy of a scene has none of its rigid bodies' motion, and cannot work that out at frames out of order."""
    if stage.rigidbody_world and stage.rigidbody_world.enabled:
        context: Any = bpy.context
        with context.temp_override(
            scene=stage, view_layer=stage.view_layers[0], point_cache=stage.rigidbody_world.point_cache
        ):
            bpy.ops.ptcache.free_bake()
            bpy.ops.ptcache.bake(bake=True)
