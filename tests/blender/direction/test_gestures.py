"""Hands that talk, on the evaluated wrists."""

import numpy as np
import pytest
from ava_perception import api
from ava_perception.simulation.scene.voices import Voice
from support.acting import add_cup, add_sound, add_table, misses, person
from support.scenes import add_box, needs_audio, play
from support.talks import RATE, line, share_on, speak, strokes

FPS = 24


def wrists(scene, *people):
    """(people, frames, 2, 3) In the frame of each chest."""

    def read():
        return [[one.matrix("chest").inverted() @ one.place(f"hand.{side}") for side in "LR"] for one in people]

    return play(scene, read).swapaxes(0, 1)


def travel(path):
    """(2,) The furthest that each wrist goes from where it began."""
    return np.linalg.norm(path - path[0], axis=-1).max(axis=0)


def words(obj, first, count):
    """Short sounds, of which each is a stress. Returns their times."""
    frames = first + 36 * np.arange(count)
    for frame in frames.tolist():
        add_sound(obj, frame, 0.25)
    return (frames - 1) / FPS + 0.125


@pytest.mark.parametrize("fps", [12, 24, 60])
@pytest.mark.parametrize("is_speech", [False, True])
def test_a_speaker_knows_its_stresses_ahead(fps, is_speech):
    samples, stresses = line(60, fps, is_speech, gaps=(1.0, 3.5))
    amplitude = np.maximum.reduceat(np.abs(samples), np.arange(60 * fps) * RATE // fps)
    accents = np.unique(Voice.of(amplitude * (amplitude > 0.01), fps).accent_at)[:-1]
    assert share_on(accents, stresses) > 0.95
    assert share_on(stresses, accents) > 0.9


@needs_audio
def test_strokes_fall_on_stresses_in_any_mood_and_a_listener_s_hands_stay_quiet(scene):
    seconds, moods = 24, ("observer", "nervous", "sleepy")
    cast = [person(scene, seconds * FPS, mood, (30 * at, 0, 0), preset=mood) for at, mood in enumerate(moods)]
    listener = person(scene, seconds * FPS, "Listener", (0, -1.3, 0), facing=(0, 0))
    api.add_stimulus([cast[0].obj, listener.obj])
    lines = [line(seconds, seed, is_speech=seed != 1) for seed in range(3)]
    for one, (samples, _) in zip(cast, lines, strict=True):
        speak(one.obj, samples)
    *paths, quiet = wrists(scene, *cast, listener)
    for path, (_, stresses) in zip(paths, lines, strict=True):
        for times in strokes(path, FPS):
            assert 10 <= len(times) * 60 / seconds <= 30
            assert share_on(times, stresses) >= 0.8
        assert (np.linalg.norm(path - path[0], axis=-1).max(axis=1) < 0.1).mean() > 0.2
    assert travel(paths[1]).max() > travel(paths[2]).max() + 0.05
    assert travel(quiet).max() < 0.1


def test_keys_turn_gestures_down_and_a_keyed_arm_stays(scene):
    # Too far apart to turn toward each other, which swings the arms.
    full, half, keyed, one_armed = cast = [person(scene, 170, name, (200 * at, 0, 0)) for at, name in enumerate("ABCD")]
    api.add_stimulus([one.obj for one in cast])
    for one in cast:
        add_sound(one.obj, 20, 6)
    half.obj.ava.gestures = 0.5
    for frame, value in ((90, 0), (91, 1)):
        keyed.obj.ava.gestures = value
        keyed.obj.keyframe_insert("ava.gestures", frame=frame)
    one_armed.obj.pose.bones["upper_arm.R"].keyframe_insert("rotation_quaternion")
    full, half, keyed, one_armed = wrists(scene, *cast)
    assert 0.1 < travel(half).max() < 0.7 * travel(full).max()
    assert travel(keyed[:88]).max() < 0.08
    assert travel(keyed).max() > 0.25
    assert travel(one_armed)[0] > 0.25
    assert travel(one_armed)[1] < 0.001


def test_it_talks_seated_walking_and_with_the_hand_that_holds_nothing(scene):
    sitter, walker, holder = cast = [person(scene, 250, name, (30 * at, 0, 0)) for at, name in enumerate("ABC")]
    api.add_stimulus([one.obj for one in cast])
    api.add_beat(sitter.obj, "sit", 60, add_box(scene, (0, 0.4, 0.23), (0.5, 0.45, 0.46), "Seat"))
    add_table(scene, (0, -0.65), (1.2, 0.6))
    api.set_route(walker.obj, [(30, -20, 0)])
    api.add_beat(holder.obj, "pick_up", 40, add_cup(scene, add_table(scene, (60, -0.75))(-0.3, 0.7)))
    stresses, *_ = (words(one.obj, 120, 4) - 90 / FPS for one in cast)
    seated, walking, holding = wrists(scene, *cast)[:, 90:]
    assert not misses(scene)
    for path in (seated, holding):
        for times in strokes(path, FPS):
            assert len(times) >= 2
            assert share_on(times, stresses) == 1
    assert travel(holding).min() < 0.05
    assert np.ptp(walking[..., 1], axis=0).max() > 0.2
