"""A step of `migration`: gives a record to each explainer of format 2, which stamped scenes and copies alike."""

from pathlib import PureWindowsPath
from typing import Any

import bpy

from . import edits
from .explainers import FOLLOWED, MADE, MIX, Explainer, borrow_rigid_bodies, scenes_filmed_by
from .marks import IS_FIXED, OVERLAY_STAMP
from .sequencer import all_strips, frames_of

_EXPLAINS = "ava_explains"
_STAGE = "ava_stage"
_FRAMES = "ava_frames"
_TOLD = "ava_told"
_EFFECTS = {"Band", "Now", "Pointer", "Divide", "Sharp", "Coarse"}
_FIRST_CHANNEL_OF_TEXT = 12


def adopt_old_explainers() -> None:
    stamped: list[Any] = [scene for scene in bpy.data.scenes if scene.get(_EXPLAINS)]
    for source in {scene[_EXPLAINS] for scene in stamped}:
        with edits.ignored():
            _adopt(source, [scene for scene in stamped if scene[_EXPLAINS] == source])
        stamped = [scene for scene in stamped if _EXPLAINS in scene]


def _adopt(source: Any, scenes: list[Any]) -> None:
    """A copy of a stage is one that no edit films. Of several edits, only one that has our name is taken for ours."""
    cuts = [one for one in scenes if _STAGE not in one and scenes_filmed_by(one) & set(scenes)]
    named = [one for one in cuts if one.name.endswith(" Explainer")]
    ours = [one for one in named if one.name == f"{source.name} Explainer"] or named or cuts
    edit = ours[0] if len(ours) == 1 else None
    if cuts:
        explainer, told = Explainer.new(source), edit or cuts[0]
        for stage in {one for one in scenes_filmed_by(told) if one in scenes and _STAGE in one}:
            explainer.set_stage(stage[_STAGE], stage)
            borrow_rigid_bodies(stage, source)
        for one in cuts:
            explainer.claim(one)
        explainer.set_edit(edit)
        _describe(explainer, told)
    for scene in scenes:
        for key in (_EXPLAINS, _STAGE, _FRAMES, _TOLD):
            scene.pop(key, None)


def _describe(explainer: Explainer, edit: Any) -> None:
    source, stages = explainer.source, list(explainer.stages.values())
    strips = [strip for strip in all_strips(edit) if _is_ours(strip, stages)]
    made: set[Any] = {getattr(strip, name, None) for strip in strips for name in ("sound", "font")}
    made |= {one.input_mask_id for strip in strips for one in getattr(strip, "modifiers", ()) if one.type == "MASK"}
    followed = {*source.collection.children, *source.collection.objects}
    for stage in stages:
        followed &= {*stage.collection.children, *stage.collection.objects}
        cameras = {stage.camera, *(marker.camera for marker in stage.timeline_markers)}
        for obj in filter(_is_stamped, stage.collection.objects):
            if obj.type == "MESH" and obj.name.startswith("AVA Replay Overlays"):
                obj[IS_FIXED] = True
                made |= {obj, obj.data, *obj.data.materials}
            elif obj in cameras:
                made |= {obj, obj.data, obj.animation_data and obj.animation_data.action}
        made.add(stage.world)
    made = set(filter(_is_stamped, made))
    for mask in made.intersection(bpy.data.masks):
        mask.use_fake_user = False
    for font in made.intersection(bpy.data.fonts):
        name = PureWindowsPath(font.filepath).name
        # A shorter path would leave the end of the old one in the saved file.
        font.filepath = " " * len(font.filepath.encode())
        font.filepath = name
    explainer.set_listed(MADE, made)
    explainer.set_listed(FOLLOWED, followed)
    explainer.set_listed(MIX, [one for one in made.intersection(bpy.data.sounds) if " Sound" in one.name])
    frames = list(edit[_FRAMES])
    explainer.note(
        frames=None if frames == [source.frame_start, source.frame_end] else frames,
        captions=edit[_TOLD].split("\n"),
        length=max((frames_of(one)[-1] for one in strips if one.type == "SCENE"), default=0),
        strips=dict.fromkeys(strip.name for strip in strips),
        markers={
            name: [[one.name, one.frame] for one in stage.timeline_markers] for name, stage in explainer.stages.items()
        },
    )


def _is_ours(strip: Any, stages: list[Any]) -> bool:
    if strip.type == "SCENE":
        return strip.scene in stages
    if strip.type == "SOUND":
        return _is_stamped(strip.sound)
    if strip.type == "TEXT":
        return _is_stamped(strip.font) or (strip.channel >= _FIRST_CHANNEL_OF_TEXT and not strip.text.isascii())
    return strip.name.partition(".")[0] in _EFFECTS


def _is_stamped(data: Any) -> bool:
    return data is not None and OVERLAY_STAMP in data
