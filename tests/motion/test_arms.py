"""The solver's arms, on their own."""

import numpy as np
from ava_perception.motion.body.arms import Aim, Arms
from ava_perception.motion.body.build import Build
from ava_perception.motion.body.controls import CHANNELS, HAND, REACH, Root
from ava_perception.motion.body.skeleton import UPPER_ARMS, rest_pose
from ava_perception.motion.body.standard_body import standard_body


def hands_at_the_waist(neighbour_reached):
    """The second agent reaches for a ball at a height that suits both a W and a basket. It was lower before."""
    body = standard_body(2)
    arms, rest = Arms(body, Build.of(body), np.ones(2)), rest_pose(body, np.zeros((2, 3)), np.stack([np.eye(3)] * 2))
    controls, root = np.zeros((2, CHANNELS)), Root.level(np.zeros((2, 3)), np.zeros(2))
    controls[:, HAND] = [0.0, 0.2, -0.9, 0.0, 0.0, -1.0, 0.0, -1.0, 0.0]
    for reaches, below in (([neighbour_reached, 0], 0.6), ([0, 1], 0.17)):
        controls[:, REACH] = np.reshape(reaches, (2, 1, 1))
        ball = rest.position[:, UPPER_ARMS].mean(axis=1) + np.array([0.0, 0.45, -below])
        aim = Aim(ball, np.ones(2), np.full(2, 0.11), np.tile([0.0, 1.0, 0.0], (2, 1)), np.zeros(2))
        for _ in range(20):
            arms.pose(pose := rest.copy(), controls, root, aim)
    return pose.rotation[1]


def test_the_shape_of_the_hands_does_not_depend_on_who_else_has_reached():
    assert np.array_equal(hands_at_the_waist(True), hands_at_the_waist(False))
