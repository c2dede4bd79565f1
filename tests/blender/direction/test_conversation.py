"""Who looks at whom in a talk, and what heads and brows do, on the evaluated bones."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.agents import mood_of
from ava_perception.blender.data.packing import packed_sound
from ava_perception.blender.demos import voices
from mathutils import Vector
from support.acting import add_sound, eyes_of, on_faces, person, talk_figures, three_way_talk
from support.scenes import happenings, needs_audio, play, write_wave


def pair(scene, frames):
    listener = person(scene, frames, "Listener")
    speaker = person(scene, frames, "Speaker", (0, -1.3, 0), facing=(0, 0))
    api.add_stimulus([listener.obj, speaker.obj])
    return listener, speaker


def pitch(character):
    return np.degrees(np.arcsin(character.carried("head", character.forward).z))


def add_strip(scene, path, frame):
    editor = scene.sequence_editor_create()
    return (editor.strips if hasattr(editor, "strips") else editor.sequences).new_sound("Line", str(path), 1, frame)


def test_in_a_three_way_talk_eyes_are_on_partners_as_much_as_people_s_are(scene):
    cast, lines = three_way_talk(scene, seed=2, seconds=36)
    listening, speaking, finding = talk_figures(on_faces(scene, cast), lines, scene.render.fps)
    assert ((listening > 0.65) & (listening < 0.9)).all(), listening
    assert ((speaking > 0.35) & (speaking < 0.75)).all(), speaking
    assert (listening > speaking).all()
    assert max(finding) < 1


def test_a_speaker_shares_its_gaze_and_is_back_as_it_ends(scene):
    speaker = person(scene, 250)
    others = [person(scene, 250, name, (x, -1.2, 0), (0, 0)) for name, x in (("A", -0.8), ("B", 0.8))]
    api.add_stimulus([one.obj for one in (speaker, *others)])
    add_sound(speaker.obj, 24, 9)
    on = on_faces(scene, [speaker, *others])[23:239, 0, 1:]
    assert (on.mean(axis=0) > 0.12).all()
    assert on[-12:].any(axis=1).mean() > 0.6


def test_eyes_dart_between_the_eyes_and_the_mouth(scene):
    listener, speaker = pair(scene, 150)
    add_sound(speaker.obj, 2, 6)

    def landing():
        """Across and up from between the other's eyes."""
        eye, line = listener.place("eye.L"), listener.carried("eye.L", listener.forward)
        face = eyes_of(speaker)
        return (eye + line * ((face.y - eye.y) / line.y) - face).xz

    spots = play(scene, landing)[24:]
    spots = spots[np.linalg.norm(spots, axis=1) < 0.13]
    assert np.ptp(spots, axis=0).min() > 0.04


def test_a_listener_nods_in_pauses(scene):
    listener, speaker = pair(scene, 200)
    listener.obj.ava.shyness = 0
    for first in (10, 70, 130):
        add_sound(speaker.obj, first, 1.5)
    dips = play(scene, lambda: pitch(listener))
    # Down and up again within half a second.
    nods = np.minimum(dips[:-10], dips[10:]) - dips[5:-5]
    assert sum(nods[end : end + 22].max() > 2 for end in (41, 101, 161)) >= 2


def test_head_and_brows_mark_the_stresses_of_a_voice(scene):
    _, speaker = pair(scene, 100)
    bpy.ops.object.speaker_add()
    voice = bpy.context.object
    voice.parent, voice.data.sound = speaker.obj, packed_sound("Line", voices.babble(4, 120, 0), voices.RATE)

    def brow():
        return (speaker.matrix("head").inverted() @ speaker.place("eyebrow.L")).y

    spoken = play(scene, lambda: (pitch(speaker), brow()))[12:]
    voice.data.muted = True
    silent = play(scene, lambda: (pitch(speaker), brow()))[12:]
    assert np.abs(np.diff(spoken[:, 0])).mean() > 2 * np.abs(np.diff(silent[:, 0])).mean()
    assert np.ptp(spoken[:, 1]) > 0.002 > 10 * np.ptp(silent[:, 1])


def test_brow_shape_keys_join_in_and_bake_and_lip_sync_is_left_alone(scene):
    _, speaker = pair(scene, 48)
    for side in "LR":
        speaker.obj.data.bones[f"eyebrow.{side}"].name = f"ornament.{side}"
    skin = next(obj for obj in speaker.obj.children if obj.find_armature())
    _, brow, frown, jaw = (
        skin.shape_key_add(name=name) for name in ("Basis", "browInnerUp", "browDownLeft", "jawOpen")
    )
    frown.value = brow.value = 0
    for frame, value in ((1, 0), (48, 1)):
        jaw.value = value
        jaw.keyframe_insert("value", frame=frame)
    add_sound(speaker.obj, 2, 2)

    def values():
        shapes = skin.data.shape_keys.evaluated_get(bpy.context.evaluated_depsgraph_get())
        return [block.value for block in shapes.key_blocks[1:]]

    live = play(scene, values)
    assert live[:, 0].max() > 0.2
    assert not live[:, 1].any()
    assert live[:, 2] == pytest.approx([(lambda t: t * t * (3 - 2 * t))(frame / 47) for frame in range(48)], abs=1e-3)
    api.bake()
    assert play(scene, values) == pytest.approx(live, abs=0.02)


@needs_audio
def test_a_strip_is_the_voice_of_the_character_that_it_is_assigned_to(scene, tmp_path):
    listener = person(scene, 60)
    speaker = person(scene, 60, "Speaker", (1.5, 1.0, 0), facing=(0, 0))
    strip = add_strip(scene, write_wave(tmp_path / "line.wav", [0, 0.3, 0.3, 0.3, 0.3, 0.3]), 10)
    bpy.context.view_layer.objects.active = speaker.obj

    def heard():
        return [round(event.frame) for event in happenings(scene, "heard") if event.agent == listener.obj]

    assert bpy.ops.ava.assign_strip(strip="Line") == {"FINISHED"}
    assert heard() == [pytest.approx(17, abs=1)]
    scene.frame_set(48)
    assert listener.aim_error(eyes_of(speaker)) < 25
    strip.mute = True
    assert not heard()
    strip.mute = False
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "talk.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "talk.blend"))
    scene = bpy.context.scene
    assert happenings(scene, "heard")
    assert bpy.ops.ava.release_strip(strip="Line") == {"FINISHED"}
    assert not happenings(scene, "heard")


def test_the_shy_look_away_more_and_a_mood_changes_nothing_else(scene):
    listener, speaker = pair(scene, 300)
    add_sound(speaker.obj, 2, 13)
    listener.obj.ava.walk_speed = 0.7
    bpy.context.view_layer.objects.active = listener.obj
    for obj in scene.objects:
        obj.select_set(obj == listener.obj)
    shares = {}
    for mood in ("shy", "calm"):
        assert bpy.ops.ava.set_mood(mood=mood) == {"FINISHED"}
        assert mood_of(listener.obj) == mood
        shares[mood] = on_faces(scene, [listener, speaker])[:, 0, 1].mean()
    assert shares["shy"] < shares["calm"] - 0.15
    assert listener.obj.ava.walk_speed == pytest.approx(0.7)
    assert Vector(listener.obj.location).length == 0
    listener.obj.ava.shyness = 0.7
    assert (mood_of(listener.obj), mood_of(speaker.obj)) == (None, "observer")
