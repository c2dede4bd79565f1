"""What sounds when is what Blender's own mix plays, also straight after an edit."""

import wave

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.capture import mixdown
from ava_perception.blender.capture.emitters import emitters_of
from ava_perception.blender.capture.sounds import FULL_SCALE, sound_settings
from ava_perception.blender.capture.unmixed import unmixed
from ava_perception.blender.data.clock import SceneClock
from ava_perception.blender.data.keys import curves_of
from ava_perception.blender.data.sequencer import TIMING, strips_of
from ava_perception.blender.directing import assign_strips
from ava_perception.blender.session import states
from support.scenes import add_box, inventory, needs_audio, write_wave

pytestmark = needs_audio
LEVELS = [0, 0.5, 0.1, 0, 0.3, 0.3, 0, 0.05]
FRAMES = 60


@pytest.fixture
def ear(scene):
    """An agent with no body is the quickest."""
    scene.frame_end, scene.audio_distance_model, scene.render.ffmpeg.audio_channels = FRAMES, "NONE", "MONO"
    bpy.ops.object.camera_add()
    api.make_agent(bpy.context.object)
    return bpy.context.object


@pytest.fixture
def strip(scene, ear, tmp_path):
    strip = strips_of(scene).new_sound("Line", str(write_wave(tmp_path / "line.wav", LEVELS)), 1, 5)
    assign_strips(scene, add_box(scene, (0, 2, 0), (0.2, 0.2, 0.2), "Radio"), [strip])
    return strip


@pytest.fixture
def speaker(scene, ear, tmp_path):
    scene.frame_current = 5
    bpy.ops.object.speaker_add(location=(0, 2, 0))
    scene.frame_current = 1
    speaker = bpy.context.object
    speaker.data.sound = bpy.data.sounds.load(str(write_wave(tmp_path / "horn.wav", LEVELS)))
    api.add_stimulus(speaker)
    return speaker


def captured(scene, row=0):
    """The amplitude on each key frame, as playback leaves it."""
    scene.frame_set(scene.frame_end)
    assert api.last_error() is None
    clock, samples = SceneClock.of(scene), states.peek(scene).samples
    frames = range(int(clock.key_of(scene.frame_end)) - clock.first_key)
    return 10 ** ((np.array([samples[frame].loudness[0, row] for frame in frames]) - FULL_SCALE) / 20)


def mixed(scene, folder, frames):
    """The same, from a mixdown of the saved file."""
    clock, start, path = SceneClock.of(scene), scene.frame_start, str(folder / "mix.wav")
    for agent in [obj for obj in scene.objects if obj.type == "CAMERA"]:
        api.remove_agent(agent)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "mix.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "mix.blend"))
    mono = {"channels": "MONO"} if "channels" in bpy.ops.sound.mixdown.get_rna_type().properties else {}
    bpy.ops.sound.mixdown(filepath=path, container="WAV", codec="PCM", format="S16", accuracy=256, **mono)
    with wave.open(path) as file:
        samples, rate = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768, file.getframerate()
    keys = clock.first_key + np.arange(frames + 1)
    edges = np.maximum((clock.frame_of_key(keys) - start) / clock.fps * rate, 0).astype(int)
    return np.array([np.abs(part).max(initial=0) for part in np.split(samples, edges)[1:-1]]) / np.sqrt(2)


def assert_follows_the_mix(scene, folder, edit):
    before = captured(scene)
    edit()
    ours = captured(scene)
    theirs = np.pad(mixed(scene, folder, len(ours)), 1, "edge")
    assert ours.shape != before.shape or np.abs(ours - before).max() > 0.03
    # A change may fall on either side of the edge of a frame.
    near = np.stack([theirs[:-2], theirs[1:-1], theirs[2:]])
    assert np.all(ours <= 1.1 * near.max(axis=0) + 0.003), (ours.round(2), theirs.round(2))
    assert np.all(ours >= 0.85 * near.min(axis=0) - 0.003), (ours.round(2), theirs.round(2))


def keyed(owner, name, values):
    for frame, value in values.items():
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def in_meta(scene, strip):
    meta = strips_of(scene).new_meta("Group", 3, 5)
    strip.move_to_meta(meta)
    setattr(meta, TIMING.end, FRAMES)
    return meta


def retime(scene, strip):
    scene.sequence_editor.active_strip = strip
    with bpy.context.temp_override(sequencer_scene=scene):
        bpy.ops.sequencer.retiming_segment_speed_set(speed=150)


def move_a_key_of_the_fade(scene, strip):
    keyed(strip, "volume", {5: 1, 60: 1})
    captured(scene)
    (curve,) = curves_of(scene.animation_data.action)
    curve.keyframe_points[0].co.y = 0
    curve.update()


def drive_volume(owner):
    owner.driver_add("volume").driver.expression = "frame > 20"


def write_again(sound):
    write_wave(bpy.path.abspath(sound.filepath), [0.4, 0, 0, 0.2, 0, 0, 0.4, 0])


def pack_again(scene, speaker):
    sound = speaker.data.sound
    sound.pack()
    captured(scene)
    write_again(sound)
    sound.unpack(method="USE_ORIGINAL")
    sound.pack()


STRIP_EDITS = {
    "moved": lambda scene, strip: setattr(strip, TIMING.start, 15),
    "begun before the scene": lambda scene, strip: setattr(strip, TIMING.start, -9),
    "trimmed": lambda scene, strip: setattr(strip, TIMING.trimmed_before, 9),
    "cut short": lambda scene, strip: setattr(strip, TIMING.end, 25),
    "retimed": retime,
    "quieter": lambda scene, strip: setattr(strip, "volume", 0.2),
    "faded": lambda scene, strip: keyed(strip, "volume", {5: 0, 50: 1}),
    "fade changed": move_a_key_of_the_fade,
    "channel muted": lambda scene, strip: setattr(scene.sequence_editor.channels[1], "mute", True),
    "meta cut": lambda scene, strip: setattr(in_meta(scene, strip), TIMING.end, 25),
    "meta muted": lambda scene, strip: setattr(in_meta(scene, strip), "mute", True),
    "meta's channel muted": lambda scene, strip: setattr(in_meta(scene, strip).channels[strip.channel], "mute", True),
    "file written again": lambda scene, strip: write_again(strip.sound),
    "scene quieter": lambda scene, strip: setattr(scene, "audio_volume", 0.3),
    "stretched": lambda scene, strip: setattr(scene.render, "frame_map_new", 50),
    "other frame rate": lambda scene, strip: setattr(scene.render, "fps", 30),
}


@pytest.mark.parametrize("edit", STRIP_EDITS)
def test_a_strip_is_heard_as_it_is_mixed(scene, strip, tmp_path, edit):
    assert_follows_the_mix(scene, tmp_path, lambda: STRIP_EDITS[edit](scene, strip))


def track_of(speaker):
    return speaker.animation_data.nla_tracks[0]


def mute_the_track_and_move_the_strip(scene, speaker):
    track_of(speaker).mute = True
    track_of(speaker).strips[0].frame_start_ui = 17


SPEAKER_EDITS = {
    "keyed pitch": lambda scene, speaker: keyed(speaker.data, "pitch", {15: 0.5, 30: 3}),
    "higher": lambda scene, speaker: setattr(speaker.data, "pitch", 2),
    "keyed volume": lambda scene, speaker: keyed(speaker.data, "volume", {5: 0, 50: 1}),
    "driven": lambda scene, speaker: drive_volume(speaker.data),
    "packed again": pack_again,
    "track muted": mute_the_track_and_move_the_strip,
    "strip muted": lambda scene, speaker: setattr(track_of(speaker).strips[0], "mute", True),
    "file written again": lambda scene, speaker: write_again(speaker.data.sound),
    "stretched": lambda scene, speaker: setattr(scene.render, "frame_map_new", 200),
    "scene begun later": lambda scene, speaker: setattr(scene, "frame_start", 14),
}


@pytest.mark.parametrize("edit", SPEAKER_EDITS)
def test_a_speaker_is_heard_as_it_is_mixed(scene, speaker, tmp_path, edit):
    assert_follows_the_mix(scene, tmp_path, lambda: SPEAKER_EDITS[edit](scene, speaker))


def test_each_stimulus_has_only_its_own_sound(scene, strip, speaker, tmp_path):
    strips_of(scene).new_sound("Music", str(write_wave(tmp_path / "music.wav", [0.9] * 12)), 2, 1)
    setattr(strip, TIMING.start, 17)
    radio, horn = captured(scene, 0), captured(scene, 1)
    assert horn.max() == pytest.approx(0.5 / np.sqrt(2), rel=0.05)
    assert radio[12:] == pytest.approx(horn[:-12], abs=0.02)


@pytest.mark.parametrize("muted", ["strip", "meta", "channel"])
def test_a_keyed_mute_holds_frame_by_frame(scene, strip, muted):
    whole = captured(scene)
    owner = in_meta(scene, strip) if muted == "meta" else scene.sequence_editor.channels[1]
    keyed(strip if muted == "strip" else owner, "mute", {1: True, 22: False, 35: True})
    frames = 1 + np.arange(len(whole))
    assert captured(scene) == pytest.approx(whole * (frames >= 22) * (frames < 35), abs=1e-3)


@pytest.mark.parametrize("faded", ["strip", "scene"])
def test_a_volume_that_only_playback_follows_is_followed(scene, strip, faded):
    whole = captured(scene)
    curve = strip.driver_add("volume") if faded == "strip" else scene.driver_add("audio_volume")
    curve.driver.expression = "frame / 100"
    assert captured(scene) == pytest.approx(whole * (1 + np.arange(len(whole))) / 100, abs=1e-3)


@pytest.mark.parametrize("kind", ["strip", "speaker"])
def test_an_edit_of_what_drives_a_volume_is_noticed(scene, request, kind):
    source, dial = request.getfixturevalue(kind), bpy.data.objects.new("Dial", None)
    scene.collection.objects.link(dial)
    driver = (source if kind == "strip" else source.data).driver_add("volume").driver
    driver.type, target = "SUM", driver.variables.new().targets[0]
    target.id, target.data_path = dial, "scale[0]"
    whole = captured(scene)
    assert whole.max() > 0.3
    dial.scale.x = 0.5
    assert captured(scene) == pytest.approx(whole / 2, abs=1e-3)


def test_playing_keyed_sounds_is_no_edit(scene, strip, speaker):
    keyed(strip, "volume", {5: 0, 50: 1})
    keyed(strip, "mute", {1: False, 35: True})
    keyed(speaker.data, "pitch", {15: 0.5, 30: 3})
    captured(scene)
    session, settings = states.peek(scene), sound_settings(scene)
    strip.select = strip.show_waveform = strip.lock = True
    for frame in (1, 20, 40):
        scene.frame_set(frame)
        assert sound_settings(scene) == settings
        assert states.peek(scene) is session


def test_what_is_hidden_or_muted_only_for_the_animator_still_sounds(scene, speaker):
    whole = captured(scene)
    speaker.hide_viewport, scene.use_audio = True, False
    speaker.data.volume = 0.5
    assert captured(scene) == pytest.approx(whole / 2, abs=1e-3)


def test_only_what_has_changed_is_mixed_again(scene, strip, speaker):
    def envelopes():
        return mixdown.envelopes_of(scene, emitters_of(scene))

    before = envelopes()
    speaker.location.x, scene.frame_end, strip.volume = 3, FRAMES + 10, 0.5
    after = envelopes()
    assert (after[0] is before[0], after[1] is before[1]) == (False, True)


def test_a_mix_leaves_the_file_and_other_add_ons_alone(scene, strip, speaker):
    keyed(strip, "mute", {1: False, 35: True})
    bpy.ops.mesh.primitive_cube_add(location=(5, 5, 5))
    falling = bpy.context.object
    bpy.ops.rigidbody.object_add()
    scenes = set()

    def held():
        data = (*bpy.data.scenes, *bpy.data.speakers, *bpy.data.sounds, *bpy.data.actions, *bpy.data.objects)
        return inventory(), [(one.name, one.users) for one in data], len(curves_of(scene.animation_data.action))

    def note(scene, depsgraph):
        scenes.add(scene.name)

    before = held()
    bpy.app.handlers.frame_change_post.append(note)
    try:
        mixdown.envelopes_of(scene, emitters_of(scene))
        assert held() == before
        for frame in range(1, 26):
            scene.frame_set(frame)
    finally:
        bpy.app.handlers.frame_change_post.remove(note)
    assert scenes == {scene.name}
    assert falling.matrix_world.translation.z == pytest.approx(5 - 9.81 / 2, abs=0.2)


def test_a_render_mixes_what_playback_has_not(scene, ear, strip, tmp_path):
    scene.camera, scene.render.engine, scene.cycles.samples = ear, "CYCLES", 1
    scene.cycles.use_denoising = False
    scene.render.resolution_x = scene.render.resolution_y = 4
    scene.frame_current = 20
    bpy.ops.render.render()
    assert api.last_error() is None
    assert captured(scene).max() > 0.3


@pytest.mark.parametrize("kind", ["strip", "speaker"])
def test_a_blender_without_audio_hears_a_plain_wave_alike(scene, request, kind):
    source = request.getfixturevalue(kind)
    settings = source if kind == "strip" else source.data
    settings.volume = 0.5
    (emitter,) = emitters_of(scene)
    (envelope,) = mixdown.envelopes_of(scene, [emitter])
    middles = (np.arange(FRAMES) + 0.4) / 24
    assert unmixed(scene, emitter).peaks(middles, 0.01) == pytest.approx(envelope.peaks(middles, 0.01), abs=0.01)
    if kind == "strip":
        in_meta(scene, source)
    else:
        settings.pitch = 2
    with pytest.raises(api.AvaError, match="without audio"):
        unmixed(scene, *emitters_of(scene))


@pytest.mark.parametrize(("rate", "pitch"), [(16000, 1), (22050, 1), (44100, 1), (44100, 2), (16000, 2), (96000, 1)])
def test_a_file_of_any_rate(scene, speaker, tmp_path, rate, pitch):
    def edit():
        speaker.data.sound = bpy.data.sounds.load(str(write_wave(tmp_path / "other.wav", LEVELS[::-1], rate=rate)))
        speaker.data.pitch = pitch

    assert_follows_the_mix(scene, tmp_path, edit)
