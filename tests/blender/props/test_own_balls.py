"""A user's own keyed or rigid-body ball."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.data.keys import curves_of
from support.penalty_scene import keeper_in, track

FRAMES = range(1, 41)


def sphere(location):
    bpy.ops.mesh.primitive_uv_sphere_add(segments=8, ring_count=4, radius=0.11, location=location)
    return bpy.context.object


def keyed_ball():
    """Thrown at the chest, with its origin off its centre."""
    ball = sphere((0, 0, 0))
    for vertex in ball.data.vertices:
        vertex.co.z += 0.2
    for frame in FRAMES:
        time = max(frame - 7, 0) / 24
        ball.location = (0.1, -7 + 8 * time, 0.9 + 4.3 * time - 4.905 * time**2)
        ball.keyframe_insert("location", frame=frame)
    return ball


def rigid_ball():
    """Moved by keys, and then let go."""
    ball = sphere((0.1, -7.7, 0.75))
    bpy.ops.rigidbody.object_add()
    ball.rigid_body.linear_damping = 0
    for frame in range(1, 9):
        time = max(frame - 5, 0) / 24
        ball.location, ball.rigid_body.kinematic = (0.1, -7.7 + 8 * time, 0.75 + 4.5 * time), frame < 8
        ball.keyframe_insert("location", frame=frame)
        ball.keyframe_insert("rigid_body.kinematic", frame=frame)
    return ball


def state_of(ball):
    animation = ball.animation_data
    keys = [[tuple(key.co) for key in curve.keyframe_points] for curve in curves_of(animation.action)]
    return animation.action.name, keys, len(animation.nla_tracks), len(animation.drivers), len(ball.constraints)


@pytest.mark.parametrize(
    ("make", "preset", "take_over"),
    [
        (keyed_ball, "catcher", False),
        (keyed_ball, "catcher", True),
        (rigid_ball, "goalkeeper", False),
        (rigid_ball, "goalkeeper", True),
    ],
)
def test_a_users_ball_is_taken_over_only_on_request_and_is_given_back_as_it_was(scene, make, preset, take_over):
    ball = make()
    own, before = track(scene, ball, FRAMES), state_of(ball)
    assert own[-1, 1, 3] > 2
    scene.frame_set(1)
    agent = keeper_in(scene, seconds=39 / 24, preset=preset)
    api.add_stimulus(ball)
    ball.ava_stimulus.take_over = take_over

    live = track(scene, ball, FRAMES)
    np.testing.assert_allclose(live[:22], own[:22], atol=1e-4)
    if take_over:
        hands = [agent.matrix_world @ agent.pose.bones[name].center for name in ("hand.L", "hand.R")]
        centre = live[-1] @ [*np.mean(ball.bound_box, axis=0), 1]
        assert np.linalg.norm(centre[:3] - np.mean(hands, axis=0)) < 0.15
        assert np.allclose(track(scene, ball, [35, 12, 30]), live[[34, 11, 29]], atol=1e-4)
        # A new take on the same samples still sees the ball's own flight.
        agent.ava.seed = agent.ava.seed
        assert np.allclose(track(scene, ball, [40]), live[-1], atol=1e-4)
    else:
        assert np.allclose(live, own, atol=1e-4)
    for _ in range(1 + (take_over and make is rigid_ball)):
        api.bake(scene)
        np.testing.assert_allclose(track(scene, ball, FRAMES), live, atol=1e-3)
    assert state_of(ball)[:3] == before[:3]

    api.remove_agent(agent)
    assert state_of(ball) == before
    assert not any(curve.mute for curve in curves_of(ball.animation_data.action))
    assert np.allclose(track(scene, ball, FRAMES), own, atol=1e-4)
    assert [action.name for action in bpy.data.actions] == [before[0]]


def test_turning_take_over_off_lifts_the_layer_and_a_duplicate_gets_its_own(scene):
    ball = keyed_ball()
    keeper_in(scene, preset="catcher")
    api.add_stimulus(ball)
    ball.ava_stimulus.take_over = True
    scene.frame_set(2)
    twin = ball.copy()
    scene.collection.objects.link(twin)
    scene.frame_set(3)
    assert ball.constraints[0].target != twin.constraints[0].target
    ball.ava_stimulus.take_over = twin.ava_stimulus.take_over = False
    scene.frame_set(4)
    assert not [*ball.constraints, *twin.constraints, *ball.animation_data.drivers]
    assert not [obj for obj in scene.objects if obj.name.endswith("Flight")]
