"""A clip's ends become the set pose without a slide or a pop, however far from it the drill stops."""

import numpy as np
import pytest
from ava_perception.basics.arrays import repeated, select
from ava_perception.basics.clock import TICK
from ava_perception.basics.geometry import FORWARD, IDENTITY, RIGHT, about, length
from ava_perception.football.clips import clip_of
from ava_perception.football.drills import Drill
from ava_perception.motion.body.limbs import Limbs
from ava_perception.motion.body.skeleton import FEET, HANDS, Joint, rest_pose
from ava_perception.motion.body.standard_body import standard_body

BODY = standard_body(1)
TICKS = 150
FPS = 60


def crouch(depth, feet):
    pose = rest_pose(BODY, np.array([[0.0, 0.0, -depth]]), IDENTITY[None])
    Limbs.legs(BODY).solve(pose, BODY.rest[:, FEET] + feet, np.tile(FORWARD, (1, 2, 1)))
    pose.rotation[:, FEET] = IDENTITY
    return pose


@pytest.fixture(scope="module")
def clip():
    """Of a drill that stands askew, and bows from its first tick to its last."""
    poses = repeated(crouch(0.1, [[0.05, 0.2, 0], [0.05, -0.1, 0]]), TICKS)
    poses.turn(Joint.SPINE, about(RIGHT, np.linspace(0, -0.8, TICKS)))
    ball = poses.position[:, Joint.HAND_L] + np.outer(np.arange(TICKS) - 71, FORWARD) * 30 * TICK
    return clip_of(Drill("punch", 0, poses, ball, 0.11, touch=71 * TICK), BODY, set_pose(), FPS)


def set_pose():
    return crouch(0.15, [[-0.1, 0, 0], [0.1, 0, 0]])


def test_it_starts_and_ends_set_where_its_feet_have_taken_it(clip):
    ends = select(clip.poses, [0, -1])
    assert np.abs(ends.position - set_pose().position).max() < 1e-4
    assert np.abs(ends.rotation - set_pose().rotation).max() < 1e-3
    assert clip.travel[[0, -1]] == pytest.approx(np.array([[0, 0, 0], [0.05, 0.05, 0]]), abs=1e-4)


def test_feet_move_only_in_the_air_and_one_at_a_time(clip):
    feet = clip.poses.position[:, FEET] + clip.travel[:, None]
    is_down = feet[..., 2] - BODY.rest[0, FEET, 2] < 0.005
    assert is_down.any(axis=1).all()
    assert (length(np.diff(feet[..., :2], axis=0)) * (is_down[1:] | is_down[:-1])).sum() < 0.002


def test_the_trunk_neither_starts_nor_stops_with_a_jolt(clip):
    head = clip.poses.position[:, Joint.HEAD] + clip.travel
    held = np.concatenate([head[:1], head, head[-1:]])
    assert length(np.diff(held, 2, axis=0)).max() * FPS**2 < 15


def test_a_frame_falls_on_the_touch(clip):
    touch = clip.markers["touch"]
    assert length(clip.poses.position[touch, HANDS] - clip.ball[touch]).min() < 1e-3
