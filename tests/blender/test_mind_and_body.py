"""The mind and the body through the public interface, measured on evaluated bones. Characters face -Y."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.geometry import angle_between, length
from ava_perception.blender.stock.mannequin import add_mannequin
from mathutils import Matrix, Vector
from support.core import speeds
from support.prediction import motions
from support.rigs import import_sample
from support.scenes import play

EYE = np.array([0.0, -0.08, 1.69])


def around(azimuth, distance=3.0, height=0.0):
    """A point at an angle, in degrees, to the character's left."""
    azimuth = np.radians(azimuth)
    return EYE + np.array([distance * np.sin(azimuth), -distance * np.cos(azimuth), height])


def stimulus(scene, where, radius=0.05):
    """A ball, or with no radius an empty, at a point or on a path: a function of seconds."""
    if radius:
        bpy.ops.mesh.primitive_ico_sphere_add(radius=radius)
    else:
        bpy.ops.object.empty_add()
    ball = bpy.context.object
    for frame in range(scene.frame_start, scene.frame_end + 1) if callable(where) else ():
        ball.location = where((frame - scene.frame_start) / scene.render.fps)
        ball.keyframe_insert("location", frame=frame)
    if not callable(where):
        ball.location = where
    api.add_stimulus(ball)
    return ball


def observer(scene, seconds, fps=24, turn=0.0):
    scene.render.fps, scene.frame_end = fps, round(seconds * fps)
    rig = add_mannequin(scene, turn=turn)
    api.make_agent(rig)
    return rig


def bone(rig, name):
    """Where an evaluated bone is, and the character's frame (y forward) as the bone carries it."""
    posed = rig.matrix_world @ rig.evaluated_get(bpy.context.evaluated_depsgraph_get()).pose.bones[name].matrix
    carried = posed.to_quaternion() @ rig.data.bones[name].matrix_local.to_quaternion().inverted()
    return np.array(posed.translation), np.array(carried.to_matrix()) * [-1, -1, 1]


def miss(rig, name, point):
    position, frame = bone(rig, name)
    return np.degrees(angle_between(frame[:, 1], np.subtract(point, position)))


@pytest.mark.parametrize(("turn", "radius"), [(0, 0.0), (90, 0.01), (180, 0.3)])
def test_the_eyes_find_a_raised_target_however_the_character_is_turned(scene, turn, radius):
    rig = observer(scene, 2, turn=np.radians(turn))
    target = Matrix.Rotation(np.radians(turn), 3, "Z") @ Vector(around(45, 2, 0.8))
    stimulus(scene, target, radius)
    assert play(scene, lambda: [miss(rig, eye, target) for eye in ("eye.L", "eye.R")])[24:].max() < 0.5


def test_saccades_match_the_recorded_ones(scene, samples):
    recorded = np.genfromtxt(samples / "eye" / "lund2013_saccades.csv", delimiter=",", skip_header=1)[:, 2:]
    amplitudes, durations, peaks = recorded[recorded[:, 0] >= 1].T
    duration_fit, peak_fit = np.polyfit(amplitudes, durations, 1), np.polyfit(np.log(amplitudes), np.log(peaks), 1)
    rig = observer(scene, 3.3)
    rig.ava.memory_span = rig.ava.shortest_dwell = 0.1
    for index, place in enumerate(np.cumsum([0, 6, -10, 20])):
        settings = stimulus(scene, around(place)).ava_stimulus
        for frame, visible in ((0, False), (1 + 20 * index, True), (21 + 20 * index, False)):
            settings.visible = visible
            settings.keyframe_insert("visible", frame=frame)

    def eye_at(frame):
        scene.frame_set(int(frame), subframe=frame % 1)
        return bone(rig, "eye.L")[1]

    for appears in (21, 41, 61):
        eyes = np.array([eye_at(appears + tenth / 10) for tenth in range(25, 100)])
        speed = speeds(eyes) * 2
        fast = np.flatnonzero(speed > 20)
        fast = np.split(fast, np.flatnonzero(np.diff(fast) > 1) + 1)[0]
        amplitude = np.degrees(angle_between(eyes[fast[0], :, 1], eyes[fast[-1] + 1, :, 1]))
        assert 4 < amplitude < 24
        assert len(fast) / 0.24 == pytest.approx(np.polyval(duration_fit, amplitude), rel=0.2)
        assert speed[fast].max() == pytest.approx(np.exp(np.polyval(peak_fit, np.log(amplitude))), rel=0.2)


@pytest.mark.parametrize("influence", [1.0, 0.5])
def test_the_head_never_flips_when_a_ball_orbits_and_lobs_overhead(scene, influence):
    def ball(time):
        lob = time - 2
        return around(360 * time, 2) if lob < 0 else EYE + np.array([0.02, 3 * lob - 2, 6.5 * lob - 4.9 * lob**2])

    rig = observer(scene, 3.3, fps=30)
    rig.ava.influence_gaze = influence
    stimulus(scene, ball)
    heads = play(scene, lambda: bone(rig, "head")[1])
    assert 60 < speeds(heads).max() / 4 < 600
    assert heads[:, 2, 2].min() > 0.45


@pytest.mark.parametrize("throw", [0, 7])
def test_an_imported_character_gets_a_hand_to_a_recorded_throw_live_and_baked(scene, samples, throw):
    track = motions.read_tracks(samples / "tracks" / "ball_throws_bounce.csv")[throw]
    scene.render.fps, scene.frame_end = 48, 56
    rig = import_sample(samples, "Quaternius")
    api.make_agent(rig, "catcher")
    radius, shift = 0.04, np.array([0.1, -0.45, 0.0]) - track.position.mean(axis=0) * [1, 1, 0]
    ball = stimulus(
        scene, lambda time: shift + [np.interp(time, track.time, axis) for axis in track.position.T], radius
    )

    lift = bone(rig, "head")[0] - bone(rig, "pelvis")[0]

    def measure():
        palms = [(bone(rig, f"hand_{side}")[0] + bone(rig, f"middle_01_{side}")[0]) / 2 for side in "lr"]
        centre = np.array(ball.matrix_world.translation)
        return length(np.array(palms) - centre).min(), miss(rig, "head", centre), miss(rig, "pelvis", centre - lift)

    live = play(scene, measure)
    assert live[:, 0].min() - radius < 0.1
    assert any(event.detail.endswith("hand") for event in api.events(scene) if event.kind == "contact")
    following, unturned = live[12:, 1:].mean(axis=0)
    assert following < 0.55 * unturned
    api.bake()
    assert play(scene, measure)[:, 0] == pytest.approx(live[:, 0], abs=1e-3)


def test_a_catcher_takes_hold_of_a_ball_that_it_may_take_over(scene):
    scene.frame_end = 70
    rig = add_mannequin(scene)
    api.make_agent(rig, "catcher")
    ball = stimulus(scene, lambda time: (0.05, -0.45 - 5 * (0.9 - time), 0.95 + 4.9 * time * (1 - time)), 0.11)
    ball.ava_stimulus.take_over = True
    centres = play(scene, lambda: ball.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world.translation[:])
    assert np.ptp(centres[-6:], axis=0).max() < 0.01
    for hand in ("hand.L", "hand.R"):
        assert length(bone(rig, hand)[0] - centres[-1]) < 0.22
