"""A range can be baked alone, and keys can be few."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.bake import bezier
from ava_perception.blender.data import keys
from ava_perception.blender.overlays import holder, storage
from hypothesis import given
from hypothesis import strategies as st
from support.bakes import assert_alike, bake_strip, catcher, onlooker, performance, sway
from support.rig_measures import baked_keys
from support.rigs import import_sample
from support.scenes import add_box, assert_same, difference, key, played

OUTSIDE = [1, 4.5, 7, 7.5, 8, 28, 28.5, 29, 31.5, 34]
INSIDE = range(14, 23)


def largest_step(poses):
    return max(difference(*pair)[1] for pair in zip(poses[:-1, :-1], poses[1:, :-1], strict=True))


@pytest.mark.parametrize(("curves", "tolerance", "mode"), [("linear", 0, "QUATERNION"), ("bezier", 1, "XYZ")])
def test_a_range_is_baked_anew_and_blends_into_the_rest(scene, curves, tolerance, mode):
    rig, ball = onlooker(scene, 34)
    for bone in rig.pose.bones:
        bone.rotation_mode = mode
    ball.delta_location.x = 1.5
    new = performance(rig, ball)
    ball.delta_location.x = 0
    scene.ava.key_curves, scene.ava.key_tolerance = curves, np.radians(tolerance)
    api.bake()
    edited = keys.curves_of(bake_strip(rig).action)[-1]
    edited.keyframe_points[0].co_ui.y += 0.05
    edited.update()
    ball.delta_location.x = 1.5
    old, outside = performance(rig, ball), performance(rig, ball, OUTSIDE)
    drawn = storage.read(holder.find(scene).data)
    assert difference(old[0][17], new[0][17])[1] > 10
    api.bake(frames=range(8, 29))
    assert_alike(outside, performance(rig, ball, OUTSIDE), 1e-5, 0.005)
    inside = [one[INSIDE[0] - 1 : INSIDE[-1]] for one in new]
    assert_alike(inside, performance(rig, ball, INSIDE), 0.001 + 0.02 * tolerance, 0.1 + tolerance)
    assert largest_step(performance(rig, ball, range(7, 30))[0]) < largest_step(new[0][6:]) + 12
    redrawn = storage.read(holder.find(scene).data)
    assert np.array_equal(drawn.at(30).origin, redrawn.at(30).origin)
    assert not np.array_equal(drawn.at(18).origin, redrawn.at(18).origin)


def test_with_no_earlier_bake_the_rest_is_the_own_animation(scene):
    rig, ball = onlooker(scene, 34, swaying=True)
    live = performance(rig, ball, INSIDE)
    assert bpy.ops.ava.bake_range(first=8, last=28) == {"FINISHED"}
    assert_alike(live, performance(rig, ball, INSIDE))
    neck = [points for (path, _), points in baked_keys(rig).items() if "neck" in path]
    assert neck and all(8 <= frame <= 28 for points in neck for frame in points[:, 0])
    rest = performance(rig, ball, [1, 5, 8, 28, 34])
    api.remove_agent(rig)
    assert_alike(rest, performance(rig, ball, [1, 5, 8, 28, 34]))


def test_a_range_keeps_the_rest_of_a_catch_and_of_limbs_that_are_no_longer_driven(scene):
    rig, ball = catcher(scene)
    api.bake()
    old = performance(rig, ball)
    api.bake(frames=(12, 24))
    assert_alike(old, performance(rig, ball))
    api.make_agent(rig, "observer")
    rig.ava.liveliness = 0
    api.bake(frames=(15, 26))
    part = performance(rig, ball)
    assert_alike([one[:15] for one in old], [one[:15] for one in part])
    api.go_live()
    assert_alike(performance(rig, ball, range(18, 27)), [one[17:] for one in part])


def test_bad_frames_are_refused(scene):
    onlooker(scene)
    for frames in [(), (9, 3), (4, 4), (0, 5), (3, 13), (1.5, 4), "all", 7]:
        with pytest.raises(api.AvaError, match="frames"):
            api.bake(frames=frames)


def test_a_range_is_refused_if_the_rest_would_change(scene):
    rig, _ = onlooker(scene, 9)
    api.bake()
    sway(rig, ["head"])
    with pytest.raises(api.AvaError, match="over it"):
        api.bake(frames=(2, 3))
    bake_strip(rig).frame_start_ui = 3
    with pytest.raises(api.AvaError, match="moved"):
        api.bake(frames=(2, 3))


def test_six_seconds_of_looking_take_a_tenth_of_the_keys(scene, samples):
    """The first release gave this scene 3,168 keys."""
    rig = import_sample(samples, "Quaternius")
    scene.render.fps, scene.frame_start, scene.frame_end = 24, 1, 144
    api.add_stimulus(key(add_box(scene, (0, 0, 0), (0.2,) * 3, "Ball"), {1: (-2, -3, 1.6), 144: (2, -3, 1.6)}))
    api.make_agent(rig)
    rig.ava.liveliness = 0
    live = played(scene, rig)
    scene.ava.key_curves = "bezier"
    api.bake()
    count = sum(map(len, baked_keys(rig).values()))
    assert count <= 316
    assert_same(live, played(scene, rig), 0.01, 0.5)


def curve_through(values, tolerance):
    rows, slopes = bezier.fit(values[:, None], tolerance)
    curve = keys.Curve("location", 0, rows.astype(float), values[rows], "BEZIER", slopes=slopes[..., 0])
    return keys.curves_of(keys.write_curves(bpy.context.scene, "Fitted", [curve]))[0]


def test_holds_are_flat_and_saccades_sharp(empty_scene):
    curve = curve_through(np.repeat([0.0, 0.5, 0.2], 20), 0.01)
    assert [point.co.x for point in curve.keyframe_points] == [0, 19, 20, 39, 40, 59]
    for start, level in ((0, 0.0), (20, 0.5), (40, 0.2)):
        assert [curve.evaluate(frame) for frame in np.arange(start, start + 19, 0.25)] == pytest.approx([level] * 76)
    assert all(0 <= curve.evaluate(frame) <= 0.5 for frame in np.arange(19, 20, 0.1))


@pytest.mark.usefixtures("extension")
@given(st.lists(st.floats(-1, 1), min_size=2, max_size=40), st.floats(0.001, 1))
def test_blender_draws_a_fitted_curve_within_the_tolerance(steps, tolerance):
    values = np.cumsum(steps)
    curve = curve_through(values, tolerance)
    assert np.abs([curve.evaluate(frame) for frame in range(len(values))] - values).max() < tolerance + 1e-4
