"""Speakers, impacts and marked sounds, in real scenes."""

import wave

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.session import states
from support.scenes import add_ball, add_box, happenings, head_turn, key, needs_audio, still_ball, watcher, write_wave

BEHIND = (1.5, 2.5, 1.6)


@pytest.fixture
def rig(scene):
    rig = watcher(scene, 48)
    rig.ava.front_back_swaps = rig.ava.idle_glances = 0
    return rig


def add_speaker(scene, path, start=10, location=BEHIND):
    scene.frame_current = start
    bpy.ops.object.speaker_add(location=location)
    scene.frame_current = 1
    speaker = bpy.context.object
    speaker.data.sound = bpy.data.sounds.load(str(path))
    api.add_stimulus(speaker)
    return speaker


def heard(scene):
    return [event.frame for event in happenings(scene, "heard")]


def test_a_sound_behind_turns_the_head_and_the_source_is_then_seen(scene, rig):
    ball = still_ball(scene, BEHIND)
    assert api.events() == []
    ball.ava_stimulus.sounds.add().frame = 10
    kinds = {event.kind: event.frame for event in reversed(api.events())}
    assert 10 < kinds["heard"] < 12 < kinds["first seen"]
    scene.frame_set(48)
    assert head_turn(rig) > 60


def test_a_speaker_follows_its_strip_and_its_own_loudness(scene, rig, tmp_path):
    add_speaker(scene, write_wave(tmp_path / "late bång.wav", [0, 0, 0.5, 0]))
    assert heard(scene)[0] == pytest.approx(10 + 12, abs=2)


def test_a_packed_sound_needs_no_file(scene, rig, tmp_path):
    path = write_wave(tmp_path / "tone.wav", [0.5])
    add_speaker(scene, path).data.sound.pack()
    path.unlink()
    assert heard(scene)


@pytest.mark.parametrize(("name", "value"), [("volume", 0.001), ("muted", True), ("attenuation", 500)])
def test_a_speaker_can_be_too_quiet(scene, rig, tmp_path, name, value):
    speaker = add_speaker(scene, write_wave(tmp_path / "tone.wav", [0.05]))
    assert heard(scene)
    setattr(speaker.data, name, value)
    assert not heard(scene)


def test_a_wall_muffles(scene, rig):
    sound = still_ball(scene, (0, 4, 1.6)).ava_stimulus.sounds.add()
    sound.frame, sound.loudness = 5, 50
    assert heard(scene)
    add_box(scene, (0, 2, 1.5), (4, 0.1, 4))
    assert not heard(scene)


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"RIFF nonsense" * 9)])
def test_a_missing_or_corrupt_sound_is_reported(scene, rig, tmp_path, damage):
    path = write_wave(tmp_path / "tone.wav", [0.5])
    speaker = add_speaker(scene, path)
    damage(path)
    scene.frame_set(20)
    assert api.last_error() is None
    assert "tone.wav" in states.peek(scene).problems[0]
    with pytest.raises(api.AvaError, match=r"tone\.wav.*mute the speaker"):
        api.bake()
    speaker.data.muted = True
    api.bake()


@pytest.mark.parametrize("contact", [12, 12.4])
@pytest.mark.parametrize(("floor_height", "sounds"), [(0, True), (-1, False)])
def test_a_bounce_sounds_only_on_a_real_surface(scene, rig, contact, floor_height, sounds):
    add_box(scene, (0, 0, floor_height - 0.5), (20, 20, 1), "Floor")
    api.add_stimulus(key(add_ball(scene), {1: (-1, 3, 2), contact: (0, 3, 0.11), 24: (1, 3, 1.5), 48: (1, 3, 1.5)}))
    assert heard(scene) == ([pytest.approx(14, abs=1.2)] if sounds else [])


def test_a_swerve_along_the_floor_is_silent(scene, rig):
    add_box(scene, (0, 0, -0.5), (20, 20, 1), "Floor")
    api.add_stimulus(key(add_ball(scene), {1: (-3, 3, 0.11), 12: (0, 3, 0.11), 24: (0, 7, 0.11)}))
    assert not heard(scene)


def test_an_unseen_touch_draws_attention(scene, rig):
    rig.ava.liveliness = 0  # The ball is aimed at the arm as it is at rest.
    still_ball(scene, (0, -3, 1.7), "Sign")
    ball = key(add_ball(scene), {1: (0.3, 2, 1.45), 20: (0.3, 0.1, 1.45)})
    api.add_stimulus(ball)
    contact = happenings(scene, "contact")[0]
    assert (contact.stimulus, contact.detail) == (ball, "left upper arm")
    scene.frame_set(18)
    assert abs(head_turn(rig)) < 5
    scene.frame_set(40)
    assert head_turn(rig) > 30


MODELS = ("NONE", "INVERSE", "INVERSE_CLAMPED", "LINEAR", "LINEAR_CLAMPED", "EXPONENT", "EXPONENT_CLAMPED")


def mixed_by_blender(folder, parts):
    """Decibels in the middle of each of so many equal parts of the scene's sound."""
    # Without a window, Blender mixes speakers only in a file that it has opened.
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "mix.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "mix.blend"))
    bpy.ops.sound.mixdown(filepath=str(folder / "mix.wav"), container="WAV", codec="PCM", format="S16")
    with wave.open(str(folder / "mix.wav")) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
    return 20 * np.log10([np.array_split(part, 3)[1].std() for part in np.array_split(samples, parts)])


@needs_audio
@pytest.mark.parametrize("model", MODELS)
def test_speakers_fade_as_in_blenders_own_mix(scene, tmp_path, model):
    scene.audio_distance_model, scene.frame_end = model, 9 * 12
    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    api.make_agent(scene.camera)
    tone, distances = write_wave(tmp_path / "tone.wav", [0.5, 0.5]), np.array([1, *[0.8, 3, 6, 11] * 2])
    # They sound in turn. The first is left as it comes, to compare with.
    for turn, distance in enumerate(distances):
        data = add_speaker(scene, tone, 1 + 12 * turn, (0, 0, -distance)).data
        if turn > 0:
            data.distance_reference, data.distance_max, data.attenuation = 2, 9, 0.7
        if turn > 4:
            data.volume_min, data.volume_max = 0.4, 0.7
    ours = states.session_of(scene).setup.stimuli.fall_off.loss(distances[None])[0]
    api.remove_agent(scene.camera)
    levels = mixed_by_blender(tmp_path, len(distances))
    assert ours == pytest.approx(levels[0] - levels, abs=0.1)


def test_a_faint_speaker_is_no_louder_inside_its_reference_distance(scene, rig, tmp_path):
    speaker = add_speaker(scene, write_wave(tmp_path / "tone.wav", [0.05]))
    speaker.data.volume, speaker.data.distance_reference = 0.004, 50
    assert not heard(scene)


def test_a_change_to_how_a_keyed_speaker_fades_is_noticed(scene, rig, tmp_path):
    speaker = add_speaker(scene, write_wave(tmp_path / "tone.wav", [0.05]))
    speaker.data.keyframe_insert("volume", frame=1)
    assert heard(scene)
    speaker.data.attenuation = 500
    assert not heard(scene)
    scene.audio_distance_model = "NONE"
    assert heard(scene)
    speaker.data.volume_max = 0
    assert not heard(scene)
