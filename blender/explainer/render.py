"""Renders an explainer: the edit that the scene has, or else one that is made for the occasion."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Scene

from ...basics.errors import AvaError
from ...basics.progress import Work, portion
from ..data.explainers import Explainer, explainer_behind
from ..data.marks import is_overlay
from ..data.sequencer import TIMING, all_strips, frames_of
from ..overlays import channels, font
from ..overlays.properties import look_of
from ..session import states
from ..video import engines, output
from ..video.changes import Changes
from ..video.delivery import Delivery
from ..video.render import use_style
from ..video.renderer import render_to
from . import following, ownership, scenes
from .edit import ExplainerOptions, make_edit
from .remake import keep_true
from .sound import follow_sound
from .story import story_of

_EDITED = 0.05
# Strips that look the same on all of their frames, unless they are keyed or what they take in changes.
_STEADY = {"TEXT", "COLOR", "GAUSSIAN_BLUR", "SOUND"}


def render_explainer(scene: Scene, path: Path, options: ExplainerOptions) -> Work[str]:
    """Write an MP4 or a numbered PNG sequence, and return a summary. Only an edit that is out of date is changed."""
    source, edit, video_options = scenes.source_of(scene), scenes.edit_of(scene), options.checked()
    path = Path(path).absolute()
    output.check_path(path, options.overlays_only)
    with Changes() as changes:
        changes.keep_frame(source)
        if edit is None:
            use_style(changes, source, video_options)
            edit = yield from portion(make_edit(source, replace(options, style=None)), 0, _EDITED)
            changes.callback(ownership.remove, _explainer_of(edit))
        else:
            _check_options(edit, options)
            yield from portion(update_edit(edit), 0, _EDITED)
        delivery = Delivery(path, range(edit.frame_start, edit.frame_end + 1))
        stages = following.stand_ins(changes, _explainer_of(edit), edit, options.overlays_only)
        if options.overlays_only:
            changes.set(edit.render, film_transparent=True)
        for stand_in in {engines.set_engine(changes, stage, video_options) for stage in stages}:
            delivery.tell(stand_in)
        delivery.set_format(changes, edit, None)
        changes.keep(edit, "frame_current")
        _spell_translations(changes, edit)
        _empty_cache(changes, edit)

        def shoot(frame: int, picture: Path) -> None:
            edit.frame_current = frame
            render_to(edit, picture)
            if error := next(filter(None, map(states.error_in, stages)), None):
                picture.unlink()
                raise AvaError(f"The scene could not be simulated: {error}")

        return (yield from portion(delivery.film(edit, shoot, has_sound=True, repeats=_repeats(edit)), _EDITED, 1))


def update_edit(edit: Any) -> Work[None]:
    """Bring it in step with the user's scene. Raises AvaError if that would undo their work on it."""
    explainer = _explainer_of(edit)
    source, frames = explainer.source, explainer.notes["frames"]
    with Changes() as changes:
        changes.keep_frame(source)
        channels.check(look_of(source).channel)
        story = yield from story_of(source, *_within(source, frames))
        keep_true(edit, story)
        # Making it again may have given it a new record.
        explainer = _explainer_of(edit)
        following.follow(explainer)
        if edit == explainer.edit:
            follow_sound(explainer)
        following.fill_caches(source)


def _within(source: Scene, frames: list[int] | None) -> list[int]:
    first, last = source.frame_start, source.frame_end
    return [min(max(frame, first), last) for frame in frames or (first, last)]


def _explainer_of(edit: Scene) -> Explainer:
    explainer = explainer_behind(edit)
    assert explainer is not None
    return explainer


def _check_options(edit: Any, options: ExplainerOptions) -> None:
    if options.size or options.frames or options.slow or options.style:
        raise AvaError(
            f"The edit in the scene '{edit.name}' has its own size, frames, speed and style. "
            "Leave those options out, or remove the explainer to have a new one made."
        )


def _spell_translations(changes: Changes, edit: Any) -> None:
    """A caption may have been reworded in a script that our font lacks. A font that the user chose is left alone."""
    for strip in all_strips(edit):
        if strip.type == "TEXT" and strip.font and is_overlay(strip.font) and not font.can_spell(strip.text):
            changes.set(strip, font=None)


def _empty_cache(changes: Changes, edit: Any) -> None:
    """It does not notice a change to what a scene strip films, and would fill with pictures that are used once."""
    changes.set(edit.sequence_editor, use_cache_raw=False, use_cache_final=False)
    context: Any = bpy.context
    with context.temp_override(scene=edit, sequencer_scene=edit):
        bpy.ops.sequencer.refresh_all()


def _repeats(edit: Any) -> dict[int, int]:
    """For each frame that looks like an earlier one, the first of those."""
    firsts: dict[object, int] = {}
    frames = range(edit.frame_start, edit.frame_end + 1)
    return {frame: first for frame in frames if (first := firsts.setdefault(_contents(edit, frame), frame)) != frame}


def _contents(edit: Any, frame: int) -> object:
    """Equal for frames that must look alike, as those of a freeze do."""
    strips = [strip for strip in all_strips(edit) if frame in frames_of(strip) and strip.type != "SOUND"]
    is_keyed = edit.animation_data and (edit.animation_data.action or edit.animation_data.drivers)
    is_steady = all(strip.type in _STEADY or _is_held(strip) for strip in strips)
    return frozenset(strip.name for strip in strips) if is_steady and not is_keyed else frame


def _is_held(strip: Any) -> bool:
    if strip.type != "SCENE":
        return strip.type == "IMAGE" and len(strip.elements) == 1
    trimmed = getattr(strip, TIMING.trimmed_before) + getattr(strip, TIMING.trimmed_after)
    return strip.scene is not None and trimmed == strip.scene.frame_end - strip.scene.frame_start
