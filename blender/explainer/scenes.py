"""The scenes of an explainer. Its stages share the user's objects, and have their own cameras, timing and overlays."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Scene

from ...presentation.explainer.plan import Stage
from ..capture.timeline import go_to_key
from ..data import edits
from ..data.members import EXPLAINS, STAGE
from ..data.sequencer import all_strips
from ..overlays import holder

_COLOUR = ("view_transform", "look", "exposure", "gamma")
_NEVER_SHOWN = -10_000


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
    render.frame_map_old, render.frame_map_new = 1, slowing
    render.motion_blur_shutter /= slowing
    if stage.rigidbody_world:
        # Blender sets up a simulation on the second frame of its cache, even if that is baked.
        stage.rigidbody_world.point_cache.frame_start = _NEVER_SHOWN
    stage.frame_start, stage.frame_end = max(keys[0] * slowing, 0), (keys[-1] + 1) * slowing
    stage.audio_volume, stage.camera = 0.0, None
    # With no world, Workbench leaves the sky transparent, and the strips below would show through.
    stage.world = stage.world or holder.marked(bpy.data.worlds.new("AVA Backdrop"))
    return stage


def remove_explainer(scene: Scene) -> None:
    """Its edit, its stages, and all of ours that only they used."""
    source, scenes = source_of(scene), scenes_of(scene)
    strips = [strip for one in scenes for strip in all_strips(one)]
    used = {strip.sound for strip in strips if strip.type == "SOUND" and strip.sound}
    used |= {one.input_mask_id for strip in strips for one in getattr(strip, "modifiers", ()) if one.type == "MASK"}
    used |= {obj.animation_data.action for one in scenes for obj in one.objects if obj.animation_data}
    used |= {strip.font for strip in strips if strip.type == "TEXT"} | {one.world for one in scenes}
    made = [data for data in used if data and holder.is_overlay(data)]
    for manager in bpy.data.window_managers:
        for window in manager.windows:
            if window.scene in scenes:
                window.scene = source
    with edits.ignored():
        bpy.data.batch_remove(scenes)
        holder.purge()
        bpy.data.batch_remove([data for data, users in bpy.data.user_map(subset=made).items() if not users])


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


@contextmanager
def rigid_bodies_baked(source: Any, keys: range) -> Iterator[None]:
    """Make stages within this. They get a baked copy of the cache: two scenes that simulate one body crash Blender."""
    world = source.rigidbody_world
    if not (world and world.enabled) or world.point_cache.is_baked:
        yield
        return
    for key in range(world.point_cache.frame_start, min(world.point_cache.frame_end, keys[-1] + 1) + 1):
        go_to_key(source, key)
    context: Any = bpy.context
    with context.temp_override(scene=source, view_layer=source.view_layers[0], point_cache=world.point_cache):
        bpy.ops.ptcache.bake_from_cache()
        try:
            yield
        finally:
            bpy.ops.ptcache.free_bake()
