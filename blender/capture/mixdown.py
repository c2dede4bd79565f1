"""What each speaker and strip plays, by Blender's own mix of it alone."""

import shutil
import tempfile
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Scene

from ...basics.arrays import Floats
from ...basics.errors import AvaError
from ..data import edits, stamps
from ..data.main_thread import on_main_thread
from ..data.sequencer import all_strips
from ..data.units import frames_per_second
from .emitters import Emitter
from .envelopes import Envelope, windows_of
from .sound_files import file_of
from .unmixed import unmixed
from .voice_strips import VOICE_OF

_LEAST_RATE = 16000  # A start is rounded to a sample or two, which would show at a lower one.
_ALL_AUDIBLE_RATE = 44100
_MOST_RATE = 48000
# Blender takes up a start, a volume or a pitch once a block. It aborts unless the step divides the block.
_LONGEST_BLOCK_SECONDS = 0.0054
_BLOCK_STEP_SAMPLES = 32
_BYTES_A_SAMPLE = 4
_LONGEST_HEADER = 1000
_SPARE_BYTES = 1_000_000
# An hour of samples would take 700 MB.
_SECONDS_READ_AT_ONCE = 60
_HANDLERS = ("frame_change_pre", "frame_change_post", "depsgraph_update_pre", "depsgraph_update_post")

# By scene, and by the state of each of its emitters when it was last read.
_remembered: dict[int, dict[Hashable, Envelope]] = {}


def envelopes_of(scene: Scene, emitters: Sequence[Emitter]) -> list[Envelope | AvaError]:
    """For each, what it plays or why that cannot be had. Only those that have changed are mixed again."""
    known = _remembered.get(scene.session_uid, {})
    found: dict[int, Envelope | AvaError] = {
        row: known[one.state] for row, one in enumerate(emitters) if one.state in known and not one.has_unseen_inputs
    }
    if due := {row: one for row, one in enumerate(emitters) if row not in found}:
        found.update(zip(due, on_main_thread(lambda: _mix(scene, list(due.values()))), strict=True))
    for gone in _remembered.keys() - {one.session_uid for one in bpy.data.scenes}:
        del _remembered[gone]
    _remembered[scene.session_uid] = {
        emitters[row].state: one for row, one in found.items() if isinstance(one, Envelope)
    }
    return [found[row] for row in range(len(emitters))]


def _mix(scene: Scene, emitters: Sequence[Emitter]) -> list[Envelope | AvaError]:
    if not bpy.app.build_options.audaspace:
        return [_or_refusal(unmixed, scene, emitter) for emitter in emitters]
    with edits.ignored(), _handlers_silenced(), _silent_copy(scene) as (studio, made):
        return [_or_refusal(_mix_alone, studio, emitter, made) for emitter in emitters]


def _or_refusal(read: Callable[..., Envelope], *arguments: Any) -> Envelope | AvaError:
    try:
        return read(*arguments)
    except AvaError as error:
        return error


def _mix_alone(studio: Any, emitter: Emitter, made: list[Any]) -> Envelope:
    rate = _rate_to_mix(emitter, _rate_of(emitter.sound, made))
    for path in emitter.changing_mutes:
        _hold(studio, path, False)
    for path in emitter.changing_volumes:
        _hold(studio, path, 1.0)
    with _strip_playing(studio, emitter) if emitter.strip else _speaker_playing(studio, emitter, made):
        return _mix_down(studio, emitter.frames, rate)


def _rate_of(sound: Any, made: list[Any]) -> int:
    """The mix passes over a file that it cannot read in silence. Blender tells of a file only as it loads it."""
    with file_of(sound) as path:
        made.append(loaded := bpy.data.sounds.load(str(path)))
    if not loaded.samplerate:
        raise AvaError(f"The file of the sound '{sound.name}' is corrupt, or has no audio.")
    return int(loaded.samplerate)


def _rate_to_mix(emitter: Emitter, own: int) -> int:
    """The sound's own, unless a change of pitch may need a higher. Resampling takes ten times as long as the rest."""
    is_steady = not (emitter.strip or emitter.is_animated or emitter.has_unseen_inputs) and emitter.obj.data.pitch == 1
    return own if (_LEAST_RATE if is_steady else _ALL_AUDIBLE_RATE) <= own <= _MOST_RATE else _MOST_RATE


@contextmanager
def _handlers_silenced() -> Iterator[None]:
    """A mixdown steps through frames, and other add-ons would take that for the user's scene playing."""
    lists = [getattr(bpy.app.handlers, name) for name in _HANDLERS]
    kept = [handlers.copy() for handlers in lists]
    for handlers in lists:
        handlers.clear()
    try:
        yield
    finally:
        for handlers, before in zip(lists, kept, strict=True):
            handlers[:] = before


@contextmanager
def _silent_copy(scene: Scene) -> Iterator[tuple[Any, list[Any]]]:
    """It has the scene's clock, animation and strips, and no objects or sounds. What is listed is deleted with it."""
    studio: Any = scene.copy()
    made = [studio]
    try:
        for members in (studio.collection.children, studio.collection.objects):
            for member in list(members):
                members.unlink(member)
        studio.camera = studio.background_set = None
        studio.timeline_markers.clear()
        if physics := studio.rigidbody_world:
            physics.collection = physics.constraints = None
        # Removing a strip would remove its keys from the action, which is the user's own.
        for strip in all_strips(studio):
            if strip.type == "SOUND":
                strip.sound = None
                strip.pop(VOICE_OF, None)
            elif strip.type == "SCENE":
                strip.scene = None
        # Playback's Mute is for the animator's ears only.
        studio.use_audio = True
        studio.use_audio_scrub, studio.sync_mode = False, "NONE"
        studio.audio_distance_model, studio.audio_doppler_factor = "NONE", 0.0
        studio.render.ffmpeg.audio_channels = "MONO"
        yield studio, made
    finally:
        bpy.data.batch_remove(made)


@contextmanager
def _strip_playing(studio: Any, emitter: Emitter) -> Iterator[None]:
    strip = next(one for one in all_strips(studio) if one.name == emitter.strip)
    strip.sound = emitter.sound
    try:
        yield
    finally:
        strip.sound = None


@contextmanager
def _speaker_playing(studio: Any, emitter: Emitter, made: list[Any]) -> Iterator[None]:
    # Only a copy can have the NLA strips that start the sound.
    speaker, settings = emitter.obj.copy(), emitter.obj.data.copy()
    made += [speaker, settings]
    speaker.data, speaker.parent = settings, None
    speaker.constraints.clear()
    # The agents' own ears do the fading.
    settings.volume_min, settings.volume_max, settings.cone_volume_outer = 0.0, 1.0, 1.0
    _hold(speaker, "hide_viewport", False)
    studio.collection.objects.link(speaker)
    try:
        yield
    finally:
        studio.collection.objects.unlink(speaker)


def _hold(copy: Any, path: str, value: float) -> None:
    """A driver overrules any keys, which a copy shares with the user's data."""
    stamps.write(copy, path, 0, value)
    copy.driver_remove(path)
    curve = copy.driver_add(path)
    curve.driver.type, curve.driver.expression = "SCRIPTED", str(float(value))


def _mix_down(studio: Any, frames: range, rate: int) -> Envelope:
    studio.render.ffmpeg.audio_mixrate = rate
    studio.frame_start, studio.frame_end = frames.start, frames[-1]
    studio.frame_current = frames.start
    # A layer that has been evaluated would go on playing the sounds that it had.
    layer = studio.view_layers.new("Mix")
    for other in [one for one in studio.view_layers if one != layer]:
        studio.view_layers.remove(other)
    fps = frames_per_second(studio)
    with tempfile.TemporaryDirectory() as folder:
        # Blender aborts if it cannot write.
        if shutil.disk_usage(folder).free < len(frames) / fps * rate * _BYTES_A_SAMPLE + _SPARE_BYTES:
            raise AvaError(f"There is no room in {Path(folder).parent} to mix the scene's sounds. Free some space.")
        path = Path(folder, "mix.wav")
        block = int(rate * _LONGEST_BLOCK_SECONDS / _BLOCK_STEP_SAMPLES) * _BLOCK_STEP_SAMPLES
        options: dict[str, Any] = {"container": "WAV", "codec": "PCM", "format": "F32", "accuracy": block}
        mixdown: Any = bpy.ops.sound.mixdown
        # Older Blenders take these from the scene.
        if "channels" in mixdown.get_rna_type().properties:
            options |= {"channels": "MONO", "mixrate": rate}
        with bpy.context.temp_override(scene=studio, view_layer=layer):
            mixdown(filepath=str(path), relative_path=False, **options)
        return Envelope(frames.start / fps, _windows_in(path, rate))


def _windows_in(path: Path, rate: int) -> Floats:
    """`wave` reads no floats, and some Blenders lack `aud`."""
    windows = []
    with path.open("rb") as file:
        # The samples are the last chunk, and follow its name and its size.
        file.seek(file.read(_LONGEST_HEADER).index(b"data") + 8)
        while piece := file.read(_SECONDS_READ_AT_ONCE * rate * _BYTES_A_SAMPLE):
            windows.append(windows_of(np.frombuffer(piece, "<f4")[:, None], rate))
    return np.concatenate(windows)
