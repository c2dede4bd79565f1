"""Finds and makes an explainer's scenes. Stages share the user's objects, and have their own cameras and timing."""

from typing import Any

import bpy
from bpy.types import Scene

from ...presentation.explainer.plan import Stage
from ..data.explainers import Explainer, all_explainers, borrow_rigid_bodies, explainer_behind, filmed_by
from ..data.marks import IN_RENDERS, is_overlay, marked


def explainers_of(source: Scene) -> list[Explainer]:
    """The one with the edit, if any, and those of which only stages are left."""
    return [one for one in all_explainers() if one.source == source]


def source_of(scene: Scene) -> Any:
    """The scene that this one helps to explain, or else itself."""
    explainer = _cut_from(scene)
    return explainer.source if explainer else filmed_by(scene) or scene


def edit_of(scene: Scene) -> Any:
    """The scene itself if it is an edit, ours or the user's copy; otherwise our edit of it, or None."""
    if _cut_from(scene):
        return scene
    return next((one.edit for one in explainers_of(source_of(scene)) if one.edit), None)


def is_copy_of_an_edit(scene: Scene) -> bool:
    explainer = _cut_from(scene)
    return explainer is not None and explainer.edit != scene


def _cut_from(scene: Scene) -> Explainer | None:
    explainer = explainer_behind(scene)
    is_cut = explainer and explainer.source and (explainer.edit == scene or explainer.is_filmed_by(scene))
    return explainer if is_cut else None


def new_edit(explainer: Explainer, pixels: tuple[int, int]) -> Any:
    edit: Any = bpy.data.scenes.new(f"{explainer.source.name} Explainer")
    explainer.set_edit(edit)
    set_size(edit, pixels)
    edit.render.engine, edit.sync_mode = "BLENDER_WORKBENCH", "AUDIO_SYNC"
    return edit


def new_stage(explainer: Explainer, kind: Stage) -> Any:
    stage = copy_to_film(explainer.source)
    stage.name, stage.render.use_compositing = f"{explainer.source.name} {kind.value}", False
    explainer.set_stage(kind.value, stage)
    set_members(stage, members_of(explainer.source))
    return stage


def copy_to_film(source: Any) -> Any:
    """With none of its cameras, sounds or overlays."""
    stage = source.copy()
    borrow_rigid_bodies(stage, source)
    stage.timeline_markers.clear()
    stage.sequence_editor_clear()
    render = stage.render
    render.use_sequencer = render.use_border = render.use_multiview = render.use_stamp = render.use_stamp_filename = (
        False
    )
    render.film_transparent = stage.use_preview_range = stage.ava_overlays.as_rendered = stage[IN_RENDERS] = False
    stage.audio_volume, stage.camera = 0.0, None
    return stage


def new_backdrop() -> Any:
    """With no world, Workbench leaves the sky transparent, and the strips below would show through."""
    return marked(bpy.data.worlds.new("AVA Backdrop"))


def set_timing(stage: Any, keys: range, slowing: int) -> None:
    """Frame n of its timeline shows key frame n / slowing."""
    stage.render.frame_map_old, stage.render.frame_map_new = 1, slowing
    stage.frame_start, stage.frame_end = max(keys[0] * slowing, 0), (keys[-1] + 1) * slowing


def set_size(scene: Any, pixels: tuple[int, int]) -> None:
    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = *pixels, 100
    render.pixel_aspect_x = render.pixel_aspect_y = 1.0


def top_level_of(scene: Any) -> set[Any]:
    """The objects and collections in the scene's own collection. All other collections are shared with its stages."""
    return {*scene.collection.children, *scene.collection.objects}


def members_of(source: Any) -> set[Any]:
    """What its stages hold: all but its overlays."""
    members = top_level_of(source)
    for ours in filter(is_overlay, source.collection.children):
        members |= {*ours.children, *ours.objects}
    return {member for member in members if not is_overlay(member)}


def set_members(stage: Any, wanted: set[Any]) -> None:
    def list_for(member: Any) -> Any:
        return stage.collection.objects if isinstance(member, bpy.types.Object) else stage.collection.children

    present = top_level_of(stage)
    for member in wanted - present:
        list_for(member).link(member)
    for member in present - wanted:
        list_for(member).unlink(member)
