"""The sequencer, whose names differ from one Blender to the next."""

from typing import Any, NamedTuple

import bpy
from bpy.types import Scene


class Timing(NamedTuple):
    """The names of a strip's properties."""

    start: str  # The frame at which its content begins.
    first: str  # Those at which it is cut in and out.
    end: str
    trimmed_before: str  # The frames that are trimmed off its source.
    trimmed_after: str


TIMING = (
    Timing("content_start", "left_handle", "right_handle", "content_trim_start", "content_trim_end")
    if bpy.app.version >= (5, 0) and "content_trim_start" in bpy.types.SoundStrip.bl_rna.properties
    else Timing("frame_start", "frame_final_start", "frame_final_end", "animation_offset_start", "animation_offset_end")
)
_SAYS_STRIPS = bpy.app.version >= (4, 4)


def strips_of(scene: Scene) -> Any:
    """Those at the top level, where new ones can be made."""
    editor: Any = scene.sequence_editor or scene.sequence_editor_create()
    return editor.strips if _SAYS_STRIPS else editor.sequences


def all_strips(scene: Scene) -> list[Any]:
    editor: Any = scene.sequence_editor
    return [] if editor is None else list(editor.strips_all if _SAYS_STRIPS else editor.sequences_all)


def frames_of(strip: Any) -> range:
    return range(getattr(strip, TIMING.first), getattr(strip, TIMING.end))


def new_effect(scene: Scene, kind: str, name: str, channel: int, frames: range, source: Any = None) -> Any:
    extent = {"length": len(frames)} if bpy.app.version >= (5, 0) else {"frame_end": frames.stop}
    inputs = {"input1" if bpy.app.version >= (4, 5) else "seq1": source} if source else {}
    strip = strips_of(scene).new_effect(name, kind, channel, frames.start, **extent, **inputs)
    strip.blend_type = "ALPHA_OVER"
    return strip


def new_scene_strip(scene: Scene, filmed: Scene, channel: int, frames: range, shown: range) -> Any:
    """It plays those frames of the scene that it films, and holds the last for as long as is left."""
    # It is made out of the way, since at its full length it would push others aside.
    strip = strips_of(scene).new_scene(filmed.name, filmed, channel, scene.frame_end + frames.stop)
    setattr(strip, TIMING.trimmed_before, shown.start - filmed.frame_start)
    setattr(strip, TIMING.trimmed_after, filmed.frame_end - shown[-1])
    setattr(strip, TIMING.start, frames.start)
    setattr(strip, TIMING.end, frames.stop)
    strip.channel, strip.volume = channel, 0.0
    return strip


def mask_strip(scene: Scene, strip: Any, name: str, mask: Any) -> None:
    context: Any = bpy.context
    # Blender 5.0 crashes here unless the context has a sequencer scene.
    with context.temp_override(sequencer_scene=scene):
        modifier = strip.modifiers.new(name, "MASK")
    modifier.input_mask_type, modifier.input_mask_id = "ID", mask


def anchor_text(strip: Any, across: str) -> None:
    """`across` is LEFT or CENTER. It is centred in height."""
    if bpy.app.version >= (4, 4):
        strip.anchor_x, strip.anchor_y, strip.alignment_x = across, "CENTER", across
    else:
        strip.align_x, strip.align_y = across, "CENTER"
