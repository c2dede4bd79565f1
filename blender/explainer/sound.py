"""The edit's sound: the scene's own under the action, and a knock on the picture of each contact."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy

from ...presentation.explainer import sounds
from ...presentation.explainer.plan import Chapter, Stage
from ...presentation.replay.play import Knock
from ..data import notices
from ..data.clock import SceneClock
from ..data.packed_sounds import packed_file, packed_sound
from ..data.sequencer import TIMING, all_strips, frames_of, strips_of
from ..overlays.holder import marked
from ..video.soundtrack import mix_soundtrack
from .lettering import frames_spanned
from .stages import Stages

_FIRST_CHANNEL = 6


def add_sound(edit: Any, stages: Stages, chapters: Sequence[Chapter]) -> None:
    if bpy.app.build_options.audaspace:
        _add_scene_sound(edit, stages, chapters)
        _add_knocks(edit, chapters)
    else:
        notices.tell("This Blender was built without audio, so the explainer is silent.")


def _add_scene_sound(edit: Any, stages: Stages, chapters: Sequence[Chapter]) -> None:
    source = stages.story.scene
    with tempfile.TemporaryDirectory() as folder:
        if (mixed := mix_soundtrack(source, Path(folder), source.frame_start)) is None:
            return
        if SceneClock.of(source).stretch != 1:
            notices.tell(
                "The scene's own sound is left out, since Time Stretching puts it out of step with the action."
            )
            return
        sound = marked(packed_file(mixed.path))
    sound.name = f"{source.name} Sound"
    for chapter in chapters:
        (clip,) = chapter.on(Stage.ACTION)
        frames, skipped = frames_spanned(clip), stages.frame_of(chapter, Stage.ACTION, clip.step) - source.frame_start
        _add(edit, sound, frames.start - skipped, frames)


def _add_knocks(edit: Any, chapters: Sequence[Chapter]) -> None:
    made: dict[Knock, Any] = {}
    for chapter in chapters:
        knocks, fps = chapter.episode.take.knocks, chapter.episode.take.fps
        for time, kind, speed in zip(knocks.time.tolist(), map(Knock, knocks.kind), knocks.speed.tolist(), strict=True):
            for clips in (chapter.on(Stage.ACTION), chapter.on(Stage.REPLAY)):
                step = round(time * fps * clips[0].slowing)
                if clip := next((one for one in clips if step in one.steps), None):
                    if kind not in made:
                        made[kind] = marked(
                            packed_sound(f"AVA {kind.name.title()}", sounds.sound_of(kind), sounds.RATE)
                        )
                    _add(edit, made[kind], clip.start + 1 + step - clip.step).volume = sounds.volume_at(speed)


def _add(edit: Any, sound: Any, start: int, frames: range | None = None) -> Any:
    """Python can make a strip only from a file. This one's is the packed sound, written out for a moment."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sound.wav")
        path.write_bytes(sound.packed_file.data)
        strip = strips_of(edit).new_sound(sound.name, str(path), _FIRST_CHANNEL, 2 * edit.frame_end)
    loaded, strip.sound = strip.sound, sound
    bpy.data.sounds.remove(loaded)
    if frames:
        shift = getattr(strip, TIMING.start) - start
        setattr(strip, TIMING.first, int(frames.start + shift))
        setattr(strip, TIMING.end, int(frames.stop + shift))
    wanted = frames or range(start, start + len(frames_of(strip)))
    others = (one for one in all_strips(edit) if one != strip)
    busy = {one.channel for one in others if frames_of(one).start < wanted.stop and wanted.start < frames_of(one).stop}
    strip.channel = min(set(range(_FIRST_CHANNEL, max(busy | {_FIRST_CHANNEL}) + 2)) - busy)
    setattr(strip, TIMING.start, start)
    return strip
