"""The edit's sound: the scene's own under the action, and a knock on the picture of each contact."""

import contextlib
import math
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

import bpy

from ...files.output import writing
from ...presentation.explainer import sounds
from ...presentation.explainer.plan import Chapter, Stage
from ...presentation.replay.knocks import Knock
from ..data import notices
from ..data.clock import SceneClock
from ..data.explainers import MIX, Explainer
from ..data.marks import marked
from ..data.packing import packed_file, packed_sound
from ..data.sequencer import TIMING, frames_of, strips_of
from ..video.soundtrack import mix_soundtrack
from . import handiwork, ownership
from .channels import free_channel

_FIRST_CHANNEL = 6
# On the sound that is the mix of the user's scene: the key frame on which it begins.
_BEGINS = "ava_begins"


def follow_sound(explainer: Explainer) -> None:
    """Lay the scene's sound, as it now is, under the action. Strips that have it already keep their cuts."""
    edit, notes = explainer.edit, explainer.notes
    old = next(iter(explainer.listed(MIX)), None)
    strips = [strip for strip in strips_of(edit) if old and strip.type == "SOUND" and strip.sound == old]
    with ownership.making_for(explainer):
        new = _mix_of(explainer.source)
    if old and new and old.get(_BEGINS, new[_BEGINS]) == new[_BEGINS]:
        if old.packed_file.data == new.packed_file.data:
            new = old
        for strip in strips:
            strip.sound = new
    elif old or new:
        ours = {name: one for name, one in notes["strips"].items() if name not in {strip.name for strip in strips}}
        for strip in strips:
            strips_of(edit).remove(strip)
        explainer.note(strips=ours | handiwork.described(_lay_under_action(explainer, new) if new else []))
    explainer.set_listed(MIX, [new] if new else [])
    ownership.delete_unused(explainer)


def _mix_of(source: Any) -> Any:
    """None if there is nothing to hear."""
    clock = SceneClock.of(source)
    begins = clock.key_of(source.frame_start)
    with tempfile.TemporaryDirectory() as folder:
        if (mixed := mix_soundtrack(source, Path(folder), source.frame_start)) is None:
            return None
        path = mixed.path
        if clock.stretch != 1:
            import aud

            # Sound runs on the timeline, and the action is shown by its keys, as the agents heard it.
            heard: Any = aud.Sound.file(str(path))
            path, rate = path.with_stem("stretched"), int(heard.specs[0])
            heard.pitch(1 / clock.stretch).resample(rate).delay(begins % 1 / clock.fps).write(str(path), rate)
        sound = marked(packed_file(bpy.data.sounds, path))
    sound.name, sound[_BEGINS] = f"{source.name} Sound", math.floor(begins)
    return sound


def _lay_under_action(explainer: Explainer, sound: Any) -> list[Any]:
    edit, stage, added = explainer.edit, explainer.stages.get(Stage.ACTION.value), []
    if stage is None:
        return []
    for action in [one for one in strips_of(edit) if one.type == "SCENE" and one.scene == stage]:
        skipped = stage.frame_start + getattr(action, TIMING.trimmed_before) - sound[_BEGINS]
        added.append(_add(edit, sound, int(getattr(action, TIMING.start)) - skipped, frames_of(action)))
    return added


def add_knocks(edit: Any, chapters: Sequence[Chapter]) -> None:
    if not bpy.app.build_options.audaspace:
        notices.tell("This Blender was built without audio, so the explainer is silent.")
        return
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


@contextlib.contextmanager
def _passing_file() -> Iterator[Path]:
    """A strip keeps its path, which must not tell of this machine. Blender 5.3 reuses any sound that has the same."""
    name = f"{uuid4().hex}.wav"
    if sys.platform == "win32":
        # There Blender reads nothing from the working folder, and the temporary one is named after the user.
        path = Path(os.environ["PROGRAMDATA"], name)
        try:
            yield path
        finally:
            path.unlink(missing_ok=True)
    else:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            yield Path(name)


def _add(edit: Any, sound: Any, start: int, frames: range | None = None) -> Any:
    """Python can make a strip only from a file. This one's is the packed sound, written out for a moment."""
    end = max((frames_of(one).stop for one in strips_of(edit)), default=1)
    with _passing_file() as path:
        with writing(path):
            path.write_bytes(sound.packed_file.data)
        strip = strips_of(edit).new_sound(sound.name, str(path), _FIRST_CHANNEL, 2 * end)
    loaded, strip.sound = strip.sound, sound
    bpy.data.sounds.remove(loaded)
    if frames:
        shift = getattr(strip, TIMING.start) - start
        setattr(strip, TIMING.first, int(frames.start + shift))
        setattr(strip, TIMING.end, int(frames.stop + shift))
    wanted = frames or range(start, start + len(frames_of(strip)))
    strip.channel = free_channel(edit, strip, wanted, _FIRST_CHANNEL)
    strip.select = False
    setattr(strip, TIMING.start, start)
    return strip
