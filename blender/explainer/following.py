"""Keeps an explainer's scenes in step with the user's, and films that as it now is."""

import math
from collections.abc import Iterator
from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene

from ..capture.timeline import frame_kept, go_to_key, last_cached_key
from ..data.clock import SceneClock
from ..data.explainers import FOLLOWED, Explainer, all_explainers, borrow_rigid_bodies, filmed_by
from ..data.handler_table import HandlerTable
from ..data.marks import is_overlay
from ..data.sequencer import all_strips
from ..overlays import materials
from ..video import compositor
from ..video.changes import Changes
from . import scenes

# A scene strip's light reaches the edit before any view transform. Each of these limits the next.
_COLOUR = (
    "display_settings.display_device",
    "view_settings.view_transform",
    "view_settings.look",
    "view_settings.exposure",
    "view_settings.gamma",
    "view_settings.use_white_balance",
    "view_settings.white_balance_temperature",
    "view_settings.white_balance_tint",
    "render.dither_intensity",
)
# What a stage decides for itself, beside its objects and cameras.
_OWN = ("frame_map_old", "frame_map_new", "resolution_x", "resolution_y", "resolution_percentage")

# The scenes whose physics caches we have filled since the file was opened.
_filled: set[int] = set()


def follow_members(explainer: Explainer) -> None:
    """Repeat in the stages what the user has added to their scene or taken from it. Their changes to a stage stay."""
    before, now = explainer.listed(FOLLOWED), scenes.members_of(explainer.source)
    if now != before:
        for stage in explainer.stages.values():
            scenes.set_members(stage, scenes.top_level_of(stage) - (before - now) | (now - before))
        explainer.set_listed(FOLLOWED, now)


def follow(explainer: Explainer) -> None:
    """All that matters to a preview."""
    source = explainer.source
    follow_members(explainer)
    for stage in explainer.stages.values():
        borrow_rigid_bodies(stage, source)
        if stage.world != source.world and (source.world or not is_overlay(stage.world)):
            stage.world = source.world
        for layer in stage.view_layers:
            if followed := source.view_layers.get(layer.name):
                _follow_exclusions(layer.layer_collection, followed.layer_collection)
    if explainer.edit:
        _follow_colour(explainer)


def _follow_exclusions(branch: Any, followed: Any) -> None:
    for child in branch.children:
        if like := followed.children.get(child.name):
            if child.exclude != like.exclude:
                child.exclude = like.exclude
            _follow_exclusions(child, like)


def _follow_colour(explainer: Explainer) -> None:
    """Only when the user's scene changes, so that a grade of the edit lasts."""
    now = [getattr(owner, name) for owner, name in _colour_settings(explainer.source)]
    if now != explainer.notes.get("colour"):
        for (owner, name), value in zip(_colour_settings(explainer.edit), now, strict=True):
            setattr(owner, name, value)
        explainer.note(colour=now)


def _colour_settings(scene: Any) -> Iterator[tuple[Any, str]]:
    for group, name in (path.split(".") for path in _COLOUR):
        if hasattr(getattr(scene, group), name):
            yield getattr(scene, group), name


def fill_caches(source: Any) -> None:
    """Blender simulates only from frame to frame, and an edit jumps about. This changes the scene's frame."""
    last = min(last_cached_key(source), math.ceil(SceneClock.of(source).key_of(source.frame_end)) + 1)
    first = source.rigidbody_world.point_cache.frame_start if source.rigidbody_world else source.frame_start
    for key in range(first, int(max(last, first - 1)) + 1):
        go_to_key(source, key)
    _filled.add(source.session_uid)


def stand_ins(changes: Changes, explainer: Explainer, edit: Any, overlays_only: bool = False) -> list[Any]:
    """Have the edit film fresh copies of the user's scene, which alone have all its settings and its compositor."""
    made = {stage: _stand_in(changes, explainer, name, stage) for name, stage in explainer.stages.items()}
    for copy in made.values() if overlays_only else ():
        scenes.set_members(copy, {one for one in copy.collection.objects if is_overlay(one) or one.type == "CAMERA"})
        copy.render.film_transparent, copy.render.use_compositing, copy.background_set = True, False, None
    for strip in all_strips(edit):
        if strip.type == "SCENE" and strip.scene in made:
            changes.set(strip, scene=made[strip.scene])
    return list(made.values())


def _stand_in(changes: Changes, explainer: Explainer, name: str, stage: Any) -> Any:
    source = explainer.source
    copy = scenes.copy_to_film(source)
    changes.callback(bpy.data.scenes.remove, copy)
    explainer.set_stage(f"{name} stand-in", copy)
    scenes.set_members(copy, scenes.top_level_of(stage))
    for marker in stage.timeline_markers:
        copy.timeline_markers.new(marker.name, frame=marker.frame).camera = marker.camera
    copy.camera = stage.camera
    if copy.world is None:
        copy.world = scenes.new_backdrop()
        changes.callback(bpy.data.worlds.remove, copy.world)
    copy.frame_start, copy.frame_end = stage.frame_start, stage.frame_end
    for setting in _OWN:
        setattr(copy.render, setting, getattr(stage.render, setting))
    copy.render.pixel_aspect_x = copy.render.pixel_aspect_y = 1.0
    copy.render.motion_blur_shutter /= stage.render.frame_map_new
    # A compositor may put a background behind the picture.
    copy.render.film_transparent = source.render.film_transparent and compositor.is_applied(source)
    compositor.take_over(changes, copy, source)
    for obj in copy.collection.objects:
        if obj.type == "MESH" and is_overlay(obj):
            materials.tint(copy, obj.data)
    return copy


@persistent
def _after_update(scene: Scene, depsgraph: Depsgraph) -> None:
    """At once, since a stage that held a deleted object would keep it in the file."""
    if depsgraph.id_type_updated("COLLECTION") or depsgraph.id_type_updated("SCENE"):
        for explainer in scenes.explainers_of(scene):
            follow_members(explainer)


@persistent
def _before_frame(scene: Scene, unused: object = None) -> None:
    """A cache that is not baked does not outlast a reload or an edit."""
    world = (source := filmed_by(scene)) and source.rigidbody_world
    is_simulated = world and world.enabled and not world.point_cache.is_baked
    if is_simulated and (world.point_cache.is_outdated or source.session_uid not in _filled):
        with frame_kept(source):
            fill_caches(source)


@persistent
def _before_load(*unused: object) -> None:
    _filled.clear()


@persistent
def _before_save(*unused: object) -> None:
    for explainer in all_explainers():
        if explainer.source:
            follow(explainer)


_HANDLERS = HandlerTable(
    depsgraph_update_post=_after_update, frame_change_pre=_before_frame, save_pre=_before_save, load_pre=_before_load
)


def register() -> None:
    _HANDLERS.add()


def unregister() -> None:
    _HANDLERS.remove()
